"""The 90 points, and where each piece may step on an empty board. Tables by side are indexed by ``turn``."""

from collections.abc import Callable

FILES = 9
RANKS = 10
SQUARES = range(FILES * RANKS)
RED, BLACK = True, False
SIDE_NAMES = {RED: "Red", BLACK: "Black"}
PIECE_NAMES = {"p": "pawn", "a": "advisor", "b": "elephant", "n": "horse", "c": "cannon", "r": "rook", "k": "king"}
SQUARE_NAMES = tuple(f"{file}{rank}" for rank in range(RANKS) for file in "abcdefghi")
SQUARE_BY_NAME = {name: square for square, name in enumerate(SQUARE_NAMES)}
EMPTY = "."

_ORTHOGONAL = ((0, 1), (0, -1), (1, 0), (-1, 0))
_DIAGONAL = ((1, 1), (1, -1), (-1, 1), (-1, -1))

Steps = tuple[tuple[tuple[int, int | None], ...], ...]
"""For each square, its targets, each with the point that must be empty, if any."""


def letter(kind: str, side: bool) -> str:
    return kind.upper() if side else kind


def flipped(square: int) -> int:
    return (RANKS - 1 - square // FILES) * FILES + square % FILES


def own_rank(square: int, side: bool) -> int:
    return square // FILES if side else RANKS - 1 - square // FILES


def has_crossed(square: int, side: bool) -> bool:
    return own_rank(square, side) >= RANKS // 2


def in_palace(square: int, side: bool) -> bool:
    return own_rank(square, side) <= 2 and 3 <= square % FILES <= 5


def can_stand(kind: str, square: int, side: bool) -> bool:
    """Whether a piece could ever reach this point."""
    file, rank = square % FILES, own_rank(square, side)
    match kind:
        case "k":
            return in_palace(square, side)
        case "a":
            return in_palace(square, side) and (file + rank) % 2 == 1
        case "b":
            return rank in (0, 2, 4) and (file + rank) % 4 == 2
        case "p":
            return rank >= 5 or (rank >= 3 and file % 2 == 0)
    return True


def _shifted(square: int, files: int, ranks: int) -> int | None:
    file, rank = square % FILES + files, square // FILES + ranks
    return rank * FILES + file if 0 <= file < FILES and 0 <= rank < RANKS else None


def _steps(kind: str, side: bool, offsets: Callable[[int], tuple[tuple[int, int], ...]]) -> Steps:
    def from_square(square: int) -> tuple[tuple[int, int | None], ...]:
        # Half of a horse's or an elephant's move, rounded towards zero, is its leg or eye.
        return tuple(
            (target, _shifted(square, int(files / 2), int(ranks / 2)) if kind in "nb" else None)
            for files, ranks in offsets(square)
            if (target := _shifted(square, files, ranks)) is not None and can_stand(kind, target, side)
        )

    return tuple(from_square(square) if can_stand(kind, square, side) else () for square in SQUARES)


def _steps_of_side(side: bool) -> dict[str, Steps]:
    forward = ((0, 1 if side else -1),)
    leaps = tuple((files * wide, ranks * (3 - wide)) for files, ranks in _DIAGONAL for wide in (1, 2))
    strides = tuple((2 * files, 2 * ranks) for files, ranks in _DIAGONAL)
    offsets: dict[str, Callable[[int], tuple[tuple[int, int], ...]]] = {
        "p": lambda square: (*forward, (1, 0), (-1, 0)) if has_crossed(square, side) else forward,
        "a": lambda _: _DIAGONAL,
        "b": lambda _: strides,
        "n": lambda _: leaps,
        "k": lambda _: _ORTHOGONAL,
    }
    return {letter(kind, side): _steps(kind, side, offsets[kind]) for kind in offsets}


def _reversed(steps: Steps) -> Steps:
    origins: list[list[tuple[int, int | None]]] = [[] for _ in SQUARES]
    for square, targets in enumerate(steps):
        for target, block in targets:
            origins[target].append((square, block))
    return tuple(map(tuple, origins))


def _rays(square: int) -> tuple[range, ...]:
    first = square - square % FILES
    return (
        range(square + FILES, len(SQUARES), FILES),
        range(square - FILES, -1, -FILES),
        range(square + 1, first + FILES),
        range(square - 1, first - 1, -1),
    )


STEPS = _steps_of_side(RED) | _steps_of_side(BLACK)
"""By FEN letter, for every piece but the rook and the cannon."""
ORIGINS = {piece: _reversed(steps) for piece, steps in STEPS.items()}
RAYS = tuple(tuple(map(tuple, _rays(square))) for square in SQUARES)


def between(origin: int, target: int) -> list[int]:
    """The points that a move passes: those along its line, or a horse's leg, or an elephant's eye."""
    for ray in RAYS[origin]:
        if target in ray:
            return list(ray[: ray.index(target)])
    steps = STEPS["N"][origin] + STEPS["B"][origin] + STEPS["b"][origin]
    return [block for reached, block in steps if reached == target and block is not None]
