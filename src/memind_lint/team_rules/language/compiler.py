"""Compiles a YAML rule into a `Rule`."""

import re
from collections.abc import Callable
from typing import Any

from memind_lint import api
from memind_lint.api import Field, Problem, Response, Schema
from memind_lint.config.value import ConfigValue
from memind_lint.core.gaps import UnknownError
from memind_lint.engine.rule import Rule
from memind_lint.model.schema.composition import outermost
from memind_lint.team_rules.language import accessors
from memind_lint.team_rules.language.budget import budget
from memind_lint.team_rules.language.conditions import Condition, condition
from memind_lint.team_rules.language.operators import family
from memind_lint.team_rules.language.paths import AttributePath, Location

Message = Callable[[Any, Any], str]  # from the subject and the faulty value

_LONGEST_VALUE = 200


def rules_in(written: ConfigValue) -> list[ConfigValue]:
    """The rules of a file, which holds one or a list of them."""
    return written.one_or_many()


def compile_rule(written: ConfigValue) -> Rule:
    """Compiles a rule that follows the published schema. Its conditions and its message are checked here."""
    spec, kind = written.value, written.value["for"]
    applies = condition(written.part("where"), kind).holds if "where" in spec else None
    required = condition(written.part("require"), kind)
    meets = required.holds
    summary = " ".join(spec["summary"].split())
    message = _message(written.part("message"), kind) if "message" in spec else None

    def breaks(subject: Any) -> object:
        return (not applies or applies(subject)) and not meets(subject)

    def check(subject: Any) -> list[Problem] | None:
        budget.spent = 0
        if meets(subject) or (applies and not applies(subject)) or _is_excused(subject, breaks):
            return None
        return _problems(subject, required, summary, message)

    def is_judged(subject: Any) -> object:
        budget.spent = 0
        try:
            return not applies or applies(subject)
        except UnknownError:
            return True  # `check` meets it again if it matters

    return Rule(
        spec["id"],
        getattr(api, "ApiPath" if kind == "path" else kind.title().replace("_", "")),
        check,
        summary=summary,
        why="\n\n".join(" ".join(text.split()) for text in spec.get("why", "").split("\n\n")),
        severity=spec.get("severity", "error"),
        everywhere=spec.get("everywhere", False),
        applies=is_judged if applies else None,
        examples=spec.get("examples"),
        documentation_url=spec.get("documentation-url", ""),
        versions=tuple(map(str, spec.get("versions", ()))),
    )


def _is_excused(subject: Any, breaks: Callable[[Any], object]) -> bool:
    """Whether to pass a subject over: a part of a schema is judged with the whole, a wrapper by what it wraps."""
    if isinstance(subject, Field):
        return (together := accessors.in_whole(subject)) is not subject and not breaks(together)
    if isinstance(subject, Schema):
        is_test = subject.route[-1:] in (("not",), ("if",)) and subject.route[-2:-1] != ("properties",)
        if is_test or subject.is_unreadable or outermost(subject) is not subject:
            return True
        return not subject.name and any(map(breaks, subject.named_parts))
    return isinstance(subject, Response) and not subject.known


def _problems(subject: Any, required: Condition, summary: str, message: Message | None) -> list[Problem]:
    """One problem for each distinct message. Conditions that fail under the same message become its `parts`."""
    problems: dict[object, Problem] = {}
    for location, value, unmet in required.faults(subject, Location(subject, subject.address)):
        text = message(subject, value) if message else f"{summary.removesuffix('.')}; {unmet.demand(location.trail)}"
        problem = problems.setdefault((text, location.item), Problem(location.address, text))
        problem.values = (*(problem.values or ()), *unmet.wrong_values(value))
        if required.is_plural:
            problem.parts += tuple(unmet.demands(location.trail))
            # The place shown is that of the first part, and moves when that one is mended.
            problem.known_as = subject.address.route if message else None
        if location.trail.startswith("security_schemes") and not problem.known_as:
            problem.known_as = subject.where("components").route  # as baselines of format 1 record it
    return list(problems.values())


def _message(written: ConfigValue, kind: str) -> Message:
    """Compiles a message, in which `{path}` stands for an attribute, `{value}` for what failed, `{{` for a brace."""
    pieces: list[Message] = []
    for index, text in enumerate(re.split(r"(\{\{|\}\}|\{[^{}]*\})", " ".join(written.value.split()))):
        if index % 2 == 0 or text in ("{{", "}}"):
            pieces.append(_literal(text[0] if index % 2 else text))
        elif text == "{value}":
            pieces.append(lambda subject, value: _shown(value))
        else:
            pieces.append(_placeholder(AttributePath(text[1:-1], kind, written, ("value",)), written))
    return lambda subject, value: "".join([piece(subject, value) for piece in pieces])


def _literal(text: str) -> Message:
    return lambda subject, value: text


def _placeholder(path: AttributePath, origin: ConfigValue) -> Message:
    if family(path.kind) == "object":
        raise origin.mistake((), f"{{{path.text}}} is an object, which cannot be shown; name one of its attributes")

    def show(subject: Any, value: Any) -> str:
        try:
            return _shown(path.get(subject))
        except UnknownError:
            return "(unknown)"

    return show


def _shown(value: Any) -> str:
    if isinstance(value, list) or hasattr(value, "keys"):
        text = ", ".join(map(_shown, value)) or "(none)"
    elif value is None or isinstance(value, (str, int, float)):
        text = "(none)" if value is None else value if isinstance(value, str) else str(value).lower()
    else:
        names = (getattr(value, name, None) for name in ("label", "status", "media_type", "name"))
        text = next(filter(None, names), "(unnamed)")
    return text if len(text) <= _LONGEST_VALUE else text[: _LONGEST_VALUE - 3] + "..."
