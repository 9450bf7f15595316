"""Writes a suppression for a finding. Its reason is left for the author, and until then it silences nothing."""

from memind_lint.core.finding import Finding
from memind_lint.edit.editor import Claims, revise
from memind_lint.edit.edits import Refusal, put
from memind_lint.edit.splices import Splice
from memind_lint.model.node import Node
from memind_lint.model.objects.document import Document
from memind_lint.model.suppressions import KEY
from memind_lint.scan.languages import Language
from memind_lint.scan.suppressions import MARKER

Written = tuple[list[Splice], int]  # and the offset in the new text at which the reason goes


def in_code(finding: Finding, language: Language, text: str, offset: int) -> Written:
    """A comment at the end of the finding's line."""
    end = text.find("\n", offset) % (len(text) + 1)
    line = text[text.rfind("\n", 0, offset) + 1 : end]
    if line.endswith("\\") or line.count('"""') % 2 or line.count("'''") % 2:
        raise Refusal("the line goes on, or ends in a string")
    comment = f"{language.line_comment} {MARKER} ignore[{finding.rule}] "
    return [(end, end, comment)], end + len(comment)


def in_document(finding: Finding, documents: list[Document]) -> Written:
    """On the innermost object around the finding that takes extensions."""
    around = (
        node
        for document in documents
        for node in document.all_nodes()
        if node.route == finding.route[: len(node.route)] and node.file.path == finding.path and _takes_extensions(node)
    )
    holder = max(around, key=lambda node: len(node.route), default=None)
    if not holder or not isinstance(written := holder.raw.get(KEY, {}), dict) or finding.rule in written:
        raise Refusal("there is no place for it")
    edit = put(holder.at(KEY, finding.rule), "")
    Claims().admit([edit])
    _, new, splices = revise([edit])[finding.path]
    return splices, new.entries_at([edit.address.route])[0][2] + 1


def _takes_extensions(node: Node) -> bool:
    """A reference takes none, unless it is a schema. An empty node may stand for what is not a mapping at all."""
    is_reference = "$ref" in node.raw and node.kind not in ("schema", "path item")
    return bool(node.raw) and not is_reference
