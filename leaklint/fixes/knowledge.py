"""What rewriting needs to know of libraries. Each list is explained in rules/fixes.yaml."""

from __future__ import annotations

from typing import Any

from leaklint.catalogue import rules_folder
from leaklint.rule_files import read_rule_file

_FACTS = read_rule_file(rules_folder() / "fixes.yaml")


def _flat(listed: Any) -> frozenset[str]:
    if isinstance(listed, str):
        return frozenset({listed})
    return frozenset[str]().union(*map(_flat, listed))


def _names(kind: str) -> frozenset[str]:
    return _flat(_FACTS[kind])


VECTORISERS = _names("vectorisers")
VARIABLE_WIDTH = _names("variable-width")
REPEATABLE = _names("repeatable")
TRANSFORMERS = _names("transformers")
CLUSTERERS = _names("clusterers")
NAMED_PIPELINES = _names("named-pipelines")
PIPELINES = NAMED_PIPELINES | _names("plain-pipelines")
FITS = _names("fits")
RESAMPLES = _names("resamples")
ARRAY_RESAMPLES = _names("array-resamples")
IN_ORDER = _names("in-order")
NON_NEGATIVE = _names("non-negative")
CROSS_VALIDATIONS = _names("cross-validations")
SEARCHES = _names("searches")
SPLITTERS = _names("splitters")
ROW_FOLDS = _names("row-folds")
UNFOLLOWED_SPLITS = _names("unfollowed-splits")
GAP_TOLERANT_PACKAGES = _names("gap-tolerant-packages")
NAME_CHECKERS = _names("name-checkers")
BOOSTER_TABLES = _names("booster-tables")
BOOSTER_WATCH_LISTS = _names("booster-watch-lists")
ROW_SETTINGS = _names("row-settings")
SUMMARIES = _names("summaries")
BINNINGS = _names("binnings")
VIEWS = _names("views")
SCALERS: dict[str, str] = _FACTS["scalers"]
CENTRES = _names("centres")
EXTREMES = _names("extremes")
STATISTICS = _names("statistics")
COUNTS = _names("counts")
AGGREGATES = _names("aggregates")
TO_ARRAY = _names("to-array")
TO_PANDAS = _names("to-pandas")
KEEPING_METHODS = _names("keeping-methods")
KEEPING_FUNCTIONS = _names("keeping-functions")
APPLYING_METHODS = _names("applying-methods")
FRAME_MEMBERS = _names("frame-members")
SIDE_BY_SIDE = _names("side-by-side")
END_TO_END = _names("end-to-end")
MATRICES = _names("matrices")
MAYBE_SPARSE = _names("maybe-sparse")
LABEL_CALLS = _names("label-calls")
MASKS = _names("masks")
PURE = _names("pure")
REPLAYABLE = _names("replayable")
LIST_CHANGES = _names("list-changes")
LAZY = _names("lazy")
FAMILIAR_PACKAGES = _names("familiar-packages")

# The rewrites are written in terms of these.
NORMALISE, NORM = "normalize", "norm"
TOKENIZER = "Tokenizer"
STATELESS = "FunctionTransformer"
SPLIT = "train_test_split"
MODEL_SELECTION = "sklearn.model_selection"
PREPROCESSING = "sklearn.preprocessing"
# What a rewrite may take a star import to give.
STARRED = frozenset({f"{MODEL_SELECTION}.{SPLIT}"})
