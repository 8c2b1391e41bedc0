"""Which files hold unit tests. They run no experiment, and what they save is a fixture."""

from __future__ import annotations

from pathlib import Path

_SIGNS = ("assert", "pytest", "unittest")


def holds_unit_tests(path: Path, root: Path, text: str) -> bool:
    """A name is not enough: `test_model.py` is as often the script that scores a model."""
    if path.name == "conftest.py" or "tests" in path.parts[len(root.parts) : -1]:
        return True
    is_named_so = path.name.startswith("test_") or path.stem.endswith("_test")
    return is_named_so and "def test" in text and any(sign in text for sign in _SIGNS)
