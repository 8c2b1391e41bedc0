"""Calls libcst, and words its complaints."""

from __future__ import annotations

import re

import libcst as cst


def try_parse(code: str) -> cst.Module | str:
    """The tree, or the parser's complaint."""
    try:
        return cst.parse_module(code)
    except (cst.ParserSyntaxError, cst.CSTValidationError) as error:
        message = getattr(error, "message", str(error)).partition("\n")[0]
        cause = re.sub(r"^\w+ error: | at byte range.*", "", message)
        if cause.startswith("Simple statements must be separated"):
            return "invalid syntax"
        return cause[:1].lower() + cause[1:]
