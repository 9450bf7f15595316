"""Moves findings to Spectral's lines, where those are not the lines that our own rules would take."""

from memind_lint.core.address import Address, KeyPath, Span
from memind_lint.load.data_file import DataFile, Entry, TextAddress
from memind_lint.load.json_file import JsonFile
from memind_lint.spectral.run import Breach
from memind_lint.spectral.view import Place


def addresses_of(breaches: list[Breach]) -> list[Address]:
    """Each keeps its route, which suppressions and the baseline go by."""
    addresses = [breach.address for breach in breaches]
    by_file: dict[DataFile, dict[int, KeyPath]] = {}
    may_move: dict[DataFile, bool] = {}
    for index, (_, _, place, address, *_) in enumerate(breaches):
        if (file := place.file) not in may_move:
            may_move[file] = type(file) is not JsonFile or '":\n' in file.text or '":\r' in file.text
        shown = place.shown_route()
        if type(address) is Address and (may_move[file] or shown is not place.route):
            by_file.setdefault(file, {})[index] = shown
    for file, routes in by_file.items():
        for (index, shown), entry in zip(routes.items(), file.entries_at(list(routes.values())), strict=True):
            place = breaches[index].place
            if span := _span(place, entry) if shown is place.route else entry[:2]:
                addresses[index] = TextAddress(file, place.route, span)
    return addresses


def _span(place: Place, entry: Entry) -> Span | None:
    """A text or a JSON value is reported where it starts, and a YAML document that starts on line 2 at line 1."""
    text, is_json = place.file.text, type(place.file) is JsonFile
    _, key_end, start, end = entry
    if not place.route:
        return (0, start) if not is_json and start and text.find("\n") == start - 1 else None
    return (start, end) if (is_json or type(place.value) is str) and "\n" in text[key_end:start] else None
