"""The statuses and bodies that a handler's `return` statements spell out."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial

from memind_lint.scan import wire_type
from memind_lint.scan.facts import Answer
from memind_lint.scan.http import is_json_type, status_named
from memind_lint.scan.python.evaluate.classes import Class, base_arguments, class_of, foreign_origins
from memind_lint.scan.python.evaluate.evaluator import Evaluator
from memind_lint.scan.python.evaluate.usages import PythonUsages
from memind_lint.scan.python.evaluate.values import (
    Alternatives,
    Arguments,
    Constant,
    DictValue,
    EnumMember,
    Foreign,
    ForeignMember,
    Frame,
    Function,
    Instance,
    LazyValue,
    ListValue,
    Subscripted,
    Value,
    arguments_of,
    constant_of,
    foreign_name,
    is_none,
    options,
)
from memind_lint.scan.python.frameworks.framework import Framework
from memind_lint.scan.python.handlers import media_types
from memind_lint.scan.python.syntax import tree
from memind_lint.scan.python.syntax.tree import Definition, Expression, last_name
from memind_lint.scan.python.types.library_types import is_not_json, is_response
from memind_lint.scan.python.types.marshmallow import MarshmallowTypes, is_schema
from memind_lint.scan.python.types.models import Direction
from memind_lint.scan.python.types.wire_types import PythonTypes
from memind_lint.scan.wire_type import DEEPEST_GENERIC, NOT_JSON, NULL, STRING, UNKNOWN, WireField, WireType

Statuses = Sequence[int | None]
Reply = tuple[int | None, WireType]

# Where a result is declared, only calls of such names are followed: the rest lead into the whole application.
_MOST_ITEMS = 10  # of a list that is written out; a longer one is data, whose items are alike
_MAY_RESPOND = re.compile(
    r"(?i)respon|redirect|render|stream|download|swagger|redoc|^_*(?:err|fail|problem)|^file$|^template$"
).search
DUMPS = ("model_dump", "model_dump_json", "dict", "json", "model_validate", "model_construct", "parse_obj", "from_orm")
ENCODERS = ("jsonable_encoder", "asdict", "dumps", "to_builtins")
_AS_MADE = 0  # the status that a response was made with


class ReturnReader:
    def __init__(
        self,
        evaluator: Evaluator,
        types: PythonTypes,
        usages: PythonUsages,
        app_arguments: Callable[[Framework], Sequence[Arguments]],
    ) -> None:
        self._evaluator = evaluator
        self._types = types
        self.usages = usages
        self.schemas = MarshmallowTypes(evaluator, types)
        self.direction: Callable[[Framework], Direction] = cache(
            lambda one: one.direction(app_arguments(one), evaluator)
        )

    def of(
        self, frame: Frame, framework: Framework, usual: Statuses, everything: bool, through: WireType | None = None
    ) -> list[list[Answer]]:
        """The answers of each `return`. Unless `everything` is wanted, only of those that build a response.

        `through` is the schema that serialises whatever is returned other than a response.
        """
        found = []
        for expression, span in frame.definition.returns:
            found.append(answers := list[Answer]())
            is_pair = not framework.is_typed and isinstance(expression, tree.Items) and expression.is_tuple
            is_direct = through and last_name(expression) == "jsonify"
            if not (everything or is_pair or is_direct or may_respond(expression, frame.definition)):
                continue
            address = frame.file.address(span, "return")
            changed = self._assigned_status(expression, span[0], frame, framework)
            for value in options(self._evaluator.evaluate(expression, frame)):
                for status, body in self._returns(value, framework, usual, everything, through):
                    sent = media_types.of_returned(value, framework, self._evaluator)
                    statuses = [status if one == _AS_MADE else one for one in changed]
                    answers += [
                        Answer(one, branch, address, False, sent) for one in statuses for branch in body.branches
                    ]
        return found

    def status_and_content(self, value: Value, framework: Framework) -> tuple[Statuses, LazyValue | None]:
        """The statuses that a returned value states, and what it sends."""
        position = framework.body_in_tuple
        if isinstance(value, ListValue) and value.is_tuple and position is not None and len(value.items) > 1:
            return self.statuses(value.items[1 - position]), value.items[position]
        if isinstance(value, Instance) and (given := _response_arguments(value)):
            statuses, content = self._response(value, given, framework, [None])
            return statuses, None if isinstance(content, WireType) else content
        return [None], None

    def _assigned_status(self, returned: Expression, at: int, frame: Frame, framework: Framework) -> Statuses:
        """What `reply.status_code = 404` may have made the status of a response by the time that it is returned."""
        bindings, name = frame.definition.bindings, last_name(returned)
        made = max((one.at for one in bindings.get(name, ()) if one.at <= at <= one.block[0]), default=0)
        assigned = (one for key in framework.status_attributes for one in bindings.get(f"{name}.{key}", ()))
        found: list[int | None] = []
        for binding in sorted((one for one in assigned if made <= one.at <= at), key=lambda one: -one.at):
            is_certain = at <= binding.block[0]
            # A branch that goes on to a `return` of its own does not lead here.
            if is_certain or not any(binding.at <= span[0] <= binding.block[0] for _, span in frame.definition.returns):
                found += self.statuses(self._evaluator.bound(binding, frame))
            if is_certain:
                return list(dict.fromkeys(found))
        return [*dict.fromkeys(found)] if len(found) > 1 else [_AS_MADE, *found]  # two branches may cover every case

    def _returns(
        self, value: Value, framework: Framework, usual: Statuses, everything: bool, through: WireType | None = None
    ) -> Iterator[Reply]:
        content: LazyValue | WireType | None
        position = framework.body_in_tuple
        if isinstance(value, ListValue) and value.is_tuple and position is not None and len(value.items) > 1:
            content, second = value.items[position], value.items[1 - position]
            is_headers = isinstance(self._evaluator.force(second), (DictValue, ListValue))
            statuses = usual if is_headers else self.statuses(second)
        elif position is not None and (paired := arguments_of(value, "Status")):  # Ninja's
            statuses, content = self.statuses(paired.get("status_code", 0)), paired.get("value", 1)
        elif isinstance(value, Instance) and (given := _response_arguments(value)):
            # A response is sent as it is, and so without the status that goes with the schema.
            statuses, content = self._response(value, given, framework, [200] if through else usual)
            through = None
            if isinstance(content, WireType):
                yield from ((status, content) for status in statuses)
                return
        else:
            if isinstance(value, Instance) and is_not_json(value):
                yield None, NOT_JSON
            elif everything:
                body = through or self.body_of(value, 0, self.direction(framework))
                is_page = framework.text_is_html and body is STRING and "<" in (self._evaluator.text(value) or "<")
                yield from ((status, NOT_JSON if is_page else body) for status in usual)
            return
        for inner in options(self._evaluator.force(content)):
            yield from self._returns(inner, framework, statuses, True, through) if inner is not value else ()

    def _response(
        self, made: Instance, given: Arguments, framework: Framework, usual: Statuses
    ) -> tuple[Statuses, LazyValue | WireType | None]:
        """The statuses of a response object, and its content or else what that is known to be."""
        names = (
            {made.of.name} if isinstance(made.of, ForeignMember) else {origin.last for origin in foreign_origins(made)}
        )
        if "jsonify" in names:
            values = given.positional
            return usual, values[0] if len(values) == 1 else ListValue(values) if values else given.named
        first = int("create_response" in names)
        content = given.get("content", first) or given.get("data") or given.get("response")
        stated = given.get("status_code", first + 1) or given.get("status")
        unstated = usual if framework.response_keeps_status or usual == [None] else [200]
        statuses = self.statuses(stated) if stated else unstated if given.named.is_whole else [None]
        is_error = usual == [None] or all((status or 0) >= 400 for status in statuses)
        if "PlainTextResponse" in names and is_error:
            return statuses, STRING
        if is_not_json(made):
            return [None], NOT_JSON
        media_type = given.get("media_type") or given.get("mimetype") or given.get("content_type")
        if content is None or self.is_other_media(media_type):
            is_empty = content is None and not class_of(made) and statuses != [200]
            return statuses, NULL if is_empty else NOT_JSON if content else UNKNOWN
        if (cls := class_of(made)) and builds_its_own_body(cls):
            return statuses, UNKNOWN
        if not framework.response_serialises and not names.isdisjoint(("Response", "HttpResponse")):
            body = self.body_of(content)
            if not body.fields:
                return statuses, UNKNOWN if media_type else body if is_error else NOT_JSON
        return statuses, content

    def statuses(self, given: LazyValue | None) -> list[int | None]:
        found = []
        for value in options(self._evaluator.force(given)):
            number = status_named(value.last) if isinstance(value, Foreign) else constant_of(value)
            if isinstance(number, str) and re.match("[1-5][0-9][0-9]( |$)", number):
                number = int(number[:3])  # a status line, such as "204 NO CONTENT"
            found.append(number if type(number) is int else None)
        return list(dict.fromkeys(found))

    def is_other_media(self, given: LazyValue | None) -> bool:
        """Whether a media type is not JSON. A type that is worked out at run time is not, as JSON never needs to be."""
        value = self._evaluator.force(given)
        if given is None or is_none(value) or foreign_name(value) == "JSON":
            return False
        return not is_json_type(self._evaluator.text(value) or "")

    def body_of(self, lazy: LazyValue | None, depth: int = 0, direction: Direction = "out") -> WireType:
        value = self._evaluator.force(lazy)
        if depth > DEEPEST_GENERIC:
            return UNKNOWN
        if isinstance(value, Alternatives):
            # A field that is None on some path through the code may never be so on the wire.
            present = [one for one in value.options if not (depth and is_none(one))]
            return wire_type.union_of(self.body_of(one, depth + 1, direction) for one in present)
        if isinstance(value, (Constant, EnumMember)):
            return wire_type.scalar_of(value.value)
        if isinstance(value, ListValue):
            items = [self.body_of(one, depth + 1, direction) for one in value.items[:_MOST_ITEMS]]
            return wire_type.array_of(wire_type.union_of(one for one in items if one.types == {"object"}))
        if isinstance(value, DictValue):
            return self._literal(value, depth, direction) if value.is_whole else UNKNOWN
        if not isinstance(value, Instance) or is_response(value):
            return UNKNOWN
        return self._instance(value, depth, direction)

    def _instance(self, value: Instance, depth: int, direction: Direction) -> WireType:
        made, given = value.of, value.arguments
        if isinstance(made, ForeignMember) and made.name in ("dump", "dumps", "jsonify") and is_schema(made.receiver):
            wire = self.schemas.of_schema(made.receiver, is_input=False)
            is_many = given and given.get("many") and wire.types != {"array"}
            return wire if not is_many else wire_type.array_of(wire) if self._flag(given, "many") is True else UNKNOWN
        if isinstance(made, ForeignMember):
            owner = made.receiver.of if isinstance(made.receiver, Instance) else made.receiver
            if made.name not in DUMPS or not isinstance(owner, (Class, Subscripted, Foreign)):
                return UNKNOWN
            is_dump = made.name in DUMPS[:4]
            wire = self._types.of_type(owner, self.dumped(given, "by_alias", "configured") if is_dump else direction)
            wire = self.picked(wire, given, "") if is_dump else wire
        elif encoded := arguments_of(value, *ENCODERS):
            usual: Direction = "out" if foreign_name(value) == "jsonable_encoder" else "unaliased"
            wire = self.body_of(encoded.get("obj", 0), depth + 1, self.dumped(encoded, "by_alias", usual))
            return self.picked(wire, encoded, "")
        elif isinstance(made, Foreign) and made.name.startswith("fastapi.exception_handlers."):
            return wire_type.library_object(("detail",))
        else:
            wire = self._types.of_type(made, direction)
        # A value that is only declared to be a dictionary may have any keys.
        return UNKNOWN if wire.is_map else wire

    def _flag(self, given: Arguments | None, name: str) -> object:
        stated = given and given.get(name)
        return self._evaluator.constant(stated) if stated else None

    def dumped(self, given: Arguments | None, flag: str, usual: Direction) -> Direction:
        """How a call that has an argument such as `by_alias` names a model's fields."""
        if (by_alias := self._flag(given, flag)) is None:
            return usual if not given or given.named.is_whole else "undecided"
        return "out" if by_alias is True else "unaliased" if by_alias is False else "undecided"

    def picked(self, wire: WireType, given: Arguments | None, start: str) -> WireType:
        """A model under a call's `include` and `exclude`, whose names have this start."""
        for name in ("include", "exclude") if given else ():
            wire = self._types.picked(wire, given and given.get(start + name), keeps=name == "include")
        return wire

    def _literal(self, table: DictValue, depth: int, direction: Direction) -> WireType:
        address = table.address

        def fields() -> Iterator[WireField]:
            for key, lazy in table.entries.items():
                written = partial(self.usages.constants, [lazy])
                yield WireField(str(key), address, self.body_of(lazy, depth + 1, direction), written)

        return WireType("object", address=address, fields=fields, is_literal=True)


def may_respond(expression: Expression, function: Definition) -> bool:
    written = [expression, *(one.value for one in function.bindings.get(last_name(expression), ()))]
    return any(isinstance(one, tree.Call) and _MAY_RESPOND(last_name(one)) for one in written)


def builds_its_own_body(renderer: Class) -> bool:
    """Whether the `render` of a response class, or of Ninja's renderer, does more than serialise the content."""
    if not isinstance(render := renderer.find("render"), Function):
        return False

    def is_plain(given: Expression) -> bool:
        if isinstance(given, tree.Name):
            return given.name not in render.definition.bindings
        return isinstance(given, tree.Literal) or last_name(given) in ENCODERS

    return not all(is_plain(one) for call in render.definition.calls for one in call.positional[:1])


def _response_arguments(value: Instance) -> Arguments | None:
    """The arguments of a call that makes a response; None for any other call."""
    if isinstance(value.of, ForeignMember):
        return value.arguments if value.of.name in ("create_response", "make_response") else None
    if not (is_response(value) or foreign_name(value) in ("jsonify", "make_response")):
        return None
    return base_arguments(value)
