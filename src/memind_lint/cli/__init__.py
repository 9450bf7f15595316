"""The command line: arguments and exit codes, and nothing else. Each command's module has `declare` and `command`."""

import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from memind_lint.app import collector
from memind_lint.cli.arguments import Parser
from memind_lint.cli.streams import prepare_streams
from memind_lint.cli.validator_import import import_validator
from memind_lint.core.errors import LintError

COMMANDS = ("check", "changes", "rules", "explain", "init", "test", "routes", "lsp")
_COULD_NOT_RUN = 2
_INTERRUPTED = 130
_PIPE_CLOSED = 141


def run() -> NoReturn:
    """The console script. It leaves without freeing the model, which on a large document takes a tenth of the run."""
    collector.switch_off()
    prepare_streams()
    status = main(sys.argv[1:])
    sys.stderr.flush()
    os._exit(status)


def main(arguments: Sequence[str]) -> int:
    try:
        status = _dispatch(arguments)
        sys.stdout.flush()
        return status
    except LintError as error:
        return _refuse(str(error))
    except MemoryError:
        return _refuse("there is not enough memory for this run")
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        return _PIPE_CLOSED
    except OSError as error:
        return _refuse(str(error))
    except Exception as error:  # left alone it would exit with 1, which means findings
        from traceback import extract_tb

        frame = extract_tb(error.__traceback__)[-1]
        return _refuse(f"internal error, please report it: {error!r} at {frame.filename}:{frame.lineno}")


def _dispatch(arguments: Sequence[str]) -> int:
    named = bool(arguments) and arguments[0] in COMMANDS
    name = arguments[0] if named else "check"
    module = import_module(f"{__name__}.{name}")
    parser = Parser(f"memind-lint {name}" if named else "memind-lint", module.command.__doc__ or "")
    module.declare(parser)
    try:
        given = parser.read(arguments[named:])
    except SystemExit:  # the help or the version is printed
        return 0
    import_validator()
    return int(module.command(**given) or 0)


def _refuse(cause: str) -> int:
    from memind_lint.report.escaping import printable

    for line in cause.split("\n"):
        print(f"memind-lint: {printable(line)}", file=sys.stderr)
    return _COULD_NOT_RUN
