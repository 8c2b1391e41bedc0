import subprocess
import sys

import pytest
import yaml

from leaklint.catalogue import rules_folder
from leaklint.errors import ConfigurationError
from leaklint.rule_files import read_rule_file


@pytest.fixture
def copies(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "pycache_prefix", str(tmp_path / "compiled"))
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    return lambda: list((tmp_path / "compiled").rglob("*.json"))


def test_every_copy_says_what_its_file_does(copies):
    paths = list(rules_folder().rglob("*.yaml"))
    first = [read_rule_file(path) for path in paths]
    assert len(copies()) == len(paths)
    assert [read_rule_file(path) for path in paths] == first
    assert first == [yaml.safe_load(path.read_bytes()) for path in paths]


def test_an_edit_is_seen_at_once(write, copies):
    assert read_rule_file(write("words.yaml", "a: 1")) == {"a": 1}
    assert read_rule_file(write("words.yaml", "a: 2")) == {"a": 2}
    assert len(copies()) == 1


@pytest.mark.parametrize("damage", [b"", b'{"a', b"[]", b"3", b"\xff"])
def test_a_damaged_copy_is_replaced(write, copies, damage):
    path = write("words.yaml", "a: 1")
    read_rule_file(path)
    copies()[0].write_bytes(damage)
    assert read_rule_file(path) == {"a": 1}
    assert copies()[0].read_bytes() != damage


def test_no_copy_is_kept_where_bytecode_is_not(write, copies, monkeypatch):
    path = write("words.yaml", "a: 1")
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    assert read_rule_file(path) == {"a": 1}
    assert copies() == []
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    write("compiled", "A file is in the folder's way.")
    assert read_rule_file(path) == {"a": 1}


def test_a_malformed_file_is_named(write, copies):
    with pytest.raises(ConfigurationError, match=r"words\.yaml: "):
        read_rule_file(write("words.yaml", "a: ["))


def test_a_second_run_does_not_import_the_yaml_parser(write, tmp_path, monkeypatch):
    write("a.py", "frame['next'] = frame['price'].shift(-1)\nmodel.fit(frame, y)")
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    monkeypatch.setenv("PYTHONPYCACHEPREFIX", str(tmp_path / "compiled"))
    command = [sys.executable, "-X", "importtime", "-m", "leaklint", "check", "--no-cache", "a.py"]
    first, second = (subprocess.run(command, capture_output=True, text=True) for _ in range(2))
    assert "LK401" in first.stdout
    assert second.stdout == first.stdout
    assert "yaml" in first.stderr
    assert "yaml" not in second.stderr
