import itertools
import re
from xml.etree import ElementTree

import chess
import pytest

import tabiya
from tabiya.games import get_game


def draw(config, board, depth, **options):
    text = "".join(tabiya.tree(config, board, depth, format="svg", **options))
    return ElementTree.fromstring(text.replace(' xmlns="http://www.w3.org/2000/svg"', ""))


def having(picture, name):
    return [part for part in picture.iter() if name in part.get("class", "").split()]


def frame(box):
    left, top = map(int, re.findall(r"-?\d+", box.get("transform")))
    return left, top, left + int(box[0].get("width")), top + int(box[0].get("height"))


@pytest.mark.parametrize("preset", ["strong", "xiangqi"])
def test_a_search_is_drawn_with_its_best_line_and_cuts_and_no_box_covers_another(preset):
    config = tabiya.load_config(preset)
    game = get_game(config.game)
    board = game.board()
    picture = draw(config, board, 3, search=True, untried=True)
    boxes = having(picture, "box")
    assert len(having(picture, "edge")) == len(boxes) - 1 > 50
    assert having(picture, "cut") and "saved" in "".join(having(picture, "untried")[-1].itertext())
    for one, other in itertools.combinations(map(frame, boxes), 2):
        assert one[2] < other[0] or other[2] < one[0] or one[3] < other[1] or other[3] < one[1]
    assert all(top >= 0 and bottom < int(picture.get("height")) for _, top, _, bottom in map(frame, boxes))
    best = [box for box in boxes if box in having(picture, "best")]
    for box, move in zip(best[1:], tabiya.Engine(config).search(board, tabiya.Limits(3)).pv, strict=True):
        board.push(move)
        assert box.find(".//title").text == board.fen()
        men = sorted(use.get("href")[-1] for use in box.findall(".//use[@x]"))
        assert men == sorted(game.pieces(board).values())
    assert {use.get("href")[1:] for use in picture.iter("use")} <= {part.get("id") for part in picture.iter()}


def test_a_large_tree_is_capped_at_whole_plies_and_says_so():
    config = tabiya.load_config("classic")
    whole = draw(config, chess.Board(), 2, maximum_nodes=420)
    assert len(having(whole, "box")) == 421 and "folded" not in "".join(whole.itertext())
    capped = draw(config, chess.Board(), 2, maximum_nodes=419, minimax=True)
    assert len(having(capped, "box")) == 41 and "in full to ply 1" in "".join(capped.itertext())
    assert [text.text for text in capped.iter("text")].count("+20") == 19
    assert len(having(draw(config, chess.Board(), 50), "box")) == 421


def test_a_notebook_shows_the_picture():
    pieces = tabiya.tree(tabiya.load_config("classic"), chess.Board(), 1, format="svg")
    assert pieces._repr_html_() is None and pieces._repr_svg_() == "".join(pieces)


def test_a_name_stays_text():
    name = "</text><script>alert(1)</script> & ]]>"
    picture = draw(tabiya.load_config("classic", {"name": name}), chess.Board(), 1)
    assert having(picture, "heading")[0].text == f"{name}: Every move to depth 1" and picture.find(".//script") is None


@pytest.mark.parametrize("search", [[], ["--search"]])
def test_a_finished_game_is_one_box(command, search):
    text = command("tree", "--moves", "f3 e5 g4 Qh4", "--format", "svg", *search).out
    assert len(having(ElementTree.fromstring(text), "box")) == 1
