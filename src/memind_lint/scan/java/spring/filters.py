"""Servlet filters, interceptors and security handlers that answer a request by themselves."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

from memind_lint.scan.facts import Answer, Handler, Middleware
from memind_lint.scan.java.evaluate.evaluator import JavaEvaluator
from memind_lint.scan.java.evaluate.project import JavaProject
from memind_lint.scan.java.spring.answers import AnswerReader
from memind_lint.scan.java.spring.failures import OWN_ERROR_PAGE
from memind_lint.scan.java.syntax.sites import Site, around
from memind_lint.scan.java.syntax.units import CALLABLES, TypeDeclaration, enclosing, within
from memind_lint.scan.languages import JAVA
from memind_lint.scan.wire_type import NULL, STRING, UNKNOWN, WireField, WireType, library_object

_KINDS = r"(?:extends|implements)[\w\s,.<>]*?(?:Filter(?:Bean)?|Interceptor|EntryPoint|AccessDeniedHandler)\b"
_SERIALISERS = ("writeValue", "writeValueAsString", "writeValueAsBytes")
_ERROR_PAGE = library_object(("timestamp", "status", "error", "path"))  # Spring Boot's
_READS_PATH = re.compile(r"(?i)uri\b|path\b").search
_PATHS = re.compile(r'"(/[^"*]*)').findall


def refusals(project: JavaProject, evaluator: JavaEvaluator, answers: AnswerReader) -> Iterator[Middleware]:
    for unit in dict.fromkeys([*project.matching("setStatus", _KINDS), *project.matching("sendError", _KINDS)]):
        for call in around(r"setStatus(?:Code)?|sendError", unit):
            owner, method = unit.owner(call.node), enclosing(call.node, CALLABLES)
            if not (call.arguments and owner and method and _is_registered(owner, project)):
                continue
            statuses = [one for one in answers.statuses(call.arguments[0], {}) if one and one >= 400]
            body = _body(call, project, evaluator, answers) if statuses else None
            if body:
                handler = Handler(owner.name, unit.address(method), JAVA.name, "spring")
                handler.answers = [Answer(one, body, unit.address(call.node, call.name)) for one in statuses]
                yield Middleware(handler, _confined_to(owner))


def _is_registered(declared: TypeDeclaration, project: JavaProject) -> bool:
    is_bean = not {"Component", "Service", "Configuration", "WebFilter"}.isdisjoint(declared.annotations)
    return is_bean or any(f"new {declared.name}(" in file.text for file in project.scanned)


def _confined_to(declared: TypeDeclaration) -> list[str]:
    """How the paths open that a filter applies to. Where it tests the path, only those that it names are certain."""
    text = declared.unit.text(declared.node)
    is_confined = "urlPatterns" in text or any(map(_READS_PATH, re.findall(r"(?:if \(|return ).*", text)))
    return _PATHS(text) if is_confined else [""]


def _body(call: Site, project: JavaProject, evaluator: JavaEvaluator, answers: AnswerReader) -> WireType | None:
    """What is written in the block that sets a status; None where an error page of the project's takes over."""
    if call.name == "sendError":
        return None if any(re.search(OWN_ERROR_PAGE, one.text) for one in project.scanned) else _ERROR_PAGE
    block = enclosing(call.node, ("block",))
    calls = [Site(one, call.unit) for one in within(block) if one.type == "method_invocation"]
    if serialised := next((one for one in calls if one.name in _SERIALISERS and one.arguments), None):
        return answers.body_of(serialised.arguments[-1])
    if written := next((one for one in calls if one.name in ("write", "print", "println") and one.arguments), None):
        text = evaluator.constant(written.arguments[0])
        return _spelt(text, written) if isinstance(text, str) else UNKNOWN
    response = call.field("object")
    is_handed_on = any(response and given.text == response.text for one in calls for given in one.arguments)
    may_write = any(one.name in ("getWriter", "getOutputStream", "writeWith") for one in calls)
    is_last = bool(block and re.search(r"\breturn\b", call.unit.file.text[call.node.end_byte : block.end_byte]))
    return NULL if is_last and not (is_handed_on or may_write) else UNKNOWN


def _spelt(text: str, place: Site) -> WireType:
    """A body that is written as text. Only the keys of its outermost object are taken."""
    with suppress(ValueError, RecursionError):
        if isinstance(value := json.loads(text), dict):
            address = place.unit.address(place.node, "{}")
            fields = [WireField(key, address, UNKNOWN) for key in value]
            return WireType("object", address=address, fields=lambda: fields, is_literal=True)
    return UNKNOWN if text.lstrip().startswith("{") else STRING
