"""Settings that a framework reads by name, such as Flask's `BASE_RESPONSE_SCHEMA` or Django's `NINJA_...`."""

import re

from memind_lint.scan.python.evaluate.evaluator import Evaluator
from memind_lint.scan.python.evaluate.values import UNKNOWN, Value, either
from memind_lint.scan.python.syntax.parser import parse_annotation

# The end of a key or a name, then `=` or `:`, then the value if it is a name or a dotted text and nothing more.
_GIVEN = r"""(?:["']\]? *[=:]| *=)(?!=) *(?:([\w.]+|"[\w.]*"|'[\w.]*') *(?=[,)}#\r\n]|$))?"""


def setting(name: str, evaluator: Evaluator) -> Value | None:
    """What the sources give it, as a variable, an argument or a key. None if they do not name it."""
    given = re.compile(rf"\b{name}{_GIVEN}")
    found = []
    for file in evaluator.modules.matching(name, given.search):
        frame = evaluator.module_frame(file)
        for match in given.finditer(file.text):
            if "#" not in file.text[file.text.rfind("\n", 0, match.start()) + 1 : match.start()]:
                written = parse_annotation(match[1], match.start(1)) if match[1] else None
                found.append(evaluator.evaluate(written, frame) if written and frame else UNKNOWN)
    return either(found) if found else None
