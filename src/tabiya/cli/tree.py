"""The command that prints trees."""

import sys
from enum import StrEnum
from typing import Annotated

import typer

from tabiya.cli import common
from tabiya.cli.analysis import open_position
from tabiya.support.errors import InputError


class TreeFormat(StrEnum):
    TEXT = "text"
    JSON = "json"
    DOT = "dot"
    SVG = "svg"
    HTML = "html"


class TreeUnits(StrEnum):
    FITNESS = "fitness"
    CENTIPAWNS = "centipawns"


def tree(
    config: common.ConfigArgument = common.DEFAULT_CONFIG,
    fen: common.FenOption = None,
    moves: common.MovesOption = None,
    depth: Annotated[
        int | None,
        typer.Option(
            "--depth",
            metavar="N",
            help="Plies. The default is printMoveTree or 2; with --search, searchDepth, softNodes or 4.",
        ),
    ] = None,
    form: Annotated[
        TreeFormat | None,
        typer.Option(
            "--format", case_sensitive=False, help="Text by default; svg is a picture, and html a page to explore."
        ),
    ] = None,
    minimax: Annotated[bool, typer.Option("--minimax", help="Add backed-up values, and mark the best line.")] = False,
    top: Annotated[
        int | None, typer.Option("--top", metavar="N", help="Show only the N best moves at each node.")
    ] = None,
    search: Annotated[
        bool, typer.Option("--search", help="Show what the search visited, and why it cut, reduced or extended.")
    ] = False,
    untried: Annotated[
        bool, typer.Option("--untried", help="With --search: add the moves that a cutoff spared, and the nodes saved.")
    ] = False,
    units: Annotated[
        TreeUnits | None,
        typer.Option(
            "--units", case_sensitive=False, help="Of scores: fitness by default, but centipawns with --search."
        ),
    ] = None,
    maximum_nodes: Annotated[
        int | None,
        typer.Option(
            "--max-nodes", metavar="N", help="Show the plies that fit N nodes, with --search (10,000) or in svg (500)."
        ),
    ] = None,
    plies: Annotated[
        int | None, typer.Option("--plies", metavar="N", help="With --search: show at most N plies.")
    ] = None,
    settings: common.SetOption = None,
    seed: common.SeedOption = None,
    verbosity: common.VerbosityOption = None,
    as_json: Annotated[bool, typer.Option("--json", help="The same as --format json.")] = False,
) -> None:
    """Print the tree of all moves with their fitness, or the tree that a search visits."""
    if as_json and form not in (None, TreeFormat.JSON):
        raise InputError(f"--json contradicts --format {form}")
    loaded, board = open_position(config, settings, seed, verbosity, fen, moves)
    from tabiya.analysis import wording
    from tabiya.trees import tree as trees
    from tabiya.trees.legend import notation_legend

    form = TreeFormat.JSON if as_json else form or TreeFormat.TEXT
    pieces = trees.tree(
        loaded,
        board,
        depth,
        format=form,
        minimax=minimax,
        top=top,
        search=search,
        maximum_nodes=maximum_nodes,
        plies=plies,
        untried=untried,
        units=units and units.value,
    )
    if outcome := wording.game_over_text(loaded, board):
        common.say(outcome)
    elif form == TreeFormat.TEXT:
        common.say(notation_legend(loaded))
    if untried and form == TreeFormat.TEXT and sys.stdout.isatty():
        console = common.console()
        for piece in pieces:
            console.out(piece.expandtabs(), style="dim" if "\tuntried\t" in piece else None, end="")
    else:
        sys.stdout.writelines(pieces)


def register(app: typer.Typer) -> None:
    app.command()(tree)
