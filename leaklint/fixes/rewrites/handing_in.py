"""Gives one of the file's functions a parameter, through which each call says what it needs."""

from __future__ import annotations

import libcst as cst

from leaklint.fixes.draft import Draft
from leaklint.fixes.outline import Outline, Step
from leaklint.fixes.syntax import code, need, parameters


def add_parameter(outline: Outline, draft: Draft, function: Step, name: str, default: str) -> None:
    """Does nothing if an earlier fix has added it."""
    definition = cst.ensure_type(function.node, cst.FunctionDef)
    listed = need(parameters(definition), "it takes nothing")
    if any(p.name.value == name and p.default and code(p.default) == default for p in listed):
        return
    need(not definition.params.star_kwarg, "it takes any keyword")
    used = (read.value for step in outline.within(function) for read in step.reads)
    need(name not in used and outline.home(name, outline.last_in(function)) is None, "it is taken")
    last = listed[-1]
    end = last.default or (last.annotation.annotation if last.annotation else last.name)
    draft.follow(end, f", {name}={default}")
