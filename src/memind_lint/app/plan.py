"""Works out from the options and the settings what to check, and under which policy."""

import os

from memind_lint.app.catalogue import Catalogue
from memind_lint.app.options import Options
from memind_lint.app.policy import Policy
from memind_lint.config.profile import load_profile, merged, profile_files
from memind_lint.config.settings import load_settings
from memind_lint.core.errors import LintError
from memind_lint.core.lazy import lazy
from memind_lint.load.read import Reader
from memind_lint.load.search import documents_below, is_within, work_tree


class Plan:
    def __init__(self, options: Options) -> None:
        for name in ("against", "baseline", "profile", "config"):
            if getattr(options, name) == "":  # an unset variable in a CI script must not switch a check off
                raise LintError(f"--{name} is empty; give it a value, or leave it out")
        self.options = options
        self.reader = Reader(options.buffers)
        self.settings = load_settings(options.config, self.reader)
        self.catalogue = Catalogue(self.settings.rule_paths, self.reader, options.python_rules)
        here = os.path.realpath(os.getcwd())
        self.root = work_tree(here) or here
        usual_baseline = self.settings.baseline if options.settings_baseline else None
        self.baseline = os.path.abspath(options.baseline) if options.baseline else usual_baseline
        self.policies: dict[str, Policy] = {}
        self._paths = () if options.changed else options.paths
        self._is_explicit = bool(self._paths or options.sources)

    @lazy
    def changed(self) -> set[str] | None:
        """The files that a hook passed; None if all is to be checked, as when the contract itself changed."""
        if not self.options.changed:
            return None
        changed = {self.reader.resolve(path) for path in self.options.paths}
        settings = self.settings
        profiles = profile_files(settings, self.options.profile, self.reader)
        shaping = [
            os.path.realpath(path) for path in (settings.path, *profiles, self.baseline, *settings.rule_paths) if path
        ]
        return None if any(is_within(path, part) for path in changed for part in shaping) else changed

    @lazy
    def sources(self) -> list[str]:
        """Absolute paths of the files and folders of code."""
        given = self.options.sources if self._is_explicit else self.settings.sources
        if not given and self.options.changed and any(path.endswith((".py", ".java")) for path in self.options.paths):
            given = ["."]
        return [self._existing(path) for path in given]

    @lazy
    def documents(self) -> list[str]:
        """Absolute paths of the root documents."""
        settings = self.settings
        given = self._paths if self._is_explicit else settings.documents
        if not (self._is_explicit or settings.documents or settings.sources):
            given = ["."]
        found = []
        for path in map(self._existing, given):
            below = documents_below(path, self.reader) if os.path.isdir(path) else [path]
            if not below and not self.options.changed:
                raise LintError(f"nothing to check: there is no OpenAPI document in {self.reader.name(path) or '.'}")
            found += below
        return list(dict.fromkeys(found))

    def _existing(self, path: str) -> str:
        resolved = self.reader.resolve(path)
        if self.reader.exists(resolved) or os.path.exists(resolved):
            return resolved
        if os.path.exists(path):
            return os.path.abspath(path)  # a pipe, as in `memind-lint <(curl ...)`
        from memind_lint.config.written import nearest_file

        name = self.reader.name(os.path.abspath(path))
        origin = f"{self.reader.name(self.settings.path)}: " if self.settings.path and not self._is_explicit else ""
        raise LintError(f"{origin}no such file or folder: {name}{nearest_file(name, os.getcwd())}")

    def policy(self, document: str | None = None) -> Policy:
        """The policy for a document by its absolute path, or for source code."""
        settings, options = self.settings, self.options
        name = options.profile or settings.profile_for(document)
        if name not in self.policies:
            profile = merged(
                load_profile(name, os.getcwd() if options.profile else settings.folder, self.reader),
                settings.contract_for(name),
            )
            idle = [
                group for group, has_work in (("source", self.sources), ("breaking", options.against)) if not has_work
            ]
            self.policies[name] = Policy(profile, settings, options, self.catalogue, idle)
        return self.policies[name]
