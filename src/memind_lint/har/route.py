"""The route that a recorded request was made to."""

import re
from collections.abc import Collection, Iterator
from typing import Any, Generic, TypeVar

from memind_lint.model.objects.operation import PLACEHOLDER, Operation

Target = TypeVar("Target")

# A segment that somebody chose. Any other is an id, which differs among recordings and may be a secret.
is_word = re.compile(
    r"[a-z]{1,20}+(?>[A-Z][a-z]{2,19}+|[-_.:][a-z]{1,20}+){0,5}+|oauth2|[2m]fa|s3|ec2|i18n|k8s|ipv[46]|"
    r"v[0-9]{1,3}(?:(?:p[0-9])?(?:alpha|beta)[0-9]{0,2})?|"
).fullmatch
_TARGETS, _PATTERNS, _ANY, _REST = range(4)  # keys beside a branch's literal segments


class Route:
    """One method of one path. `path` has `{}` for each parameter, and starts at the contract's prefix if it has one."""

    def __init__(self, method: str, path: str, prefix: str, operation: Operation | None, reach: int) -> None:
        self.path, self.prefix, self.operation, self.reach = path, prefix, operation, reach
        self.key = f"{method.upper()} {path}"  # baselines record it; it is the same with and without a document
        self.label = operation.label if operation else self.key.replace("{}", "{id}")
        self.handler: Any = None  # the endpoint in code
        self.belongs_in_document = False
        self.headers: set[str] = set()  # the names, in lower case, of all that it was seen to answer with


def guessed_template(path: str, ids: Collection[object]) -> str:
    """A path with `{}` for each segment that reads like an id, or is among `ids`."""
    return "/".join("{}" if segment in ids else _without_id(segment) for segment in path.split("/"))


def _without_id(segment: str) -> str:
    if is_word(segment):
        return segment
    verb = re.search(r":[a-z]{1,20}\Z", segment)
    return "{}" + (verb[0] if verb else "")


class Templates(Generic[Target]):
    """Path templates in a tree of their segments, so that a look-up does not grow with their number."""

    def __init__(self) -> None:
        self._root: dict[Any, Any] = {}

    def add(self, form: str, method: str, target: Target, written: str) -> None:
        """`form` has `{}` for each parameter. If `written` ends in one called `…path`, that takes several segments."""
        branch, segments = self._root, form.split("/")
        for segment in segments:
            above = branch
            if "{}" in segment and segment != "{}":
                pattern = re.compile(".+?".join(map(re.escape, segment.split("{}"))))
                branch = branch.setdefault(_PATTERNS, {}).setdefault(pattern, {})
            else:
                branch = branch.setdefault(_ANY if segment == "{}" else segment, {})
        branch.setdefault(_TARGETS, {}).setdefault(method, (form, target))
        if segments[-1] == "{}" and re.search(r"(?i)path\Z|[*+]", "".join(PLACEHOLDER.findall(written)[-1:])):
            above.setdefault(_REST, {}).setdefault(method, (form, target))

    def find(self, path: str, *methods: str) -> tuple[str, Target] | None:
        """The form and the target. A literal segment wins over a parameter, as OpenAPI has it."""
        matches = self._matches(path.split("/"))
        return next((targets[method] for targets in matches for method in methods if method in targets), None)

    def find_for_any_method(self, path: str) -> tuple[str, Target] | None:
        return next((one for targets in self._matches(path.split("/")) for one in targets.values()), None)

    def _matches(self, segments: list[str]) -> Iterator[dict[str, tuple[str, Target]]]:
        pending, rests = [(self._root, 0)], []
        while pending:
            branch, depth = pending.pop()
            if depth == len(segments):
                yield branch.get(_TARGETS, {})
                continue
            segment = segments[depth]
            rests += [branch[_REST]] if _REST in branch else []
            partial = [one for pattern, one in branch.get(_PATTERNS, {}).items() if pattern.fullmatch(segment[:300])]
            pending += [(one, depth + 1) for one in (branch.get(_ANY), *partial, branch.get(segment)) if one]
        yield from reversed(rests)
