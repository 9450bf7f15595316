"""What a caller asks for."""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from memind_lint.load.data_file import DataFile

STANDARD_INPUT = "<stdin>"


class Options(NamedTuple):
    paths: Sequence[str] = ()
    sources: Sequence[str] = ()
    against: str | None = None
    # The working folder: relative paths start there, and its settings are the current ones.
    folder: str = os.curdir
    profile: str | None = None
    # Spectral rulesets, in the place of those in the settings.
    rulesets: Sequence[str] = ()
    config: str | None = None
    select: Sequence[str] = ()
    ignore: Sequence[str] = ()
    baseline: str | None = None
    update_baseline: bool = False
    # Whether `update_baseline` only removes entries, and accepts no new finding.
    only_prune: bool = False
    # Whether having no document that git tracks is a remark, and does not stop a run with `against`.
    if_tracked: bool = False
    # `paths` are files that changed: check the documents and sources that they are part of, if any.
    changed: bool = False
    # With `changed`: the documents and sources that an earlier batch of the same files has checked.
    checked_already: Sequence[str] = ()
    # Text, or a file that is parsed already, by path: read in the place of the file on disk.
    buffers: Mapping[str, str | bytes | DataFile] | None = None
    # The one project to check, by the path of its settings or "" for the defaults. None is every project.
    project: str | None = None
    # Whether the settings' baseline is used when `baseline` names none.
    settings_baseline: bool = True
    # Whether a team's Python rules may be run.
    python_rules: bool = True
    # Whether to work out `Finding.fixable`.
    mark_fixable: bool = False
    # Whether to work out `Result.coverage`.
    coverage: bool = False
    # Whether to work out `Result.changes`, with `against`.
    lists_changes: bool = False
    # Whether the work may be spread over processes.
    parallel: bool = False
    # HAR files, or folders of them.
    traffic: Sequence[str] = ()
    # Told what is being done, how many documents are finished, and how many there are.
    progress: Callable[[str, int, int], None] | None = None
