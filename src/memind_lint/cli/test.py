"""`memind-lint test [RULE]...`"""

from collections.abc import Iterator

from memind_lint.app.options import Options
from memind_lint.app.plan import Plan
from memind_lint.cli.arguments import Parser
from memind_lint.cli.output import show
from memind_lint.core.errors import LintError
from memind_lint.core.words import counted, quote
from memind_lint.examples.case import Case, cases_of
from memind_lint.examples.harness import failure_of
from memind_lint.report.escaping import printable


def declare(parser: Parser) -> None:
    parser.operands("names", "RULE", "A rule or a group of your own.")
    parser.settings()


def command(names: list[str], config: str | None) -> int:
    """Run the examples of your own rules: all of them, or these rules and groups.

    Exit codes: 0 all hold, 1 one does not, 2 there is none to run or a rule is faulty.
    """
    plan = Plan(Options(config=config, sources=["."]))
    if not plan.catalogue.team:
        raise LintError('there is no rule of your own to test; list their folder under "rule-paths" in the settings')
    plan.policy()  # refuses faulty settings
    for name in names:
        if not plan.catalogue.knows(name):
            raise LintError(plan.catalogue.complaint(name))
        if not any(name in (rule.id, rule.group) for rule in plan.catalogue.team):
            raise LintError(f"{quote(name)} is built in; name a rule or a group of your own")
    rules = [rule for rule in plan.catalogue.team if not names or rule.id in names or rule.group in names]
    cases = {rule.id: cases_of(rule) for rule in rules}
    total = sum(map(len, cases.values()))
    if not total:
        raise LintError('there is no example to run; add "examples" with "fail" and "pass" to a rule of your own')
    failed = 0
    for id, own in cases.items():
        failures = [(case, failure) for case in own if (failure := _failure(case, plan))]
        failed += len(failures)
        show(_lines(id, own, failures))
    verdict = f"{failed} of {counted(total, 'example')} failed" if failed else f"{counted(total, 'example')} passed"
    show([(f"\n{verdict}, in {counted(len(rules), 'rule')}.\n", "bold red" if failed else "bold green")])
    return int(bool(failed))


def _failure(case: Case, plan: Plan) -> str | None:
    try:
        return failure_of(case, plan)
    except LintError as error:
        raise LintError(f"{case!r}: {error}") from None


def _lines(id: str, cases: list[Case], failures: list[tuple[Case, str]]) -> Iterator[tuple[str, str]]:
    yield ("FAIL  ", "bold red") if failures else ("ok    ", "green") if cases else ("none  ", "yellow")
    yield id, "bold"
    is_unproven = cases and not any(case.verdict == "fail" for case in cases)
    yield f"  {counted(len(cases), 'example')}{', none of which shows it failing' if is_unproven else ''}\n", "dim"
    for case, failure in failures:
        yield printable(f"      {case.verdict}: {case.name}: {failure}") + "\n", ""
