import textwrap

import pytest

from memind_lint import lint
from memind_lint.app.inputs.source import scan
from memind_lint.app.options import Options
from memind_lint.app.plan import Plan


@pytest.fixture
def write(project):
    return lambda files: project(
        {name: textwrap.dedent(text) if isinstance(text, str) else text for name, text in files.items()}
    )


@pytest.fixture
def scanned(write):
    def run(files, source="."):
        write(files)
        return scan(Plan(Options(sources=[source])))

    return run


@pytest.fixture
def routes(scanned):
    """The labels of the endpoints in some files, sorted."""
    return lambda files, source=".": sorted(endpoint.label for endpoint in scanned(files, source).all_endpoints)


@pytest.fixture
def found(write):
    """(rule, line) for each finding in some files.

    Most applications here are a few lines with no error handlers, so `source/default-errors` shows only if selected.
    """

    def run(files, source=".", **options):
        write(files)
        pairs = [(one.rule, one.line) for one in lint(sources=source, **options).findings]
        return [pair for pair in pairs if pair[0] != "source/default-errors" or pair[0] in options.get("select", ())]

    return run
