"""The sizes past which a file is refused."""

from memind_lint.core.errors import LintError

MAX_BYTES = 256 * 1024 * 1024
MAX_DEPTH = 200


def too_large(name: str, cause: str = "is larger than") -> LintError:
    return LintError(f"{name} {cause} the limit of {MAX_BYTES >> 20} MiB")


def too_deep(name: str) -> LintError:
    return LintError(f"{name} nests deeper than the limit of {MAX_DEPTH} levels")
