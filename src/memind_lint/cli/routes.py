"""`memind-lint routes`"""

import json
import sys
from collections.abc import Iterator
from typing import Any

from memind_lint.app.discovery import Discovery
from memind_lint.app.inputs.source import scan
from memind_lint.app.kinds import SOURCE
from memind_lint.app.options import Options
from memind_lint.app.plan import Plan
from memind_lint.cli.arguments import Parser
from memind_lint.cli.output import show
from memind_lint.core.words import counted
from memind_lint.report.escaping import printable
from memind_lint.scan.code import Code
from memind_lint.scan.export.value import Export, entries_of
from memind_lint.scan.facts import Endpoint, Fact, Unparsed, Unread


def declare(parser: Parser) -> None:
    parser.values("--source", "PATH", "Python or Java to scan.", dest="sources")
    parser.value("--profile", "NAME|FILE", "The contract whose prefixes say which routes are checked.")
    parser.settings()
    parser.choice("--format", "FORMAT", ["text", "json", "openapi"])


def command(sources: list[str], profile: str | None, config: str | None, format: str) -> int:
    """List the endpoints found in code, as the scanner understood them.

    Without --source, the settings' sources are scanned, or else the current folder. Exits with 1 if a file that had
    to be read does not parse.
    """
    options = Options(sources=sources, profile=profile, config=config, parallel=True)
    scanned = _scan_projects(options) or _scan_projects(options._replace(sources=["."]))
    endpoints = [endpoint for code in scanned for endpoint in code.all_endpoints]
    if format == "json":
        print(json.dumps(list(map(_record, endpoints)), indent=2))
    elif format == "openapi":
        handlers = [handler for code in scanned for handler in code.exception_handlers]
        print(json.dumps(Export(entries_of(endpoints), handlers, scanned[0].results).value, indent=2))
    else:
        show(_table(endpoints, scanned))
    for code in scanned:
        missing: list[Unparsed | Unread] = [*code.faults, *code.unread]
        for one in missing:
            print(printable(f"{_place(one)}: {one.message}"), file=sys.stderr)
    return int(any(code.faults for code in scanned))


def _scan_projects(options: Options) -> list[Code]:
    """Each project's code is read under its own settings, as a check reads it."""
    discovery = Discovery(options, kinds=[SOURCE])
    planned = (Plan(options._replace(project=project), discovery) for project in discovery.paths)
    return [scan(plan) for plan in planned if plan.sources]


def _place(fact: Endpoint | Fact) -> str:
    return f"{fact.address.file.name}:{fact.address.line()}"


def _record(endpoint: Endpoint) -> dict[str, Any]:
    return {
        "method": endpoint.method.upper(),
        "path": endpoint.path,
        "file": endpoint.address.file.name,
        "line": endpoint.address.line(),
        "returns": endpoint.returns,
        "handler": endpoint.name,
        "framework": endpoint.framework,
        "statuses": endpoint.statuses,
        "hidden": endpoint.hidden,
        "checked": endpoint.in_scope,
    }


def _table(endpoints: list[Endpoint], scanned: list[Code]) -> Iterator[tuple[str, str]]:
    paths = [printable(endpoint.label.partition(" ")[2]) for endpoint in endpoints]
    width = min(max(map(len, paths), default=0), 60)
    for endpoint, path in zip(endpoints, paths, strict=True):
        remarks = [
            word for word, holds in (("hidden", endpoint.hidden), ("not checked", not endpoint.in_scope)) if holds
        ]
        yield f"{endpoint.method.upper():<7} {path:<{width}}  ", "bold"
        yield printable(f"{','.join(endpoint.statuses) or '?'}  {endpoint.returns or '-'}  "), ""
        yield printable(_place(endpoint) + "".join(f" ({word})" for word in remarks)) + "\n", "dim"
    unknown = sum(endpoint.path is None for endpoint in endpoints)
    files, unread = sum(len(code.files.scanned) for code in scanned), sum(len(code.unread) for code in scanned)
    summary = f"Found {counted(len(endpoints), 'route')} in {counted(files, 'source file')}."
    summary += f' The prefix of {unknown:,} could not be worked out, and is shown as "...".' if unknown else ""
    summary += f" {counted(unread, 'router')} could not be read." if unread else ""
    yield summary + "\n", ""
