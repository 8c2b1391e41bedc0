"""Keeps a network's layers fitting when its tokenizer finds fewer words."""

from __future__ import annotations

import libcst as cst

from leaklint.fixes.draft import Draft
from leaklint.fixes.study import Case
from leaklint.fixes.syntax import argument, called, code, keywords, need, positional, variables


def keep_embedding_size(case: Case, draft: Draft) -> None:
    """Weights cut down to the vocabulary stop fitting a layer of a set size if it shrinks.

    Such a program only runs while `min(limit, len(word_index))` is the limit, so it becomes that.
    """
    outline = case.outline
    calls = [node for node in outline.nodes() if isinstance(node, cst.Call)]
    _require_same_length(case, calls)
    minima = [call for call in calls if called(call) == "min" and "word_index" in code(call)]
    sizes = [
        need(argument(call, 0, "input_dim"), "no size")
        for call in (calls if minima else ())
        if called(call) == "Embedding" and "weights" in keywords(call)
    ]
    fixed = [size for size in sizes if not _follows_vocabulary(case, size)]
    for minimum in minima if fixed else ():
        limits = [value for value in positional(minimum) if "word_index" not in code(value)]
        need(len(limits) == 1 and isinstance(limits[0], cst.Name), "an embedding's size is set")
        for size in fixed:
            need([n.value for n in variables(size)] == [code(limits[0])], "an embedding's size")
        draft.replace(minimum, code(limits[0]))
        draft.notes["and keep the embedding's size"] = None


def _require_same_length(case: Case, calls: list[cst.Call]) -> None:
    """Unknown words are left out, so the longest sequence may get another length."""
    lengths = [argument(call, 1, "maxlen") for call in calls if called(call) == "pad_sequences"]
    if not all(lengths):
        written = [*lengths, *(keywords(call).get("input_length") for call in calls)]
        constant = case.alignment.functions.constant
        need(not any(length and constant(length) for length in written), "a length is written out")


def _follows_vocabulary(case: Case, size: cst.BaseExpression) -> bool:
    texts = (code(case.outline.resolved(part)) for part in (size, *variables(size)))
    return any("word_index" in text or ".shape" in text for text in texts)
