"""Several documents as one, so that a folder's conventions are counted over all its APIs."""

from collections.abc import Callable, Sequence
from typing import Any, cast

from memind_lint.api import Document


def pooled(documents: Sequence[Document]) -> Document:
    """A stand-in with what inference reads of a document. The documents have one contract."""
    return cast(Document, _Pool(documents)) if documents[1:] else documents[0]


class _Pool:
    def __init__(self, documents: Sequence[Document]) -> None:
        self.contract = documents[0].contract
        # It adds only the names of fields that an enum may list, for which the largest document is the best guess.
        self.casing = max(documents, key=lambda one: len(one.operations)).casing
        for name in ("paths", "operations", "responses", "fields", "examples"):
            setattr(self, name, [item for one in documents for item in getattr(one, name)])
        for name in ("nodes", "schemas_with", "fields_named", "subjects"):
            setattr(self, name, _joined([getattr(one, name) for one in documents]))


def _joined(searches: Sequence[Callable[..., Any]]) -> Callable[..., list[Any]]:
    return lambda *arguments: [item for search in searches for item in search(*arguments)]
