import gc
import weakref
from pathlib import Path

import pytest

from leaklint import analysis
from leaklint.running.run import run

SCRIPT = "frame['next'] = frame['price'].shift(-1)\nmodel.fit(frame, y)\n"


@pytest.fixture(autouse=True)
def paused_collector(write):
    for name in "abc":
        write(f"{name}.py", SCRIPT)
    gc.disable()
    yield
    gc.enable()


def test_a_job_s_trees_are_freed_before_the_next(monkeypatch):
    cells, alive, analyse = [], [], analysis.analyse

    def spy(project, job, settings):
        alive.append(sum(cell() is not None for cell in cells))
        cells.extend(map(weakref.ref, project.load(job[0]).cells))
        return analyse(project, job, settings)

    monkeypatch.setattr(analysis, "analyse", spy)
    assert len(run([Path()], {}).findings) == 3
    assert alive == [0, 0, 0]


def test_a_watcher_keeps_its_trees():
    seen = []
    run([Path()], {}, watch=seen.append)
    assert [len(each.leaks[0].place.cell.document.cells) for each in seen] == [1, 1, 1]
