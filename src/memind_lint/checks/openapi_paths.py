"""Path templates and their parameters."""

from memind_lint.api import Operation, Problem, Problems, quote, quoted, rule


@rule("openapi/path-parameters", everywhere=True)
def path_parameters(operation: Operation) -> Problems:
    """A path's template and its declared path parameters agree.

    A client cannot fill in a name that is not declared, and has nowhere to put one that is not in the template.
    """
    if not operation.parameters_known:
        return
    template = operation.template_names
    undeclared = [name for name in dict.fromkeys(template) if name not in operation.path_parameters]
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
