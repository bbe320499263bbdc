"""Solving by the definitions alone, on the referee's boards."""


def is_mated(board, stalemate_loses):
    return not any(True for _ in board.legal_moves) and (stalemate_loses or board.is_check())


def after_each(board, question):
    for move in list(board.legal_moves):
        board.push(move)
        result = question()
        board.pop()
        yield move, result


def keys(board, moves, *, selfmate=False, stalemate_loses=False):
    def attack(left):
        if selfmate and is_mated(board, stalemate_loses):
            return True
        return left > 0 and any(wins for _, wins in after_each(board, lambda: defenceless(left - 1)))

    def defenceless(left):
        if not any(True for _ in board.legal_moves):
            return not selfmate and is_mated(board, stalemate_loses)
        return (left > 0 or selfmate) and all(loses for _, loses in after_each(board, lambda: attack(left)))

    return {move for move, wins in after_each(board, lambda: defenceless(moves - 1)) if wins}


def helpmates(board, plies, *, stalemate_loses=False):
    if not plies:
        return {()} if is_mated(board, stalemate_loses) else set()
    rests = after_each(board, lambda: helpmates(board, plies - 1, stalemate_loses=stalemate_loses))
    return {(move, *rest) for move, lines in rests for rest in lines}
