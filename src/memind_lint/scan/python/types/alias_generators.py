"""What an alias generator makes of a field's name."""

import re

from memind_lint.scan.case_conversion import Rename, camel, pascal, separated
from memind_lint.scan.python.evaluate.evaluator import Evaluator
from memind_lint.scan.python.evaluate.values import (
    Arguments,
    Constant,
    DictValue,
    Foreign,
    Function,
    Instance,
    Value,
    is_none,
    options,
)
from memind_lint.scan.python.syntax.tree import last_name


def _pydantic_pascal(name: str) -> str:
    """Only an underscore between two words goes, and a letter after a digit starts a word."""
    return re.sub(r"(?<=[0-9A-Za-z])_(?=[0-9A-Z])", "", name.title())


def _pydantic_camel(name: str) -> str:
    if re.fullmatch("[a-z][A-Za-z0-9]*", name) and not re.search("[0-9][a-z]", name):
        return name
    return re.sub("^_*[A-Z]", lambda first: first[0].lower(), _pydantic_pascal(name))


def _pydantic_snake(name: str) -> str:
    boundary = "(?<=[A-Z])(?=[A-Z][a-z])|(?<=[a-z0-9])(?=[A-Z])|(?<=[a-z])(?=[0-9])|-"
    return re.sub(boundary, "_", name).lower()


def _msgspec_pascal(name: str) -> str:
    return "".join(word.title() for word in name.split("_"))


def _msgspec_camel(name: str) -> str:
    first, _, rest = name.partition("_")
    return first + _msgspec_pascal(rest)


_OF_LIBRARIES: dict[str, Rename] = {
    "pydantic.alias_generators.to_camel": _pydantic_camel,
    "pydantic.alias_generators.to_pascal": _pydantic_pascal,
    "pydantic.alias_generators.to_snake": _pydantic_snake,
    "pydantic.utils.to_camel": _msgspec_pascal,  # pydantic 1's, which starts with a capital
    "pydantic.v1.utils.to_camel": _msgspec_pascal,
    "builtins.str.lower": str.lower,
    "builtins.str.upper": str.upper,
}
_OF_MSGSPEC: dict[str, Rename] = {
    "camel": _msgspec_camel,
    "pascal": _msgspec_pascal,
    "kebab": lambda name: "-".join(filter(None, name.split("_"))),
    "lower": str.lower,
    "upper": str.upper,
}
# Of two styles in a name, as in `snake_to_camel`, the last is the result.
_STYLES: dict[str, Rename] = {
    "camel": camel, "pascal": pascal, "snake": separated("_"), "decamel": separated("_"), "kebab": separated("-"),
}  # fmt: skip
_STYLE = re.compile("|".join(_STYLES)).findall
# Libraries differ on digits, capitals in a row, and underscores at the ends.
_IS_PLAIN = re.compile("[a-z]+(?:_[a-z]+)*|[a-z]+(?:[A-Z][a-z]+)+").fullmatch


def generated_alias(generator: Value, name: str, evaluator: Evaluator) -> str | None:
    """None if it cannot be worked out."""
    if is_none(generator):
        return name
    if isinstance(generator, DictValue):  # msgspec's
        given = generator.entries.get(name)
        return evaluator.text(given) if given else name if generator.is_whole else None
    if isinstance(generator, Function):
        return _of_function(generator, name, evaluator)
    if isinstance(generator, Foreign):
        exact = _OF_LIBRARIES.get(generator.name)
        return exact(name) if exact else by_style(name, generator.last)
    rename = _OF_MSGSPEC.get(evaluator.text(generator) or "")
    return rename(name) if rename else None


def _of_function(generator: Function, name: str, evaluator: Evaluator) -> str | None:
    given = Arguments([Constant(name, generator.frame)], DictValue(generator.frame, 0))
    result = evaluator.call_function(generator, given)
    if (text := evaluator.text(result)) is not None:
        return text
    if isinstance(result, Instance) and isinstance(result.of, Foreign) and (passed := result.arguments):
        is_handed_on = len(passed.positional) == 1 and not passed.named.entries
        if is_handed_on and (inner := evaluator.text(passed.positional[0])):
            return generated_alias(result.of, inner, evaluator)
    if len(options(result)) > 1:
        return None  # it treats some names specially
    return by_style(name, generator.definition.name, *map(last_name, generator.definition.calls))


def by_style(name: str, *generator_names: str) -> str | None:
    """A plain name in the style that a generator's own name states."""
    styles = [_STYLES[found[-1]] for one in generator_names if (found := _STYLE(one.lower()))]
    return styles[0](name) if styles and _IS_PLAIN(name) else None
