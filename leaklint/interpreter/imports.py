"""Import statements, and the loading of the project's own modules."""

from __future__ import annotations

from pathlib import Path

import libcst as cst

from leaklint.flow.lineage import NO_MARKS
from leaklint.interpreter.calls import attribute
from leaklint.interpreter.machine import Frame, Machine
from leaklint.interpreter.values import GAP, Const, External, Module, Scalar, Value
from leaklint.sources.document import Place
from leaklint.sources.modules import ModuleIndex
from leaklint.sources.project import Project


def _dotted(node: cst.BaseExpression | None) -> str:
    if isinstance(node, cst.Attribute):
        return f"{_dotted(node.value)}.{node.attr.value}"
    return node.value if isinstance(node, cst.Name) else ""


def _module(m: Machine, name: str, level: int = 0) -> Value:
    # What the library files say of a package is better than what its source would show.
    if not level and m.domain.knows(name.partition(".")[0]):
        return m.importer.find(name, beside_only=True) or External(name)
    return m.importer.find(name, level) or External(name)


def run_import(m: Machine, node: cst.Import) -> None:
    for alias in node.names:
        name = _dotted(alias.name)
        module = _module(m, name)
        if alias.asname:
            m.bind(_dotted(alias.asname.name), module)
        else:
            top = name.partition(".")[0]
            m.bind(top, _module(m, top) if isinstance(module, Module) else External(top))


def run_import_from(m: Machine, node: cst.ImportFrom) -> None:
    module = _module(m, _dotted(node.module), len(node.relative))
    if not isinstance(node.names, cst.ImportStar):
        for alias in node.names:
            name = _dotted(alias.name)
            m.bind(_dotted(alias.asname.name) if alias.asname else name, attribute(m, module, name))
    elif isinstance(module, Module):
        m.scope.module.star_imports += module.star_imports
        for key, value in list(module.scope.variables.items()):
            if not str(key).startswith("_"):
                m.bind(key, value)
    elif isinstance(module, External):
        m.scope.module.star_imports.append(module.path)


class Loader:
    """Runs each file of the project at most once as a module."""

    def __init__(self, m: Machine, project: Project, index: ModuleIndex) -> None:
        self._m = m
        self._project = project
        self._index = index
        self._extra: list[Path] = []
        self._inline: set[Path] = set()
        self.stopped_at: Place | None = None
        self.modules: dict[Path, Module] = {}
        # Each file that asked for another, with that other.
        self.uses: set[tuple[Path, Path]] = set()

    def find(self, name: str, level: int = 0, *, beside_only: bool = False) -> Module | None:
        importer = self._m.cell.document.path
        path = self._index.resolve(name, importer, level, self._extra, beside_only=beside_only)
        return self.load(path, name) if path else None

    def submodule(self, package: Module, name: str) -> Module | None:
        path = self._index.inside(package.path, name)
        return self.load(path, name) if path else None

    def extend_path(self, folder: str) -> None:
        self._extra += self._index.folders_named(folder.rpartition(GAP)[2])

    def run_inline(self, path: str) -> None:
        found = self._index.script(path, self._m.cell.document.path)
        if found is None:
            self._m.flow.incomplete.add(self._m.entry)
        elif found not in self._inline:
            self.uses.add((self._m.cell.document.path, found))
            self._inline.add(found)
            self.run(found, self._m.scope.module)
            self._inline.discard(found)

    def load(self, path: Path, name: str) -> Module:
        self.uses.add((self._m.cell.document.path, path))
        if path not in self.modules:
            self.run(path, self.new_module(path, name))
        return self.modules[path]

    def new_module(self, path: Path, name: str) -> Module:
        module = self.modules[path] = Module(path, name)
        module.scope.variables["__name__"] = Const(name)
        module.scope.variables["__file__"] = Scalar(text=f"{GAP}{GAP}/{path.name}")
        return module

    def run(self, path: Path, module: Module) -> None:
        document = None if path.is_dir() else self._project.load(path)
        if document is None:
            return
        m = self._m
        state = ("scope", "cell", "statement", "node", "frames", "loops", "conditional", "control")
        saved = {name: getattr(m, name) for name in state if hasattr(m, name)}
        m.scope, m.frames, m.loops, m.conditional, m.control = (
            module.scope,
            [Frame()],
            (),
            False,
            NO_MARKS,
        )
        try:
            for m.cell in document.cells:
                m.run(m.cell.module)
                m.exit = None
        finally:
            self.stopped_at = Place(m.cell, m.statement, m.statement) if m.steps_left < 0 else None
            # Asking for `vars(m)` would slow every later use of the machine's attributes.
            for name, value in saved.items():
                setattr(m, name, value)
