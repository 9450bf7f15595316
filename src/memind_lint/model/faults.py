"""What loading finds wrong, as subjects for the rules that report it."""

from collections.abc import Iterable

from memind_lint.core.address import Address
from memind_lint.load.data_file import DataFile
from memind_lint.model.node import Node


class Fault:
    def __init__(self, node: Node | None, address: Address, message: str) -> None:
        self.address = address
        self.message = message
        self.reach = node.reach if node else 0


class SyntaxFault(Fault): ...


class RepeatedKey(Fault): ...


class StructureFault(Fault): ...


class ReferenceFault(Fault): ...


def syntax_faults(files: Iterable[DataFile]) -> list[SyntaxFault]:
    return [SyntaxFault(None, file.syntax_error[1], file.syntax_error[0]) for file in files if file.syntax_error]
