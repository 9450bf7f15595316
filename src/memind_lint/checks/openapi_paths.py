"""Path templates and their parameters."""

from memind_lint.api import Document, Operation, Parameter, Problem, Problems, quote, quoted, rule
from memind_lint.model.operation import PLACEHOLDER


@rule("openapi/path-parameters", everywhere=True)
def path_parameters(operation: Operation) -> Problems:
    """A path's template and its declared path parameters agree.

    A client cannot fill in a name that is not declared, and has nowhere to put one that is not in the template.
    """
    if not operation.parameters_known:
        return
    template = operation.template_names
    before_query = PLACEHOLDER.findall(operation.path.partition("?")[0])  # a query in the path is a fault of its own
    undeclared = [name for name in dict.fromkeys(before_query) if name and name not in operation.path_parameters]
    strays = [
        site for site in operation.parameter_sites if site.core.location == "path" and site.core.name not in template
    ]
    for site in strays:
        advice = f"rename it to {quoted(undeclared, 'or')}" if undeclared else "remove it, or add it to the path"
        yield Problem(site, f"Path parameter {quote(site.core.name)} is not in the path; {advice}")
    if len(undeclared) > len(strays):
        yield Problem(
            operation, f'The path names {quoted(undeclared)}; declare each with "in: path"', tuple(undeclared)
        )


@rule("openapi/path-template")
def path_template(document: Document) -> Problems:
    """A path is a well-formed template, without a query.

    Routers match the path alone, so what follows a `?` never matches, and clients cannot fill in a broken placeholder.
    """
    for item in document.paths:
        names = PLACEHOLDER.findall(item.path)
        rest = PLACEHOLDER.sub("", item.path)
        if "?" in rest:
            yield Problem(item.node, f'Path {quote(item.path)} holds a query; declare that with "in: query"')
        elif "{" in rest or "}" in rest or "" in names:
            yield Problem(item.node, f"Path {quote(item.path)} has a broken placeholder; write each as {{name}}")
        elif len(set(names)) < len(names):
            yield Problem(item.node, f"Path {quote(item.path)} uses one placeholder twice; give each its own name")


@rule("openapi/repeated-parameter", everywhere=True)
def repeated_parameter(operation: Operation) -> Problems:
    """A list of parameters declares each name and location once.

    Tools pick one of the two and disagree on which. An operation may override a parameter of its path.
    """
    if len(operation.parameter_sites) < 2:
        return
    first: dict[object, Parameter] = {}
    for site in operation.parameter_sites:
        name, location = site.core.name, site.core.location
        earlier = first.setdefault((site.parent, location, name.lower() if location == "header" else name), site)
        # Two that are the same to the letter break the older schemas, and are reported as that.
        if earlier is not site and name and not (site.raw == earlier.raw and site.parent and site.parent.broken):
            yield Problem(site, f"The {location} parameter {quote(name)} is declared twice; remove one")
