"""Reads leaklint's own YAML files, through copies that are kept as Python keeps bytecode.

Importing PyYAML and loading them takes longer than checking a script does.
"""

from __future__ import annotations

import json
import os
import sys
from contextlib import suppress
from importlib.util import cache_from_source, source_hash
from pathlib import Path
from typing import Any

from leaklint.errors import ConfigurationError


def read_rule_file(path: Path) -> Any:
    """Only for files that are installed with leaklint: what lies beside them is trusted."""
    written = path.read_bytes()
    stamp = source_hash(written).hex()
    copy = cache_from_source(path).removesuffix(".pyc") + ".json"
    # A copy that is damaged, half written or of other content is passed over.
    with suppress(OSError, ValueError, LookupError, TypeError), open(copy, "rb") as file:
        return json.load(file)[stamp]
    content = _parse(path, written)
    if not sys.dont_write_bytecode:
        with suppress(OSError):
            os.makedirs(os.path.dirname(copy), exist_ok=True)
            Path(copy).write_text(json.dumps({stamp: content}), encoding="ascii")
    return content


def _parse(path: Path, written: bytes) -> Any:
    import yaml

    try:
        return yaml.load(written, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    except yaml.YAMLError as error:
        raise ConfigurationError(f"{path}: {error}") from error
