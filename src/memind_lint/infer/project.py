"""Finds the code that serves an API, and writes a project's first settings."""

import json
import os
import re
from collections.abc import Sequence

from memind_lint.load.read import Reader
from memind_lint.load.workspace.paths import folders_above, is_within
from memind_lint.load.workspace.search import files_below
from memind_lint.scan.languages import SERVER_LANGUAGES, language_of

_IS_TESTS = re.compile(r"tests?|it|fixtures|examples?|target|build").fullmatch


def sources_below(folder: str, reader: Reader) -> list[str]:
    """The outermost packages and source roots that hold routes, tests aside."""
    roots = set()
    extensions = tuple(extension for language in SERVER_LANGUAGES for extension in language.extensions)
    for path in files_below(folder, extensions, _is_not_served):
        language = language_of(path)
        if not language or os.path.basename(path).startswith(("test_", "conftest")):
            continue
        if (layout := language.module("layout")).serves_routes(reader.peek(path)):
            above = [one for one in folders_above(os.path.dirname(path)) if is_within(one, folder) and one != folder]
            roots.add(layout.source_root(above) if above else path)
    outermost = sorted(root for root in roots if not any(is_within(root, other) for other in roots - {root}))
    # An application at the top, with its routers beside it. In a file given alone, error handlers are not judged.
    is_flat = any(map(os.path.isfile, outermost)) and all(os.path.dirname(root) == folder for root in outermost)
    return [folder] if is_flat else outermost


def _is_not_served(folder: str) -> bool:
    """Whether a folder holds tests or builds. In a Java source root, `example` and `it` are parts of package names."""
    return bool(_IS_TESTS(os.path.basename(folder))) and f"{os.sep}main{os.sep}java{os.sep}" not in folder


def rulesets_in(folder: str, extensions: Sequence[str] = ("yaml", "yml", "json")) -> list[str]:
    """The name of the ruleset that Spectral would use in a folder, if there is one."""
    names = [f"{dot}spectral.{extension}" for dot in (".", "") for extension in extensions]
    return [name for name in names if os.path.isfile(os.path.join(folder, name))][:1]


def settings_text(documents: Sequence[str], sources: Sequence[str], profile: str, rulesets: Sequence[str]) -> str:
    """The text of a first settings file. Paths are written as they are given."""
    return (
        _listed("documents", documents, "openapi.yaml")
        + _listed("sources", sources, "src")
        + f"profile = {_string(profile)}\n"
        + (_listed("rulesets", rulesets, "") if rulesets else "")
        + """
# rule-paths = ["api-rules"]        # your own rules, in YAML or Python
# exclude-paths = ["/actuator/**"]  # API paths that the contract leaves out
# ignore = ["naming/identifier"]    # `memind-lint rules` lists them
# baseline = ".memind-lint-baseline.json"

# [severity]
# "naming/enum-case" = "warning"
"""
    )


def _listed(key: str, paths: Sequence[str], example: str) -> str:
    if not paths:
        return f'# {key} = ["{example}"]\n'
    line = f"{key} = [{', '.join(map(_string, paths))}]\n"
    return line if len(line) <= 100 else f"{key} = [\n" + "".join(f"    {_string(path)},\n" for path in paths) + "]\n"


def _string(text: str) -> str:
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")
