import pytest
from rich.console import Console

from tabiya.config.models.ui import BoardMagnification, ColourScheme, MoveNotation
from tabiya.games import get_game
from tabiya.terminal.drawing import Highlight, Look, Scene, draw_board
from tabiya.terminal.drawing.palette import NAMED, Palette, menu_colours

CHESS, XIANGQI = get_game("chess"), get_game("xiangqi")
AT_80_BY_24 = (49, 22)


def draw(game=CHESS, room=None, marks=None, **look):
    return draw_board(Scene(game, game.pieces(game.board()), marks or {}), Look(**look), room)


def plain(picture):
    return [line.plain.rstrip() for line in picture.lines]


def colours(picture):
    styles = [segment.style for line in picture.lines for segment in line.render(Console()) if segment.style]
    return {tuple(colour.triplet) for style in styles for colour in (style.color, style.bgcolor) if colour}


def test_without_colour_the_board_is_letters_and_marks_are_signs():
    lines = plain(draw(coloured=False, marks={12: Highlight.SELECTED, 20: Highlight.TARGET}))
    assert lines[0] == " 8  r  n  b  q  k  b  n  r"
    assert lines[5:] == [
        " 3  .  .  .  . *.* .  .  .",
        " 2  P  P  P  P (P) P  P  P",
        " 1  R  N  B  Q  K  B  N  R",
        "    a  b  c  d  e  f  g  h",
    ]


def test_for_a_screen_reader_the_sides_and_the_empty_squares_differ_in_more_than_colour():
    lines = [line.split()[1:] for line in plain(draw(spoken=True))]
    assert (lines[1], lines[2], lines[6]) == (["♟"] * 8, ["."] * 8, ["♙"] * 8)


def test_flipping_turns_the_pieces_and_the_labels():
    lines = plain(draw(coloured=False, flipped=True))
    assert (lines[0], lines[-1]) == (" 1  R  N  B  K  Q  B  N  R", "    h  g  f  e  d  c  b  a")


@pytest.mark.parametrize(
    ("game", "notation", "labels"),
    [
        (CHESS, MoveNotation.ICCF_NUMERIC, "12345678"),
        (XIANGQI, MoveNotation.ICCS, "abcdefghi"),
        (XIANGQI, MoveNotation.WXF, "987654321"),
        (XIANGQI, MoveNotation.CHINESE, "九八七六五四三二一"),
    ],
)
def test_labels_follow_the_notation(game, notation, labels):
    assert plain(draw(game, notation=notation))[-1].split() == list(labels)


def test_xiangqi_has_a_river_and_two_palaces():
    lines = plain(draw(XIANGQI, AT_80_BY_24))
    assert lines[9].split() == ["│", "楚", "河", "漢", "界", "│"]
    assert "├───┴───┴───" in lines[8] and "├───┬───┬───" in lines[10]
    assert [number for number, line in enumerate(lines) if "╲" in line and "╱" in line] == [1, 3, 15, 17]
    assert "將" in lines[0] and "帥" in lines[18]


@pytest.mark.parametrize("game", [CHESS, XIANGQI], ids=["chess", "xiangqi"])
@pytest.mark.parametrize("perspective", [False, True])
@pytest.mark.parametrize("coloured", [False, True])
@pytest.mark.parametrize("room", [AT_80_BY_24, (70, 32), (110, 44)])
def test_every_board_fits_and_every_square_can_be_clicked(game, perspective, coloured, room):
    picture = draw(game, room, perspective=perspective, coloured=coloured)
    assert room[1] // 2 < len(picture.lines) <= room[1]
    assert {line.cell_len for line in picture.lines} == {picture.width} and picture.width <= room[0]
    assert set(picture.squares.values()) == set(range(game.files * game.ranks))
    assert bool(colours(picture)) == coloured


def test_far_ranks_are_narrower_in_perspective():
    squares = draw(room=AT_80_BY_24, perspective=True).squares
    far, near = ({column for (column, _), square in squares.items() if square // 8 == rank} for rank in (7, 0))
    assert far < near and len(far) < 0.9 * len(near)


def test_magnification_sets_the_size_of_a_square():
    picture = draw(magnification=BoardMagnification(n_columns=7, n_rows=3), coloured=False)
    assert list(picture.squares.values()).count(27) == 21
    assert plain(draw(magnification=BoardMagnification(n_columns=1), coloured=False))[0] == " 8 rnbqkbnr"


@pytest.mark.parametrize("game", [CHESS, XIANGQI], ids=["chess", "xiangqi"])
@pytest.mark.parametrize("field", [name for name in ColourScheme.model_fields if not name.startswith("menu")])
def test_each_colour_of_the_scheme_is_drawn(game, field):
    assert NAMED["Magenta"] not in colours(draw(game))
    assert NAMED["Magenta"] in colours(draw(game, scheme=ColourScheme(**{field: "Magenta"})))


def test_a_colour_left_out_gives_way_to_one_that_would_hide_it():
    palette = Palette.of(ColourScheme(light_square_colour="White", dark_square_colour="Black"), lined=False)
    assert (palette.light_piece, palette.dark_piece) == (NAMED["Yellow"], NAMED["Blue"])
    assert max(menu_colours(ColourScheme(menu_background_colour="White"))[0]) < 50


@pytest.mark.parametrize(
    ("model", "values", "cause"),
    [
        (ColourScheme, {"darkSquareColour": "Red", "lightSquareColour": "red"}, "both Red"),
        (ColourScheme, {"darkPieceColour": "Green", "lightSquareColour": "Green"}, "both Green"),
        (ColourScheme, {"menuLabelColour": "Blue", "menuBackgroundColour": "Blue"}, "both Blue"),
        (ColourScheme, {"darkPieceColour": "White"}, "Input should be"),
        (BoardMagnification, {"nColumns": 4}, "must be odd"),
    ],
)
def test_a_look_that_cannot_be_seen_is_refused(model, values, cause):
    with pytest.raises(ValueError, match=cause):
        model.model_validate(values)
