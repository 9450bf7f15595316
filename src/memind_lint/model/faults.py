"""What loading finds wrong, as subjects for the rules that report it."""

from collections.abc import Iterable

from memind_lint.core.address import Address
from memind_lint.load.data_file import DataFile
from memind_lint.model.node import Node


class Fault:
    """`missing` are the required keys that an invalid object lacks."""

    def __init__(self, node: Node | None, address: Address, message: str, missing: tuple[str, ...] = ()) -> None:
        self.node = node
        self.address = address
        self.message = message
        self.missing = missing

    @property
    def reach(self) -> int:
        return self.node.reach if self.node else 0


class SyntaxFault(Fault): ...


class RepeatedKey(Fault): ...


class StructureFault(Fault): ...


class ReferenceFault(Fault): ...


def syntax_faults(files: Iterable[DataFile]) -> list[SyntaxFault]:
    return [SyntaxFault(None, file.syntax_error[1], file.syntax_error[0]) for file in files if file.syntax_error]
