"""How the search calls a user's rule: its `Question` becomes read-only tuples, with scores in centipawns."""

import ast
import math
from collections import namedtuple
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, get_type_hints

import numba
from llvmlite import ir
from numba import types

from tabiya.bitboards._checked import converter, describe
from tabiya.config.models.custom_rules import Hook
from tabiya.engine.custom import UserSource
from tabiya.engine.custom.compiler import Caller, UserFunction
from tabiya.kernel.model import SCORE_LIMIT
from tabiya.kernel.search.rule_records import GO_ON, Question, Rule
from tabiya.kernel.toolchain.jit import WORD, numba_type, primitive
from tabiya.kernel.toolchain.records import offset_of


class Node(NamedTuple):
    position: Any
    depth: int
    ply: int
    alpha: float
    beta: float
    evaluation: float
    estimate: float
    in_check: bool
    is_principal: bool
    improving: bool
    has_pieces: bool


class Move(NamedTuple):
    number: int
    origin: int
    target: int
    piece: int
    victim: int
    history: int
    gives_check: bool
    is_quiet: bool


_ANSWERS = {
    Hook.ORDER_MOVE: ((types.Integer, types.Boolean, types.Float), "a number"),
    Hook.SKIP_MOVE: ((types.Integer, types.Boolean), "True or False"),
    Hook.CHANGE_DEPTH: ((types.Integer, types.Boolean), "a whole number of plies"),
    Hook.END_NODE: ((types.Integer, types.Float), "a score in centipawns, or None to go on"),
}
"""What each hook may return, besides None."""
_question_at, _rule_at = converter(int, Question), converter(int, Rule)
_inner = numba.njit(forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True)


class SearchRule(UserFunction):
    noun = "rule"
    limits_every_loop = True

    def __init__(self, origin: UserSource, hook: Hook, are_whole: Sequence[tuple[str, bool]]) -> None:
        self._hook = hook
        parameters = namedtuple("Parameters", [name for name, _ in are_whole])  # type: ignore[misc]
        kinds = [types.int64 if is_whole else types.float64 for _, is_whole in are_whole]
        self._parameters = types.BaseTuple.from_types(kinds, parameters)
        super().__init__(origin, GO_ON if hook is Hook.END_NODE else 0)

    def _arguments(self) -> Mapping[str, Any]:
        node = _tuple_type(Node, position=self._position_class)
        move = {} if self._hook is Hook.END_NODE else {"move": _tuple_type(Move)}
        return {"node": node, **move, "parameters": self._parameters}

    def _usage(self) -> str:
        return f"{super()._usage()}, for the hook {self._hook}"

    def _wrong_result(self, result: Any) -> str | None:
        kinds, wanted = _ANSWERS[self._hook]
        result = result.type if isinstance(result, types.Optional) else result
        if self._hook is Hook.END_NODE and self._returns_truth():
            result = types.boolean
        if isinstance(result, (*kinds, types.NoneType)):
            return None
        return f"must return {wanted}, but can return {describe(result)}"

    def _returns_truth(self) -> bool:
        """Beside a score, Numba would take ``return False`` for a score of 0."""
        statements = ast.parse(self._origin.source).body
        own = [each for each in statements if isinstance(each, ast.FunctionDef) and each.name == self._origin.function]
        results = (node.value for function in own for node in ast.walk(function) if isinstance(node, ast.Return))
        return any(isinstance(result, ast.Constant) and isinstance(result.value, bool) for result in results)

    def _caller(self, function: Any) -> Caller:
        position_at, parameters_at = converter(int, self._position_class), _reader(self._parameters)

        @_inner  # type: ignore[untyped-decorator]
        def node_of(asked: Question, grain: float) -> Node:
            # There is no static evaluation in check. NaN makes every comparison with it false.
            unit = 1 / grain
            static_unit = math.nan if asked.in_check else unit
            return Node(
                position_at(asked.position), asked.depth, asked.ply, asked.alpha * unit, asked.beta * unit,
                asked.evaluation * static_unit, asked.estimate * static_unit,
                asked.in_check, asked.is_principal, asked.improving, asked.has_pieces,
            )  # fmt: skip

        def ask_of_node(question: int, rule: int) -> int:
            grain = _rule_at(rule).grain
            return _for_kernel(function(node_of(_question_at(question), grain), parameters_at(rule)), grain, GO_ON)

        def ask_of_move(question: int, rule: int) -> int:
            asked = _question_at(question)
            move = Move(
                asked.number, asked.origin, asked.target, asked.piece, asked.victim, asked.history,
                asked.gives_check, asked.is_quiet,
            )  # fmt: skip
            return _for_kernel(function(node_of(asked, _rule_at(rule).grain), move, parameters_at(rule)), 1.0, 0)

        return ask_of_node if self._hook is Hook.END_NODE else ask_of_move


def _bounded(answer: float | None, scale: float, idle: int) -> int:
    """None and NaN are no answer. The limit keeps a score from passing for a mate, and any sum from overflowing."""
    if answer is None:
        return idle
    scaled = answer * scale
    return idle if math.isnan(scaled) else math.floor(max(-SCORE_LIMIT, min(SCORE_LIMIT, scaled)))


_for_kernel: Callable[[float | None, float, int], int] = _inner(_bounded)


def _tuple_type(view: type, **hints: type) -> Any:
    return types.BaseTuple.from_types([*map(numba_type, (get_type_hints(view) | hints).values())], view)


def _reader(parameters: Any) -> Callable[[int], Any]:
    """Makes the compiled function that reads this tuple type from the `Rule` at an address."""

    def read(rule: int) -> Any:
        raise NotImplementedError

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        address = builder.add(arguments[0], WORD(offset_of(Rule, "parameters")))
        first, values = builder.inttoptr(address, ir.DoubleType().as_pointer()), []
        for index, kind in enumerate(parameters):
            values.append(context.cast(builder, builder.load(builder.gep(first, [WORD(index)])), types.float64, kind))
        return context.make_tuple(builder, parameters, values)

    return primitive(read, lambda _: parameters(types.int64), generate)
