"""Tells the data in a message of a team's Python rule from its wording, which stands in the rule's code."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from types import CodeType, FunctionType

_PLACEHOLDER = re.compile(r"\{[^{}]*\}|%(?:\(\w+\))?[sdr]")
_WORD = re.compile(r"""[^\s,;"'()\[\]]+""")


def interpolated_words(message: str, check: Callable[..., object]) -> list[str]:
    """`gold` for `Tier "gold" is not allowed`, however that sentence is put."""
    for phrase, pattern in _phrases(check):
        if phrase in message:
            message = pattern.sub("\0", message, count=1)
    return [word for found in _WORD.findall(message.replace("\0", " ")) if (word := found.rstrip(".:"))]


@lru_cache(maxsize=256)
def _phrases(check: FunctionType) -> list[tuple[str, re.Pattern[str]]]:
    """The prose in the rule and in the rest of its file, the longest first."""
    texts = list(_constants(check.__code__))
    for value in (*check.__globals__.values(), *(cell.cell_contents for cell in check.__closure__ or ())):
        if isinstance(value, FunctionType) and value.__globals__ is check.__globals__:
            texts += _constants(value.__code__)
        elif isinstance(value, str):
            texts.append(value)
    pieces = {piece for text in texts if " " in text for piece in _PLACEHOLDER.split(text) if piece.strip()}
    return [(piece, _as_whole_words(piece)) for piece in sorted(pieces, key=lambda piece: (-len(piece), piece))]


def _constants(code: CodeType) -> Iterator[str]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _constants(constant)
        elif isinstance(constant, str):
            yield constant


def _as_whole_words(phrase: str) -> re.Pattern[str]:
    return re.compile(r"\b" * phrase[0].isalnum() + re.escape(phrase) + r"\b" * phrase[-1].isalnum())
