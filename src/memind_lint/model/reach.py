"""Which operations lead to a node, in time linear in the document however densely its schemas refer to each other."""

from collections.abc import Iterator
from typing import Any


def reach_of(node: Any) -> int:
    """A node's own bits with those of all that leads to it. Every node on the way keeps its answer in `reach`.

    This is Tarjan's search up the parent links: the members of a cycle share one answer.
    """
    parent = node.parent
    if not node.other_parents and parent is not None and "reach" in parent.__dict__:
        return node.own_reach | parent.reach  # type: ignore[no-any-return]
    order = {node: 0}
    lowest = {node: 0}
    bits = {node: node.own_reach}
    unfinished = [node]
    trail = [(node, _parents(node))]
    while trail:
        current, parents = trail[-1]
        for parent in parents:
            if "reach" in parent.__dict__:
                bits[current] |= parent.reach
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
                    member.reach = bits[current]
                current.reach = bits[current]
            if trail:
                child = trail[-1][0]
                lowest[child] = min(lowest[child], lowest[current])
                bits[child] |= bits[current]
    return node.reach  # type: ignore[no-any-return]


def _parents(node: Any) -> Iterator[Any]:
    return iter(node.other_parents if node.parent is None else (node.parent, *node.other_parents))
