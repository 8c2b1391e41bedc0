import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from leaklint.cli import main
from tests.fixes.held_out import NUMBERS, ROWS


@pytest.fixture
def cli():
    def invoke(*arguments, **options):
        return CliRunner().invoke(main, ["check", *arguments], catch_exceptions=False, **options)

    return invoke


@pytest.fixture
def fixed(write, cli):
    """The code after `--fix`, which a second run must leave as it is."""

    def fix(code, *options, name="train.py"):
        path = write(name, code)
        cli("--fix", *options, name)
        once = path.read_bytes()
        cli("--fix", *options, name)
        assert path.read_bytes() == once
        return once if isinstance(code, bytes) else once.decode()

    return fix


@pytest.fixture
def data():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(ROWS, 4)), columns=NUMBERS)
    frame["label"] = (frame["a"] + random.normal(size=ROWS) > 0.6).astype(int)
    frame.loc[::4, "gappy"] = np.nan
    frame["text"] = [" ".join(random.choice(["red", "green", "blue"], 4)) for _ in range(ROWS)]
    frame["patient_id"] = np.arange(ROWS) // 4
    frame["date"] = pd.date_range("2020-01-01", periods=ROWS)
    frame["kind"] = random.choice(["x", "y", "z"], ROWS, p=[0.45, 0.3, 0.25])
    return frame
