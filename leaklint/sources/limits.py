"""How large a file may be, and the room in which anything below that can be parsed and walked."""

from __future__ import annotations

import gc
import re
import sys
import threading
import warnings
from collections.abc import Callable, Iterable
from typing import TypeVar

from leaklint.sources.layout import logical_lines
from leaklint.sources.tokens import tokenize

MEGABYTE = 1024 * 1024
MAX_CODE_BYTES = 10 * MEGABYTE
MAX_NOTEBOOK_BYTES = 200 * MEGABYTE
MAX_TOKENS = 500_000
# libcst recurses in native code and takes the process down when the stack runs out.
MAX_DEPTH = 30_000
_STACK_BYTES = 255 * MEGABYTE  # Windows allows less than 256.
_RECURSION_LIMIT = 150_000
_NESTING_WORDS = frozenset({"and", "or", "not", "if", "await", "yield", "for"})
_INTERPOLATED = re.compile(r"r?[ft]r?['\"]", re.IGNORECASE)
_OPERATION = re.compile(rf"[-+*/%&|^~@.(\[{{]|\b(?:lambda|{'|'.join(_NESTING_WORDS)})\b")

_Result = TypeVar("_Result")
_room = threading.Lock()
_thread_state = threading.local()


class TooComplexError(Exception):
    """The message is the cause, worded to follow "not analysed: "."""


def check_complexity(texts: Iterable[str]) -> None:
    """Refuse code whose tree could exhaust the memory or the stack."""
    cells = list(texts)
    size = sum(map(len, cells))
    if size <= MAX_DEPTH:
        return
    if size <= MAX_TOKENS and all(map(_is_shallow, cells)):
        return
    count = 0
    for text in cells:
        # An upper bound on the tree's depth: the operators chained so far in the current item of
        # each open bracket, and the two constructs that nest across commas and lines.
        chains, chained, unbounded = [0], 0, 0
        for kind, word, _, _, depth in tokenize(text):
            count += 1
            while len(chains) > depth + 1:
                chained -= chains.pop()
            if len(chains) <= depth:
                chains.append(0)
            if word in (",", ";") or (kind == "newline" and not depth):
                chained -= chains[-1]
                chains[-1] = 0
            elif word in ("elif", "lambda"):
                unbounded += 1
            elif (kind == "operator" and word not in ")]}") or word in _NESTING_WORDS:
                chains[-1] += 1
                chained += 1
            hidden = 0
            if kind == "string" and _INTERPOLATED.match(word):
                hidden = len(_OPERATION.findall(word.partition("{")[2]))
            if chained + unbounded + hidden > MAX_DEPTH:
                raise TooComplexError(f"it nests or chains more than {MAX_DEPTH:,} operations")
            if count > MAX_TOKENS:
                raise TooComplexError(f"it holds more than {MAX_TOKENS:,} tokens")


def _is_shallow(text: str) -> bool:
    """A quicker and looser bound, which counts each character of a line as an operation."""
    lines = logical_lines(text)
    longest = len(text) if lines is None else max((len(line.text) for line in lines), default=0)
    return longest + text.count("elif") + text.count("lambda") <= MAX_DEPTH


def is_plain_python(code: str) -> bool:
    """Whether it is valid, and short enough to be tried without more room."""
    return len(code) <= MAX_DEPTH and is_valid_python(code)


def is_valid_python(code: str) -> bool:
    """Whether Python takes it. That needs no import, and is far quicker than making a tree."""
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(code, "<code>", "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True


def with_room(work: Callable[[], _Result]) -> _Result:
    """Run `work` on a large stack, with a high recursion limit and the garbage collector off."""
    if getattr(_thread_state, "has_room", False):
        return work()
    results: list[_Result] = []
    errors: list[BaseException] = []

    def run() -> None:
        _thread_state.has_room = True
        limit, collecting = sys.getrecursionlimit(), gc.isenabled()
        sys.setrecursionlimit(_RECURSION_LIMIT)
        gc.disable()
        try:
            results.append(work())
        except BaseException as error:
            errors.append(error)
        finally:
            sys.setrecursionlimit(limit)
            if collecting:
                gc.enable()

    # All three settings belong to the whole process, so callers take turns.
    with _room:
        usual_stack = threading.stack_size(_STACK_BYTES)
        try:
            thread = threading.Thread(target=run, daemon=True)
            thread.start()
        finally:
            threading.stack_size(usual_stack)
        thread.join()
    if errors:
        raise errors[0]
    return results[0]
