"""A neural tuning's loss curves, and boards of what each man is worth to its network."""

from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, Self

from markupsafe import Markup

from tabiya.analysis.bench import bench_positions
from tabiya.config.models.network import NetworkOptions
from tabiya.engine.network.playing import LoadedNetwork, load_network
from tabiya.engine.resources import NETWORK_BLOB
from tabiya.games import Game, get_game
from tabiya.reports.charts import COLOURS, INK, chart
from tabiya.sessions.networks import NetworkRound
from tabiya.sessions.store import Session
from tabiya.sessions.tuning import TuningHistory

_MOST_CURVES = 6
_SHOWN_POSITIONS = slice(1, None, 4)


class WorthSquare(NamedTuple):
    name: str
    figurine: str
    worth: float | None
    heat: float
    """From -1 to 1."""


class WorthBoard(NamedTuple):
    fen: str
    rows: list[list[WorthSquare]]
    """With the first side at the bottom."""


@dataclass(frozen=True)
class NetworkSection:
    losses: list[tuple[int, NetworkRound, Markup]]
    boards: list[WorthBoard]
    """By the last network that the gate accepted."""

    @classmethod
    def of(cls, session: Session, history: TuningHistory) -> Self:
        game = get_game(history.config_data["game"])
        rounds = list(enumerate((NetworkRound.from_json(step.notes) for step in history.steps), 1))[-_MOST_CURVES:]
        losses = [
            (number, each, chart(f"The loss in round {number}", partial(draw_loss, each), (4.6, 2.8)))
            for number, each in rounds
        ]
        accepted = [step.accepted for step in history.steps if step.accepted]
        if not accepted:
            return cls(losses, [])
        data = session.files(accepted[-1].files).blobs[NETWORK_BLOB]
        network = load_network(data, NetworkOptions(file_path=session.path), game.name)
        return cls(losses, [_board(game, network, fen) for fen in bench_positions(game.name)[_SHOWN_POSITIONS]])


def draw_loss(training: NetworkRound, axes: Any) -> None:
    epochs = range(1, len(training.losses) + 1)
    for colour, name, losses in zip(
        COLOURS, ("training", "held out"), zip(*training.losses, strict=True), strict=False
    ):
        axes.plot(epochs, losses, color=colour, label=name, marker="." if len(epochs) < 30 else None)
    axes.axhline(training.loss_without_network, color=INK, linewidth=0.8, linestyle=":", label="held out, no network")
    axes.locator_params(axis="x", integer=True)
    axes.set(xlabel="Epoch", ylabel="Mean squared error")
    axes.legend()


def _board(game: Game, network: LoadedNetwork, fen: str) -> WorthBoard:
    board = game.board(fen)
    men, worth = game.pieces(board), network.worth_of_men(board)
    hottest = max(map(abs, worth.values()), default=0) or 1

    def square(index: int) -> WorthSquare:
        figurine = game.figurines[men[index]] if index in men else ""
        return WorthSquare(game.square_name(index), figurine, worth.get(index), worth.get(index, 0) / hottest)

    ranks = reversed(range(game.ranks))
    return WorthBoard(fen, [[square(rank * game.files + file) for file in range(game.files)] for rank in ranks])
