from tabiya.games import get_game


def after(moves, fen=None, game="chess"):
    board = get_game(game).board(fen)
    for text in moves.split():
        board.push(get_game(game).parse_move(board, text))
    return board


def offers(book, moves="", fen=None, game="chess"):
    return [(offer.move.uci(), offer.games, offer.match) for offer in book.candidates(after(moves, fen, game))]
