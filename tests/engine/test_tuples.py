"""The quick ways to make the flow's tuples must keep in step with their fields."""

from leaklint.flow.lineage import Column, Read
from leaklint.flow.rows import Piece, Rows, Source
from leaklint.flow.table import Table


def test_a_new_table_has_every_default():
    source = Source("stored", None)
    rest = Column(frozenset({Read(source, None)}))
    assert Table.of(source) == Table(Rows((Piece(source),)), {}, rest)


def test_holding_keeps_what_describes_the_rows():
    kept = ["rows", "labelled", "library", "element", "listed", "chunked", "chosen"]
    kept += ["renumbered", "transposed"]
    expected = Table(columns={}, **{name: name for name in kept})
    assert Table(*Table._fields).holding({}) == expected


def test_replacing_makes_a_changed_copy():
    column = Column()
    changed = column._replace(computed=True)
    assert (type(changed), changed, column) == (Column, Column(computed=True), Column())
