"""Small helpers for writing messages."""

import json
import re
from collections.abc import Callable, Iterable
from typing import Any

_LONGEST_QUOTE = 80
_LONGEST_PATH = 300
# A suggestion compares its word against every choice, so thousands of them would take minutes.
MOST_SUGGESTIONS = 20


def quote(value: object) -> str:
    """A value from a user's file as it reads in a message: JSON, on one line, and short."""
    # Paths differ at their ends, so they get more room.
    longest = _LONGEST_PATH if type(value) is str and value.startswith("/") else _LONGEST_QUOTE
    if type(value) is str and len(value) <= longest and value.isprintable():
        return f'"{value}"'
    text = json.dumps(value, ensure_ascii=False, default=str)
    return text if len(text) <= longest else text[: longest - 3] + "..."


def names_in(message: str) -> list[str]:
    """The names that a message quotes before its advice."""
    return re.findall(r'"([^"]*)"', message.partition("; ")[0])


def joined(words: Iterable[str], last: str = "and") -> str:
    """`a, b and c`."""
    *others, final = words
    return f"{', '.join(others)} {last} {final}" if others else final


def first_few(items: Iterable[Any], most: int, spell: Callable[[Any], str] = str, last: str = "and") -> str:
    """`a, b and 12 more`."""
    every = list(items)
    rest = [f"{len(every) - most:,} more"] if len(every) > most else []
    return joined([*map(spell, every[:most]), *rest], last)


def quoted(values: Iterable[object], last: str = "and", most: int = 8) -> str:
    """`"a", "b" and "c"`, with a long list cut short."""
    return first_few(values, most, quote, last)


def counted(number: int, noun: str) -> str:
    """`1 path` or `2 paths`. In a longer phrase, `(s)` marks the word to inflect: `path(s) left out`."""
    phrase = noun if "(s)" in noun else noun + "(s)"
    return f"{number:,} {phrase.replace('(s)', '' if number == 1 else 's')}"


def article(noun: str) -> str:
    """`an integer`, `a string`."""
    return noun if noun == "null" else f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"


def nearest(word: str, choices: Iterable[str], cutoff: float = 0.6) -> str | None:
    """The choice that `word` most likely misspells."""
    from difflib import get_close_matches

    spelt = {choice.lower(): choice for choice in choices}
    matches = get_close_matches(word[:200].lower(), spelt, n=1, cutoff=cutoff)
    return spelt[matches[0]] if matches else None


def suggestion(word: str, choices: Iterable[str], cutoff: float = 0.6) -> str:
    """`; did you mean "x"?`, or nothing when no choice is near."""
    match = nearest(word, choices, cutoff)
    return f"; did you mean {quote(match)}?" if match else ""
