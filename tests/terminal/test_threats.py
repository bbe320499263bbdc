from tabiya.games import get_game
from tabiya.terminal.threats import find_threats


def threats_in(fen, name="chess"):
    game = get_game(name)
    found = find_threats(game, game.board(fen), game.pgn_notation)
    return {game.square_name(threat.square): threat for threat in found}


def names(squares, name="chess"):
    return [get_game(name).square_name(square) for square in squares]


def sorted_answers(threat):
    return {kind: sorted(moves) for kind, moves in threat.answers.items()}


def test_an_attacked_piece_has_its_captures_blocks_defences_and_escapes():
    threat = threats_in("3r2k1/8/8/B7/8/8/2P5/3N1K2 w - - 0 1")["d1"]
    assert (names(threat.attackers), threat.defenders) == (["d8"], ())
    assert names(threat.between) == ["d2", "d3", "d4", "d5", "d6", "d7"]
    assert sorted_answers(threat) == {
        "captures": ["Bxd8"],
        "blocks": ["Bd2"],
        "defences": ["Ke1", "Ke2"],
        "escapes": ["Nb2", "Nc3", "Ne3", "Nf2"],
    }


def test_the_side_that_waits_has_the_answers_of_its_next_turn():
    threat = threats_in("3r2k1/8/8/B7/8/8/2P5/3N1K2 w - - 0 1")["d8"]
    assert "Rxd1+" in threat.answers["escapes"] and "Rd2" not in threat.answers["escapes"]


def test_a_king_in_check_cannot_be_defended_and_the_checker_has_no_turn():
    threats = threats_in("4r1k1/8/8/1B6/8/8/8/4K3 w - - 0 1")
    assert sorted_answers(threats["e1"])["blocks"] == ["Be2"] and threats["e1"].answers["defences"] == []
    assert threats["e8"].answers is None


def test_a_pawn_that_can_be_taken_in_passing_is_attacked():
    assert names(threats_in("4k3/8/8/3pP3/8/8/8/4K3 w - d6 0 2")["d5"].attackers) == ["e5"]


def test_a_horse_is_blocked_at_its_leg_and_a_cannon_by_moving_its_screen():
    horse = threats_in("5k3/9/9/9/9/4n4/R8/3C5/9/4K4 w - - 0 1", "xiangqi")
    assert names(horse["d2"].between, "xiangqi") == ["e3"] and horse["d2"].answers["blocks"] == ["A3-E3"]
    cannon = threats_in("c2k5/9/9/9/P8/9/9/9/9/R3K4 w - - 0 1", "xiangqi")
    assert cannon["a0"].answers["blocks"] == ["A5-B5"]
