"""Finds and reads a profile with all that it extends, and applies overrides to it."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from memind_lint.config.profile import CarriedRules, Profile, with_layer
from memind_lint.config.value import ConfigValue, nearest_file, read_config
from memind_lint.contract.paging import RECOGNITION
from memind_lint.core.errors import LintError
from memind_lint.core.shipped import shipped
from memind_lint.core.words import quote, quoted
from memind_lint.load.read import Reader
from memind_lint.load.workspace.paths import is_within

_BUILT_IN = shipped("rules", "profiles")


class ProfileFile(NamedTuple):
    path: str
    package: str | None = None  # the folder of the installed package that it was reached through


def built_in_profiles() -> list[str]:
    return sorted(name.removesuffix(".yaml") for name in os.listdir(_BUILT_IN) if name.endswith(".yaml"))


def find_profile(name: str, folder: str, reader: Reader, origin: ConfigValue | None = None) -> ProfileFile:
    """A built-in profile by its name, a file relative to `folder`, or `package:file`."""
    names = built_in_profiles()
    path = os.path.join(_BUILT_IN, f"{name}.yaml") if name in names else os.path.abspath(os.path.join(folder, name))
    if reader.exists(path):
        return ProfileFile(path)
    hint = nearest_file(name, folder, names) or f"; use a file's path, {quoted(names, 'or')}"
    if ":" in name:
        from memind_lint.config.packages import file_in, package_folders, package_reference

        if reference := package_reference(name):
            package, file = reference
            hint = f"; install the package {quote(package)} in the environment that memind-lint runs in"
            for place in package_folders(package):
                if found := file_in(place, file):
                    return ProfileFile(found, place)
                hint = nearest_file(file, place) or f"; the package has no such file in {place}"
    message = f"there is no profile {quote(name)}{hint}"
    raise origin.mistake((), message) if origin else LintError(message)


def load_profile(name: str, folder: str, reader: Reader) -> Profile:
    profile, carried = Profile(), list[CarriedRules]()
    for layer, package in _layers(find_profile(name, folder, reader), reader, (), set()):
        profile = with_layer(profile, layer, is_built_in=_is_built_in(layer))
        carried += _carried_rules(layer, package)
    profile.carried = tuple(carried)
    if profile.layers and "name" not in layer.value:
        profile["name"] = os.path.splitext(os.path.basename(layer.path))[0]
    return profile


def _layers(
    file: ProfileFile, reader: Reader, children: tuple[ConfigValue, ...], seen: set[str]
) -> Iterator[tuple[ConfigValue, str | None]]:
    """Each file after its parents, with its package. A parent of several comes once, so it undoes none of them."""
    layer = _read(file.path, reader)
    chain = (*children, layer)
    seen.add(os.path.realpath(file.path))
    for origin in layer.part("extends").one_or_many() if "extends" in layer.value else ():
        parent = find_profile(origin.value, os.path.dirname(file.path), reader, origin)
        real = os.path.realpath(parent.path)
        if real in (os.path.realpath(one.path) for one in chain):
            circle = " -> ".join([*(one.name for one in chain), reader.name(parent.path)])
            raise origin.mistake((), f"the profiles extend each other in a circle ({circle}); break it")
        if real not in seen:
            yield from _layers(parent._replace(package=parent.package or file.package), reader, chain, seen)
    yield layer, file.package


def _carried_rules(layer: ConfigValue, package: str | None) -> Iterator[CarriedRules]:
    folder = os.path.dirname(layer.path)
    for written in layer.part("rule-paths").items() if "rule-paths" in layer.value else ():
        path = os.path.normpath(os.path.join(folder, written.value))
        if not os.path.exists(path):
            hint = nearest_file(written.value, folder)
            raise written.mistake((), f"there is no file or folder {quote(written.value)}{hint}")
        yield CarriedRules(path, bool(package and is_within(path, package)))


def merged(profile: Profile, overrides: ConfigValue | None) -> Profile:
    """The profile as a run uses it. Its values must make sense together only now, with every layer applied."""
    profile = with_layer(profile, overrides) if overrides else profile
    if profile.layers:
        from memind_lint.config.coherence import check_coherence

        _recognise_paging(profile)
        check_coherence(profile)
    return profile


def _recognise_paging(profile: Profile) -> None:
    """Gives a team's own paging the usual signs of a page. Without any, a list that is paged otherwise would pass."""
    paging = profile.get("pagination", {})
    is_stated = any(key in paging or profile.is_own("pagination", key) for key in RECOGNITION)
    if "page-parameter" in paging and not is_stated:
        usual = read_config(os.path.join(_BUILT_IN, "memind-v1.yaml"), Reader()).value["pagination"]
        profile["pagination"] = paging | {key: usual[key] for key in RECOGNITION}


def _is_built_in(layer: ConfigValue) -> bool:
    return os.path.dirname(layer.path) == _BUILT_IN


def _read(path: str, reader: Reader) -> ConfigValue:
    layer = read_config(path, reader)
    if not _is_built_in(layer):
        from memind_lint.config.validation import validate

        validate(layer, "profile")
    return layer
