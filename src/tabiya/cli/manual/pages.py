"""Each generated page, by its place in a checkout."""

from tabiya.cli.manual.commands import command_blocks
from tabiya.cli.manual.keys import key_blocks
from tabiya.cli.manual.markup import Example, Heading, markdown, roff


def generated_pages() -> dict[str, str]:
    commands, keys = list(command_blocks()), list(key_blocks())
    synopsis = (Heading("Synopsis"), Example("tabiya COMMAND [ARGUMENTS]\ntabiya-uci"))
    return {
        "man/tabiya.1": roff(
            1,
            "a chess and xiangqi research engine, match runner and tuner",
            [*synopsis, *commands, Heading("See also"), "`tabiya`(5), for the keys of a configuration."],
        ),
        "man/tabiya.5": roff(
            5, "the keys of a configuration file", [*keys, Heading("See also"), "`tabiya`(1), for the commands."]
        ),
        "docs/reference/commands.md": markdown("Commands", commands),
        "docs/reference/keys.md": markdown("Configuration keys", keys),
    }
