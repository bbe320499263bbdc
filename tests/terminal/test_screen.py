import asyncio
import time
from pathlib import Path

import pytest
from textual import events

from tabiya.annotation.annotate import STRONGEST_PRESETS
from tabiya.terminal import commands
from tabiya.terminal.editor import parse_square
from tabiya.terminal.screen.app import PlayApp
from tabiya.terminal.screen.dialogs import Pager

TWO_PEOPLE = {"play.humans": ["white", "black"]}
DEADLINE = 300
"""Seconds; the solver may have to be compiled."""
PROMOTING = "8/P6k/8/8/8/8/7p/K7 w - - 0 1"


class User:
    def __init__(self, app, pilot):
        self.app, self.pilot, self.controller = app, pilot, app.controller
        self.press = pilot.press

    @property
    def moves(self):
        return [played.move for played in self.controller.record.moves]

    def lines(self):
        return [strip.text for strip in self.app.screen._compositor.render_strips()]

    async def until(self, condition):
        deadline = time.monotonic() + DEADLINE
        while not condition():
            assert time.monotonic() < deadline, "\n".join(self.lines())
            await self.pilot.pause(0.02)

    async def sees(self, text):
        await self.until(lambda: text in "\n".join(self.lines()))

    async def enter(self, line):
        self.app.prompt.value = line
        await self.press("enter")

    def place_of(self, name):
        square = parse_square(self.controller.game, name)
        places = sorted(place for place, each in self.app.board.picture.squares.items() if each == square)
        return places[len(places) // 2]

    async def click(self, *names):
        for name in names:
            await self.pilot.click(self.app.board, offset=self.place_of(name))

    async def click_text(self, text):
        await self.sees(text)
        row, line = next((row, line) for row, line in enumerate(self.lines()) if text in line)
        await self.pilot.click(offset=(line.index(text) + 1, row))


@pytest.fixture
def on_screen(controller_of):
    """Decorates a scenario, and runs it at once at 80 by 24."""

    def given(overrides=None, fen=None, config="tiny.yaml"):
        async def run(scenario):
            app = PlayApp(controller_of(overrides, fen, config))
            async with app.run_test(size=(80, 24)) as pilot:
                user = User(app, pilot)
                await user.sees("Player")
                await scenario(user)

        return lambda scenario: asyncio.run(run(scenario))

    return given


def test_a_typed_move_is_answered_and_everything_fits(on_screen):
    @on_screen({"play.playerName": "[bold]Me[/]", "name": "Player two"})
    async def _(user):
        await user.press("e", "4", "enter")
        for text in ("Black plays", "1.  e4", "[bold]Me[/]", "0:00:0", "Depth    2, ", "positional", "Best ", "Quit"):
            await user.sees(text)
        assert any(line.split()[:8] == list("abcdefgh") for line in user.lines())


@pytest.mark.parametrize("view", ["flat", "perspective"])
def test_moves_by_clicking_dragging_and_cursor_keys(on_screen, view):
    @on_screen({**TWO_PEOPLE, "play.view": view})
    async def _(user):
        await user.press("up", "enter", "up", "up", "space")
        await user.press("f6")
        await user.click("a2", "g8", "f6")
        await user.pilot.mouse_down(user.app.board, offset=user.place_of("b1"))
        await user.pilot.mouse_up(user.app.board, offset=user.place_of("c3"))
        await user.press("up", "right", "enter", "up", "enter")
        await user.until(lambda: user.moves == ["e2e4", "g8f6", "b1c3", "d7d6"])


def test_promotion_offers_a_choice(on_screen):
    @on_screen(TWO_PEOPLE, PROMOTING)
    async def _(user):
        await user.click("a7", "a8")
        await user.sees("Promote to")
        await user.press("escape")
        await user.click("a7", "a8")
        await user.press("n")
        await user.until(lambda: user.moves)
        await user.click("h2", "h1")
        await user.click_text("rook")
        await user.until(lambda: user.moves == ["a7a8n", "h2h1r"])


def test_without_colour_the_piece_in_hand_and_its_moves_are_signs(on_screen, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")

    @on_screen()
    async def _(user):
        await user.click("g1")
        await user.sees("(N)")
        assert "\n".join(user.lines()).count("*.*") == 2
        await user.enter(":set legalMoves off")
        await user.until(lambda: "*.*" not in "\n".join(user.lines()))


def test_the_screen_answers_while_the_engine_thinks(on_screen):
    @on_screen({"searchOptions.timeControl": "infinite"})
    async def _(user):
        await user.press("f2")
        await user.sees("Current ")
        await user.press("f6", "f7")
        await user.enter("e4")
        await user.sees("it is the engine's move")
        assert user.controller.is_thinking and user.controller.config.play.view == "perspective"
        await user.press("escape")
        await user.sees("White plays")


def test_keys_for_hint_next_threats_swap_teach_and_new(on_screen, saved):
    @on_screen(config="booked.yaml")
    async def _(user):
        await user.press("f3")
        await user.sees("Hint: e4")
        await user.click("e2", "e4")
        await user.sees("(book)")
        first = user.moves[1]
        await user.press("f4")
        await user.until(lambda: user.moves[1:] not in ([], [first]))
        await user.press("ctrl+t")
        await user.click("d7", "d5")
        await user.sees("Learnt: d5")
        await user.press("f5")
        await user.sees("captures: exd5")
        await user.press("ctrl+z", "ctrl+n", "f9")
        await user.sees("White plays e4")
        await user.press("ctrl+s")
        await user.sees("Saved in")

    assert saved() == ["e2e4 d7d5", "e2e4"]


def test_keys_and_clicks_step_through_the_game(on_screen):
    @on_screen(TWO_PEOPLE)
    async def _(user):
        user.app.prompt.post_message(events.Paste('[White "Pasted"]\n\n1. e4 e5\n2. Nf3 Nc6 *'))
        await user.sees("Pasted")
        for key, plies in (("pageup", 3), ("home", 0), ("pagedown", 1), ("end", 4)):
            await user.press(key)
            assert user.controller.cursor == plies
        await user.click_text("e5")
        await user.sees("Ply 2 of 4")


def test_the_editor_by_mouse_and_keys(on_screen):
    @on_screen()
    async def _(user):
        await user.press("f8")
        await user.click_text(":wipe")
        await user.sees("Illegal: White has no king")
        await user.click_text(" K ")
        await user.click("a1", "b1", "b1")
        await user.press("up", "k", "enter", "r", "enter")
        await user.sees("The position is legal")
        await user.press("f8")
        assert user.controller.board.fen() == "8/8/8/8/8/8/4kr2/K7 w - - 0 1"


def test_every_command_can_be_typed(on_screen):
    script = {
        ":fen 7k/8/8/5K2/8/8/8/R7 w - - 0 1": "Game 1",
        ":legal f5": "Legal moves: Ke4",
        ":threats": "No piece is attacked",
        ":set depth 3": "Engine: depth 3",
        ":hint": "Hint: Kg6",
        ":solve #2": "1. Kg6!",
        ":selfPlay": "White wins",
        ":first": "Ply 0 of 3",
        ":forward 2": "Ply 2 of 3",
        ":back": "Ply 1 of 3",
        ":twoPeople": "Two people",
        ":continue": "now game 2",
        ":draw": "agreement",
        ":last": "1/2-1/2",
        ":replay 0": "1. Kg6",
        ":export out.pgn": "Wrote out.pgn",
        ":restart": "Game 3",
        ":stop": "Paused",
        ":go": "mate in 2",
        ":now": "not thinking",
        ":teach Ra2": "Learnt",
        ":forget": "Forgot Ra2",
        ":next": "White plays",
        ":resign": "resignation",
        ":rollBack 1": "now game 4",
        ":open out.pgn": "Opened",
        ":pgn 1. d4": "1.  d4",
        ":new": "Game 5",
        ":swap": "You play White",
        ":save": "Saved in",
        ":flip": "h    g    f",
        ":edit": "Position editor",
        ":side": "Editing: ",
        ":number 9": "move 9",
        ":castling k": " k - 0 9",
        ":wipe": "no king",
        ":revert": "is legal",
        ":cancel": "Moves",
        ":games": "from game 1",
        ":print fen": "KQkq",
        ":help": "PageUp",
    }
    known = {command.name for group in commands.GROUPS.values() for command in group}
    assert known - {line.split()[0][1:] for line in script} == {"quit", "annotate"}  # Each has its own test.

    @on_screen()
    async def _(user):
        for line, text in script.items():
            await user.enter(line)
            await user.sees(text)
            await user.until(lambda: user.controller.task is None)
            if isinstance(user.app.screen, Pager):
                await user.press("escape")
        await user.enter(":quit")
        assert user.app.return_value == 0

    assert "1. Kg6" in Path("out.pgn").read_text()


def test_the_bell_can_be_silenced_and_the_menu_coloured(on_screen):
    @on_screen({"ioOptions.uiOptions.colourScheme": {"menuLabelColour": "Black", "menuBackgroundColour": "White"}})
    async def _(user):
        rings = []
        user.app.bell = lambda: rings.append(True)
        for line in ("e5", ":set bell off", "e5"):
            await user.enter(line)
        assert rings == [True]
        style = user.app.message.rich_style
        assert (style.color.triplet, style.bgcolor.triplet) == ((0, 0, 0), (255, 255, 255))
        await user.press("ctrl+c")
        assert user.app.return_value == 130


def test_the_move_tree_opens_over_the_board_and_can_be_copied(controller_of):
    async def scenario():
        app = PlayApp(controller_of({"ioOptions.uiOptions.printMoveTree": 3}))
        async with app.run_test(size=(80, 24)) as pilot:
            user = User(app, pilot)
            await user.sees("=> 0.000")
            await user.press("c")
            await user.sees("Player")
        return app.clipboard.splitlines()

    lines = asyncio.run(scenario())
    assert len(lines) == 2001 and "tabiya tree" in lines[-1]


def test_xiangqi_fits_and_is_played_by_mouse(on_screen):
    @on_screen(config="river.yaml")
    async def _(user):
        await user.sees("楚 河")
        await user.click("h2", "e2")
        await user.sees("Black plays")
        assert user.moves[0] == "h2e2" and any(line.split()[:9] == list("abcdefghi") for line in user.lines())
        await user.enter(":set figurines off")
        await user.until(lambda: "帥" not in "".join(user.lines()))


def test_the_end_of_a_game_offers_to_annotate_it(on_screen, monkeypatch):
    monkeypatch.setitem(STRONGEST_PRESETS, "chess", "tiny.yaml")

    @on_screen(TWO_PEOPLE)
    async def _(user):
        for move in ("f3", "e5", "g4", "Qh4"):
            await user.enter(move)
        await user.sees("Game over")
        await user.sees(":annotate finds")
        await user.enter(":annotate")
        await user.sees("2. g4??")
