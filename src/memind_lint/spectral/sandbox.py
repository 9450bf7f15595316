"""Runs a ruleset's own functions on one document, in a process with limits on time and memory."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from importlib.util import find_spec
from typing import Any

from memind_lint.core.address import KeyPath
from memind_lint.core.errors import LintError
from memind_lint.load.data_file import DataFile
from memind_lint.spectral.calls import Check, Context, Fault
from memind_lint.spectral.functions import CORE, collated
from memind_lint.spectral.javascript.values import CONTAINERS, UNDEFINED
from memind_lint.spectral.jsonpath.walk import Match
from memind_lint.spectral.program import Then
from memind_lint.spectral.ruleset import RuleSpec

_BATCH = 2000  # calls in one request; the sandbox answers for fewer if they take long
# The limits grow with the characters of the document and the modules. The time is for one call; all get a multiple.
_SECONDS, _SECONDS_PER_CHARACTER, _TIMES_FOR_ALL = 5.0, 1e-5, 20
_BYTES, _BYTES_PER_CHARACTER = 256 << 20, 100


def _encoded(value: Any) -> bytes:
    try:
        return json.dumps(value, separators=(",", ":"), allow_nan=False).encode() + b"\n"
    except ValueError:  # YAML's `.inf` and `.nan`, which JSON lacks
        return _encoded(json.loads(json.dumps(value), parse_constant=lambda _: None))


def _call(route: KeyPath, value: Any) -> Any:
    """The sandbox looks up a mapping or a list by its route."""
    if type(value) in CONTAINERS:
        return route
    return {"path": route} if value is UNDEFINED else {"path": route, "value": value}


class Sandbox:
    """`first` is a use of a function, at which to tell what stops them all from running."""

    def __init__(self, modules: dict[str, Any], context: Context, first: Then) -> None:
        if not (engine := find_spec("quickjs")) or not engine.origin:
            advice = 'install "memind-lint[javascript]" to run it, or switch the rule off'
            raise first.written.mistake(("function",), f"this function is written in JavaScript; {advice}")
        self._modules, self._context, self._first = modules, context, first
        self._checks: dict[str, Check] = {}
        view = context.view
        self._files = list(dict.fromkeys([view.file, *(link.target[1] for link in view.links.values())]))
        size = sum(len(file.text) for file in self._files) + sum(len(one["source"]) for one in modules.values())
        self._seconds = _SECONDS + size * _SECONDS_PER_CHARACTER
        self._seconds_left = self._seconds * _TIMES_FOR_ALL
        self._bytes = _BYTES + size * _BYTES_PER_CHARACTER
        script = os.path.join(os.path.dirname(__file__), "sandbox_process.py")
        packages = os.path.dirname(os.path.dirname(engine.origin))
        pipe = subprocess.PIPE
        command = [sys.executable, "-I", "-S", script, packages, str(self._bytes)]
        self._process: Any = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe)
        self._has_document = False

    def close(self) -> None:
        self._process.kill()
        with suppress(OSError):
            self._process.communicate()

    def faults(self, rule: RuleSpec, then: Then, targets: list[Match]) -> Iterator[tuple[KeyPath, Fault]]:
        """The function is loaded even if there is nothing to call it on, so that a broken one never passes."""
        if not self._has_document:
            self._has_document = True
            self._request(self._document(), self._first)
        about = {key: value for key, value in rule.keys.items() if key != "then"}
        about = {"resolved": True, **about, "name": rule.name}
        request = {"script": then.script, "options": then.written.value.get("functionOptions"), "rule": about}
        start, size = 0, _BATCH
        while True:
            batch = targets[start : start + size]
            answer = self._request({**request, "calls": [_call(*target) for target in batch]}, then)
            for index, message, route in answer["faults"]:
                yield batch[index][0], Fault(message, None if route is None else tuple(route))
            start, size = start + answer["done"], min(_BATCH, 2 * answer["done"])
            if start >= len(targets):
                return

    def _document(self) -> dict[str, Any]:
        numbers: dict[DataFile, int] = {file: index for index, file in enumerate(self._files)}
        links = [link for link in self._context.view.links.values() if link.file in numbers]
        return {
            "modules": self._modules,
            "formats": sorted(self._context.formats),
            "files": [[file.path.replace(os.sep, "/"), _encoded(file.value).decode()] for file in self._files],
            "links": [[numbers[file], route, numbers[target[1]], target[2]] for file, route, target in links],
        }

    def _request(self, body: dict[str, Any], then: Then) -> Any:
        started = time.monotonic()
        line = self._exchange(b"%f " % self._seconds + _encoded(body))
        while line.startswith(b"?"):
            line = self._exchange(_encoded(self._reply(line[1:])))
        answer = json.loads(line[1:]) if line.endswith(b"\n") else {"error": self._cause_of_death()}
        self._seconds_left -= time.monotonic() - started
        if self._seconds_left < 0:
            answer = {"error": f"the functions together ran for more than {self._seconds * _TIMES_FOR_ALL:.0f} s"}
        if "error" in answer:
            error = answer["error"].replace("InternalError: out of memory", f"it took more than {self._bytes >> 20} MB")
            advice = "correct the function, or switch the rule off"
            raise then.written.mistake(("function",), f"{self._modules[str(then.script)]['name']}: {error}; {advice}")
        return answer

    def _exchange(self, line: bytes) -> Any:
        with suppress(OSError):
            self._process.stdin.write(line)
            self._process.stdin.flush()
        return self._process.stdout.readline()

    def _cause_of_death(self) -> str:
        told = self._process.stderr.read().decode(errors="replace").strip()
        if told.startswith("Timeout"):
            return f"it ran for more than {self._seconds:.0f} s"
        return "InternalError: out of memory" if "out of memory" in told else f"the engine stopped ({told[-200:]})"

    def _reply(self, line: bytes) -> dict[str, Any]:
        """What a function asks for is untrusted, so whatever is wrong with it becomes an error in the sandbox."""
        try:
            question = json.loads(line)
            if "place" in question:
                file, route, _, missing, _ = self._context.view.place(tuple(question["place"]), question["resolved"])
                return {"answer": [self._files.index(file), route, missing]}
            if "compare" in question:
                first, second = map(collated, question["compare"])
                return {"answer": (first > second) - (first < second)}
            name, options, route = question["core"], question.get("options"), tuple(question["path"])
            if (key := json.dumps([name, options])) not in self._checks:
                self._checks[key] = CORE[name](options)
            faults = self._checks[key](question.get("value", UNDEFINED), route, self._context)
            return {"answer": [[fault.message, fault.route] for fault in faults]}
        except (LookupError, TypeError, ValueError, AttributeError, LintError, RecursionError) as error:
            return {"error": f"one of Spectral's functions cannot take what it was given ({error})"}
