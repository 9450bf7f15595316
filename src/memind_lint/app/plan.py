"""What one project has to check in a run, and under which policy."""

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from memind_lint.app.catalogue import Catalogue
from memind_lint.app.changed import ChangedFiles
from memind_lint.app.discovery import Discovery
from memind_lint.app.kinds import KINDS, SOURCE, InputKind
from memind_lint.app.options import Options
from memind_lint.app.policy import Policy, refuse_idle_overrides, refuse_idle_run, refuse_unknown_selection
from memind_lint.app.rule_sources import RuleSources
from memind_lint.config.profile import Profile
from memind_lint.config.profile_loader import built_in_profiles, load_profile, merged
from memind_lint.config.projects import DEFAULTS
from memind_lint.config.settings import profile_files
from memind_lint.contract.contract import Contract
from memind_lint.core.cached import cached_property
from memind_lint.core.errors import LintError
from memind_lint.load.read import Reader
from memind_lint.load.workspace.paths import work_tree
from memind_lint.load.workspace.search import files_below
from memind_lint.model.objects.document import Document

if TYPE_CHECKING:
    from memind_lint.scan.facts import Scan
    from memind_lint.scan.files import Files


def plans(options: Options) -> list["Plan"]:
    """A plan for each project that has something to check; at least one."""
    for name in ("against", "baseline", "profile", "config"):
        if getattr(options, name) == "":  # an unset variable in a CI script must not switch a check off
            raise LintError(f"--{name} is empty; give it a value, or leave it out")
    for path in options.rulesets:
        if not path or "://" in path:
            cause = (
                "is a remote address, which is never fetched; save it in the project"
                if path
                else "is empty; name a file"
            )
            raise LintError(f"--ruleset {cause}")
    discovery = Discovery(options)
    if options.project is not None:
        return [Plan(options, discovery)]
    made = [plan for project in discovery.planned if (plan := _plan_of(project, options, discovery))]
    made = made or [Plan(options._replace(project=discovery.projects.current), discovery)]
    refuse_unknown_selection(options, [plan.catalogue for plan in made])
    for plan in made:
        plan.refuse_idle_overrides()
    if options.python_rules:
        refuse_idle_run(options, [policy for plan in made for policy in plan.policies_in_use()])
    return made


def _plan_of(project: str, options: Options, discovery: Discovery) -> "Plan | None":
    """None for a project that cannot be checked, if no changed file concerns it."""
    try:
        plan = Plan(options._replace(project=project), discovery)
        if discovery.is_untouched(project) and plan.changed:
            plan.policies_in_use()
            plan.refuse_idle_overrides()
        return plan
    except LintError as error:
        if not discovery.is_untouched(project) or _uses_changed_files(project, discovery):
            raise
        discovery.set_aside[project] = error
        return None


def _uses_changed_files(project: str, discovery: Discovery) -> bool:
    """Whether a faulty project lists a changed file, or has one among its rules, profiles or documents' parts."""
    settings, reader = discovery.projects.listing(project), Reader(folder=discovery.folder)
    named = [*settings.inputs, *settings.rule_paths, os.path.join(settings.folder, settings.profile)]
    with suppress(LintError):
        named += profile_files(settings, None, reader)
    named += reader.opened
    for path in discovery.documents.get(project, ()):
        named.append(path)
        with suppress(LintError):
            if not (file := reader.load(path)).syntax_error:
                named += Document(file, reader, Contract({})).wanted_paths
    return discovery.changed.reach_into(named)


class Plan:
    """Without `options.project`, a plan takes every input under the working folder's settings."""

    def __init__(self, options: Options, discovery: Discovery | None = None) -> None:
        self.options = options
        self._discovery = discovery = discovery or Discovery(options, is_one_project=options.project is None)
        self._project = discovery.projects.current if options.project is None else options.project
        self.settings = discovery.projects.settings(self._project)
        self.reader = Reader(options.buffers, discovery.folder)
        self.reader.opened.update(filter(None, [self.settings.path]))
        self.root = work_tree(discovery.folder) or discovery.folder
        usual_baseline = self.settings.baseline if options.settings_baseline else None
        self.baseline = self.reader.absolute(options.baseline) if options.baseline else usual_baseline
        self.policies: dict[str, Policy] = {}
        self._profiles: dict[str, Profile] = {}
        # Where code has several profiles, each one's plan cuts a scan down to its own part.
        self.narrow_scan: Callable[[Files, Sequence[Scan]], None] | None = None

    @cached_property
    def rule_sources(self) -> RuleSources:
        profiles = {name: self._profile(name) for name in self._profile_names if name not in built_in_profiles()}
        return RuleSources(self._discovery.projects, self._project, profiles)

    @cached_property
    def catalogue(self) -> Catalogue:
        options, sources = self.options, self.rule_sources
        rulesets = [self.reader.absolute(path) for path in options.rulesets] or self.settings.rulesets
        return Catalogue(
            sources.paths, self.reader, lambda file: options.python_rules and sources.may_run(file), rulesets
        )

    @property
    def _profile_names(self) -> list[str]:
        """Every profile that the project may use."""
        chosen, settings = self.options.profile, self.settings
        return [chosen] if chosen else list(dict.fromkeys([settings.profile, *settings.profiles.values()]))

    def _profile(self, name: str) -> Profile:
        if name not in self._profiles:
            folder = self.reader.folder if self.options.profile else self.settings.folder
            self._profiles[name] = load_profile(name, folder, self.reader)
        return self._profiles[name]

    @cached_property
    def code_profiles(self) -> list[str]:
        """The profiles that the files of code have, the main one first."""
        names, used = self._profile_names, set[str]()

        def is_skipped(folder: str) -> bool:
            return SOURCE.skips_folder(folder) or (folder in self.other_paths and folder not in self.sources)

        for source in self.sources if names[1:] else ():
            files = files_below(source, SOURCE.extensions, is_skipped) if os.path.isdir(source) else [source]
            used.update(map(self.settings.profile_for, files))
        return [name for name in names if name in used] or names[:1]

    @cached_property
    def found(self) -> dict[str, bool]:
        """Each of the project's root documents, and whether it was named rather than found by a search."""
        return self._discovery.documents.get(self._project, {})

    @cached_property
    def documents(self) -> list[str]:
        """Absolute paths of the root documents."""
        return list(self.found)

    @cached_property
    def paths(self) -> dict[InputKind, list[str]]:
        """Absolute paths of the files and folders of each further kind of input that the project has."""
        return self._discovery.paths.get(self._project, {})

    @property
    def sources(self) -> list[str]:
        return self.paths.get(SOURCE, [])

    @property
    def kinds(self) -> list[InputKind]:
        """What the run has to check beside documents."""
        return [kind for kind in KINDS if (kind in self.paths if kind.extensions else getattr(self.options, kind.key))]

    @property
    def named_folders(self) -> list[str]:
        """The folders among the paths that the run was given to search for documents."""
        named = () if self.options.changed else self.options.paths
        return list(filter(os.path.isdir, map(self.reader.resolve, named)))

    @cached_property
    def other_paths(self) -> set[str]:
        """The files and folders of the run's other projects, which may lie within this one's."""
        others = (share for project, share in self._discovery.paths.items() if project != self._project)
        return {path for share in others for paths in share.values() for path in paths}

    @cached_property
    def served_documents(self) -> list[str]:
        """The documents that further inputs are compared with: the project's, and those that were given with them."""
        others = (path for path, project in self._served.items() if project != self._project)
        return [*self.documents, *others]

    @cached_property
    def _served(self) -> dict[str, str]:
        return self._discovery.served_documents(self._project)

    def other_serving_plans(self, document: str) -> list["Plan"] | None:
        """The plans of the other projects whose code serves a document. None if one of those answers for it."""
        discovery, owner = self._discovery, self._served.get(document, self._project)
        serving = discovery.serving_projects.get(document, [self._project])
        first = owner if owner in serving else serving[0]
        if not discovery.set_aside.keys().isdisjoint(serving) or (first != self._project and not self.options.changed):
            return None
        return [Plan(self.options._replace(project=one), discovery) for one in serving if one != self._project]

    @property
    def all_documents(self) -> list[str]:
        """The documents of every project in the run."""
        return [path for share in self._discovery.documents.values() for path in share]

    def policies_in_use(self) -> list[Policy]:
        of_code = map(self._policy, self.code_profiles if self.sources else ())
        of_others = [self.policy()] if self.paths.keys() - {SOURCE} else []
        return [*map(self.policy, self.documents), *of_code, *of_others]

    @property
    def notes(self) -> list[str]:
        """The settings that the run could not use."""
        name, projects = self.reader.name, self._discovery.projects
        notes = [f"{name(path)} is a template, so its settings were not used." for path in projects.templates]
        for project, error in (projects.faults | self._discovery.set_aside).items():
            notes.append(f"What {name(project)} governs was not checked, and may depend on these files: {error}.")
        return notes

    def project_of(self, path: str) -> str:
        """The project that governs a file or folder, be it in the run or not."""
        if path in self.found:
            return self._project
        return self._discovery.projects.of(path, self._project if self.settings.lists(path) else DEFAULTS)

    def owns(self, path: str) -> bool:
        """Whether this plan answers for a file or folder. The first plan also answers for those that have none."""
        project, planned = self.project_of(path), self._planned
        return self._project == (project if project in planned else planned[0])

    @cached_property
    def _planned(self) -> list[str]:
        return self._discovery.planned or [self._project]

    @cached_property
    def changed(self) -> ChangedFiles | None:
        """The files that a hook passed; None if all is to be checked, as when the contract itself changed."""
        if not self.options.changed:
            return None
        changed, settings = self._discovery.changed, self.settings
        profiles = profile_files(settings, self.options.profile, self.reader)
        listers = self._discovery.listers_of(self._project)
        rulesets = self.catalogue.rulesets.paths if self.catalogue.rulesets else ()
        shaping = filter(None, (settings.path, *listers, *profiles, self.baseline, *settings.rule_paths, *rulesets))
        has_taken_over = any(self.project_of(path) == self._project for path in changed.former_settings)
        return None if has_taken_over or changed.reach_into(shaping) else changed

    def is_affected(self, files: Iterable[str]) -> bool:
        """Whether an input that is made of these files is to be checked."""
        return self.changed is None or self.changed.include_any(files)

    def policy(self, document: str | None = None) -> Policy:
        """The policy for a document by its absolute path, or else that of the main profile."""
        if document and not self.options.profile:
            return self._policy(self.settings.profile_for(document))
        return self._policy(self._profile_names[0])

    def code_policy(self) -> Policy:
        """The policy for code. Where code has several profiles, each gets its own plan, and this is the first's."""
        return self._policy(self.code_profiles[0])

    def _policy(self, name: str) -> Policy:
        if name not in self.policies:
            self.policies[name] = self._new_policy(name)
        return self.policies[name]

    def _new_policy(self, name: str) -> Policy:
        profile, catalogue = merged(self._profile(name), self.settings.contract_for(name)), self.catalogue
        team = [rule for rule in catalogue.team if self.rule_sources.apply_under(profile, catalogue.file_of(rule))]
        return Policy(profile, self.settings, self.options, catalogue, [kind.flag for kind in self.kinds], team)

    def refuse_idle_overrides(self) -> None:
        """The settings are written for their own profiles, and not for one on the command line."""
        if self.settings.overrides and not self.options.profile:
            refuse_idle_overrides(self.settings, self.catalogue, list(map(self._new_policy, self._profile_names)))
