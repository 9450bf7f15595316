"""`memind-lint rules`"""

import json

from memind_lint.app.options import Options
from memind_lint.app.plan import Plan
from memind_lint.cli.arguments import Parser
from memind_lint.cli.output import show
from memind_lint.report.escaping import printable

_STYLES = {"error": "red", "warning": "yellow", "info": "cyan", "off": "dim"}


def declare(parser: Parser) -> None:
    parser.value("--profile", "NAME|FILE", "Show the severities under this contract.")
    parser.values("--ruleset", "FILE", "A Spectral ruleset, in the place of the settings'.", dest="rulesets")
    parser.settings()
    parser.choice("--format", "FORMAT", ["text", "json"])


def command(profile: str | None, rulesets: list[str], config: str | None, format: str) -> None:
    """List every rule, your own included, with its severity under the current settings."""
    plan = Plan(Options(profile=profile, rulesets=rulesets, config=config))
    policy = plan.policy()
    rows = [(id, policy.severity_of(rule) or "off", rule.summary) for id, rule in sorted(plan.catalogue.rules.items())]
    if format == "json":
        print(json.dumps([dict(zip(("id", "severity", "summary"), row, strict=True)) for row in rows], indent=2))
        return
    width = max(len(id) for id, _, _ in rows)
    show(
        piece
        for id, level, summary in rows
        for piece in (
            (f"{printable(id):<{width}}  ", "bold"),
            (f"{level:<7}  ", _STYLES[level]),
            (printable(summary) + "\n", ""),
        )
    )
