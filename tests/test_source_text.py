"""Traps in Python itself that only some of the supported versions show."""

import re
from pathlib import Path

import memind_lint


def possessive_groups(line):
    """The groups with a possessive quantifier that are not atomic."""
    opened = []
    for token in re.finditer(r"\\.|\[\^?(?:\\.|[^\]\\])*\]|[()]", line):
        if token[0] == "(":
            opened.append(token.start())
        elif token[0] == ")" and opened:
            group = line[opened.pop() : token.end()]
            if group.startswith("(?:") and re.match(r"(?:[*+?]|\{+[0-9,]+\}+)\+", line[token.end() :]):
                yield group


def test_a_possessive_group_is_atomic():
    """Before 3.11.5, `(?:ab?c)*+` matches all of "aca"."""
    assert list(possessive_groups(r"(?:a[)]\)(b))*+ (?>c)*+ (?:d)*")) == [r"(?:a[)]\)(b))"]
    files = Path(memind_lint.__file__).parent.rglob("*.py")
    lines = ((file.name, line) for file in files for line in file.read_text("utf-8").splitlines() if "(?:" in line)
    assert [(name, group) for name, line in lines for group in possessive_groups(line)] == []
