"""The value of each kind of expression."""

from __future__ import annotations

import warnings

import libcst as cst

from leaklint.flow.clock import Loop
from leaklint.interpreter import containers, operators
from leaklint.interpreter.builtins import builtin
from leaklint.interpreter.calls import attribute, call
from leaklint.interpreter.heap import join
from leaklint.interpreter.looping import comprehension
from leaklint.interpreter.machine import Evaluator, Machine
from leaklint.interpreter.methods import call_method, update
from leaklint.interpreter.targets import assign, subscript_key
from leaklint.interpreter.values import (
    FALSE,
    NONE,
    TRUE,
    Arguments,
    Const,
    Data,
    Function,
    Mapping,
    Scalar,
    Sequence,
    Slice,
    Test,
    Value,
    all_marks,
    marks_in,
    truth,
)

_KEYWORDS = {"None": NONE, "True": TRUE, "False": FALSE}
SYMBOLS = {
    "Add": "+",
    "Subtract": "-",
    "Multiply": "*",
    "Divide": "/",
    "FloorDivide": "//",
    "Modulo": "%",
    "Power": "**",
    "MatrixMultiply": "@",
    "BitAnd": "&",
    "BitOr": "|",
    "BitXor": "^",
    "LeftShift": "<<",
    "RightShift": ">>",
    "Equal": "==",
    "NotEqual": "!=",
    "LessThan": "<",
    "LessThanEqual": "<=",
    "GreaterThan": ">",
    "GreaterThanEqual": ">=",
    "In": "in",
    "NotIn": "not in",
    "Is": "is",
    "IsNot": "is not",
    "Not": "not",
    "Minus": "-",
    "Plus": "+",
    "BitInvert": "~",
}


def _name(m: Machine, node: cst.Name) -> Value:
    name = node.value
    found = m.lookup(name) or _KEYWORDS.get(name) or builtin(m, name)
    if found is None:
        m.node = node
        module = m.scope.module
        found = m.domain.undefined(name, module.star_imports) or m.unknown(name, "parameter")
        module.scope.variables[name] = found
        if isinstance(found, Data):
            m.flow.name(found.table.rows, name)
    return found


def _number(_: Machine, node: cst.Integer | cst.Float) -> Value:
    if len(node.value) > 100:
        return Scalar()
    try:
        return Const(int(node.value, 0) if type(node) is cst.Integer else float(node.value))
    except ValueError:
        return Scalar()


def _string(_: Machine, node: cst.SimpleString) -> Value:
    text = node.value
    if "\\" not in text:
        # `raw_value` works out the prefix and the quotes anew each time.
        is_plain = text[0] in "'\"" and text[0] != text[1]
        return Const(text[1:-1] if is_plain else node.raw_value)
    with warnings.catch_warnings(action="ignore"):
        try:
            return Const(node.evaluated_value)
        except (SyntaxError, ValueError):
            return Const(node.raw_value)


def _concatenated(m: Machine, node: cst.ConcatenatedString) -> Value:
    return operators.joined_text(m, [m.evaluate(node.left), m.evaluate(node.right)])


def _formatted(m: Machine, node: cst.FormattedString) -> Value:
    pieces = [
        m.evaluate(part.expression)
        if type(part) is cst.FormattedStringExpression
        else Const(getattr(part, "value", ""))
        for part in node.parts
    ]
    return operators.joined_text(m, pieces)


def _sequence(m: Machine, node: cst.List | cst.Tuple | cst.Set) -> Value:
    kind = type(node).__name__.lower()
    if cst.StarredElement not in map(type, node.elements):
        return Sequence.of([m.evaluate(element.value) for element in node.elements], kind)
    result = Sequence.of((), kind)
    items: list[Value] = []
    for element in node.elements:
        value = m.evaluate(element.value)
        if isinstance(element, cst.StarredElement):
            containers.extend(m, result, Sequence.of(items))
            containers.extend(m, result, value)
            items = []
        else:
            items.append(value)
    result.content = result.content._replace(items=result.content.items + tuple(items))
    return result


def _dict(m: Machine, node: cst.Dict) -> Value:
    result = Mapping({})
    for element in node.elements:
        if isinstance(element, cst.DictElement):
            containers.set_item(m, result, m.evaluate(element.key), m.evaluate(element.value))
        else:
            update(m, result, m.evaluate(element.value))
    return result


def _attribute(m: Machine, node: cst.Attribute) -> Value:
    owner = m.evaluate(node.value)
    m.node = node
    return attribute(m, owner, node.attr.value)


def _subscript(m: Machine, node: cst.Subscript) -> Value:
    owner, key = m.evaluate(node.value), subscript_key(m, node)
    m.node = node
    return containers.get_item(m, owner, key)


def arguments_of(m: Machine, node: cst.Call) -> Arguments:
    arguments = Arguments()
    for argument in node.args:
        value = m.evaluate(argument.value)
        arguments.nodes[id(value)] = argument.value
        if argument.keyword:
            arguments.keywords[argument.keyword.value] = value
        elif not argument.star:
            arguments.positional.append(value)
        elif argument.star == "*":
            items = containers.items_of(value)
            arguments.open |= items is None
            arguments.positional += _unknown_many(m, value) if items is None else items
        else:
            entries = value.entries if isinstance(value, Mapping) else {}
            arguments.keywords.update((k, v) for k, v in entries.items() if isinstance(k, str))
            arguments.open |= not (isinstance(value, Mapping) and value.exact)
            arguments.spread |= marks_in(value)
            if isinstance(value, Data) and operators.has_rows(value):
                arguments.keywords["**"] = value
    return arguments


def _unknown_many(m: Machine, value: Value) -> list[Value]:
    if isinstance(value, Data):
        count = len(value.table.fields) or 2
        return m.domain.unpack(value, count)
    return [containers.any_item(m, value, Loop(m.place))]


def _call(m: Machine, node: cst.Call) -> Value:
    function = node.func
    if type(function) is not cst.Attribute:
        callee, arguments = m.evaluate(function), arguments_of(m, node)
        arguments.nodes[id(callee)] = function
        m.node = node
        return call(m, callee, arguments)
    receiver, arguments = m.evaluate(function.value), arguments_of(m, node)
    arguments.nodes[id(receiver)] = function.value
    m.node = node
    return call_method(m, receiver, function.attr.value, arguments)


def _binary(m: Machine, node: cst.BinaryOperation) -> Value:
    left, right = m.evaluate(node.left), m.evaluate(node.right)
    m.node = node
    return operators.binary(m, SYMBOLS[type(node.operator).__name__], left, right)


def _unary(m: Machine, node: cst.UnaryOperation) -> Value:
    operand = m.evaluate(node.expression)
    m.node = node
    return operators.unary(m, SYMBOLS[type(node.operator).__name__], operand)


def _comparison(m: Machine, node: cst.Comparison) -> Value:
    left = m.evaluate(node.left)
    result: Value = TRUE
    for comparison in node.comparisons:
        right = m.evaluate(comparison.comparator)
        m.node = node
        outcome = operators.compare(m, SYMBOLS[type(comparison.operator).__name__], left, right)
        result, left = (outcome if truth(result) else _both("and", result, outcome)), right
    return result


def _boolean(m: Machine, node: cst.BooleanOperation) -> Value:
    symbol = "and" if isinstance(node.operator, cst.And) else "or"
    left = m.evaluate(node.left)
    known = truth(left)
    if known is None:
        return _both(symbol, left, m.evaluate(node.right))
    return m.evaluate(node.right) if known == (symbol == "and") else left


def _both(symbol: str, left: Value, right: Value) -> Value:
    if truth(left) is False:
        return left
    if isinstance(right, Const) and isinstance(right.value, bool):
        return left if right.value == (symbol == "and") else right
    if symbol == "or" and not isinstance(left, Test) and not isinstance(right, (Test, Data)):
        return join(right, left)
    return Test(all_marks((left, right)), symbol, (left, right))


def _conditional(m: Machine, node: cst.IfExp) -> Value:
    condition = m.evaluate(node.test)
    known = truth(condition)
    if known is not None:
        return m.evaluate(node.body if known else node.orelse)
    options = [m.evaluate(node.body), m.evaluate(node.orelse)]
    return m.domain.choose(condition, options) or join(options[0], options[1], marks_in(condition))


def make_function(m: Machine, node: cst.FunctionDef | cst.Lambda, name: str) -> Function:
    declared = node.params
    defaults = {
        parameter.name.value: m.evaluate(parameter.default)
        for parameter in (*declared.posonly_params, *declared.params, *declared.kwonly_params)
        if parameter.default
    }
    return Function(node, m.cell, m.statement, m.scope, defaults, name)


def _named(m: Machine, node: cst.NamedExpr) -> Value:
    value = m.evaluate(node.value)
    assign(m, node.target, value)
    return value


def _yield(m: Machine, node: cst.Yield) -> Value:
    yields = m.frames[-1].yields = m.frames[-1].yields or Sequence.of(())
    yields.born = m.frames[-1].began
    if isinstance(node.value, cst.From):
        containers.extend(m, yields, m.evaluate(node.value.item))
    else:
        containers.append(m, yields, m.evaluate(node.value) if node.value else NONE)
    return NONE


EVALUATORS: dict[type, Evaluator] = {
    cst.Name: _name,
    cst.Integer: _number,
    cst.Float: _number,
    cst.SimpleString: _string,
    cst.ConcatenatedString: _concatenated,
    cst.FormattedString: _formatted,
    cst.Ellipsis: lambda _m, _node: Slice(),
    cst.List: _sequence,
    cst.Tuple: _sequence,
    cst.Set: _sequence,
    cst.Dict: _dict,
    cst.ListComp: comprehension,
    cst.SetComp: comprehension,
    cst.DictComp: comprehension,
    cst.GeneratorExp: comprehension,
    cst.Attribute: _attribute,
    cst.Subscript: _subscript,
    cst.Call: _call,
    cst.BinaryOperation: _binary,
    cst.UnaryOperation: _unary,
    cst.Comparison: _comparison,
    cst.BooleanOperation: _boolean,
    cst.IfExp: _conditional,
    cst.Lambda: lambda m, node: make_function(m, node, "<lambda>"),
    cst.NamedExpr: _named,
    cst.Await: lambda m, node: m.evaluate(node.expression),
    cst.Yield: _yield,
}
