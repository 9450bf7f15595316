"""Jackson's naming strategies."""

import re

from memind_lint.scan.case_conversion import Rename, camel


def _snake(name: str) -> str:
    """A run of capitals is one word with what follows it: `theURLs` gives `the_urls`."""
    return re.sub(r"(?<=[^A-Z_])(?=[A-Z])", "_", name.removeprefix("_") or name).lower()


def _separated(separator: str) -> Rename:
    """The last capital of a run starts a new word: `theURLPath` gives `the-url-path`."""
    return lambda name: re.sub(r"(?<=[^A-Z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][^A-Z])", separator, name).lower()


_STRATEGIES: dict[str, Rename] = {
    "snakecase": _snake,
    "camelcasetolowercasewithunderscores": _snake,
    "lowercasewithunderscores": _snake,
    "uppersnakecase": lambda name: _snake(name).upper(),
    "kebabcase": _separated("-"),
    "lowerdotcase": _separated("."),
    "uppercamelcase": lambda name: name[:1].upper() + name[1:],
    "pascalcase": lambda name: name[:1].upper() + name[1:],
    "camelcase": str,
    "lowercamelcase": str,
    "lowercase": str.lower,
    "propertynaming": str,  # the base class, which `@JsonNaming` takes for "none"
}


def strategy(written: str | None) -> Rename | None:
    """The strategy that a class, a constant or a setting names; None for one of the project's own."""
    if not written:
        return None if written is None else str
    name = re.sub(r"\.class$|\.INSTANCE$|\(\)$", "", written).rpartition(".")[2].removeprefix("new ")
    return _STRATEGIES.get(name.replace("_", "").lower().removesuffix("strategy"))


def enum_name(constant: str, rename: Rename) -> str:
    return rename(camel(constant.lower()))
