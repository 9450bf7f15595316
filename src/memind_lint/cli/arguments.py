"""Reads a command's arguments. argparse is used since it loads in a tenth of the time that click takes."""

from argparse import ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Sequence
from functools import partial
from typing import Any, NoReturn

from memind_lint.core.errors import LintError
from memind_lint.core.words import quote, suggestion


class Parser(ArgumentParser):
    """Options and operands may be mixed, and an option is never abbreviated, so that a new one breaks no script."""

    def __init__(self, program: str, docstring: str) -> None:
        layout = partial(RawDescriptionHelpFormatter, max_help_position=26, width=100)
        description = docstring.replace("\n    ", "\n")
        super().__init__(program, "%(prog)s [OPTIONS]", description, formatter_class=layout, allow_abbrev=False)
        self._operands = ""

    def operands(self, name: str, metavar: str, help: str) -> None:
        """Takes any number of arguments that are no options."""
        self.add_argument(name, nargs="*", metavar=metavar, help=help)
        self.usage = f"{self.usage} [{metavar}]..."
        self._operands = name

    def flag(self, option: str, help: str) -> None:
        self.add_argument(option, action="store_true", help=help)

    def value(self, option: str, metavar: str, help: str, **more: Any) -> None:
        self.add_argument(option, metavar=metavar, help=help, **more)

    def values(self, option: str, metavar: str, help: str, **more: Any) -> None:
        self.value(option, metavar, f"{help} Repeatable.", action="append", default=[], **more)

    def choice(self, option: str, metavar: str, choices: Sequence[str], help: str = "One of") -> None:
        """The first choice is the default."""
        listed = f"{help} {', '.join(choices)}. Default: {choices[0]}."
        self.value(option, metavar, listed, choices=choices, default=choices[0])

    def settings(self) -> None:
        self.value("--config", "FILE", "The settings file, in the place of the nearest one.")

    def read(self, arguments: Sequence[str]) -> dict[str, Any]:
        known, rest = self.parse_known_args(arguments)  # `rest` has the operands that follow an option
        end = rest.index("--") if "--" in rest else len(rest)
        for word in rest[:end]:
            if word.startswith("-") and word != "-":
                name = word.partition("=")[0]
                self.error(f"there is no option {quote(name)}{suggestion(name, self._option_string_actions, 0.75)}")
        given = vars(known)
        if operands := rest[:end] + rest[end + 1 :]:
            if not self._operands:
                self.error(f"the argument {quote(operands[0])} is not expected")
            given[self._operands] = given[self._operands] + operands
        return given

    def error(self, message: str) -> NoReturn:
        raise LintError(f"{message}\nsee {self.prog} --help")
