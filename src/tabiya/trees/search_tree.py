"""The tree that a search really visited, with windows, scores and the reasons for its shape."""

import json
from collections.abc import Iterator
from dataclasses import dataclass

from tabiya.analysis.wording import line_text, text_width
from tabiya.config.loading.loader import with_overrides
from tabiya.config.models.root import Config
from tabiya.engine.engine import Engine
from tabiya.engine.limits import Limits
from tabiya.engine.move_scores import PASS_CODE, UNBOUNDED, MoveName, MovePath, MoveScorer
from tabiya.engine.results import RULED_WIN_CENTIPAWNS
from tabiya.engine.search_trace import TechniqueNote, Trace, TracedNode, trace_search
from tabiya.games import Board
from tabiya.trees.outline import PASS, Caption, Tree, best_few, root_name
from tabiya.trees.scale import Scale
from tabiya.trees.untried import FINISHED, Untried, find_untried, saved_text

_SAME_POSITION = MoveName("0000", "same position")
_EFFECTS = {"end": "ended by {}", "skip": "skipped by {}", "again": "again for {}", "order": "ordered by {}"}
_SIGNS = {"upper": "<=", "lower": ">=", "exact": "="}
_DRAWN_SIGNS = {"upper": "≤", "lower": "≥", "exact": "="}
_UNTRIED_COLUMNS = 36
_PLAIN_NOTES = {
    "cutoff": "refuted by its last reply",
    "gameOver": "game over",
    "repetition": "repetition",
    "syzygy.mateSought": "again for a mate, which syzygy cannot see",
    "standPat": "stands pat",
    "lateMoveReductions.searchedAgain": "again without lateMoveReductions",
    "extensions.singular.tested": "without the table's move, for extensions.singular",
}


def _note_text(note: TechniqueNote) -> str:
    if note.effect == "depth":
        return f"{'extended' if note.plies > 0 else 'reduced'} {abs(note.plies)} by {note.technique}"
    return _PLAIN_NOTES.get(note.technique) or _EFFECTS[note.effect].format(note.technique)


@dataclass(frozen=True)
class _TraceReader:
    trace: Trace
    scorer: MoveScorer
    scale: Scale
    has_units: bool
    untried: dict[int, list[Untried]]
    top: int | None

    def centipawns(self, score: int | None) -> float | None:
        """None for an open end of a window, or for no score."""
        reading = None if score is None else self.trace.read_score(score)
        return reading[0] if reading else None

    def in_units(self, centipawns: float) -> float:
        if self.scale.is_fitness and abs(centipawns) >= RULED_WIN_CENTIPAWNS:
            return 1.0 if centipawns > 0 else -1.0
        return self.scale.from_centipawns(centipawns)

    def score(self, score: int | None) -> float | None:
        centipawns = self.centipawns(score)
        return None if centipawns is None else self.in_units(centipawns)

    def reading_text(self, centipawns: float, mate: int | None) -> str:
        return f"{self.in_units(centipawns):{self.scale.format}}" if mate is None else f"mate {mate}"

    def text(self, score: int) -> str:
        if reading := self.trace.read_score(score):
            return self.reading_text(*reading)
        return "inf" if score > 0 else "-inf"


class _Visits:
    """A node's children. Their windows and scores are negated to the parent's view, so that they can be compared."""

    are_leaves = False

    def __init__(
        self,
        reader: _TraceReader,
        path: MovePath,
        visits: list[TracedNode],
        untried: list[Untried],
        best_line: MovePath,
    ) -> None:
        if reader.top:
            visits = _best_visits(visits, reader.top, best_line)
        self._reader, self._path, self._visits, self._best_line = reader, path, visits, best_line
        self._untried, self.untried = untried, len(untried)
        codes, scores, names = reader.scorer.moves(path)
        self._fitnesses: dict[int | None, float] = dict(zip(codes, reader.scorer.fitnesses(scores), strict=True))
        named: dict[int | None, MoveName] = {None: _SAME_POSITION, PASS_CODE: PASS}
        named.update(zip(codes, names, strict=True))
        self.names = [named[visit.move] for visit in visits] + [named[move.move] for move in untried]
        on_line = [index for index, visit in enumerate(visits) if (visit.move,) == best_line[:1] and visit.window]
        self.best = on_line[-1] if on_line else None

    def labels(self) -> list[str]:
        tried = ["\t".join([*self._figures(visit), *map(_note_text, visit.notes)]) for visit in self._visits]
        return tried + [f"untried\t{saved_text([move])} by {move.reason}" for move in self._untried]

    def _figures(self, visit: TracedNode) -> list[str]:
        if visit.window is None:
            return []
        (alpha, beta), score, bound = _for_mover(visit)
        text = self._reader.text
        figures = [_stage(visit), f"({text(alpha)}, {text(beta)})"]
        return figures if score is None else [*figures, f"{_SIGNS[bound]} {text(score)}"]

    def members(self) -> list[str]:
        facts = [*map(self._facts, range(len(self._visits))), *map(self._untried_facts, self._untried)]
        return [json.dumps(each, separators=(",", ":"))[1:-1] for each in facts]

    def _bare_facts(self, move: int | None, kind: str, depth: int | None) -> dict[str, object]:
        unknown = dict.fromkeys(["alpha", "beta", "centipawns", "bound"] + ["score"] * self._reader.has_units)
        return {"fitness": self._fitnesses.get(move), "kind": kind, "depth": depth, **unknown}

    def _facts(self, index: int) -> dict[str, object]:
        visit, centipawns = self._visits[index], self._reader.centipawns
        facts = self._bare_facts(visit.move, visit.kind, visit.depth)
        if visit.window is not None:
            (alpha, beta), score, bound = _for_mover(visit)
            facts |= {"alpha": centipawns(alpha), "beta": centipawns(beta)}
            facts |= {"centipawns": centipawns(score), "bound": bound or None}
            if self._reader.has_units:
                facts["score"] = self._reader.score(score)
        notes = [{"technique": note.technique, "effect": note.effect, "plies": note.plies} for note in visit.notes]
        return facts | {"notes": notes, "best": index == self.best}

    def _untried_facts(self, move: Untried) -> dict[str, object]:
        saving = {"sparedBy": move.reason, "saved": move.saved, "savedIsExact": move.is_exact}
        return self._bare_facts(move.move, "untried", move.depth) | {"notes": [], "best": False} | saving

    def captions(self) -> list[Caption]:
        captions = list(map(self._caption, self.names, self._visits))
        if self._untried:
            moves = [name.text for name in self.names[len(captions) :]]
            in_a_line = max(_UNTRIED_COLUMNS // (max(map(text_width, moves)) + 1), 1)
            lines = tuple(" ".join(moves[start : start + in_a_line]) for start in range(0, len(moves), in_a_line))
            name = MoveName(PASS.uci, f"{self.untried} untried")
            detail = f"{saved_text(self._untried)} by {self._untried[0].reason}"
            captions.append(Caption(name, "untried", detail=detail, notes=lines))
        return captions

    def _caption(self, name: MoveName, visit: TracedNode) -> Caption:
        notes = tuple(map(_note_text, visit.notes))
        if visit.window is None:
            return Caption(name, visit.kind, notes=notes)
        window, score, bound = _for_mover(visit)
        is_cut = any(note.effect == "end" and note.technique not in (*FINISHED, "standPat") for note in visit.notes)
        alpha, beta, score_text = (
            "" if value is None else self._reader.text(value).replace("inf", "∞") for value in (*window, score)
        )
        kind, sign = "cut" if is_cut else visit.kind, _DRAWN_SIGNS.get(bound, "")
        return Caption(name, kind, score_text, sign, (alpha, beta), _stage(visit), notes)

    def below(self, index: int) -> "_Visits | None":
        if index >= len(self._visits):
            return None
        visit = self._visits[index]
        untried = self._reader.untried.get(id(visit), [])
        if not visit.children and not untried:
            return None
        path = self._path if visit.move is None else (*self._path, visit.move)
        return _Visits(self._reader, path, visit.children, untried, self._best_line[1:] if index == self.best else ())

    def best_line(self) -> Iterator[tuple[float, list[float]]]:
        """The best move's score at each ply, and the scores of the other moves."""
        if self.best is None:
            return
        scores = [self._reader.score(_for_mover(visit)[1]) for visit in self._visits]
        if (best := scores[self.best]) is not None:
            others = zip(self.names, scores, strict=False)
            yield best, [score for name, score in others if score is not None and name != self.names[self.best]]
        if following := self.below(self.best):
            yield from following.best_line()


def _best_visits(visits: list[TracedNode], count: int, best_line: MovePath) -> list[TracedNode]:
    """Every visit of the moves that scored highest when last searched. A bound may hide that the best line's did."""
    scores: dict[int | None, float] = {}
    for visit in visits:
        score = UNBOUNDED if (visit.move,) == best_line[:1] else _for_mover(visit)[1]
        scores[visit.move] = -UNBOUNDED if score is None else score
    moves = list(scores)
    kept = {moves[place] for place in best_few(list(scores.values()), count)}
    return [visit for visit in visits if visit.move in kept]


def _stage(visit: TracedNode) -> str:
    return f"depth {visit.depth}" if visit.kind == "node" else visit.kind


def _for_mover(visit: TracedNode) -> tuple[tuple[int, int], int | None, str]:
    """The window, the score, and which bound that is."""
    (alpha, beta), score = visit.window or (0, 0), visit.score
    if visit.move is not None:
        alpha, beta, score = -beta, -alpha, None if score is None else -score
    bound = "" if score is None else "upper" if score <= alpha else "lower" if score >= beta else "exact"
    return (alpha, beta), score, bound


def search_tree(
    config: Config,
    board: Board,
    limits: Limits,
    maximum_nodes: int,
    plies: int | None = None,
    untried: bool = False,
    units: str | None = None,
    top: int | None = None,
) -> Tree:
    """The last iteration of a search on one thread, from cleared tables."""
    if config.search_options.threads > 1:
        config = with_overrides(config, {"searchOptions.threads": 1})
    engine = Engine(config)
    trace = trace_search(engine, board, limits, maximum_nodes, plies)
    result, best_line = trace.result, tuple(map(engine.game.encode_move, trace.result.pv))
    scorer, scale = MoveScorer(engine, board), Scale(engine, units or "centipawns")
    reader = _TraceReader(trace, scorer, scale, units is not None, find_untried(trace, scorer) if untried else {}, top)
    children = _Visits(reader, (), trace.visits, [], best_line) if trace.visits else None
    scale.tell_apart(children.best_line() if children else ())
    depth = result.depth or limits.depth or 0
    facts = {
        "fen": board.fen(),
        "depth": depth,
        "nodes": result.nodes,
        "centipawns": result.centipawns,
        "mate": result.mate,
        "pv": [move.uci() for move in result.pv],
        "plies": trace.plies,
        "complete": trace.plies is None and not trace.is_cut_short,
    }
    if units:
        facts |= {"units": units, "score": None if result.centipawns is None else reader.in_units(result.centipawns)}
    spared = [move for moves in reader.untried.values() for move in moves]
    if untried:
        facts |= {"untried": len(spared), "saved": sum(move.saved for move in spared)}
        facts["savedIsExact"] = all(move.is_exact for move in spared)
    remarks = [f"{len(spared):,} untried", saved_text(spared)] * untried + _omissions(trace)
    if top:
        facts |= {"top": top, "complete": False}
        remarks.append(f"(the best {top} of each node's moves)")
    if result.lines:
        score, nodes = reader.reading_text(result.lines[0].centipawns, result.mate), f"{result.nodes:,} nodes"
        fields = [f"depth {result.depth}", nodes, score, line_text(config, board, result.pv), *remarks]
        caption = Caption(root_name(config, board), "node", score, "=", detail=nodes, notes=tuple(remarks))
    else:
        fields, caption = ["no legal move"], Caption(root_name(config, board), "node", detail="no legal move")
    title, root = f"The search to depth {depth}", "\t".join(["search", *fields])
    return Tree(config, board, title, root, facts, caption, scale.units, children, is_spaced=False)


def _omissions(trace: Trace) -> list[str]:
    if trace.is_cut_short:
        return [f"(only the first {len(trace.visits):,} moves are shown)"]
    return [] if trace.plies is None else [f"(shown to ply {trace.plies} of {trace.result.selective_depth})"]
