"""`memind-lint lsp`"""

from argparse import SUPPRESS

from memind_lint.cli.arguments import Parser


def declare(parser: Parser) -> None:
    parser.flag("--stdio", SUPPRESS)  # some editors pass this; it is the only transport
    parser.value("--clientProcessId", "PID", "End when this process does.", dest="client", default="")


def command(stdio: bool, client: str) -> int:
    """Serve an editor over standard input and output, by the Language Server Protocol.

    A project's own Python rules are run only if the editor's initialization options hold "pythonRules": true.
    """
    from memind_lint.examples.snippets import examples
    from memind_lint.lsp.client_process import exit_with
    from memind_lint.lsp.server import Server

    if client.isdecimal():
        exit_with(int(client))
    return Server(examples).serve()
