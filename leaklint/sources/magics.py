"""IPython's additions to Python: what a magic line stands for."""

from __future__ import annotations

import re

from leaklint.sources.cell_languages import PYTHON_MAGICS
from leaklint.sources.document import RUN, SKIPPED

_MAGIC = re.compile(
    r"(?:(?P<targets>[\w.,()\[\]'\" \t*]+?)=\s*)?(?:!(?!=)|(?P<percent>%%?)(?P<name>[^\W\d]\w*))"
)
_OPTIONS = re.compile(r"\s*(?:(?:-[nrplsTDi]\s*\S+|-[tcqo]+|--[\w-]+)\s+)*")
_HELP = re.compile(r"\?.*|[\w.%*]+(?:\(\))?\?\??\s*|%\s+\w.*")
_NOTEBOOK_OR_SCRIPT = re.compile(r"""\s*(?:-\w+\s+)*(?:"([^"]+)"|'([^']+)'|([^\s#]+))""")
_AUTOMAGIC = re.compile(
    r"(?:pip3?|conda|mamba|cd|ls|ll|pwd|cat|cp|mv|rm|rmdir|mkdir|less|more|man|env|set_env|run|time"
    r"|timeit|matplotlib|pylab|load|load_ext|reload_ext|autoreload|config|history|who|whos|reset"
    r"|store|tensorboard)[ \t]+(?![=(\[,\s])"
)


def mask_magic(line: str) -> str | None:
    """The Python that stands for an unindented magic or shell line; None if it is neither."""
    magic = _MAGIC.match(line)
    if not magic:
        return "pass" if _HELP.fullmatch(line) else None
    targets, name, rest = magic["targets"], magic["name"], line[magic.end() :]
    if magic["percent"] == "%" and name in PYTHON_MAGICS:
        body = rest[_match_end(_OPTIONS, rest) :]
        if body and body[0] not in "#?!%":
            return f"{targets}= {body}" if targets else body
    if name == "run" and (target := _NOTEBOOK_OR_SCRIPT.match(rest)):
        return f"{RUN}({target[1] or target[2] or target[3]!r})"
    return f"{targets}= {SKIPPED}()" if targets else "pass"


def mask_automagic(line: str) -> str | None:
    """As `mask_magic`, for a magic typed without its `%`. Only for lines that are not Python."""
    return mask_magic("%" + line) if _AUTOMAGIC.match(line) else None


def _match_end(pattern: re.Pattern[str], text: str) -> int:
    match = pattern.match(text)
    return match.end() if match else 0
