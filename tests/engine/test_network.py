import hashlib
import json
import random
from dataclasses import replace

import chess
import numpy as np
import pytest

import tabiya
from tabiya import Engine, InputError, Limits
from tabiya.cli.app import main
from tabiya.config.loading.players import resolve_player
from tabiya.config.loading.writer import to_yaml
from tests.engine.networks import expected_output, random_network, with_network
from tests.experiments.helpers import inline, without_times  # noqa: F401
from tests.support import public_data


def output(engine, board):
    return engine.evaluate(board).criteria["network"].value


def wandering(game, plies, seed=1):
    """One board through random games, so that each evaluation starts from the last one's accumulators."""
    rng, board = random.Random(seed), game.board()
    for _ in range(plies):
        board.push(rng.choice(sorted(board.legal_moves, key=lambda move: move.uci())))
        if game.outcome(board, tabiya.load_config("classic").draw_rules):
            board = game.board()
        if rng.random() < 0.5:
            yield board


@pytest.mark.parametrize(
    "shape",
    [
        *(("chess", 16, 4, True), ("chess", 100, 1, False), ("chess", 1024, 8, True), ("chess", 64, 2, True, 4)),
        *(("xiangqi", 72, 3, True), ("xiangqi", 16, 1, False, 3)),
        # Input weights that just fit a byte, and that just do not.
        *(("chess", 272, 2, True, 1, 127), ("chess", 272, 2, True, 1, 128), ("xiangqi", 144, 1, True, 2, 300)),
    ],
)
def test_the_kernel_gives_the_integers_of_the_description(tmp_path, shape):
    network = random_network(*shape)
    engine, seen = Engine(with_network(tmp_path / "n", network)), set()
    for board in wandering(engine.game, 200):
        seen.add(value := output(engine, board))
        assert value == expected_output(network, engine.game.pieces(board), board.turn), board.fen()
    assert len(seen) > 20


def test_the_largest_weights_that_are_allowed_do_not_overflow(tmp_path):
    network = random_network(width=1024, scale=1)
    full = {"input_weights": 990, "biases": 990, "output_weights": -128}
    network = replace(network, **{name: np.full_like(getattr(network, name), value) for name, value in full.items()})
    engine, board = Engine(with_network(tmp_path / "n", network)), chess.Board()
    assert output(engine, board) == expected_output(network, engine.game.pieces(board), True) < -4000


def test_the_search_plays_with_the_weighted_sum(tmp_path):
    added = with_network(tmp_path / "n", random_network(), alone=False)
    board, scores = chess.Board("4k3/pp6/8/8/8/8/6PP/4K3 w - - 0 1"), []
    for weight in (0, 0.5, 1):
        engine = Engine(tabiya.with_overrides(added, {"evaluationOptions.criteriaWeights.network": weight}))
        engine.core.set_board(board)
        scores.append(engine.core.library.evaluate_position(engine.core.address) / engine.core.grain)
        assert scores[-1] == pytest.approx(engine.evaluate(board).centipawns, abs=0.1)
    assert np.diff(scores) == pytest.approx([output(engine, board) / 2] * 2, abs=0.1)
    assert output(engine, board) != 0


def test_at_weight_0_the_file_is_not_read_and_the_search_is_the_same(tmp_path):
    off = tabiya.load_config("strong", {"evaluationOptions.network.filePath": str(tmp_path / "absent")})
    ours, plain = (Engine(each).search(chess.Board(), Limits(depth=7)) for each in (off, tabiya.load_config("strong")))
    assert (ours.nodes, ours.lines) == (plain.nodes, plain.lines)


def test_a_public_bullet_network_gives_its_known_scores(tmp_path):
    def scores(**factors):
        options = {"filePath": str(public_data("neural/leorik-16.nnue")), "format": "bullet", **factors}
        engine = Engine(with_network(tmp_path, **{"evaluationOptions.network": options}))
        no_queen = "rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR {} KQkq - 0 1"
        return [output(engine, chess.Board(fen)) for fen in (chess.STARTING_FEN, *map(no_queen.format, "wb"))]

    assert scores() == [35, 3116, -3023]
    assert scores(scale=200) == scores(outputFactor=128) == [17, 1558, -1511]
    assert scores(activationFactor=181) != scores()


def test_a_bullet_network_with_buckets_is_never_taken_for_a_wider_one(tmp_path):
    network = random_network(width=128, buckets=4, mirrored=False, scale=400)
    parts = network.input_weights, network.biases, network.output_weights, network.output_biases
    data = b"".join(part.astype("<i2").tobytes() for part in parts)
    (tmp_path / "n").write_bytes(data + bytes(-len(data) % 64))
    bullet = {"evaluationOptions.network.format": "bullet"}
    with pytest.raises(InputError, match="128 neurons with 4 output buckets; give `buckets: 4`"):
        Engine(with_network(tmp_path / "n", **bullet))
    engine = Engine(with_network(tmp_path / "n", **bullet, **{"evaluationOptions.network.buckets": 4}))
    # With 9 men, bullet is still in its first bucket, where Tabiya's own networks are in the second.
    board = chess.Board("4k3/ppp5/8/8/8/8/PPPP4/4K3 w - - 0 1")
    first_bucket = replace(network, output_weights=network.output_weights[[0] * 4], output_biases=parts[3][[0] * 4])
    assert output(engine, board) == expected_output(first_bucket, engine.game.pieces(board), True)
    assert output(engine, board) != expected_output(network, engine.game.pieces(board), True)
    mirrored = {"evaluationOptions.network.buckets": 4, "evaluationOptions.network.mirrored": True}
    assert output(Engine(with_network(tmp_path / "n", **bullet, **mirrored)), board) != output(engine, board)


def test_one_line_plays_a_network_alone_and_later_layers_add_to_it():
    def active(config):
        return {name: weight for name, weight in config.evaluation_options.criteria_weights if weight}

    keys = {"evaluationOptions": {"criteriaWeights": "network", "network": {"filePath": "wide.network"}}}
    alone = tabiya.load_config("strong", keys)
    assert active(alone) == {"network": 1}
    added = tabiya.load_config("neural", {"evaluationOptions.criteriaWeights.tempo": 0.5})
    assert active(added) == {"network": 1, "tempo": 0.5, "mating": 1}
    with pytest.raises(InputError, match="'netwrok' is no criterion"):
        tabiya.load_config("neural", {"evaluationOptions.criteriaWeights": "netwrok"})


@pytest.mark.parametrize("number", range(1, 6))
def test_an_earlier_network_named_over_neural_gets_the_criteria_that_it_was_added_to(number, caplog):
    keys = {"evaluationOptions.network.filePath": f"neural-{number}.network"}
    as_released = tabiya.load_config("strong", keys | {"evaluationOptions.criteriaWeights.network": 1})
    player = resolve_player(tabiya.load_config("neural", {"batch.players.a": keys}), "a")
    for config in (
        tabiya.load_config("neural", keys),
        tabiya.with_overrides(tabiya.load_config("neural"), keys),
        player,
    ):
        assert config.evaluation_options == as_released.evaluation_options
    Engine(config)
    assert not caplog.text


def signed(data):
    return data[:-32] + hashlib.sha256(data[:-32]).digest()


def with_weights(**values):
    network = random_network()
    return replace(network, **{name: np.full_like(getattr(network, name), value) for name, value in values.items()})


@pytest.mark.parametrize(
    ("data", "form", "message"),
    [
        (b"", "tabiya", "not a Tabiya network"),
        (random_network().to_bytes()[:-1], "tabiya", "damaged or cut short"),
        (random_network().to_bytes().replace(b'"width": 16', b'"width": 32'), "tabiya", "damaged or cut short"),
        (signed(random_network().to_bytes().replace(b'"width": 16', b'"width": 32')), "tabiya", "its shape needs"),
        (signed(random_network().to_bytes().replace(b'"width": 16', b'"width": {}')), "tabiya", "header cannot be"),
        (signed(random_network().to_bytes().replace(b'"format": 2', b'"format": 3')), "tabiya", "a newer Tabiya"),
        (random_network("xiangqi").to_bytes(), "tabiya", "for xiangqi, not chess"),
        (signed(random_network().to_bytes().replace(b'"width": 16', b'"width":  8')), "tabiya", "8 wide; the limits"),
        (signed(random_network().to_bytes().replace(b'"buckets": 4', b'"buckets": 9')), "tabiya", "9 buckets"),
        (with_weights(output_weights=129).to_bytes(), "tabiya", "output weight of 129, which could overflow"),
        (with_weights(input_weights=1024).to_bytes(), "tabiya", "could overflow 16 bits"),
        (random_network().to_bytes(), "bullet", "leave out `format: bullet`"),
        (bytes(1542 * 16), "bullet", "not the size of a simple bullet network"),
        (bytes(17 << 20), "bullet", "at most 16,777,216 bytes"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_by_name(tmp_path, data, form, message):
    (tmp_path / "bad").write_bytes(data)
    with pytest.raises(InputError, match=f"bad: .*{message}"):
        Engine(with_network(tmp_path / "bad", **{"evaluationOptions.network.format": form}))


def test_another_base_gets_a_warning(tmp_path, caplog):
    base = tabiya.load_config("strong").evaluation_options.network_base
    config = with_network(tmp_path / "n", random_network(base=base), alone=False)
    Engine(config)
    assert not caplog.text
    Engine(tabiya.with_overrides(config, {"evaluationOptions.criteriaParameters.tempo.move": 3}))
    assert "trained to be added to 16 criteria, and here it is added to other values of them" in caplog.text
    Engine(with_network(tmp_path / "n"))
    assert "here it is used alone" in caplog.text


def test_a_sweep_carries_the_network_in_its_session(tmp_path):
    batch = {"games": 2, "sweep": {"evaluationOptions.criteriaWeights.network": [0, 0.5]}}
    keys = {"randomSeed": 1, "maximumPlies": 20, "searchOptions.nodes": 50, "batch": batch}
    config = with_network(tmp_path / "n", random_network(), alone=False, **keys)
    tabiya.run(config, "short.tabiya")
    assert tabiya.run(tabiya.with_overrides(config, {"batch.games": 4}), "whole.tabiya").distinct_games == 8
    (tmp_path / "n").unlink()
    tabiya.resume("short.tabiya", games=4)
    assert without_times("short.tabiya") == without_times("whole.tabiya")


@pytest.mark.parametrize("game", ["chess", "xiangqi"])
def test_eval_shows_what_each_man_is_worth(tmp_path, capsys, game):
    network = random_network(game)
    config = with_network(tmp_path / "n", network)
    (tmp_path / "c.yaml").write_text(to_yaml(tabiya.dump_config(config)))
    assert main(["eval", "c.yaml", "--json"]) == 0
    worth, rules = json.loads(capsys.readouterr().out)["networkWorth"], Engine(config).game
    men = rules.pieces(rules.board())
    assert len(worth) == 30
    for square in (0, max(men)):
        rest = {other: letter for other, letter in men.items() if other != square}
        loss = expected_output(network, men, True) - expected_output(network, rest, True)
        assert worth[rules.square_name(square)] == pytest.approx(loss if men[square].isupper() else -loss, abs=2)
    assert main(["eval", "c.yaml"]) == 0
    assert f"R{round(worth[rules.square_name(0)]):+}" in capsys.readouterr().out


def test_eval_explains_a_network_that_plays_alone_in_the_words_of_the_hand_written_criteria(capsys):
    assert main(["eval", "neural", "--fen", "4k3/pp6/8/8/8/8/PP6/2B1KB2 w - - 0 1"]) == 0
    rows = capsys.readouterr().out.partition("the criteria of strong see\n")[2].splitlines()
    assert rows[0].split()[0] == "material"
    assert any(row.startswith("bishopPair") and row.endswith("The two bishops.") for row in rows)


def test_a_criterion_of_your_own_may_still_be_called_network(tmp_path):
    (tmp_path / "own.py").write_text("def network(position, side):\n    return 7 * side\n")
    config = tabiya.load_config("classic", {"evaluationOptions.customCriteria.network.filePath": "own.py"})
    assert abs(output(Engine(config), chess.Board())) == 7
