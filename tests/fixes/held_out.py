"""Runs a program on synthetic data, and again with its held-out rows changed."""

import numpy as np

import leaklint

ROWS = 120
NUMBERS = ["a", "b", "c", "gappy"]


def run(code, frame):
    frame.to_csv("data.csv", index=False)
    exec(code, scope := {})
    return scope


def disturbed(frame, rows):
    frame = frame.copy()
    frame.loc[rows, NUMBERS] += 3
    frame.loc[rows, "c"] = frame.loc[rows, "label"] * 1000.0
    frame.loc[rows, "a"] *= -30
    frame.loc[rows, "text"] = "red red purple"
    frame.loc[rows, "kind"] = "z"
    return frame


def depends_on_held_out_rows(code, frame):
    """For a program that leaves its model in `model`, and holds out the rows of `y_test`."""
    first = run(code, frame)
    held = first["y_test"].index
    second = run(code, disturbed(frame, held[held < ROWS]))
    before, after = (scope["model"].coef_ for scope in (first, second))
    return before.shape != after.shape or not np.allclose(before, after)


def codes(code):
    return {finding.code for finding in leaklint.check_source(code)}
