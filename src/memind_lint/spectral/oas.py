"""The functions behind `spectral:oas`. Its rules are data, in `rules/spectral/oas.yaml`."""

import re
from collections.abc import Iterator
from functools import reduce
from itertools import islice, product
from typing import Any

from memind_lint.core.address import KeyPath
from memind_lint.core.validator_errors import causes
from memind_lint.core.words import quote, quoted
from memind_lint.model.schema.json_types import has_type
from memind_lint.model.validate.official_schemas import validator as official_validator
from memind_lint.spectral.calls import Check, Context, Fault, Faults, Function
from memind_lint.spectral.javascript.values import CONTAINERS, UNDEFINED, as_number, as_text, member, shown
from memind_lint.spectral.json_schema.faults import schema_faults
from memind_lint.spectral.json_schema.string_formats import has_format
from memind_lint.spectral.json_schema.validator import Validator, draft_of, json_keys

_METHODS = ("get", "put", "post", "delete", "options", "head", "patch", "trace")
_COMPONENTS = ("schemas", "responses", "parameters", "examples", "requestBodies", "headers", "links", "callbacks")
_PATH_VARIABLE = re.compile(r"\{;?\??([\w-]+)\*?\}", re.ASCII)
_UNREQUIRED: dict[KeyPath, str] = {
    ("responses",): "writeOnly",
    ("requestBody",): "readOnly",
    ("requestBodies",): "readOnly",
}
_MOST_SERVER_URLS = 1000  # of the many that a server's variables can make


def _mapping(value: Any) -> dict[str, Any]:
    return value if type(value) is dict else {}


def _items(value: Any) -> list[Any]:
    return value if type(value) is list else []


def _operations(paths: Any) -> Iterator[tuple[KeyPath, dict[str, Any]]]:
    for path, item in _mapping(paths).items():
        for method, operation in _mapping(item).items():
            if method in _METHODS and type(operation) is dict:
                yield ("paths", path, method), operation


def _repeats(keys: list[Any]) -> list[int]:
    """The positions of all but the first of each key."""
    first: dict[Any, int] = {}
    return [index for index, key in enumerate(json_keys(keys)) if first.setdefault(key, index) != index]


def built_in(options: Any) -> Check:
    """What one of our own rules finds."""
    return lambda value, route, context: [
        Fault(problem.message, address=problem.address) for problem in context.problems_of(options["rule"])
    ]


def strict_structure(document: Any, route: KeyPath, context: Context) -> Faults:
    """What our own check of the structure lets pass: the formats in `info`, and a file referenced in an odd place."""
    link = "uri" if "oas2" in context.formats else "uri-reference"
    for keys, name in ((("contact", "email"), "email"), (("contact", "url"), link), (("license", "url"), link)):
        if type(text := reduce(member, ("info", *keys), document)) is str and not has_format(text, name):
            yield Fault(
                f"{quote(text)} is not a valid {'address' if name == 'email' else 'URL'}; correct it", ("info", *keys)
            )
    view = context.view
    if all(one.target[1] is view.file for one in view.links.values()):
        return
    for failure in official_validator(context.version, "document").iter_errors(document):
        for error in causes(failure, lambda _, forms: min(forms, key=len)):
            at = tuple(error.instance_path)
            if (site := view.links.get(id(reduce(member, at, document)))) and site.target[1] is not view.file:
                place = (*at, "$ref") if error.kind.name.endswith("Properties") else at
                yield Fault("OpenAPI allows no reference here; write it out, or check the bundled document", place)


def broken_references(document: Any, route: KeyPath, context: Context) -> Faults:
    for address, reference, cause in context.view.broken:
        yield Fault(f"The reference {quote(reference)} {cause}", address=address)


def success_response(responses: Any, route: KeyPath, context: Context) -> Faults:
    ranges = ("2XX", "3XX") if "oas3" in context.formats else ()
    if type(responses) is dict and not any(one in ranges or 200 <= as_number(one) < 400 for one in responses):
        yield Fault("The operation has no 2xx or 3xx response; add one")


def form_data(operation: Any, route: KeyPath, context: Context) -> Faults:
    consumes, parameters = member(operation, "consumes"), _items(member(operation, "parameters"))
    takes_forms = re.search("application/x-www-form-urlencoded|multipart/form-data", as_text(consumes))
    if type(consumes) is list and not takes_forms and any(member(one, "in") == "formData" for one in parameters):
        yield Fault('The operation takes form data; add a form\'s media type to "consumes"')


def unique_ids(paths: Any, route: KeyPath, context: Context) -> Faults:
    named = [(at, operation["operationId"]) for at, operation in _operations(paths) if "operationId" in operation]
    for index in _repeats([name for _, name in named]):
        yield Fault("Another operation has this id; choose a new one", (*named[index][0], "operationId"))


def unique_tags(tags: Any, route: KeyPath, context: Context) -> Faults:
    names = [member(tag, "name") for tag in _items(tags)]
    for index in _repeats(names) if all(type(name) is str for name in names) else ():
        yield Fault(f"The tag {quote(names[index])} is declared twice; merge the two", (*route, index, "name"))


def unique_values(values: Any, route: KeyPath, context: Context) -> Faults:
    for index in _repeats(_items(values))[:1]:
        yield Fault(f"The enum lists {shown(values[index])} twice; remove one")


def unique_parameters(parameters: Any, route: KeyPath, context: Context) -> Faults:
    known = [(index, one) for index, one in enumerate(_items(parameters)) if type(one) is dict and "$ref" not in one]
    for index in _repeats([[one.get("in"), one.get("name")] for _, one in known]):
        yield Fault("An earlier parameter has this name and location; remove one", (*route, known[index][0]))
    bodies = [index for index, one in known if one.get("in") == "body"]
    if bodies and any(one.get("in") == "formData" for _, one in known):
        yield Fault("The operation takes both a body and form data; keep one")
    for index in bodies[1:]:
        yield Fault("The operation has a body parameter already; merge the two", (*route, index))


def declared_tags(document: Any, route: KeyPath, context: Context) -> Faults:
    declared = {name for tag in _items(member(document, "tags")) if type(name := member(tag, "name")) is str}
    for at, operation in _operations(member(document, "paths")):
        for index, tag in enumerate(_items(operation.get("tags"))):
            if type(tag) is not str or tag not in declared:
                yield Fault(
                    f'The tag {shown(tag)} is not declared; add it to the top-level "tags"', (*at, "tags", index)
                )


def path_parameters(paths: Any, route: KeyPath, context: Context) -> Faults:
    shapes: dict[str, str] = {}
    for path, item in _mapping(paths).items():
        if type(item) is not dict:
            continue
        at, names = ("paths", path), _PATH_VARIABLE.findall(path)
        if (first := shapes.setdefault(_PATH_VARIABLE.sub("%", path), path)) != path:
            yield Fault(f"The paths {quote(first)} and {quote(path)} differ only in names; merge them", at)
        for index in _repeats(names):
            yield Fault(f"The path has {quote(names[index])} twice; rename one", at)
        common: dict[str, KeyPath] = {}
        yield from _declare(item, at, common)
        for own_route, operation in _operations({path: item}):
            own: dict[str, KeyPath] = {}
            yield from _declare(operation, own_route, own)
            for name, place in (common | own).items():
                if name not in names:
                    yield Fault(f"The parameter {quote(name)} is not in {quote(path)}; remove it", place)
            for name in names:
                if name not in common and name not in own:
                    yield Fault(f"{quote(path)} has {quote(name)}; declare it as a path parameter", own_route)


def _declare(owner: dict[str, Any], route: KeyPath, declared: dict[str, KeyPath]) -> Iterator[Fault]:
    for index, parameter in enumerate(_items(owner.get("parameters"))):
        if member(parameter, "in") == "path" and "name" in parameter:
            name, at = as_text(parameter["name"]), (*route, "parameters", index)
            if parameter.get("required") is not True:
                yield Fault(f'The path parameter {quote(name)} is optional; set "required: true"', at)
            if declared.setdefault(name, at) != at:
                yield Fault(f"The path parameter {quote(name)} is declared twice; remove one", at)


def reference_siblings(holder: Any, route: KeyPath, context: Context) -> Faults:
    for key in holder:
        if key != "$ref":
            yield Fault(
                f'{quote(key)} is ignored beside "$ref"; remove it, or wrap the reference in "allOf"', (*route, key)
            )


def typed_enum(schema: Any, route: KeyPath, context: Context) -> Faults:
    names = [schema["type"]] if type(schema["type"]) is str else _items(schema["type"])
    if not names or not all(type(name) is str for name in names):
        return
    if any(
        schema.get(key) is True and one in context.formats
        for key, one in (("nullable", "oas3_0"), ("x-nullable", "oas2"))
    ):
        names = [*names, "null"]
    for index, value in enumerate(_items(schema["enum"])):
        if not has_type(value, frozenset(names)):
            wanted = quoted(names, "or")
            yield Fault(f"The enum value {shown(value)} is not of type {wanted}; correct one", (*route, "enum", index))


def discriminator(schema: Any, route: KeyPath, context: Context) -> Faults:
    if type(name := schema["discriminator"]) is str:
        for key, names in (("properties", _mapping), ("required", _items)):
            if name not in names(schema.get(key)):
                yield Fault(f'The discriminator {quote(name)} is not in "{key}"; add it', (*route, key))


def defined_security(requirement: Any, route: KeyPath, context: Context) -> Faults:
    document, is_swagger = context.view.resolved, "oas2" in context.formats
    owner, section = (
        (document, "securityDefinitions") if is_swagger else (document.get("components"), "securitySchemes")
    )
    schemes = _mapping(member(owner, section))
    for name, scopes in _mapping(requirement).items():
        if name not in schemes:
            yield Fault(f'The security scheme {quote(name)} is not defined; add it to "{section}"', (*route, name))
            continue
        flows = [schemes[name]] if is_swagger else _mapping(member(schemes[name], "flows")).values()
        for index, scope in enumerate(_items(scopes)):
            if type(scope) is str and not any(scope in _mapping(member(flow, "scopes")) for flow in flows):
                yield Fault(f"{quote(name)} has no scope {quote(scope)}; add it to the scheme", (*route, name, index))


def unused_components(components: Any, route: KeyPath, context: Context) -> Faults:
    for section in _COMPONENTS:
        for name in _mapping(member(components, section)):
            if (*route, section, name) not in context.view.referenced:
                yield Fault("Nothing references this component; use or remove it", (*route, section, name))


def server_variables(server: Any, route: KeyPath, context: Context) -> Faults:
    url, variables, at = member(server, "url"), _mapping(server).get("variables", {}), (*route, "variables")
    if type(url) is not str or type(variables) is not dict or not all(map(_is_variable, variables.values())):
        yield Fault('This is not a valid server; give it a "url", and its variables texts as values')
        return
    used = re.findall(r"\{([^{}]+)\}", url)
    if missing := [name for name in used if name not in variables]:
        yield Fault(f'The URL has {quoted(missing)}; add each to "variables"', at, depth=int("variables" in server))
    choices = {}
    for name, variable in variables.items():
        if name not in used:
            yield Fault(f"The URL does not have the variable {quote(name)}; remove it", (*at, name))
            continue
        choices[name] = variable.get("enum", [variable["default"]] if "default" in variable else [])
        if "default" not in variable:
            yield Fault(f"The variable {quote(name)} has no default; add one", (*at, name))
        elif variable["default"] not in choices[name]:
            yield Fault(f'The default of {quote(name)} is not in its "enum"; add it', (*at, name, "default"))
    for values in islice(product(*choices.values()), _MOST_SERVER_URLS if choices else 0):
        filled = url
        for name, value in zip(choices, values, strict=True):
            filled = filled.replace(f"{{{name}}}", value)
        if not re.match(
            r"(?i)https?:/*[^\s/:?#]+(?::[0-9]{0,5})?(?:[/?#]|\Z)|(?!https?:)[a-z][a-z0-9+.-]*:|\w+://\[", filled
        ):
            yield Fault(f"The variables make {quote(filled)}, which is no absolute URL; correct their values", at)
            return


def _is_variable(variable: Any) -> bool:
    if type(variable) is not dict or type(variable.get("enum", [])) is not list:
        return False
    known = {key: value for key, value in variable.items() if key != "enum" and not key.startswith("x-")}
    texts = (*known.values(), *variable.get("enum", ()))
    return known.keys() <= {"default", "description", "examples"} and all(type(text) is str for text in texts)


def _example_faults(schema: Any, value: Any, route: KeyPath, context: Context, unrequired: str | None) -> list[Fault]:
    if (validator := context.known.get(("validator", unrequired))) is None:
        is_modern = not context.formats.isdisjoint(("oas3_1", "oas3_2"))
        dialect = draft_of(member(context.view.resolved, "jsonSchemaDialect")) or "draft2020-12"
        nullable = ("nullable", "x-nullable") if "oas2" in context.formats else ("nullable",)
        validator = Validator(dialect if is_modern else "draft4", False, nullable, unrequired)
        validator.flaws = context.known.setdefault("flaws", {})
        context.known["validator", unrequired] = validator
    return schema_faults(validator, schema, value, route)


def schema_examples(schema: Any, route: KeyPath, context: Context) -> Faults:
    is_swagger = "oas2" in context.formats
    if is_swagger and type(schema.get("required")) is bool:  # a parameter is its own schema
        without = {key: value for key, value in schema.items() if key != "required"}
        schema = context.known.setdefault(("parameter", id(schema)), without)
    for key in ("example", "default", "x-example")[: 2 + is_swagger]:
        if key in schema:
            yield from _example_faults(schema, schema[key], (*route, key), context, None)


def media_examples(holder: Any, route: KeyPath, context: Context) -> Faults:
    """A request's example may leave out what is read-only, and a response's what is write-only."""
    section = route[3:4] if route[0] == "paths" else route[1:2] if route[0] == "components" else route[:1]
    unrequired = _UNREQUIRED.get(section)
    first_route = context.known.setdefault((id(holder), unrequired, route[0] == "components"), route)
    if type(holder["schema"]) not in CONTAINERS or first_route != route:
        return
    named = _mapping(holder.get("examples")).items()
    if "oas2" in context.formats:
        examples: list[tuple[KeyPath, Any]] = [(("examples", name), value) for name, value in named]
    elif "example" in holder:
        examples = [(("example",), holder["example"])]
    else:
        inline = [(name, one) for name, one in named if type(one) is dict and "externalValue" not in one]
        examples = [(("examples", name, "value"), one.get("value", UNDEFINED)) for name, one in inline]
    for keys, value in examples:
        yield from _example_faults(holder["schema"], value, route + keys, context, unrequired)


def _without_options(check: Check) -> Function:
    return lambda options: check


_CHECKS = (
    broken_references, declared_tags, defined_security, discriminator, form_data, media_examples, path_parameters,
    reference_siblings, schema_examples, server_variables, strict_structure, success_response, typed_enum, unique_ids,
    unique_parameters, unique_tags, unique_values, unused_components,
)  # fmt: skip
FUNCTIONS: dict[str, Function] = {"built_in": built_in, **{one.__name__: _without_options(one) for one in _CHECKS}}
