"""The one exception that callers need to catch."""


class LintError(Exception):
    """The run could not be done. The message names the cause and is fit to show to a user."""
