"""What a protocol cannot run without."""

from __future__ import annotations

from typing import Any

_CONDITIONS = ("ids", "complete", "connected", "ring", "reach_all", "fifo", "until", "radio",
               "noise", "neighbour_ids", "root", "exact_count")
_INPUTS = ("texts", "numbers", "whole numbers", "bits")


class Needs:
    """Set it as `needs` in a protocol's class, and Locus refuses a run that lacks them.

    `params` has each key of --param: with the least whole number that it takes, or its one word.
    `example` has options with which the protocol runs, for the message.
    """

    def __init__(self, *conditions: str, params: dict[str, int | str] | None = None,
                 inputs: str = "texts", example: str = "") -> None:
        for word, known in [*((it, _CONDITIONS) for it in conditions), (inputs, _INPUTS)]:
            if word not in known:
                raise ValueError(f"{word!r} is not one of {', '.join(known)}")
        if any(not isinstance(it, str) and it < 0 for it in (params or {}).values()):
            raise ValueError("the least value of a param cannot be negative")
        rows = None if params is None else [(key, 0, it) if isinstance(it, str) else (key, it, "")
                                            for key, it in params.items()]
        self.as_json: dict[str, Any] = {"conditions": conditions, "params": rows, "inputs": inputs,
                                        "example": example}


def joint_needs(roles: list[Needs]) -> dict[str, Any]:
    """As JSON, what the roles need together. Only what all ask of the inputs is asked of each."""
    parts: list[dict[str, Any]] = [it.as_json for it in roles]
    joint = dict(parts[0], conditions=[word for it in parts for word in it["conditions"]])
    if any(it["inputs"] != joint["inputs"] for it in parts):
        joint["inputs"] = "texts"
    if any(it["params"] is None for it in parts):
        return {**joint, "params": None}
    return {**joint, "params": list({row[0]: row for it in parts for row in it["params"]}.values())}
