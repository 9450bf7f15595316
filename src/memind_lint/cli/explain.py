"""`memind-lint explain RULE`"""

from collections.abc import Iterator
from textwrap import fill

from memind_lint.app.options import Options
from memind_lint.app.plan import Plan
from memind_lint.cli.arguments import Parser
from memind_lint.cli.output import show
from memind_lint.core.errors import LintError
from memind_lint.core.words import quote, quoted
from memind_lint.engine.rule import Rule
from memind_lint.examples.snippets import examples
from memind_lint.report.escaping import printable

_WIDTH = 100


def declare(parser: Parser) -> None:
    parser.usage = f"{parser.usage} RULE"
    parser.add_argument("rule", metavar="RULE", help="Its id, such as naming/field-case.")
    parser.value("--profile", "NAME|FILE", "Show the severity under this contract.")
    parser.values("--ruleset", "FILE", "A Spectral ruleset, in the place of the settings'.", dest="rulesets")
    parser.settings()


def command(rule: str, profile: str | None, rulesets: list[str], config: str | None) -> None:
    """Say what a rule checks and why, with an example that fails and one that passes."""
    plan = Plan(Options(profile=profile, rulesets=rulesets, config=config))
    rules = plan.catalogue.rules
    if members := [id for id in sorted(rules) if rules[id].group == rule]:
        raise LintError(f"{quote(rule)} is a group; name {quoted(members, 'or', 20)}")
    if rule not in rules:
        raise LintError(plan.catalogue.complaint(rule))
    show(_page(rules[rule], plan.policy().severity_of(rules[rule]) or "off"))


def _page(rule: Rule, level: str) -> Iterator[tuple[str, str]]:
    yield printable(rule.id), "bold"
    yield f" ({level})\n", "dim"
    for paragraph in filter(None, (rule.summary, *rule.why.split("\n\n"))):
        yield f"\n{fill(printable(paragraph), _WIDTH)}\n", ""
    if rule.url:
        yield f"\n{rule.url}\n", ""
    for heading, pieces in examples(rule):
        yield f"\n{heading}:\n", "bold red" if heading == "Fails" else "bold green"
        for _, text in pieces:
            yield "\n" + "".join(f"    {printable(line)}".rstrip() + "\n" for line in text.split("\n")), ""
