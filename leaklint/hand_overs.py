"""Which files may hand data to one another through storage, told from their text alone."""

from __future__ import annotations

import fnmatch
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from leaklint.libraries.facts import Facts
from leaklint.sources.locations import ANY, location, same_location

_DATA_FILE = re.compile(
    r"\.(?:csv|tsv|parquet|pq|feather|npy|npz|pkl|pickle|joblib|sav|h5|hdf5|pt|pth|xlsx|json)"
    r"""(?:\.gz)?["']"""
)
_TABLE = re.compile(
    r"""(?:to_sql\(\s*(?:name\s*=\s*)?["']|read_sql_table\(\s*["']|(?:FROM|\* from)\s+)(\w+)"""
)
_FIRST_ARGUMENT = re.compile(r"""\(\s*[fr]?["'][^"'(]*\Z""")
# A file name that more scripts than this write is a habit, not a hand-over.
_MOST_WRITERS = 3
# Past this many files with computed paths, a project is a collection and not one pipeline.
_MOST_COMPUTED = 24
_LONGEST_CALL = 1000

Pairs = Iterator[tuple[Path, Path]]


class _Mention(NamedTuple):
    path: Path
    parts: tuple[str, ...]
    # Whether its file saves anything and it is not plainly read; whether it can be what is saved.
    in_a_saver: bool
    written: bool
    # False for a name that opens the arguments of a write.
    may_be_read: bool


class _Calls:
    """Finds calls by name. Backwards, each starts with a bracket, which is quick to search for."""

    def __init__(self, names: Iterable[str]) -> None:
        backwards = "|".join(re.escape(name[::-1]) for name in sorted(names))
        self._backwards = re.compile(rf"\((?:{backwards})\b")

    def occur_in(self, text: str) -> bool:
        return self._backwards.search(text[::-1]) is not None

    def take_first(self, line: str) -> bool:
        """Whether the string in which the line ends is the first argument of one."""
        opening = _FIRST_ARGUMENT.search(line)
        return bool(opening and self._backwards.match(line[opening.start() :: -1]))

    def arguments(self, text: str) -> Iterator[str]:
        """The rest of each call's line, and the next line."""
        for call in self._backwards.finditer(text[::-1]):
            start = len(text) - call.start()
            yield "\n".join(text[start : start + _LONGEST_CALL].split("\n")[:2])


def partners(
    texts: Mapping[Path, str], with_importers: Callable[[set[Path]], set[Path]], facts: Facts
) -> dict[Path, set[Path]]:
    """Each file's possible partners. The interpreter decides which of them really are."""
    writes, reads = (_Calls(facts.names_with_role(role)) for role in ("write", "read"))
    calls = {path: list(writes.arguments(text)) for path, text in texts.items()}
    savers = with_importers({path for path in texts if calls[path]})
    # A call that spells out its file cannot be writing one that is named somewhere else.
    savers_of_any = with_importers(
        {p for p in texts if not all(_spells_a_name(call.partition("\n")[0]) for call in calls[p])}
    )
    mentions: dict[str, list[_Mention]] = defaultdict(list)
    for path, text in texts.items():
        for line, parts in _stored_names(text):
            in_a_write = writes.occur_in(line)
            in_a_saver = path in savers and (in_a_write or not reads.occur_in(line))
            written = in_a_saver and (in_a_write or path in savers_of_any)
            may_be_read = not (in_a_write and writes.take_first(line))
            mentions[parts[-1]].append(_Mention(path, parts, in_a_saver, written, may_be_read))
    found: dict[Path, set[Path]] = defaultdict(set)
    for first, second in (
        *_by_name(mentions),
        *_by_computed_path(texts, writes, reads),
        *_by_catalogue(texts, facts.packages_with_role("node", "asset")),
    ):
        if first != second:
            found[first].add(second)
            found[second].add(first)
    return found


def _has_a_stem(name: str) -> bool:
    return bool(name.partition(".")[0].strip(ANY + "_-"))


def _spells_a_name(text: str) -> bool:
    return any(_has_a_stem(parts[-1]) for _, parts in _stored_names(text))


def _by_name(mentions: dict[str, list[_Mention]]) -> Pairs:
    patterns = [name for name in mentions if ANY in name and _has_a_stem(name)]
    for name, own in mentions.items():
        fitting = (p for p in patterns if p != name and fnmatch.fnmatchcase(name, p))
        alike = (m._replace(parts=(*m.parts[:-1], name)) for p in fitting for m in mentions[p])
        found = [*own, *alike]
        written = [mention for mention in found if mention.written]
        if len({mention.path for mention in found if mention.in_a_saver}) <= _MOST_WRITERS:
            yield from (
                (a.path, b.path)
                for a in written
                for b in found
                if b.may_be_read and same_location(a.parts, b.parts)
            )


def _by_computed_path(texts: Mapping[Path, str], writes: _Calls, reads: _Calls) -> Pairs:
    """Paths that come from settings, constants or parameters show only when the code runs."""

    def computes(calls: _Calls, text: str) -> bool:
        return not all(map(_spells_a_name, calls.arguments(text)))

    writers, readers = [], []
    for path, text in texts.items():
        writers += [path] if computes(writes, text) else []
        readers += [path] if computes(reads, text) else []
        if len({*writers, *readers}) > _MOST_COMPUTED:
            return
    yield from ((writer, reader) for writer in writers for reader in readers)


def _by_catalogue(texts: Mapping[Path, str], packages: set[str]) -> Pairs:
    """An orchestrator's files share one catalogue of named data."""
    for package in packages:
        imports = (f"from {package}", f"import {package}")
        users = [p for p, t in texts.items() if package in t and any(i in t for i in imports)]
        yield from ((users[0], other) for other in users)


def _stored_names(text: str) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Each line that spells the name of a data file or a table, with that name's location."""
    for match in _DATA_FILE.finditer(text):
        start, end = text.rfind("\n", 0, match.start()) + 1, match.end() - 1
        opening = text.rfind(text[end], start, end)
        before = text[start:opening].rstrip("fr ") if opening >= 0 else ""
        literal = re.sub(r"\{[^}]*\}|%\w", ANY, text[max(opening, start) + 1 : end])
        # A name that is joined to a folder may be in any.
        joined = before.endswith(("+", "/", "=")) or "join" in before or "Path" in before
        if parts := location(f"{ANY}/{literal}" if joined else literal):
            yield text[start:end], parts
    for match in _TABLE.finditer(text) if "_sql" in text else ():
        yield match[0], (f"sql:{match[1].lower()}",)
