"""Makes a vertex of what Locus has said about it."""

from __future__ import annotations

from functools import lru_cache
from typing import Any, NoReturn

from .handlers import is_sequential
from .turn import START
from .vertex import Vertex

_BEFORE_THE_START = (START, 0, None, 0, 0, None)
_is_sequential: Any = lru_cache(32)(is_sequential)


class SharedIds(list[int]):
    """One list for all vertices, since a copy for each would take memory as n² does."""

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise TypeError("all vertices share the lists of self.roles; change a copy, from list(...)")

    def __reduce_ex__(self, _: object) -> Any:
        return list, (self[:],)


for _name in ("append extend insert remove pop clear sort reverse "
              "__setitem__ __delitem__ __iadd__ __imul__").split():
    setattr(SharedIds, _name, SharedIds._refuse)


def new_vertex(protocol: type[Vertex], facts: dict[str, Any]) -> Vertex:
    """Its __init__ is yet to be called."""
    run = facts["run"]
    vertex = protocol.__new__(protocol)
    vars(vertex).update(
        _locus_facts=facts, _locus_event=_BEFORE_THE_START,
        degree=len(facts["ports"]) if "ports" in facts else facts["degree"],
        is_root=facts["root"], input=facts["input"], weights=facts["weights"],
        params=dict(run["params"]), max_vertices=run["max_vertices"],
        max_degree=run["max_degree"], id_bound=run["id_bound"])
    if _is_sequential(protocol):
        from .tasks import Tasks

        vertex._locus_tasks = Tasks(vertex)
    return vertex
