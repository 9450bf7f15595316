"""Finds the inputs that a run is to check, and gives each to the project that governs it."""

import os
from collections import defaultdict
from collections.abc import Iterator

from memind_lint.app.changed import ChangedFiles
from memind_lint.app.kinds import KINDS, TRAFFIC, InputKind, named_paths
from memind_lint.app.options import Options
from memind_lint.config.projects import DEFAULTS, Projects
from memind_lint.config.settings import Settings
from memind_lint.config.value import nearest_file
from memind_lint.core.cached import cached_property
from memind_lint.core.errors import LintError
from memind_lint.load.read import Reader
from memind_lint.load.workspace.documents import DOCUMENT_EXTENSIONS, documents_among, documents_below
from memind_lint.load.workspace.paths import folders_above, is_within
from memind_lint.load.workspace.search import files_below

COMMAND_LINE = ""  # in the place of the settings that list an input


class Discovery:
    """Paths are absolute. With `is_one_project`, the working folder's settings govern everything.

    Further inputs that are not of `kinds` are passed over, and need not exist.
    """

    def __init__(self, options: Options, is_one_project: bool = False, kinds: list[InputKind] = KINDS) -> None:
        self._options, self._kinds = options, kinds
        self._reader = Reader(options.buffers, options.folder)
        self.folder = self._reader.folder
        self.projects = Projects(options.config, self._reader, is_one_project)
        self._named = [] if options.changed else options.paths
        self.changed = ChangedFiles(options.paths if options.changed else (), self._reader)
        self.set_aside: dict[str, LintError] = {}  # projects that cannot be checked, and that no changed file concerns
        self._listers: dict[str, set[str]] = defaultdict(set)  # by input: the settings that list it

    @property
    def planned(self) -> list[str]:
        """The projects that have something to check."""
        return [project for project in self._with_inputs if project not in self.set_aside]

    @cached_property
    def _with_inputs(self) -> list[str]:
        return list(dict.fromkeys([*self.documents, *self.paths]))

    @cached_property
    def documents(self) -> dict[str, dict[str, bool]]:
        """By project, each root document, and whether it was named rather than found by a search."""
        found: dict[str, dict[str, bool]] = defaultdict(dict)
        given = [(self._existing(path), COMMAND_LINE) for path in self._named] + list(self._listed("documents"))
        for path, lister in [*given, *((folder, None) for folder in self._searched_folders())]:
            is_folder = os.path.isdir(path)
            below = documents_below(path, self._reader) if is_folder else [path]
            if not (below or self._options.changed) and (lister is not None or not (found or self.paths)):
                name = "the current folder" if path == self.folder else self._reader.name(path)
                raise LintError(f"nothing to check: there is no OpenAPI document in {name}; for code, pass --source")
            for document in below:
                for project in [self.projects.of(document, lister)] if lister else self._governing(document):
                    found[project][document] = found[project].get(document) or not is_folder
                self._listers[document].update(() if lister is None else [lister])
        unknown = self.changed.paths.difference(*found.values())
        data = (path for path in unknown if path.lower().endswith(DOCUMENT_EXTENSIONS) and self._reader.exists(path))
        for path in documents_among(data, self._reader):
            found[self.projects.of(path)][path] = False
        return dict(found)

    @cached_property
    def paths(self) -> dict[str, dict[InputKind, list[str]]]:
        """By project, the files and folders of each further kind of input that it has."""
        found: dict[str, dict[InputKind, list[str]]] = defaultdict(dict)
        for kind in (kind for kind in self._kinds if kind.extensions):
            for project, path in dict.fromkeys(self._shares(kind)):
                found[project].setdefault(kind, []).append(path)
        return dict(found)

    def listers_of(self, project: str) -> set[str]:
        """The settings that list any of a project's inputs."""
        inputs = [*self.documents.get(project, ()), *self._further_inputs(project)]
        return {lister for path in inputs for lister in self._listers[path]} - {COMMAND_LINE}

    def served_documents(self, project: str) -> dict[str, str]:
        """The documents that a project's further inputs are compared with, each with its own project.

        What one settings file lists, or one command names, belongs together though nearer settings split it. Only
        projects that each have both documents and further inputs are kept apart.
        """
        served = dict.fromkeys(self.documents.get(project, ()), project)
        listers = {lister for path in self._further_inputs(project) for lister in self._listers[path]}
        is_whole = bool(served)
        for other, share in self.documents.items() if listers else ():
            if not (is_whole and other in self.paths):
                served = {path: other for path in share if listers & self._listers[path]} | served
        return served

    @cached_property
    def serving_projects(self) -> dict[str, list[str]]:
        """By document, the projects whose further inputs are compared with it."""
        found: dict[str, list[str]] = {}
        for project in self.paths:
            for document in self.served_documents(project):
                found.setdefault(document, []).append(project)
        return found

    def _further_inputs(self, project: str) -> list[str]:
        return [path for paths in self.paths.get(project, {}).values() for path in paths]

    def _governing(self, path: str) -> list[str]:
        """The projects of a file that was not reached through a list: those that list it from afar, or the nearest."""
        listers = (project for place in folders_above(path) for project in self._listed_from_afar.get(place, ()))
        return list(dict.fromkeys(listers)) or [self.projects.of(path)]

    @cached_property
    def _listed_from_afar(self) -> dict[str, list[str]]:
        """The files and folders that the run's settings list outside their own folders, with those projects."""
        found = defaultdict(list)
        for project in [*self._whole_projects, *(one for path in self._named for one in self._below(path))]:
            for path in map(self._reader.resolve, self.projects.listing(project).inputs):
                if not is_within(path, os.path.dirname(project)):
                    found[path].append(project)
        return found

    def _below(self, name: str) -> list[str]:
        return self.projects.below(self._reader.resolve(name))

    def _shares(self, kind: InputKind) -> Iterator[tuple[str, str]]:
        """Each path of a kind, after the project that governs it."""
        named = [(self._existing(path), COMMAND_LINE) for path in getattr(self._options, kind.key)]
        for path, lister in (*named, *self._listed(kind.key)):
            for project, share in self._split(path, lister, kind):
                self._listers[share].add(lister)
                yield project, share
        for path in sorted(self.changed.paths) if kind.is_implied_by_change and not named else ():
            if path.endswith(kind.extensions) and self._reader.exists(path):
                for project in self._governing(path):
                    if not self._settings(project).listed[kind.key]:
                        yield project, self._folder_of(project)

    @cached_property
    def _touched(self) -> dict[str, None]:
        return dict.fromkeys(map(self.projects.of, sorted(self.changed.paths)))

    def is_untouched(self, project: str) -> bool:
        """Whether a project is in a run on changed files only because it may reference or import one of them."""
        return self._options.changed and project not in self._touched

    def _settings(self, project: str) -> Settings:
        return self.projects.listing(project) if self.is_untouched(project) else self.projects.settings(project)

    @cached_property
    def _whole_projects(self) -> list[str]:
        """The projects whose settings say what is checked. Any project may reference or import a changed file."""
        current = self.projects.current
        if named_paths(self._options):
            return []
        if self._settings(current).inputs and not self._options.changed:
            return [current]
        return list(dict.fromkeys([current, *self.projects.below(self.folder), *filter(None, self._touched)]))

    def _listed(self, key: str) -> Iterator[tuple[str, str]]:
        """Each path under a key of the settings, with the project that lists it."""
        for project in self._whole_projects:
            for path in self._settings(project).listed[key]:
                # A commit to one service must not wait for a document that another generates.
                # Nor must any commit, or an editor, wait for a recording.
                may_be_absent = self.is_untouched(project) or (self._options.changed and key == TRAFFIC.key)
                if not may_be_absent or os.path.exists(path):
                    yield self._existing(path, project), project

    def _searched_folders(self) -> list[str]:
        folders = {self._folder_of(project) for project in self._whole_projects if not self._settings(project).inputs}
        return sorted(one for one in folders if not any(is_within(one, outer) for outer in folders - {one}))

    def _folder_of(self, project: str) -> str:
        return self.folder if project in (self.projects.current, DEFAULTS) else os.path.dirname(project)

    def _split(self, path: str, listed_by: str, kind: InputKind) -> list[tuple[str, str]]:
        """Divides a folder among projects, since the files below inner settings go to those."""
        outer = self.projects.of(path, listed_by)
        inner = {one for one in self.projects.below(path) if one != outer and is_within(one, path)}
        if not inner:
            return [(outer, path)]
        owners = dict.fromkeys(map(self.projects.of, files_below(path, kind.extensions, kind.skips_folder))) or [outer]
        return [(owner, os.path.dirname(owner)) if owner in inner else (outer, path) for owner in owners]

    def _existing(self, path: str, listed_by: str = DEFAULTS) -> str:
        resolved = self._reader.resolve(path)
        if self._reader.exists(resolved) or os.path.exists(resolved):
            return resolved
        if os.path.exists(path := self._reader.absolute(path)):
            return path  # a pipe, as in `memind-lint <(curl ...)`
        name = self._reader.name(path)
        origin = f"{self._reader.name(listed_by)}: " if listed_by else ""
        raise LintError(f"{origin}no such file or folder: {name}{nearest_file(name, self.folder)}")
