"""Quick fixes, suppressions, and the action that fixes a whole document."""

from contextlib import suppress

from lsprotocol import types

from memind_lint.app.autofix.fixable_run import FixableRun
from memind_lint.app.autofix.rounds import FixRounds
from memind_lint.app.partial_result import UNUSED_SUPPRESSION
from memind_lint.core.errors import LintError
from memind_lint.core.finding import Finding
from memind_lint.core.words import counted
from memind_lint.edit.editor import Claims, revise
from memind_lint.edit.edits import Refusal
from memind_lint.edit.splices import spliced
from memind_lint.lsp import suppressing
from memind_lint.lsp.diagnostics import diagnostic
from memind_lint.lsp.editor import Editor
from memind_lint.lsp.positions import Positions
from memind_lint.lsp.session import Session
from memind_lint.lsp.task_result import TaskResult
from memind_lint.lsp.tasks import Task
from memind_lint.scan.languages import language_of

FIX_ALL = "source.fixAll.memind-lint"
PLACE_CURSOR = "memind-lint.placeCursor"


def quick_fixes(finding: Finding, check: TaskResult, positions: Positions, editor: Editor) -> list[types.CodeAction]:
    actions = []
    for make in (_fix, _suppression):
        with suppress(Refusal, LintError, OSError):
            action = make(finding, check.run, positions, editor) if check.run else None
            if action:
                action.kind = types.CodeActionKind.QuickFix
                action.diagnostics = [diagnostic(finding, positions, check)]
                actions.append(action)
    return actions


def _fix(finding: Finding, run: FixableRun, positions: Positions, editor: Editor) -> types.CodeAction | None:
    fix = run.fix_for(finding)
    if not fix or fix.obstacle or not Claims().admit(edits := fix.edits()):
        return None
    run.protected.refuse_edits(edits, run.roots)
    revisions = revise(edits).values()
    for revision in revisions:
        editor.require_unchanged(revision.old)
    return types.CodeAction(
        fix.title if fix.safety == "safe" else f"{fix.title} (may affect clients)",
        is_preferred=fix.safety == "safe",
        edit=editor.workspace_edit((old.path, old.text, splices) for old, _, splices in revisions),
    )


def _suppression(finding: Finding, run: FixableRun, positions: Positions, editor: Editor) -> types.CodeAction | None:
    rules = (rule for policy in run.plan.policies.values() for rule in policy.rules)
    if finding.rule == UNUSED_SUPPRESSION or any(rule.always and rule.id == finding.rule for rule in rules):
        return None
    path, text = finding.path, positions.text
    if run.protected.is_foreign(path):
        return None
    if language := language_of(path):
        splices, reason_at = suppressing.in_code(finding, language, text, positions.offset_of(finding))
    else:
        splices, reason_at = suppressing.in_document(finding, run.documents)
    action = types.CodeAction(
        f"Suppress {finding.rule} here, and type the reason", edit=editor.workspace_edit([(path, text, splices)])
    )
    window = editor.server.client_capabilities.window
    if window and window.show_document and window.show_document.support:
        cursor = editor.positions(path, spliced(text, splices)).at(reason_at)
        arguments = [editor.uri_of(path), *cursor]
        action.command = types.Command("Type the reason", PLACE_CURSOR, arguments=arguments)
    return action


def fix_all(task: Task, session: Session, editor: Editor) -> types.CodeAction | None:
    """What `--fix` would do to the documents of a task."""
    try:
        rounds = FixRounds(task.plan(session.buffers, session.python_rules), unsafe=False)
    except (LintError, OSError):
        return None  # the diagnostics say why
    if not rounds.drafts:
        return None
    edit = editor.workspace_edit((draft.path, draft.original, draft.splices) for draft in rounds.drafts.values())
    return types.CodeAction(f"Fix {counted(rounds.fixed.total(), 'finding')} safely", kind=FIX_ALL, edit=edit)
