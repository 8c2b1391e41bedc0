"""Parses settings files. Few runs need these parsers, so they load late."""

from __future__ import annotations

import json
from collections.abc import Callable


def _parse_yaml(raw: bytes) -> object:
    import yaml

    try:
        return yaml.load(raw, Loader=yaml.CSafeLoader)
    except yaml.YAMLError as error:
        raise ValueError(error) from error


def parse_toml(raw: bytes) -> object:
    import tomllib

    return tomllib.loads(raw.decode())


# By suffix. Malformed content is a ValueError.
PARSERS: dict[str, Callable[[bytes], object]] = {
    ".json": json.loads,
    ".yaml": _parse_yaml,
    ".yml": _parse_yaml,
    ".toml": parse_toml,
}
