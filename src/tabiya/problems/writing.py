"""An answer in the form that problemists read: key, threat and variations."""

from collections.abc import Iterator, Sequence

from tabiya.config.models.ui import MoveNotation
from tabiya.formats.numbering import numbered_line, numbered_move
from tabiya.games import Board, Move
from tabiya.problems.answer import Answer, Attack, Status, Variation
from tabiya.problems.stipulation import StipulationKind

_INDENT = "    "


def describe(answer: Answer, notation: MoveNotation | None = None) -> list[str]:
    """Lines of text. The notation is the game's usual one unless given."""
    writer = _SolutionWriter(answer, notation or answer.game.pgn_notation)
    return [_task(answer), "", *writer.solutions(), *([""] if answer.keys else []), verdict(answer)]


def verdict(answer: Answer) -> str:
    is_helpmate = answer.stipulation.kind is StipulationKind.HELPMATE
    count = answer.solution_count
    found = f"{count:,} {'solution' if is_helpmate else 'key'}{'s' * (count != 1)}"
    if answer.status is Status.UNKNOWN:
        text = "Unknown: stopped before the proof was complete" + (f", with {found} so far." if count else ".")
    elif answer.status is Status.NO_SOLUTION:
        text = "No solution of that length." if answer.shorter else "No solution."
    elif not answer.is_complete:
        text = "Solved; no other solution was looked for."
    else:
        text = f"{found}: the problem is cooked." if count > 1 and not is_helpmate else f"{found}."
    if is_helpmate and len(answer.solutions) < count:
        text += f" Only {len(answer.solutions):,} listed."
    return text + (f" There is a shorter solution: {answer.shorter}." if answer.shorter else "")


def _task(answer: Answer) -> str:
    stipulation, names = answer.stipulation, answer.game.side_names
    mover, other = names[answer.board.turn], names[not answer.board.turn]
    if stipulation.kind is StipulationKind.DIRECT:
        aim = "mates"
    elif stipulation.kind is StipulationKind.SELFMATE:
        aim = f"forces {other} to mate"
    else:
        aim = f"mates, with {other}'s help," if stipulation.plies % 2 else f"helps {other} to mate"
    return f"{stipulation}: {mover} moves and {aim} in {stipulation.moves}."


def _after(board: Board, move: Move | None) -> Board:
    """A copy of the board with the move made, or after a pass if it is None."""
    board = board.copy(stack=False)
    if move is None:
        board.turn = not board.turn
    else:
        board.push(move)
    return board


class _SolutionWriter:
    def __init__(self, answer: Answer, notation: MoveNotation) -> None:
        self._answer, self._notation = answer, notation

    def solutions(self) -> Iterator[str]:
        answer = self._answer
        if answer.stipulation.kind is StipulationKind.HELPMATE:
            yield from (self._line(line, "", answer.stipulation.plies % 2) for line in answer.solutions)
            return
        # A stop may have left the later keys with only a line, or with nothing.
        for index, key in enumerate(answer.keys):
            if index < len(answer.play):
                yield from self._attack(answer.board, answer.play[index], 0)
            else:
                yield self._line(answer.solutions[index] if index < len(answer.solutions) else (key,), "!", 0)

    def _move(self, board: Board, move: Move, mark: str = "") -> str:
        text = self._answer.game.format_move(board, move, self._notation)
        # A solution never ends in a drawn stalemate, so a side without a legal move is mated.
        is_mate = next(iter(_after(board, move).legal_moves), None) is None
        return text.removesuffix("#") + "#" if is_mate else text + mark

    def _moves(self, board: Board, moves: Sequence[Move]) -> str:
        return ", ".join(self._move(board, move) for move in moves)

    def _line(self, line: Sequence[Move], mark: str, first_ply: int) -> str:
        board, texts = self._answer.board, list[str]()
        for move in line:
            texts.append(self._move(board, move, "" if texts else mark))
            board = _after(board, move)
        return numbered_line(first_ply, texts)

    def _attack(self, board: Board, attack: Attack, ply: int) -> list[str]:
        head = numbered_move(ply, self._move(board, attack.move, "" if ply else "!"))
        if attack.duals:
            head += f" (or {self._moves(board, attack.duals)})"
        board = _after(board, attack.move)
        if attack.threat:
            head += f" threat: {self._attack(_after(board, None), attack.threat, ply + 2)[0]}"
        elif attack.is_zugzwang:
            head += " zugzwang"
        variations = [lines for variation in attack.variations for lines in self._variation(board, variation, ply)]
        if len(variations) == 1 and not (attack.threat or attack.is_zugzwang):
            return [f"{head} {variations[0][0]}", *variations[0][1:]]
        below = (line for first, *others in variations for line in (numbered_move(ply + 1, first), *others))
        return [head, *(_INDENT + line for line in below)]

    def _variation(self, board: Board, variation: Variation, ply: int) -> Iterator[list[str]]:
        """The same reply may be written differently after another defence: as a capture, say."""
        defences: dict[tuple[str, ...], list[Move]] = {}
        for defence in variation.defences:
            reply = variation.continuation
            lines = self._attack(_after(board, defence), reply, ply + 2) if reply else [""]
            defences.setdefault(tuple(lines), []).append(defence)
        for (first, *others), moves in defences.items():
            yield [f"{self._moves(board, moves)} {first}".rstrip(), *others]
