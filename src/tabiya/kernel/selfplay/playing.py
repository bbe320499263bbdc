"""A game between two searches, which are at the same position."""

from tabiya.kernel.search.control import ONGOING
from tabiya.kernel.search.deepening import begin_search, deepen
from tabiya.kernel.search.endings import ending_by_rule
from tabiya.kernel.search.entries import push_move
from tabiya.kernel.search.state import Search, root_position
from tabiya.kernel.selfplay.book_filter import may_be_in_book
from tabiya.kernel.selfplay.chance import draw_below, random_move
from tabiya.kernel.selfplay.records import CERTAIN, LEVEL, LONGEST_STRETCH, RESIGNED, TOO_LONG, Contestant, SelfPlay
from tabiya.kernel.toolchain.jit import compiled, exported, inlined
from tabiya.kernel.toolchain.primitives import call_address, viewer

_OPENING_TRIES = 40
_search_at = viewer(Search)


@inlined
def _first_search(game: SelfPlay) -> Search:
    return _search_at(game.contestants[0].search)


@inlined
def _side_to_move(game: SelfPlay) -> int:
    return root_position(_first_search(game)).side


@inlined
def _now(game: SelfPlay) -> int:
    return call_address(game.clock, 0, 0) if game.clock else 0


@compiled
def _think(game: SelfPlay, contestant: Contestant) -> Search:
    search = _search_at(contestant.search)
    search.game_ply, search.node_limit = game.game_ply, contestant.nodes
    search.line_count, search.allowed_count = 1, 0
    begin_search(search)
    for depth in range(contestant.first_depth, contestant.last_depth + 1):
        deepen(search, depth, depth)
        if search.stopped or search.nodes >= contestant.soft_nodes:
            break
    return search


@exported
def make_game_move(game: SelfPlay, move: int) -> None:
    push_move(_first_search(game), move)
    if game.contestants[1].search != game.contestants[0].search:
        push_move(_search_at(game.contestants[1].search), move)
    game.game_ply += 1
    game.plies_left -= 1


@inlined
def _count_streaks(game: SelfPlay, contestant: Contestant, score: int) -> None:
    contestant.losing_moves = contestant.losing_moves + 1 if score <= -contestant.decisive_score else 0
    contestant.winning_moves = contestant.winning_moves + 1 if score >= contestant.decisive_score else 0
    game.level_plies = game.level_plies + 1 if abs(score) <= contestant.level_score else 0


@inlined
def _play_move(game: SelfPlay) -> int:
    """Returns the nodes that it took."""
    contestant, ply, started = game.contestants[_side_to_move(game)], game.plies[game.length], _now(game)
    search = _think(game, contestant)
    ply.move, ply.score = search.lines[0].pv.moves[0], search.lines[0].score
    ply.depth, ply.nodes, ply.nanoseconds = search.completed_depth, search.nodes, _now(game) - started
    ply.is_random = game.random_move_chance > 0 and draw_below(game, CERTAIN) < game.random_move_chance
    if ply.is_random:
        ply.move = random_move(game, search)
    _count_streaks(game, contestant, ply.score)
    make_game_move(game, ply.move)
    game.length += 1
    return search.nodes


@exported
def game_ending(game: SelfPlay) -> int:
    """By rule or by adjudication; `ONGOING` where there is none."""
    search, side = _first_search(game), _side_to_move(game)
    if (ending := ending_by_rule(search, root_position(search))) != ONGOING:
        return ending
    is_agreed = not game.two_sided or game.contestants[side].winning_moves >= game.resign_moves
    if 0 < game.resign_moves <= game.contestants[side ^ 1].losing_moves and is_agreed:
        return RESIGNED
    if 0 < game.draw_plies <= game.level_plies and game.game_ply >= game.first_drawn_ply:
        return LEVEL
    return ONGOING if game.plies_left > 0 else TOO_LONG


@exported
def needs_book(game: SelfPlay) -> bool:
    return may_be_in_book(game, root_position(_first_search(game)))


@exported
def play_stretch(game: SelfPlay) -> int:
    """Play one move or more into ``plies``, until the game ends or Python is needed. Returns `game_ending`."""
    game.length = nodes = 0
    while True:
        nodes += _play_move(game)
        ending = game_ending(game)
        if ending != ONGOING or nodes >= game.stretch_nodes or game.length == LONGEST_STRETCH or needs_book(game):
            return ending


@exported
def score_position(game: SelfPlay) -> int:
    """Search, but make no move."""
    return _think(game, game.contestants[_side_to_move(game)]).lines[0].score


@inlined
def _play_random_plies(game: SelfPlay, plies: int) -> bool:
    """False if the game ends on the way."""
    game.length = 0
    while game.length < plies and game_ending(game) == ONGOING:
        game.plies[game.length].move = random_move(game, _first_search(game))
        make_game_move(game, game.plies[game.length].move)
        game.length += 1
    return game_ending(game) == ONGOING


@exported
def open_randomly(game: SelfPlay, plies: int, largest_lead: int) -> None:
    """Play random moves into ``plies``, and try again while a side leads by too much. The sides share one search."""
    root, game_ply, plies_left = _first_search(game).root, game.game_ply, game.plies_left
    for _ in range(_OPENING_TRIES):
        _first_search(game).root, game.game_ply, game.plies_left = root, game_ply, plies_left
        if _play_random_plies(game, plies) and abs(_think(game, game.contestants[0]).lines[0].score) <= largest_lead:
            return
