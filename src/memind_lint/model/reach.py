"""Which operations lead to a node, in time linear in the document however densely its schemas refer to each other."""

from collections.abc import Iterator
from typing import Any


def reach_of(node: Any) -> int:
    """A node's own bits with those of all that leads to it. Nodes on the way keep their answers in `known_reach`."""
    start = node
    while node.known_reach is None and not (node.other_parents or node.own_reach) and node.parent is not None:
        node = node.parent
    if node.known_reach is None:
        _search(node)
    bits: int = node.known_reach
    while start is not node:
        start.known_reach = bits
        start = start.parent
    return bits


def _search(node: Any) -> None:
    """Tarjan's search up the parent links: the members of a cycle share one answer."""
    order = {node: 0}
    lowest = {node: 0}
    bits = {node: node.own_reach}
    unfinished = [node]
    trail = [(node, _parents(node))]
    while trail:
        current, parents = trail[-1]
        for parent in parents:
            if parent.known_reach is not None:
                bits[current] |= parent.known_reach
            elif parent in order:
                lowest[current] = min(lowest[current], order[parent])
            else:
                order[parent] = lowest[parent] = len(order)
                bits[parent] = parent.own_reach
                unfinished.append(parent)
                trail.append((parent, _parents(parent)))
                break
        else:
            trail.pop()
            if lowest[current] == order[current]:
                while (member := unfinished.pop()) is not current:
                    member.known_reach = bits[current]
                current.known_reach = bits[current]
            if trail:
                child = trail[-1][0]
                lowest[child] = min(lowest[child], lowest[current])
                bits[child] |= bits[current]


def _parents(node: Any) -> Iterator[Any]:
    return iter(node.other_parents if node.parent is None else (node.parent, *node.other_parents))
