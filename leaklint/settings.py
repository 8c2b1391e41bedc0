"""A project's settings, from leaklint.toml or the [tool.leaklint] table of pyproject.toml."""

from __future__ import annotations

from codecs import BOM_UTF8
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from leaklint import catalogue
from leaklint.errors import ConfigurationError
from leaklint.findings import CONFIDENCES, SEVERITIES, Confidence, Severity
from leaklint.sources.discovery import compile_patterns, matches
from leaklint.sources.settings_files import parse_toml

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Settings:
    select: tuple[str, ...] = ("LK",)
    ignore: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    per_file_ignores: tuple[tuple[str, tuple[str, ...]], ...] = ()
    min_confidence: Confidence = "medium"
    fail_on: Severity = "warning"
    libraries: tuple[Path, ...] = ()
    group_columns: tuple[str, ...] = ()
    time_columns: tuple[str, ...] = ()
    unavailable_columns: tuple[str, ...] = ()

    def enables(self, code: str, root: Path, path: Path) -> bool:
        """The longest prefix in `select` or `ignore` decides, and `ignore` wins a tie."""
        if _longest_prefix(code, self.select) <= _longest_prefix(code, self.ignore):
            return False
        return not any(
            code.startswith(prefixes) and matches((pattern,), root, path)
            for pattern, prefixes in self.per_file_ignores
        )


def _longest_prefix(code: str, prefixes: tuple[str, ...]) -> int:
    return max((len(prefix) for prefix in prefixes if code.startswith(prefix)), default=0)


def load_settings(root: Path) -> Settings:
    for name, keys in (("leaklint.toml", ()), ("pyproject.toml", ("tool", "leaklint"))):
        path = root / name
        table = _read_table(path, keys)
        if table is not None:
            return Settings(**_validated(table, root, f"{path}: "))
    return Settings()


def overridden(settings: Settings, options: Mapping[str, Any]) -> Settings:
    """Apply a caller's options. `ignore` adds to the file's list; the others replace."""
    given = {key.replace("_", "-"): value for key, value in options.items() if value is not None}
    changes = _validated(given, Path.cwd(), "")
    changes["ignore"] = settings.ignore + changes.get("ignore", ())
    if "select" in changes:
        # Asking for a rule by option beats ignoring it in the file.
        kept = tuple(code for code in settings.ignore if code not in changes["select"])
        changes["ignore"] = kept + changes["ignore"][len(settings.ignore) :]
    return replace(settings, **changes)


def _read_table(path: Path, keys: tuple[str, ...]) -> dict[str, Any] | None:
    try:
        content = path.read_bytes()
        # Another tool's trouble with its pyproject.toml is no reason to stop.
        if keys and b"leaklint" not in content:
            return None
        # An empty leaklint.toml only marks a project's root.
        table: Any = parse_toml(content.removeprefix(BOM_UTF8)) if content else {}
    except FileNotFoundError:
        return None
    except (OSError, ValueError, RecursionError) as error:
        raise ConfigurationError(f"{path}: {getattr(error, 'strerror', error)}") from error
    for key in keys:
        table = table.get(key) if isinstance(table, dict) else None
    if table is not None and not isinstance(table, dict):
        raise ConfigurationError(f"{path}: `{'.'.join(keys)}` must be a table")
    return table


def _validated(table: Mapping[str, Any], root: Path, where: str) -> dict[str, Any]:
    readers: dict[str, Callable[[Any], Any]] = {
        "version": _version,
        "select": _codes,
        "ignore": _codes,
        "exclude": _patterns,
        "per-file-ignores": _per_file_ignores,
        "min-confidence": lambda value: _choice(value, CONFIDENCES),
        "fail-on": lambda value: _choice(value, SEVERITIES),
        "libraries": lambda value: _paths(value, root),
        "group-columns": _strings,
        "time-columns": _strings,
        "unavailable-columns": _strings,
    }
    values = {}
    for key, value in table.items():
        if key == "tool":
            raise ConfigurationError(f"{where}put the settings at the top level, not under `tool`")
        if key not in readers:
            raise ConfigurationError(
                f"{where}unknown setting `{key}`; the nearest is `{nearest(key, readers)}`"
            )
        try:
            values[key.replace("-", "_")] = readers[key](value)
        except ValueError as error:
            raise ConfigurationError(f"{where}`{key}`: {error}") from error
    values.pop("version", None)
    return values


def nearest(word: str, known: Iterable[str]) -> str:
    from difflib import get_close_matches

    return get_close_matches(word, list(known), n=1, cutoff=0)[0]


def _version(value: Any) -> None:
    if value != FORMAT_VERSION:
        raise ValueError(f"this leaklint reads version {FORMAT_VERSION}, not {value!r}")


def _strings(value: Any) -> tuple[str, ...]:
    if not isinstance(value, list | tuple) or not all(isinstance(item, str) for item in value):
        raise ValueError(f"expected a list of strings, not {value!r}")
    return tuple(value)


def _choice(value: Any, choices: tuple[str, ...]) -> Any:
    if value not in choices:
        raise ValueError(f"expected one of {', '.join(choices)}, not {value!r}")
    return value


def _codes(value: Any) -> tuple[str, ...]:
    prefixes = tuple("LK" if text.upper() == "ALL" else text.upper() for text in _strings(value))
    for prefix in prefixes:
        if len(prefix) < 2 or not any(code.startswith(prefix) for code in catalogue.codes()):
            raise ValueError(f"no rule's code starts with {prefix!r}; `leaklint rule` lists them")
    return prefixes


def _patterns(value: Any) -> tuple[str, ...]:
    patterns = tuple(pattern.removeprefix("./") for pattern in _strings(value))
    compile_patterns(patterns)
    return patterns


def _per_file_ignores(value: Any) -> tuple[tuple[str, tuple[str, ...]], ...]:
    if not isinstance(value, dict):
        raise ValueError(f"expected a table of patterns and lists of codes, not {value!r}")
    return tuple((_patterns([pattern])[0], _codes(codes)) for pattern, codes in value.items())


def _paths(value: Any, root: Path) -> tuple[Path, ...]:
    paths = tuple(root / name for name in _strings(value))
    for path in paths:
        if not path.exists():
            raise ValueError(f"{path} does not exist")
    return paths
