"""An object's data at any depth, read through its references."""

from collections.abc import Iterator, Mapping
from typing import Any

from memind_lint.core.address import Address, Key
from memind_lint.core.gaps import UnknownError
from memind_lint.model.node import NOTHING, Node


class Written(Mapping[str, Any]):
    """The keys that are written in an object, and then those of what it references."""

    def __init__(self, node: Node, more_parts: Mapping[str, Any] = NOTHING) -> None:
        self.address = node.at()
        self._more_parts = more_parts
        self._chain = [node]
        while (following := node.target or node.core) not in self._chain:
            self._chain.append(node := following)

    def __getitem__(self, key: str) -> Any:
        for node in self._chain:
            if key in node.raw:
                return _linked(node.raw[key], self._more_parts.get(key) or node.parts.get(key))
            if not node.knows(key):
                raise UnknownError
        raise KeyError(key)

    def __iter__(self) -> Iterator[str]:
        return iter(self._merged())

    def __len__(self) -> int:
        return len(self._merged())

    def _merged(self) -> dict[str, Any]:
        return {key: value for node in reversed(self._chain) for key, value in node.raw.items()}

    def whole(self) -> dict[str, Any]:
        """All its keys, with the references inside left as they are. An export of code never has all of them."""
        if any(node.unknown or type(node.raw) is not dict for node in self._chain):
            raise UnknownError
        return self._merged()

    def where(self, key: Key) -> Address | None:
        return next((node.at(key) for node in self._chain if key in node.raw), None)


def _linked(value: Any, part: Any) -> Any:
    """A value, with a `Written` in the place of each object that the model has a node for."""
    if not part or type(value) not in (dict, list):
        return value
    if isinstance(part, Node):
        return Written(part) if type(value) is dict else value
    if type(part) is list:
        is_alike = type(value) is list and len(value) == len(part)
        return list(map(_linked, value, part)) if is_alike else [Written(one) for one in part]
    if type(value) is list:
        return value
    if type(value.get("$ref")) is str:  # it stands for the whole mapping
        return {name: Written(one) for name, one in part.items()}
    return {name: _linked(one, part.get(name)) for name, one in value.items()}


def written(subject: Any) -> Written:
    """The data of any subject that has `raw`."""
    if isinstance(subject, Node):
        return Written(subject)
    if hasattr(subject, "components_node"):
        components = subject.components_node
        sections = components.parts if subject.version < (3, 0) else {"components": components}
        return Written(subject.root, {**sections, "paths": {item.path: item.node for item in subject.paths}})
    return Written(getattr(subject, "node", None) or subject.site)


def locate(subject: Any, *keys: Key) -> Address:
    """The address of a key at any depth below a subject, or of the nearest owner if it is missing."""
    address: Address = subject.address
    value: Any = written(subject) if hasattr(subject, "raw") else getattr(subject, "value", None)
    for layer in getattr(subject, "layers", ()) if keys else ():
        if keys[0] not in subject.raw and keys[0] in layer.raw:
            value = Written(layer)
    for step in keys:
        key: Any = step if type(value) is list else str(step)
        if not isinstance(value, (list, Mapping)):
            break
        try:
            holder, value = value, value[key]
        except (LookupError, TypeError, UnknownError):
            break
        if isinstance(value, Written):
            address = value.address
        elif isinstance(holder, Written):
            address = holder.where(key) or address
        else:
            address = address.at(key % len(holder) if isinstance(key, int) else key)
    return address
