"""Finds the documents that a fix would reach through a shared file, though they are not being fixed."""

import os
from contextlib import suppress

from memind_lint.app.documents import open_document
from memind_lint.app.inspection import Inspection
from memind_lint.app.plan import Plan
from memind_lint.core.errors import LintError
from memind_lint.load.search import documents_below
from memind_lint.model.document import Document


def bystanders(inspection: Inspection) -> dict[str, str]:
    """By the path of each such file, the name of one such document.

    They are sought among the settings' documents, or else at and below the folders of those that are being fixed.
    """
    roots = {document.file.path for document in inspection.documents}
    files = {file.path for document in inspection.documents for file in document.files}
    if files == roots:
        return {}
    plan = Plan(inspection.plan.options)
    plan.changed = files  # so that only the documents that hold one of them are opened
    places = plan.settings.documents or set(map(os.path.dirname, roots))
    found: dict[str, str] = {}
    for place in map(plan.reader.resolve, sorted(places)):
        with suppress(LintError):
            paths = documents_below(place, plan.reader) if os.path.isdir(place) else [place]
            for path in (path for path in paths if path not in files):
                with suppress(LintError):
                    if isinstance(other := open_document(path, plan), Document):
                        found.update(dict.fromkeys(files & other.wanted_paths, other.file.name))
    return found
