"""Follows one answer of a handler through helpers and models, to a constant in its body and its status."""

from collections.abc import Iterator, Sequence

from memind_lint.scan.facts import SentConstant
from memind_lint.scan.python.evaluate.classes import class_of
from memind_lint.scan.python.evaluate.evaluator import Evaluator
from memind_lint.scan.python.evaluate.usages import PythonUsages
from memind_lint.scan.python.evaluate.values import (
    DictValue,
    ForeignMember,
    Frame,
    Instance,
    LazyValue,
    ListValue,
    Value,
    arguments_of,
    options,
)
from memind_lint.scan.python.frameworks.framework import Framework
from memind_lint.scan.python.handlers.returns import DUMPS, ENCODERS, ReturnReader, may_respond
from memind_lint.scan.python.syntax import tree


class SentConstants:
    def __init__(self, evaluator: Evaluator, returns: ReturnReader, usages: PythonUsages) -> None:
        self._evaluator, self._returns, self._usages = evaluator, returns, usages

    def by(
        self, frame: Frame, framework: Framework, caught: Value | None, keys: Sequence[str]
    ) -> Iterator[SentConstant]:
        """An exception handler is followed once more for each place at which its exception is made."""
        function = frame.definition
        for expression, span in function.returns:
            is_followed = caught or not framework.is_typed or isinstance(expression, tree.Items)
            if not (is_followed or may_respond(expression, function)):
                continue
            if found := list(self._sent(expression, frame, framework, keys)):
                yield from (SentConstant(*one, frame.file.address(span, "return")) for one in found)
            elif caught and function.parameters and (cls := class_of(caught)):
                if keys and self._never_has(keys[0], expression, frame, framework):
                    continue  # which spares parsing every file that raises one
                for made in (one for member in self._usages.family(cls) for one in self._usages.instances(member)):
                    run = Frame(function, frame.file, frame.tree, frame.outer)
                    run.given = {**frame.given, function.parameters[-1].name: made}
                    for one in self._sent(expression, run, framework, keys):
                        assert made.arguments
                        yield SentConstant(*one, made.arguments.address)

    def _never_has(self, key: str, expression: tree.Expression, frame: Frame, framework: Framework) -> bool:
        answers = options(self._evaluator.evaluate(expression, frame))
        bodies = (self._evaluator.force(self._returns.status_and_content(one, framework)[1]) for one in answers)
        return all(isinstance(body, DictValue) and body.is_whole and key not in body.entries for body in bodies)

    def _sent(
        self, expression: tree.Expression, frame: Frame, framework: Framework, keys: Sequence[str]
    ) -> Iterator[tuple[str | int, list[int]]]:
        for value in options(self._evaluator.evaluate(expression, frame)):
            statuses, content = self._returns.status_and_content(value, framework)
            for code in self._codes_at(content, keys) if None not in statuses else ():
                yield code, list(filter(None, statuses))

    def _codes_at(self, content: LazyValue | None, keys: Sequence[str], is_item: bool = False) -> list[str | int]:
        value = self._evaluator.force(content)
        if not keys:
            constant = self._evaluator.constant(value)
            return [constant] if constant and isinstance(constant, (str, int)) else []
        if isinstance(value, ListValue) and not is_item:
            return [code for item in value.items for code in self._codes_at(item, keys, is_item=True)]
        if isinstance(value, DictValue):
            return self._codes_at(value.entries.get(keys[0]), keys[1:])
        if not isinstance(value, Instance):
            return []
        if isinstance(value.of, ForeignMember) and value.of.name in DUMPS:
            return self._codes_at(value.of.receiver, keys)
        if given := arguments_of(value, "jsonify", *ENCODERS):
            return self._codes_at(given.get("obj", 0) or given.named, keys)
        return self._codes_at(self._evaluator.attribute(value, keys[0]), keys[1:]) if class_of(value) else []
