"""The xiangqi kernel against public repetitions and mates."""

import pytest

import tabiya
from tabiya import Engine, Limits
from tabiya.formats.epd import scan_epd
from tabiya.games.xiangqi import GAME
from tabiya.kernel.search import control
from tests.support import public_data


def test_repetitions_get_the_agreed_verdict():
    core = Engine(tabiya.load_config("xiangqi")).core
    for line in public_data("xiangqi/repetition.txt").read_text(encoding="utf-8").splitlines():
        fen, moves, result, _, name = line.split(";")
        core.set_fen(fen)
        for move in moves.split():
            core.push(GAME.move_from_uci(move))
        mover_wins = (result == "1-0") != bool(core.library.side_to_move(core.address))
        decided = control.REPETITION_WON if mover_wins else control.REPETITION_LOST
        expected = control.REPETITION_DRAWN if result == "1/2-1/2" else decided
        assert core.library.game_standing(core.address) == expected, name


@pytest.mark.parametrize("preset", ["xiangqi", "xiangqi-neural", "abyss"])
def test_every_mate_is_found_with_its_key(preset):
    engine = Engine(tabiya.load_config(preset, {"searchOptions.transpositions.megabytes": 4}))
    records = list(scan_epd(public_data("xiangqi/mates.epd"), GAME))
    assert len(records) == 45
    for record in records:
        engine.new_game()
        distance = int(record.operand("dm"))
        result = engine.search(record.board(), Limits(nodes=5_000_000, mate=distance))
        assert (result.mate, [result.move]) == (distance, list(record.moves("bm"))), record.fen
