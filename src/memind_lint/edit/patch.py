"""A pending file as a unified diff. Hunks come from the splices, since comparing two long files takes minutes."""

import re
from collections.abc import Iterator

from memind_lint.edit.pending import PendingFile
from memind_lint.edit.splices import Splice, spliced
from memind_lint.load.workspace.paths import relative_name

_CONTEXT = 3
_LINES = re.compile(r"[^\n]*\n|[^\n]+").findall

Block = tuple[int, int, list[str]]  # the first old line that changes and the first that does not, and the new lines


def unified(draft: PendingFile, folder: str) -> Iterator[str]:
    """The lines of the diff, with the file's name relative to `folder`."""
    name = relative_name(draft.path, folder)
    mark = "\ufeff" if draft.encoding == "utf-8-sig" else ""
    text = mark + draft.original
    old = _LINES(text)
    yield f"--- {_name('a', name)}\n+++ {_name('b', name)}\n"
    hunks: list[list[Block]] = []
    for block in _blocks(text, [(start + len(mark), end + len(mark), new) for start, end, new in draft.splices]):
        if hunks and block[0] - hunks[-1][-1][1] <= 2 * _CONTEXT:
            hunks[-1].append(block)
        else:
            hunks.append([block])
    shift = 0
    for hunk in hunks:
        first, last = max(hunk[0][0] - _CONTEXT, 0), min(hunk[-1][1] + _CONTEXT, len(old))
        growth = sum(len(new) - (end - start) for start, end, new in hunk)
        yield f"@@ -{first + 1},{last - first} +{first + shift + 1},{last - first + growth} @@\n"
        shift += growth
        for start, end, new in hunk:
            yield from _signed(" ", old[first:start])
            yield from _signed("-", old[start:end])
            yield from _signed("+", new)
            first = end
        yield from _signed(" ", old[first:last])


def _blocks(text: str, splices: list[Splice]) -> Iterator[Block]:
    runs: list[tuple[int, list[Splice]]] = []  # splices on touching lines, with the start of the first line
    ends: list[int] = []
    for splice in splices:
        if not runs or splice[0] > ends[-1]:
            start = text.rfind("\n", 0, splice[0]) + 1
            if not runs or start > ends[-1]:
                runs.append((start, []))
                ends.append(start)
        runs[-1][1].append(splice)
        if splice[1] >= ends[-1]:
            ends[-1] = text.find("\n", splice[1]) + 1 or len(text)
    line, passed = 0, 0
    for (start, inside), end in zip(runs, ends, strict=True):
        line, passed = line + text.count("\n", passed, start), start
        old = _LINES(text[start:end])
        new = _LINES(spliced(text[start:end], [(first - start, last - start, piece) for first, last, piece in inside]))
        lead = _alike(old, new)
        tail = _alike(old[lead:][::-1], new[lead:][::-1])
        yield line + lead, line + len(old) - tail, new[lead : len(new) - tail]


def _alike(first: list[str], second: list[str]) -> int:
    """The number of leading lines that two lists have in common."""
    differing = (index for index, (one, other) in enumerate(zip(first, second, strict=False)) if one != other)
    return next(differing, min(len(first), len(second)))


def _signed(sign: str, lines: list[str]) -> Iterator[str]:
    for line in lines:
        yield sign + line if line.endswith("\n") else f"{sign}{line}\n\\ No newline at end of file\n"


def _name(side: str, name: str) -> str:
    """A file's name in a diff header, quoted as git does."""
    path = f"{side}/{name}"
    escaped = re.sub(r'[\x00-\x1f\x7f"\\]', lambda char: f"\\{ord(char[0]):03o}", path)
    return f'"{escaped}"' if escaped != path else path + "\t" * (" " in path)
