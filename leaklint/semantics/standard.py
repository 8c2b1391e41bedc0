"""The standard library's part: paths, records, partial calls, command lines and settings files."""

from __future__ import annotations

from pathlib import Path, PurePosixPath

from leaklint.flow.clock import Loop
from leaklint.interpreter import containers
from leaklint.interpreter.calls import apply
from leaklint.interpreter.methods import update
from leaklint.interpreter.operators import joined_text
from leaklint.interpreter.values import (
    GAP,
    NONE,
    Arguments,
    Class,
    Const,
    Data,
    External,
    Instance,
    Mapping,
    Native,
    Partial,
    Scalar,
    Sequence,
    Value,
    from_text,
    text_of,
)
from leaklint.semantics.objects import File, component_of
from leaklint.semantics.store import parts_of
from leaklint.semantics.world import Call, World, role
from leaklint.sources.locations import ANY
from leaklint.sources.settings_files import PARSERS

_MOST_SETTINGS_BYTES = 200_000


@role("join-path")
def join_path(call: Call) -> Value:
    parts = call.arguments.positional or [Const(".")]
    return joined_text(call.m, [piece for part in parts for piece in (Const("/"), part)][1:])


@role("folder")
def folder(call: Call) -> Value:
    above = text_of(call.get() or NONE).rpartition("/")[0]
    return from_text(above or GAP * 2)


@role("partial")
def partial(call: Call) -> Value | None:
    given = call.arguments
    return (
        Partial(given.positional[0], Arguments(given.positional[1:], given.keywords))
        if given.positional
        else None
    )


@role("wrapper")
def wrapper(_: Call) -> Value:
    """A decorator that leaves its function as it is."""
    return Native(lambda arguments: arguments.positional[0] if arguments.positional else NONE)


@role("record-type")
def record_type(call: Call) -> Value:
    fields = call.get("fields") or NONE
    spelled = text_of(fields).replace(",", " ").split()
    record = Class(str(call.const("name")), [], {})
    items = containers.items_of(fields) if isinstance(fields, Sequence) else None
    record.fields = [text_of(item) for item in items] if items else spelled
    return record


@role("namespace", traits="defaults")
def namespace(call: Call) -> Value:
    result = Mapping({})
    if call.has("defaults"):
        result.default = call.get()
    for value in call.arguments.positional[call.has("defaults") :]:
        update(call.m, result, value)
    result.entries.update(call.arguments.keywords.items())
    return result


@role("add-option")
def add_option(call: Call) -> Value:
    parser = component_of(call.get())
    flags = [text_of(value) for value in call.arguments.positional[1:]]
    default, name = call.get("default"), call.const("dest")
    if parser and flags and default and call.get("action") is None:
        flag = next((flag for flag in flags if flag.startswith("--")), flags[0])
        parser.members[name if isinstance(name, str) else flag.lstrip("-").replace("-", "_")] = (
            default
        )
    return NONE


@role("parse-options", traits="leftovers")
def parse_options(call: Call) -> Value:
    """A command line, with each option at its default."""
    parser = component_of(call.get())
    options = Instance(Class("options", [], {}))
    options.members.update(parser.members.items() if parser else ())
    return Sequence.of([options, Scalar()]) if call.has("leftovers") else options


@role("search-path")
def search_path(call: Call) -> Value:
    for value in call.arguments.positional[-1:]:
        call.m.importer.extend_path(text_of(value))
    return NONE


@role("parse-settings")
def parse_settings(call: Call) -> Value | None:
    given = call.get()
    if isinstance(given, (Data, Mapping, Sequence)) and not isinstance(given, File):
        return given
    path = given.path if isinstance(given, File) else text_of(given or NONE)
    stored = call.world.store.read(path)
    return (
        stored or settings_file(call.world, path) or call.m.unknown((parts_of(path) or ("",))[-1])
    )


def settings_file(world: World, path: str) -> Value | None:
    """The content of a small settings file in the project, as constants."""
    parts = [part for part in parts_of(path) if part != ANY]
    parser = PARSERS.get(PurePosixPath(*parts).suffix)
    root = world.project.root
    folders = [f for f in world.m.cell.document.path.parents if f.is_relative_to(root)]
    for candidate in (Path(above, *parts) for above in folders) if parser else ():
        world.project.dependencies.add(candidate)
        try:
            inside = candidate.is_file() and candidate.resolve().is_relative_to(root.resolve())
            if parser and inside and candidate.stat().st_size <= _MOST_SETTINGS_BYTES:
                return _constant(parser(candidate.read_bytes()), [_MOST_SETTINGS_BYTES // 20])
        except (OSError, ValueError, RecursionError):
            return None
    return None


def _constant(content: object, budget: list[int]) -> Value:
    # YAML's aliases can make a small file hold a huge, or endless, tree.
    budget[0] -= 1
    if budget[0] < 0:
        return Scalar()
    if isinstance(content, dict):
        return Mapping({key: _constant(value, budget) for key, value in content.items()})
    if isinstance(content, list):
        return Sequence.of(_constant(item, budget) for item in content)
    return Const(content) if isinstance(content, str | int | float | None) else Scalar()


@role("each")
def each(call: Call) -> Value | None:
    """A pool or an executor that maps a function over its inputs."""
    function, inputs = call.get("function"), call.get("inputs")
    if function is None or inputs is None:
        return None
    result = apply(call.m, function, containers.any_item(call.m, inputs, Loop(call.place)))
    listed = Sequence.of([call.m.domain.collect(None, result)])
    listed.content = listed.content._replace(exact=False)
    return listed


@role("alias-of")
def alias_of(call: Call) -> Value:
    """An object whose methods are the functions of a module."""
    return External(call.fact("module"))


@role("next")
def next_item(call: Call) -> Value | None:
    value = call.get()
    return value and containers.any_item(call.m, value, Loop(call.place))
