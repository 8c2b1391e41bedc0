"""Which file of a project an import or a `%run` names."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path


class ModuleIndex:
    def __init__(self, root: Path, files: Iterable[Path]) -> None:
        self._root = root
        self._files = set(files)
        homes = {path.parent for path in self._files if path.suffix == ".py"}
        self._folders = {folder for home in homes for folder in (home, *home.parents)}
        self._found: dict[tuple[Path, str], Path | None] = {}
        self._above: dict[Path, tuple[list[Path], list[Path]]] = {}
        # Most imports are of other packages, or of names inside a module: this rules them out.
        self._names = {path.stem for path in self._files | self._folders}
        # Modules and packages that sit in no package, which is where `sys.path` can find them.
        self._tops: dict[str, list[Path]] = defaultdict(list)
        for path in sorted(self._files | self._folders):
            top = not self.is_package(path.parent)
            if top and path.suffix in ("", ".py") and path != root and path.is_relative_to(root):
                self._tops[path.stem].append(path.parent)

    def resolve(
        self,
        name: str,
        importer: Path,
        level: int = 0,
        extra: Iterable[Path] = (),
        *,
        beside_only: bool = False,
    ) -> Path | None:
        """The module's file, or the folder of a package without an `__init__.py`."""
        if name and not self._names.issuperset(name.split(".")):
            return None
        if level:
            return self._at(importer.parents[min(level, len(importer.parents)) - 1], name)
        top = name.partition(".")[0]
        if beside_only:
            # A script's own neighbour hides an installed package of the same name.
            found = None if self.is_package(importer.parent) else self._at(importer.parent, name)
            return found if found in self._files and found != importer else None
        homes = self._tops.get(top, [])
        if importer not in self._above:
            folders = [folder for folder in importer.parents if folder.is_relative_to(self._root)]
            self._above[importer] = folders, [*(f / "src" for f in folders), self._root.parent]
        above, further = self._above[importer]
        # A folder that holds the only module of this name is taken to be on the path.
        only = homes if len(homes) == 1 else []
        for folder in (*above, *extra, *further, *only):
            found = self._at(folder, name)
            if found and found != importer:
                return found
        return None

    def is_package(self, folder: Path) -> bool:
        return folder / "__init__.py" in self._files

    def inside(self, package: Path, name: str) -> Path | None:
        if package.name == "__init__.py":
            return self._at(package.parent, name)
        return self._at(package, name) if package in self._folders else None

    def script(self, name: str, beside: Path) -> Path | None:
        for folder in (beside.parent, self._root):
            for suffix in ("", ".py", ".ipynb"):
                path = Path(os.path.normpath(folder / (name + suffix)))
                if path in self._files:
                    return path
        return None

    def folders_named(self, path: str) -> list[Path]:
        name = Path(path).name
        return sorted(folder for folder in self._folders if name and folder.name == name)

    def _at(self, folder: Path, name: str) -> Path | None:
        if (folder, name) not in self._found:
            path = folder.joinpath(*name.split("."))
            candidates = (path / "__init__.py", Path(f"{path}.py"), Path(f"{path}.ipynb"))
            found = next((file for file in candidates if file in self._files), None)
            self._found[folder, name] = found or (path if path in self._folders else None)
        return self._found[folder, name]
