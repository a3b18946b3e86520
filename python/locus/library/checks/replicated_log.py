"""Raft's safety properties. An output has a role, a term, a log, and how much of it is committed.

With --param must_commit=N, every correct vertex must also have committed N entries by the end.
"""

from collections.abc import Sequence
from typing import Any

from locus import Graph

# Long logs as they last were, and by pair how they compared, so that only new entries need a look.
# A search tells states apart by what a checker remembers, so short logs are not worth it.
LONG = 10
last_logs: dict[int, list[Any]] = {}
last_comparisons: dict[tuple[int, int], tuple[int, int]] = {}


def kept_of(before: list[Any], log: list[Any]) -> int:
    """How many entries a log has kept."""
    if log[:len(before)] == before:
        return len(before)
    return next((index for index, entry in enumerate(log) if entry != before[index]), len(log))


def compare(one: list[Any], other: list[Any], alike: int, start: int) -> tuple[int, int]:
    """How many entries two logs begin with alike, and how far no later ones share a term.

    It goes on from such a result for the entries before `start`.
    """
    end = min(len(one), len(other))
    if alike == start and one[start:end] == other[start:end]:
        return end, end
    for index in range(start, end):
        if index == alike and one[index] == other[index]:
            alike += 1
        elif one[index][0] == other[index][0]:
            return alike, index
    return alike, end


def conflict(one: dict[str, Any], other: dict[str, Any], alike: int, sound: int) -> str | None:
    mine, theirs, leads = one["log"], other["log"], one["role"] == "leader"
    if leads and other["role"] == "leader" and one["term"] == other["term"]:
        return f"both lead term {one['term']}"
    if alike == len(mine) == len(theirs):
        return None
    if min(one["commit"], other["commit"]) > alike:
        return "have committed different entries"
    if leads and one["term"] >= other["term"] and other["commit"] > alike:
        return "are a leader, and a vertex that has committed an entry which the leader lacks"
    if sound < len(mine) and sound < len(theirs):
        return f"have entry {sound} from the same term, but their logs differ up to there"
    return None


def invariant(graph: Graph, outputs: list[Any], now: float, *,
              changed: Sequence[int] | None = None) -> str | None:
    # What a vertex believed when it crashed still counts.
    logs = {v: outputs[v]["log"] for v in graph.vertices if outputs[v] and v not in graph.byzantine}
    kept = {}
    for v in range(len(outputs)) if changed is None else changed:
        before = last_logs.pop(v, None)
        if v in logs:
            kept[v] = kept_of(before, logs[v]) if before else 0
            if len(logs[v]) > LONG:
                last_logs[v] = logs[v]
    complaints = {}
    for v, start in kept.items():
        for u in logs:
            if u <= v and u in kept:
                continue
            pair, alike, sound = (v, u) if v < u else (u, v), 0, 0
            if pair in last_comparisons:
                alike, sound = last_comparisons.pop(pair)
                sound = min(sound, start, kept.get(u, start))
                alike = min(alike, sound)
            alike, sound = compare(logs[v], logs[u], alike, sound)
            if sound > LONG:
                last_comparisons[pair] = alike, sound
            for one, other in (v, u), (u, v):
                if complaint := conflict(outputs[one], outputs[other], alike, sound):
                    complaints[one, other] = complaint
    for (v, u), complaint in sorted(complaints.items()):
        return f"vertices {graph.names[v]} and {graph.names[u]} {complaint}"
    return None


def check(graph: Graph, outputs: list[Any]) -> str | None:
    wanted = int(graph.params.get("must_commit", 0))
    for v in graph.correct:
        commit = outputs[v]["commit"] if outputs[v] else 0
        if commit < wanted:
            return f"vertex {graph.names[v]} has committed {commit} of {wanted} entries"
    return None


def measure(graph: Graph, outputs: list[Any], now: float) -> dict[str, float]:
    states = [outputs[v] for v in graph.correct if outputs[v]]
    return {"term": max((state["term"] for state in states), default=0),
            "committed": max((state["commit"] for state in states), default=0)}
