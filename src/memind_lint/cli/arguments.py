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
        options, operands = self._separate(arguments)
        if self._operands:
            return vars(self.parse_args(options)) | {self._operands: operands}
        known, rest = self.parse_known_args([*options, "--", *operands])
        if unexpected := [word for word in rest if word in operands]:
            self.error(f"the argument {quote(unexpected[0])} is not expected")
        return vars(known)

    def _separate(self, arguments: Sequence[str]) -> tuple[list[str], list[str]]:
        """The options, each joined to its value, and the operands.

        argparse takes no separate value that starts with a dash, and each version reads such words in its own way.
        """
        known, words = self._option_string_actions, iter(arguments)
        options: list[str] = []
        operands: list[str] = []
        for word in words:
            name, is_joined, value = word.partition("=")
            if word == "--":
                operands += words
            elif word == "-" or not word.startswith("-"):
                operands.append(word)
            elif name not in known:
                self.error(f"there is no option {quote(name)}{suggestion(name, known, 0.75)}")
            elif known[name].nargs == 0:
                options.append(word)
            else:
                value = value if is_joined else next(words, "--")
                if value == "--" or (not is_joined and value.partition("=")[0] in known):
                    self.error(f"{name} has no value; write {name} {known[name].metavar}")
                options.append(f"{name}={value}")
        return options, operands

    def error(self, message: str) -> NoReturn:
        raise LintError(f"{message}\nsee {self.prog} --help")
