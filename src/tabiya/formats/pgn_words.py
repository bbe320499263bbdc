"""What one word of PGN's move text is: a number, a move, both, a result or an annotation."""

import re

Word = tuple[int | None, str | None, str | None]
"""The move number, the move and the result that a word holds."""

RESULTS = {
    **dict.fromkeys(("1-0", "1–0", "1:0"), "1-0"),
    **dict.fromkeys(("红胜", "紅勝", "红先胜", "紅先勝", "先胜", "先勝", "黑负", "黑負"), "1-0"),
    **dict.fromkeys(("0-1", "0–1", "0:1"), "0-1"),
    **dict.fromkeys(("黑胜", "黑勝", "红先负", "紅先負", "先负", "先負", "红负", "紅負"), "0-1"),
    **dict.fromkeys(("1/2-1/2", "1/2–1/2", "1/2", "½-½", "½–½", "½:½", "0.5-0.5"), "1/2-1/2"),
    **dict.fromkeys(("和棋", "和局", "和", "先和", "红先和", "紅先和"), "1/2-1/2"),
    "*": "*",
}
_LONGEST_WORD = 60
_MOST_REMEMBERED = 200_000
# Digits on both sides of a dot are a WXF move, and four digits alone are an ICCF one.
_NUMBER = re.compile(r"(?!\d\d\.\d\Z)(\d{1,5})[.．…、]+|(\d{1,3})\Z|[.…]+")
_RESULT_AND_STRAY_BYTES = re.compile(r"(1-0|0-1|1/2-1/2|\*)[^ -~]")
_ANNOTATION = re.compile(r"(?!--)[!?+#=/~±∓⩲⩱∞□‼⁇⁈⁉→↑⇆⨀−–-]{1,4}|e\.p\.?[+#!?]*|ep")
_SUFFIX = re.compile(r"[!?]*(?:=/∞|∞/=|\+/?-|-/?\+|\+/?=|=/?\+|[±∓⩲⩱∞□])?,?\Z")
_SPACED_PROMOTION = re.compile(r"(?<=[a-h][18]) ?= ?(?=[QRBN](?![\w=.-]|\+\d))")
_GLYPHS = {"!": 1, "?": 2, "!!": 3, "‼": 3, "??": 4, "⁇": 4, "!?": 5, "⁉": 5, "?!": 6, "⁈": 6, "□": 7, "=": 10, "∞": 13}
_GLYPHS |= {"⩲": 14, "+=": 14, "+/=": 14, "⩱": 15, "=+": 15, "=/+": 15, "±": 16, "+/-": 16, "∓": 17, "-/+": 17}
_GLYPHS |= {"+-": 18, "-+": 19, "⨀": 22, "↑": 36, "→": 40, "=/∞": 44, "∞/=": 44, "⇆": 132}
_GLYPH = re.compile("|".join(map(re.escape, sorted(_GLYPHS, key=len, reverse=True))))
_MARKS = "".join(_GLYPHS) + ","


def close_promotions(text: str) -> str:
    """``a8=Q`` for ``a8 = Q``. A letter by itself is no move, so the sign cannot mean an equal position."""
    return _SPACED_PROMOTION.sub("=", text) if "=" in text else text


def notes_of(word: str) -> list[str]:
    """The marks at a word's end, such as ``!?`` or ``+-``, as PGN's numbered glyphs. Others become a comment."""
    if _ANNOTATION.fullmatch(word) and word[0] != "e" and _GLYPH.sub("", word).strip("+#"):
        return ["{" + word]
    ending = word[len(word.rstrip(_MARKS)) :][:_LONGEST_WORD]
    return [f"${_GLYPHS[mark]}" for mark in _GLYPH.findall(ending)]


def symbol_of(glyph: str) -> str:
    """``!?`` for ``$5``. A glyph that has no symbol stays as it is."""
    return next((symbol for symbol, number in _GLYPHS.items() if glyph == f"${number}"), glyph)


class _Words(dict[str, Word]):
    def __missing__(self, word: str) -> Word:
        if len(word) > _LONGEST_WORD:
            return None, word[:_LONGEST_WORD], None
        if len(self) >= _MOST_REMEMBERED:
            self.clear()
        self[word] = meaning = _classify(word)
        return meaning


def _classify(word: str) -> Word:
    number = None
    if result := _RESULT_AND_STRAY_BYTES.match(word):
        word = result[1]
    if word not in RESULTS and (match := _NUMBER.match(word)):
        digits = match[1] or match[2]
        number, word = int(digits) if digits else None, word[match.end() :]
    if word in RESULTS:
        return number, None, RESULTS[word]
    if not word or _ANNOTATION.fullmatch(word):
        return number, None, None
    return number, _SUFFIX.sub("", word, count=1) or word, None


WORDS = _Words()
