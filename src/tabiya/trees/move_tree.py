"""The tree of all moves. Nodes are generated while they are printed, so its size costs no memory."""

from collections.abc import Iterator
from dataclasses import dataclass

from tabiya.config.models.root import Config
from tabiya.engine.engine import Engine
from tabiya.engine.move_scores import UNBOUNDED, MoveName, MovePath, MoveScorer
from tabiya.engine.results import MATE_CENTIPAWNS
from tabiya.games import Board
from tabiya.trees.outline import Caption, Tree, best_few, root_name
from tabiya.trees.scale import Scale


class _Walk:
    def __init__(
        self, engine: Engine, board: Board, depth: int, minimax: bool, units: str | None, top: int | None
    ) -> None:
        self.scorer, self.depth, self._minimax, self._top = MoveScorer(engine, board), depth, minimax, top
        self.scale, self.has_units = Scale(engine, units or "fitness"), units is not None

    def scores(self, fitnesses: list[float]) -> list[float]:
        """In the tree's units."""
        if self.scale.is_fitness:
            return fitnesses
        factor = self.scale.centipawns_per_fitness
        return [fitness * (MATE_CENTIPAWNS if abs(fitness) == 1 else factor) for fitness in fitnesses]

    def texts(self, fitnesses: list[float]) -> list[str]:
        form = self.scale.format
        if self.scale.is_fitness:
            return [f"{fitness:{form}}" for fitness in fitnesses]
        decided: dict[float, str] = {MATE_CENTIPAWNS: "win", -MATE_CENTIPAWNS: "loss"}
        return [decided.get(score) or f"{score:{form}}" for score in self.scores(fitnesses)]

    def children(self, path: MovePath, is_best: bool) -> "_Moves | None":
        if self.scorer.is_over(path):
            return None
        codes, scores, names = self.scorer.moves(path)
        values, are_leaves = scores, len(path) + 1 == self.depth
        if self._minimax and not are_leaves:
            pairs = zip(codes, scores, strict=True)
            values = [self._back_up((*path, code), score, -UNBOUNDED, UNBOUNDED) for code, score in pairs]
        if self._top:
            kept = best_few(values, self._top)
            codes, scores, values = ([each[place] for place in kept] for each in (codes, scores, values))
            names = [names[place] for place in kept]
        moves = _Moves(self, path, codes, names, self.scorer.fitnesses(scores), are_leaves)
        if self._minimax:
            moves.values = moves.fitnesses if are_leaves else self.scorer.fitnesses(values)
            moves.best = values.index(max(values)) if is_best else None
        return moves

    def _back_up(self, path: MovePath, static_score: int, alpha: int, beta: int) -> int:
        """The value of the path's last move for its mover, exact within the window.

        A node is printed before its children, so its value needs a separate alpha-beta search.
        """
        if self.scorer.is_over(path):
            return static_score
        codes, scores = self.scorer.scores(path)
        if len(path) + 1 == self.depth:
            return -max(scores)
        for score, code in sorted(zip(scores, codes, strict=True), reverse=True):
            beta = min(beta, -self._back_up((*path, code), score, -beta, -alpha))
            if beta <= alpha:
                break
        return beta


@dataclass(slots=True)
class _Moves:
    walk: _Walk
    path: MovePath
    codes: list[int]
    names: list[MoveName]
    fitnesses: list[float]
    are_leaves: bool
    values: list[float] | None = None
    best: int | None = None
    untried: int = 0

    def labels(self) -> list[str]:
        statics = self.walk.texts(self.fitnesses)
        if self.values is None:
            return ["=> " + static for static in statics]
        pairs = zip(statics, self.walk.texts(self.values), strict=True)
        return [f"=> {static}\tminimax {value}" for static, value in pairs]

    def members(self) -> list[str]:
        if self.values is None:
            members = [f'"fitness":{fitness!r}' for fitness in self.fitnesses]
        else:
            pairs = enumerate(zip(self.fitnesses, self.values, strict=True))
            members = [
                f'"fitness":{fitness!r},"minimax":{value!r},"best":{"true" if index == self.best else "false"}'
                for index, (fitness, value) in pairs
            ]
        if not self.walk.has_units:
            return members
        return [f'{text},"score":{score!r}' for text, score in zip(members, self.scores(), strict=True)]

    def captions(self) -> list[Caption]:
        rows = zip(self.names, *map(self.walk.texts, (self.values or self.fitnesses, self.fitnesses)), strict=True)
        is_backed_up = self.values is not None and not self.are_leaves
        return [Caption(name, "move", score, detail=f"static {static}" * is_backed_up) for name, score, static in rows]

    def scores(self) -> list[float]:
        return self.walk.scores(self.values or self.fitnesses)

    def below(self, index: int) -> "_Moves | None":
        return None if self.are_leaves else self.walk.children((*self.path, self.codes[index]), index == self.best)


def _best_line(moves: _Moves | None) -> Iterator[tuple[float, list[float]]]:
    """The best score at each ply, and its rivals. Without minimax there is no line, but only the first ply."""
    while moves:
        yield max(moves.scores()), moves.scores()
        moves = None if moves.best is None else moves.below(moves.best)


def move_tree(
    config: Config, board: Board, depth: int, minimax: bool = False, units: str | None = None, top: int | None = None
) -> Tree:
    """Each move has its static score for its mover, and with ``minimax`` the score that best play leads to."""
    engine = Engine(config)
    walk = _Walk(engine, board, depth, minimax, units, top)
    children = walk.children((), is_best=True)
    # With none of these, the tree is BishBosh's, to the digit.
    if minimax or units or top:
        walk.scale.tell_apart(_best_line(children))
    # The root stands for the last move, so like every node it is scored for the side that has just moved.
    fitness = value = 0.0 - engine.evaluate(board).fitness
    facts = {"fen": board.fen(), "depth": depth, "fitness": fitness}
    label = f"=> {walk.texts([fitness])[0]}"
    if minimax:
        if children and children.values:
            value = 0.0 - max(children.values)
        facts["minimax"], label = value, f"{label}\tminimax {walk.texts([value])[0]}"
    if units:
        facts |= {"units": units, "score": walk.scores([value])[0]}
    root = f"{_last_move_text(engine, board)}\t{label}" if board.move_stack else None
    caption = Caption(root_name(config, board), "move", walk.texts([0.0 - value])[0])
    title = f"Every move to depth {depth}"
    if top:
        facts["top"], title = top, f"The best {top} of each node's moves, to depth {depth}"
    return Tree(config, board, title, root, facts, caption, walk.scale.units, children, is_spaced=True)


def _last_move_text(engine: Engine, board: Board) -> str:
    before = board.copy(stack=1)
    move = before.pop()
    return engine.game.format_move(before, move, engine.config.io_options.ui_options.move_notation)
