import json
import os
import sys
from pathlib import Path

import pytest

# Internal errors raise, where users would get an LK003.
os.environ["LEAKLINT_STRICT"] = "1"


@pytest.fixture(autouse=True, scope="session")
def cache_away_from_home(tmp_path_factory):
    os.environ["LEAKLINT_CACHE_DIR"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes files into an empty project, which is the working folder."""
    (tmp_path / "pyproject.toml").touch()
    monkeypatch.chdir(tmp_path)

    def write_file(name, content=""):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write_file


@pytest.fixture
def notebook():
    """Makes a notebook's JSON. A string is a code cell, and a dict is any cell."""

    def make(*cells, **metadata):
        listed = [
            {"cell_type": "code", "source": cell.splitlines(True)}
            if isinstance(cell, str)
            else cell
            for cell in cells
        ]
        return json.dumps({"nbformat": 4, "metadata": metadata, "cells": listed}, indent=1)

    return make


@pytest.fixture
def fake_engine(monkeypatch):
    """Replaces the engine with fake_engine.py, and gives the leak rules one plain wording."""

    from leaklint import catalogue

    monkeypatch.syspath_prepend(Path(__file__).parent)
    import fake_engine

    real_rule = catalogue.rule
    wordings = {"default": catalogue.Wording("`{subject}` leaks into {split}", "Mend `{subject}`.")}

    def rule(code):
        found = real_rule(code)
        return found if found.family == "analysis" else found._replace(wordings=wordings)

    monkeypatch.setattr(catalogue, "rule", rule)
    monkeypatch.setitem(sys.modules, "leaklint.analysis", fake_engine)
    return fake_engine
