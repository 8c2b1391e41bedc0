"""All library files, indexed for look-up by the names that code uses."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import cache, cached_property
from pathlib import Path

from leaklint.catalogue import rules_folder
from leaklint.libraries.entries import Argument, Entry, LibraryFile, read_built_in

# Where two libraries give data a method of one name, the earlier is meant unless shown otherwise.
_FIRST = ("pandas", "numpy", "torch", "sklearn", "python")
# Slots that no built-in file lists, as each is read from the keyword of its own name.
_UNLISTED_SLOTS = (
    *("action", "args", "ascending", "callbacks", "closed", "default", "descending", "dest"),
    *("drop", "inplace", "remainder", "sampler", "strategy", "stratify", "verbose"),
)


def built_in_files() -> list[Path]:
    paths = sorted((rules_folder() / "libraries").glob("*.yaml"))
    return sorted(paths, key=lambda p: _FIRST.index(p.stem) if p.stem in _FIRST else len(_FIRST))


@cache
def built_in_libraries() -> tuple[LibraryFile, ...]:
    return tuple(map(read_built_in, built_in_files()))


def known_slots() -> set[str]:
    entries = [e for file in built_in_libraries() for part in file.sections.values() for e in part]
    entries += [method for entry in entries for method in entry.methods.values()]
    return {*_UNLISTED_SLOTS, *(slot for entry in entries for slot in entry.arguments)}


class Facts:
    def __init__(self, files: Iterable[LibraryFile]) -> None:
        self.packages: set[str] = set()
        self.aliases: dict[str, str] = {}
        self._calls: dict[tuple[str, str], list[tuple[list[str], Entry]]] = defaultdict(list)
        self._patterns: dict[str, list[tuple[str, Entry]]] = defaultdict(list)
        self._members: dict[tuple[str, str], list[Entry]] = defaultdict(list)
        self._found: dict[str, Entry | None] = {}
        self._modules: set[tuple[str, str]] = set()
        self._packages_of: dict[str, str] = {}
        for file in files:
            self._add(file)

    def _add(self, file: LibraryFile) -> None:
        self.packages.update(file.packages)
        self.aliases = file.aliases | self.aliases
        for entry in file.sections["calls"]:
            for name in entry.names:
                self._add_call(file, name, entry)
        for section, entries in file.sections.items():
            for entry in entries if section != "calls" else ():
                for name in entry.names:
                    self._add_member(section, name, entry)

    def _add_call(self, file: LibraryFile, name: str, entry: Entry) -> None:
        *path, last = name.split(".")
        # In a file for several packages, a name may start with the one that it is in.
        own = path.pop(0) if path and path[0] in file.packages else None
        self._packages_of.setdefault(last, own or file.library)
        for package in (own,) if own else file.packages:
            if path:
                self._modules.add((package, path[0]))
            if "*" in name:
                self._patterns[package].append((".".join([*path, last]), entry))
            else:
                self._calls[package, last].append((path, entry))

    def _add_member(self, section: str, name: str, entry: Entry) -> None:
        known = self._members[section, name]
        if section == "object-methods" and known and known[0].role == entry.role:
            # An object of unknown class may follow any library's spelling of an argument.
            arguments = dict(known[0].arguments)
            for slot, argument in entry.arguments.items():
                arguments[slot] = _either(arguments.get(slot, argument), argument)
            known[0] = replace(known[0], arguments=arguments)
        else:
            known.append(entry)

    def call(self, path: str) -> Entry | None:
        """The entry for a dotted name. Modules move between releases, so its last part leads."""
        if path not in self._found:
            package, *parts = path.split(".")
            options = self._calls.get((package, parts[-1]), []) if parts else []
            fitting = [(own, e) for own, e in options if _fits(own, parts, len(options))]
            best = max(fitting, key=lambda option: len(set(option[0]) & set(parts)), default=None)
            patterns = self._patterns.get(package, ())
            matching = (
                entry for name, entry in patterns if fnmatchcase("." + ".".join(parts), f"*.{name}")
            )
            self._found[path] = best[1] if best else next(matching, None)
        return self._found[path]

    def member(self, section: str, name: str, library: str | None = None) -> Entry | None:
        entries = self._members.get((section, name))
        if not entries:
            return None
        for entry in entries:
            if entry.library == library:
                return entry
        return entries[0]

    def member_with_role(self, section: str, name: str, role: str) -> Entry | None:
        for entry in self._members.get((section, name), ()):
            if entry.role == role:
                return entry
        return None

    @cached_property
    def functions(self) -> list[tuple[str, Entry]]:
        """Each function and class, by the last part of its name."""
        return [(name, entry) for (_, name), found in self._calls.items() for _, entry in found]

    @cached_property
    def members(self) -> list[tuple[str, Entry]]:
        """Each method and attribute, including those that only one class has."""
        shared = [(name, entry) for (_, name), found in self._members.items() for entry in found]
        classes = {entry for _, entry in self.functions if entry.methods}
        return shared + [method for entry in classes for method in entry.methods.items()]

    def names_with_role(self, role: str) -> set[str]:
        return {name for name, entry in self.functions + self.members if entry.role == role}

    def packages_with_role(self, *roles: str) -> set[str]:
        return {
            package
            for (package, _), found in self._calls.items()
            for _, e in found
            if e.role in roles
        }

    def has_module(self, package: str, name: str) -> bool:
        return (package, name) in self._modules

    def package_of(self, name: str) -> str | None:
        return self._packages_of.get(name)


def _fits(own: list[str], used: list[str], rivals: int) -> bool:
    """A class is known by its name alone; a method of one, or a shared name, by its owner too."""
    owners = [part for part in own if part[0].isupper()]
    if not set(owners) <= set(used):
        return False
    return rivals == 1 or not own or bool(set(own) & set(used)) or used[-1][0].isupper()


def _either(first: Argument, second: Argument) -> Argument:
    return first._replace(keywords=tuple(dict.fromkeys(first.keywords + second.keywords)))
