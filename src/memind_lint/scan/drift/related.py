"""The place in code that a finding in a document or a recording is to be mended at."""

from typing import Any

from memind_lint.core.address import Address
from memind_lint.core.finding import Finding, Related
from memind_lint.core.problem import Problem
from memind_lint.scan.drift.advice import advice_for
from memind_lint.scan.facts import Answer, Endpoint, WireParameter
from memind_lint.scan.wire_type import SourceConstant, WireField

_NOUNS = {
    Endpoint: "handler",
    Answer: "handler",
    WireParameter: "parameter",
    WireField: "field",
    SourceConstant: "value",
}


def related(finding: Finding, origin: Any, framework: str, problem: Problem | None = None) -> Related:
    """`origin` is an endpoint, or a type, field or parameter. `framework` is as `Code.framework_of` gives it."""
    address: Address = origin.address
    steps = (str(step).partition("#")[0] for step in address.route)
    name = ".".join(step for step in steps if step.isidentifier() and step != "return")
    label = f'{_NOUNS.get(type(origin), "type")} "{name}"' if name else "code"
    advice = advice_for(finding.rule, problem, framework)
    file = address.file
    ((start, _),) = file.spans([address])
    return Related(file.name, file.path, address.line(), start - file.text.rfind("\n", 0, start), label, advice)
