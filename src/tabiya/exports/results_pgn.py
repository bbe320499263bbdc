"""A series' results as PGN without moves, for rating programs such as Ordo and BayesElo."""

from collections.abc import Iterator

from tabiya.experiments.credits import Credits
from tabiya.sessions.series import Series

# Those programs read a name as it stands, up to a quotation mark, and know no escapes.
_PLAIN = str.maketrans({'"': "'", "\\": "/"})


def as_results(series: Series) -> Iterator[str]:
    """The seven required tags. The sides are White and Black in every game, since they know no Red."""
    event = series.config_data.get("name") or "Tabiya batch"
    credits = Credits(series)
    for stored in series.games():
        key, (white, black), result = stored.key, credits.names(stored), stored.record.result
        tags = {"Event": event, "Site": "?", "Date": "????.??.??", "Round": key.number + 1}
        tags |= {"White": white, "Black": black, "Result": result}
        lines = (f'[{name} "{" ".join(str(value).translate(_PLAIN).split())}"]\n' for name, value in tags.items())
        yield f"{''.join(lines)}\n{result}\n\n"
