"""Transformers: what they learn in `fit`, and how it travels through `transform`."""

from __future__ import annotations

from leaklint.flow.lineage import (
    ASSUMED,
    BINNED,
    CODED,
    MAYBE,
    Ahead,
    Learned,
    marks_of_kind,
    merged,
)
from leaklint.flow.relations import related
from leaklint.flow.rows import Rows, stack
from leaklint.flow.table import Table
from leaklint.interpreter.calls import member
from leaklint.interpreter.methods import call_method
from leaklint.interpreter.values import (
    Arguments,
    Const,
    Data,
    Instance,
    Scalar,
    Sequence,
    Value,
    leaves,
    marks_in,
)
from leaklint.libraries.words import suggests
from leaklint.semantics import columns
from leaklint.semantics.objects import Component, component_of
from leaklint.semantics.tables import gathered, table_in
from leaklint.semantics.world import Call, role

TRANSFORMS = ("transformer", "stateless", "unknown")


def steps_of(component: Component) -> list[Value]:
    """The objects inside a pipeline, a column transformer or a search."""
    found = (leaf for value in component.made_by.arguments.values() for leaf in leaves(value, 5))
    return [leaf for leaf in found if isinstance(leaf, (Component, Instance)) or component_of(leaf)]


def inner_components(component: Component, depth: int = 4) -> list[Component]:
    steps = (
        [inner for step in steps_of(component) if (inner := component_of(step))] if depth else []
    )
    return [found for step in steps for found in (step, *inner_components(step, depth - 1))]


def picks_columns(component: Component) -> bool:
    """Whether a step inside it may choose which columns the model sees."""
    owners = [c for c in (component, *inner_components(component)) if c.role == "pipeline"]
    steps = (leaf for c in owners for v in c.made_by.arguments.values() for leaf in leaves(v, 5))
    return any(c.has("parallel") and _leaves_columns_out(c) for c in owners) or any(
        isinstance(s, (Instance, Data)) for s in steps
    )


def _leaves_columns_out(parallel: Component) -> bool:
    given = (leaf for value in parallel.made_by.arguments.values() for leaf in leaves(value))
    drops = any(isinstance(leaf, Const) and leaf.value == "drop" for leaf in given)
    return drops or parallel.made_by.const("remainder") != "passthrough"


def model_classes(component: Component) -> frozenset[str]:
    parts = (component, *inner_components(component))
    if any(part.role == "unknown" or part.made_by.entry.role == "train" for part in parts):
        return frozenset()
    if any(part.role == "network" or part.has("incremental") for part in parts):
        return frozenset({"network"})
    return frozenset(part.made_by.name for part in parts if part.made_by.entry.role == "estimator")


def final_role(component: Component) -> str:
    """What a pipeline is, going by its steps."""
    if component.role != "pipeline":
        return component.role
    roles = {inner.role for inner in inner_components(component)}
    if roles & {"estimator", "search", "network"}:
        return "estimator"
    return "transformer" if roles and "unknown" not in roles else "unknown"


def projects(model: Component) -> bool:
    """Whether a model can also serve as a transformer."""
    return model.has("unsupervised") or model.has("mixes")


def _learners(call: Call, component: Component) -> list[Component]:
    """The parts of a transformer whose output depends on the rows that they are fitted on."""
    parts = inner_components(component) if component.role == "pipeline" else [component]
    if component.role == "unknown":
        name = component.made_by.name or " ".join(
            call.m.flow.names(gathered(table).rows) if (table := table_in(call)) else ()
        )
        return [] if suggests(name, "encoder") else parts
    return [
        part
        for part in parts
        if (part.role == "transformer" or projects(part))
        and part.made_by.const("strategy") != "constant"
        and part.made_by.const("axis") != 1
    ]


def learn(call: Call, component: Component, features: Table, label: Table | None) -> None:
    learners = _learners(call, component)
    if not learners or (
        features.element and features.element.single and not call.has("incremental")
    ):
        component.learned = frozenset()
        return
    traits = frozenset[str]().union(*(learner.model.traits for learner in learners))
    selects = all(learner.has("selects") for learner in learners)
    supervised = label is not None and bool(traits & {"supervised", "encodes-target"})
    mark = Learned(
        "selection" if selects else "fit",
        call.place,
        _rows_behind(gathered(features).rows),
        component.made_by.name,
        call.given_as("features"),
        call.where(call.get()),
        label.collapsed().reads if label and supervised else frozenset(),
        traits=traits - {"supervised"}
        | {t for t, holds in (("supervised", supervised), ("lone", features.lone)) if holds},
        sure=component.role != "unknown",
        inputs=features.collapsed().reads,
    )
    earlier = component.learned if call.has("incremental") else frozenset()
    component.learned = (
        earlier | {mark, *marks_of_kind(features.marks, Learned)} if selects else earlier | {mark}
    )


def _rows_behind(rows: Rows) -> Rows:
    """To learn from all of a column's distinct values is to learn from its rows."""
    found_in = None if rows.parts else rows.sources[0].found_in
    return stack([rows, found_in]) if found_in else rows


def transformed(component: Component, table: Table) -> Table:
    marks = component.learned
    made_by = component.made_by
    if made_by.has("named-columns"):
        return _into_column(made_by, table, marks)
    stages = [step for step in inner_components(component) if step.has("named-columns")]
    for stage in stages:
        table = _into_column(
            stage.made_by, table, marks if stage.role == "transformer" else frozenset()
        )
    if stages:
        return table
    if component.role == "pipeline" or component.has("selects"):
        table = table.marked([MAYBE] if not table.lone else [])
    elif component.has("mixes") or component.role == "unknown":
        mixed = table.collapsed().marked([ASSUMED] if component.role == "unknown" else [])
        table = table.holding({}, mixed.marked([MAYBE] if table.lone else []))
    elif component.has("numbers-categories"):
        table = table.marked([CODED])
    chosen = made_by.get("columns")
    names = columns.names_of(chosen).known if chosen else ()
    if names and table.labelled:
        return table.holding(
            {**table.columns, **{n: table.column(n).marked(marks) for n in names}}, table.rest
        )
    return table.marked(marks)._replace(
        labelled=table.labelled and component.has("keeps-frame"), mask=()
    )


def _into_column(made_by: Call, table: Table, marks: frozenset[Learned]) -> Table:
    """A step that reads some columns of a frame and adds its result as others."""
    given, made = made_by.get("input"), made_by.get("output")
    read = columns.selected(
        made_by.m, table, columns.names_of(given) if given else columns.Names(open=True)
    )
    result = merged([read.collapsed()]).marked(marks)
    for name in (columns.names_of(made).known if made else ()) or ("\0\0",):
        table = table.assigned(name, result)
    return table


def own_steps(
    call: Call, pipeline: Component, method: str, table: Table, label: Value | None = None
) -> Table:
    """Run a pipeline's own classes, whose meaning the library files cannot know."""
    for owner in (pipeline, *inner_components(pipeline)):
        for step in steps_of(owner):
            if isinstance(step, Instance) and member(call.m, step, "transform"):
                given = Arguments([Data(table), label] if label else [Data(table)])
                result = call_method(call.m, step, method, given)
                call.m.node = call.place.node
                if isinstance(result, Data) and owner is pipeline and not pipeline.has("parallel"):
                    table = result.table if related(result.table.rows, table.rows) else table
                table = table.marked(
                    k for k in marks_in(result) - table.marks if isinstance(k, (Learned, Ahead))
                )
    return table


@role("scale", traits="supervised selects bins gives-parameter")
def fit_and_apply(call: Call) -> Value | None:
    """A function that learns from the rows that it is given, and applies that to them."""
    table = table_in(call)
    if table is None:
        return None
    fixed_bins = "bins" in call.entry.arguments and not isinstance(call.get("bins"), Const)
    by_row = call.const("axis") in (1, -1) or (table.element and table.element.single)
    if fixed_bins or by_row or (call.get("fixed") and "fixed" in call.entry.arguments):
        return Data(table.mapped(lambda column: merged([column]).marked(call.marks - table.marks)))
    mark = Learned(
        "statistic",
        call.place,
        table.rows,
        call.name,
        call.where(call.get()),
        traits=call.entry.traits,
        inputs=table.collapsed().reads,
    )
    result = Data(table.marked([mark, BINNED] if call.has("bins") else [mark])._replace(mask=()))
    if call.has("gives-parameter"):
        return Sequence.of([result, Scalar(frozenset({mark}))], "tuple")
    return result


@role("prepare")
def prepare(call: Call) -> Value | None:
    """Takes the label out of a frame and fills the rest's gaps, with `fixed` values if given."""
    table, label, fixed = table_in(call), call.get("label"), call.get("fixed")
    if table is None:
        return None
    names = columns.names_of(label or Sequence.of(()))
    mark = Learned("fit", call.place, table.rows, call.name, call.given_as("data"))
    marks = marks_in(fixed) if fixed else frozenset({mark})
    features = columns.without_columns(call.m, table, names).marked([MAYBE, *marks])
    target = columns.selected(call.m, table, names)._replace(labelled=False)
    return Sequence.of([Data(features), Data(target), Scalar(marks), Scalar(marks)])


@role("fitted-state")
def fitted_state(call: Call) -> Value | None:
    """An object that learns as it is made, and is then looked things up in."""
    table = table_in(call)
    if table is None:
        return None
    mark = Learned("fit", call.place, gathered(table).rows, call.name, call.given_as("data"))
    return Scalar(frozenset({mark}))


@role("learned")
def learned_state(call: Call) -> Value | None:
    component = component_of(call.get())
    return component and Scalar(frozenset(component.learned))


@role("importances")
def importances(call: Call) -> Value | None:
    """What a fitted model or selector says of its features."""
    component = component_of(call.get())
    return component and Scalar(component.learned.union(ranked_features(component, call.name)))


def ranked_features(component: Component, what: str) -> list[Learned]:
    traits = frozenset({"selects", "supervised"})
    return [
        Learned("selection", t.place, t.features.rows, what, t.subject, t.learner, traits=traits)
        for t in component.model.trainings
    ]
