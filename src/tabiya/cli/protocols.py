"""``tabiya uci`` and ``tabiya xboard``."""

import os
import sys
from typing import TYPE_CHECKING, Annotated

import typer

from tabiya.cli import common
from tabiya.cli.common import STRONGEST_CONFIG, ConfigArgument, SeedOption, SetOption, VerbosityOption

if TYPE_CHECKING:
    from tabiya.protocols.dialogue import Dialogue

ParametersOption = Annotated[
    list[str] | None,
    typer.Option(
        "--parameters", metavar="KEY", help="Offer every number at or below this key as an option. Repeatable."
    ),
]


def register(app: typer.Typer) -> None:
    app.command()(uci)
    app.command()(xboard)


def uci(
    config: ConfigArgument = STRONGEST_CONFIG,
    parameters: ParametersOption = None,
    first_rank: Annotated[
        int, typer.Option(min=0, max=1, metavar="N", help="In xiangqi, the number of Red's back rank.")
    ] = 0,
    settings: SetOption = None,
    seed: SeedOption = None,
    verbosity: VerbosityOption = None,
) -> None:
    """Be a UCI engine on standard input and output. It also answers UCCI."""
    from tabiya.protocols.channel import Channel
    from tabiya.protocols.options import Options
    from tabiya.protocols.uci import Uci

    options = Options(common.load(config, settings, seed, verbosity), config, parameters or (), first_rank)
    _serve(Uci(options, Channel()))


def xboard(
    config: ConfigArgument = STRONGEST_CONFIG,
    parameters: ParametersOption = None,
    settings: SetOption = None,
    seed: SeedOption = None,
    verbosity: VerbosityOption = None,
) -> None:
    """Be an xboard engine (protocol 2) on standard input and output."""
    from tabiya.protocols.channel import Channel
    from tabiya.protocols.options import Options
    from tabiya.protocols.xboard import Xboard

    options = Options(common.load(config, settings, seed, verbosity), config, parameters or ())
    _serve(Xboard(options, Channel()))


def _serve(dialogue: "Dialogue") -> None:
    from tabiya.support.children import take_standard_input

    dialogue.options.config.require_own_engine("serving as an engine")
    dialogue.channel.listen(take_standard_input())
    dialogue.run()
    if dialogue.thinker.is_loading:
        # The interface will not wait, and the interpreter cannot shut down while a thread loads machine code.
        sys.stderr.flush()
        os._exit(0)
