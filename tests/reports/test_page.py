import html
import io
import json
import re
import sqlite3

import chess.pgn
import pytest
from matplotlib.figure import Figure

import tabiya
from tabiya.cli.app import main
from tabiya.reports import scores
from tabiya.sessions.store import Session
from tabiya.sessions.tuning import RESULT, START, Iteration, LossPoint, Round, add_iteration, add_round
from tests.reports.sessions import add_batch, make_session
from tests.support import FIXTURES

MOBILITY, KILLERS = "evaluationOptions.criteriaWeights.mobility", "searchOptions.retireKillerMovesAfter"
TWO = {"new": {"searchOptions": {"searchDepth": 2}}, "old": {}}


def page_of(session, **options):
    tabiya.report(session, session.with_suffix(".html"), **options)
    return session.with_suffix(".html").read_text(encoding="utf-8")


def words(page, section):
    markup = re.search(rf'<section id="{section}">.*?</section>', page, re.S)[0]
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", markup)).split())


def games_of(page):
    return json.loads(re.search(r'type="application/json">(.*?)</script>', page)[1])["games"]


def make_tuning(path, points):
    """A guarded fit that took a rook from 250 to 480, and a closing match with these half-points."""
    config = tabiya.load_config("classic", {"randomSeed": 1, "batch": {"games": 16, "players": TWO}})
    curve, changes = [LossPoint(1, 0.1, 0.2)], {"evaluationOptions.rankValues.rook": [250, 480]}
    result = {"confirmation": "confirmation-1", "guarded": True}
    result["tables"] = [["rook", "endGame", [[0] * 8] * 8, [[-9, 9] * 4] * 8]]
    result["worths"] = [["rook", phase, 250, 480, 9] for phase in ("middleGame", "endGame")]
    with Session.write(path, "tune") as session:
        session.put(START, {"config": tabiya.dump_config(config), "sources": {}, "values": {}})
        add_round(session, 1, Round(9, 99, 200, 1, 0.3, 0.2, curve, changes, {}, {}))
        session.put(RESULT, result)
        add_batch(session, "confirmation-1", config, points=[points])
    return path


@pytest.fixture
def drawn(monkeypatch):
    """The axes of each chart of scores."""
    charts = []

    def keep(_, draw):
        charts.append(Figure().add_subplot())
        draw(charts[-1])
        return "chart"

    monkeypatch.setattr(scores, "chart", keep)
    return charts


def test_a_match_shows_scores_endings_and_differences(tmp_path):
    session = make_session(tmp_path / "s.tabiya", players=TWO, games=40)
    page, [pairing] = page_of(session), tabiya.status(session).pairings
    interval = f"{pairing.elo_low:+.1f} to {pairing.elo_high:+.1f}"
    assert f"new against old 40 20–10–10 0 10 0 0 10 +88.7 {interval}" in words(page, "standings")
    assert "checkmate 30 75.0% repetition 10 25.0%" in words(page, "endings")
    assert "new differs from old in 1 key Key new old searchOptions.searchDepth 2 null" in words(page, "players")
    assert page == page_of(session)


def test_a_round_robin_has_joint_ratings_and_names_outside_engines(tmp_path):
    page = page_of(make_session(tmp_path / "s.tabiya", players={**TWO, "other": {"command": "never-started"}}))
    assert "Joint Elo 95% interval new the anchor 16 10.0" in words(page, "standings")
    assert 'command "never-started"' in words(page, "players")


def test_a_gauntlet_compares_everyone_with_its_first_player(tmp_path):
    page = page_of(make_session(tmp_path / "s.tabiya", players={**TWO, "other": {}}, design="gauntlet"))
    assert re.findall(r"(\w+) differs from (\w+)", words(page, "players")) == [("old", "new"), ("other", "new")]


def test_a_sweep_plots_elo_with_its_interval_at_each_value(tmp_path, drawn):
    session = make_session(tmp_path / "s.tabiya", games=40, sweep={MOBILITY: [0.5, 0.1], KILLERS: [None, 2]})
    page_of(session)
    pairing = tabiya.status(session).pairings[0]
    line, _, [bars] = drawn[0].containers[0]
    assert line.get_xydata().tolist() == [[0.1, pairing.elo], [0.5, pairing.elo]]
    assert bars.get_segments()[0][:, 1] == pytest.approx([pairing.elo_low, pairing.elo_high])
    base = tabiya.load_config("classic").evaluation_options.criteria_weights.mobility
    assert [base, 0] in drawn[0].lines[-2].get_xydata().tolist()
    assert [label.get_text() for label in drawn[1].get_xticklabels()] == ["null", "2"]


@pytest.mark.parametrize("name", [MOBILITY, "standings"])
def test_every_pairing_is_drawn_and_an_open_interval_looks_open(tmp_path, name):
    points = [[2], [0], [1], [2, 2, 2, 2, 2, 2, 2, 1], [2, 1, 0, 0, 1, 1]]
    session = make_session(tmp_path / "s.tabiya", games=12, sweep={MOBILITY: [0.1, 0.2, 0.3, 0.4, 0.5]}, points=points)
    [axes], is_upright = tabiya.figures(session)[name].axes, name == MOBILITY
    marks = {}
    for line in axes.lines:
        for point in line.get_xydata() if line.get_marker() in tuple("o^v<>") else ():
            place, elo = point if is_upright else point[::-1]
            low, high = axes.get_ylim() if is_upright else axes.get_xlim()
            assert low < elo < high
            marks.setdefault(place, []).append(line.get_marker().replace(">", "^").replace("<", "v"))
    assert ["".join(marks[place]) for place in sorted(marks)] == ["^", "v", "v^o", "^o", "o"]


def test_a_wide_grid_is_split_so_that_every_line_has_its_name(tmp_path):
    sweep = {MOBILITY: [0.5], KILLERS: list(range(4, 15))}
    figures = tabiya.figures(make_session(tmp_path / "s.tabiya", games=2, sweep=sweep, sweepMode="grid"))
    assert [len(figures[name].legends[0].texts) for name in (MOBILITY, f"{MOBILITY}-2")] == [10, 1]


def test_a_picture_borrows_a_font_for_characters_that_its_own_lacks(tmp_path, caplog):
    tabiya.report(make_session(tmp_path / "s.tabiya", players={"𝒜": {}, "b": {}}), tmp_path / "s.png")
    assert "font" not in caplog.text


def test_a_forfeit_labels_no_position(tmp_path):
    lines = tabiya.export(make_session(tmp_path / "s.tabiya", games=2, forfeit=0), format="epd").splitlines()
    assert {re.search(r"game \d", line)[0] for line in lines} == {"game 2"}


def test_the_table_gives_a_clean_sweep_an_open_interval(tmp_path):
    page = page_of(make_session(tmp_path / "s.tabiya", players=TWO, games=12, points=[[2]]))
    # Wilson's bound for 6 of 6 is 0.6097.
    assert "+∞ +77.5 to +∞" in words(page, "standings") and page.count('class="open"') == 1


def test_a_game_has_one_number_on_the_page_in_the_export_and_in_annotate(tmp_path):
    session = make_session(tmp_path / "s.tabiya", sweep={MOBILITY: [0.1, 0.2, 0.3]})
    with Session.write(session, "run") as store:
        store.query("UPDATE pairings SET counted = 2 WHERE pairing = 1")
    shown, exported = games_of(page_of(session, games=6)), list(tabiya.read_games(session))
    for game in shown:
        stored = exported[game["number"] - 1]
        assert (game["players"], game["plies"][-1][2]) == ([stored.white, stored.black], stored.board().fen())
    [noted] = tabiya.annotate("classic", session, depth=1, games=shown[-1]["number"]).games
    assert [player.name for player in noted.players] == shown[-1]["players"]


@pytest.mark.parametrize("turn", ["w", "b"])
def test_a_score_describes_the_position_after_its_move(tmp_path, turn):
    board = chess.Board("7k/8/8/5K2/8/8/8/R7 w - - 0 1")
    (tmp_path / "mate.epd").write_text((board if turn == "w" else board.mirror()).fen())
    batch = {"games": 1, "openings": {"file": str(tmp_path / "mate.epd")}}
    config = tabiya.load_config("strong", {"searchOptions.searchDepth": 6, "batch": batch})
    tabiya.run(config, session := tmp_path / "s.tabiya", workers=1)
    mates = [1, 1] if turn == "w" else [-1, -1]
    for text in (tabiya.export(session), tabiya.annotate("strong", session, depth=4).to_pgn()):
        *scores, last = (node.eval() for node in chess.pgn.read_game(io.StringIO(text)).mainline())
        assert ([score.white().mate() for score in scores], last) == (mates, None)
    assert [ply[4] for ply in games_of(page_of(session))[0]["plies"]] == [*mates, 0]


def test_a_rejected_candidate_is_not_shown_as_the_result(tmp_path):
    text = words(page_of(make_tuning(tmp_path / "t.tabiya", [0, 1])), "tuning")
    for part in (
        "game, kept Middle game, rejected",
        "250 is kept; 480 was rejected",
        "Key Kept Rejected",
        "game: rejected",
    ):
        assert part in text
    assert "After" not in text and "game: after" not in text and "→" not in text


def test_a_short_closing_match_says_what_decided_and_is_not_green(tmp_path):
    session = make_tuning(tmp_path / "t.tabiya", [2, 1, 1, 1])
    page = page_of(session)
    assert tabiya.status(session).pairings[0].elo_low > 0
    assert re.search("unproven.*the sign test decides: 4 won and 0 lost give p = 0.12", words(page, "tuning"))
    assert "#2e9e6b" not in re.search(r'<svg class="interval".*?</svg>', page)[0]


def test_the_path_of_a_test_ends_at_its_ratio(tmp_path, drawn):
    session = make_session(tmp_path / "s.tabiya", players=TWO, games=40, sprt={"elo0": 0, "elo1": 10})
    assert "SPRT [0, 10] normalized" in words(page_of(session), "test")
    upper, lower, path = drawn[0].lines
    assert (upper.get_ydata()[0], lower.get_ydata()[0]) == pytest.approx((2.944, -2.944), abs=0.001)
    assert path.get_xydata()[-1] == pytest.approx([40, tabiya.status(session).pairings[0].llr])


def test_the_board_holds_a_sample_with_the_forfeits_and_both_colours(tmp_path):
    session = make_session(tmp_path / "s.tabiya", players=TWO, games=100, forfeit=97)
    page = page_of(session, games=9)
    assert [game["number"] for game in games_of(page)] == [1, 2, 25, 26, 49, 50, 73, 74, 98]
    assert "holds 9 of the 100 games" in words(page, "games")
    assert [ply[3] for ply in games_of(page)[0]["plies"]] == [50, -50] * 3
    assert 'id="games"' not in page_of(session, games=0)


def test_games_beyond_a_test_s_stopping_point_are_not_shown(tmp_path):
    session = make_session(tmp_path / "s.tabiya", players=TWO, sprt={"elo0": 0, "elo1": 10})
    with Session.write(session, "run") as store:
        store.query("UPDATE pairings SET counted = 4")
    assert [game["number"] for game in games_of(page_of(session, games=4))] == [1, 2, 3, 4]


def test_a_session_without_a_finished_game_says_so(tmp_path):
    session = make_session(tmp_path / "s.tabiya", sweep={MOBILITY: [0.5]}, sprt={"elo0": 0, "elo1": 10})
    with Session.write(session, "run") as store:
        store.query("DELETE FROM results")
    assert "no pair has finished" in words(page_of(session), "standings")


def test_a_session_of_the_first_format_is_drawn(tmp_path):
    session = tmp_path / "old.tabiya"
    session.write_bytes((FIXTURES / "batch-format-1.tabiya").read_bytes())
    assert len(games_of(page_of(session))) == tabiya.status(session).games > 0


@pytest.mark.parametrize(("preset", "files", "ranks", "top"), [("classic", 8, 8, "a8"), ("abyss", 9, 10, "a9")])
def test_a_fit_shows_losses_paths_heat_maps_and_the_verdict(tmp_path, preset, files, ranks, top):
    config = tabiya.load_config(preset, {"randomSeed": 1, "batch": {"games": 8, "players": TWO}})
    curve, key = [LossPoint(10, 0.2, 0.3), LossPoint(1, 0.1, 0.2)], "evaluationOptions.rankValues.rook"
    before, after = [[0] * files] * ranks, [[rank] * files for rank in range(ranks)]
    with Session.write(tmp_path / "t.tabiya", "tune") as session:
        session.put(START, {"config": tabiya.dump_config(config), "sources": {}, "values": {}})
        add_round(session, 1, Round(9, 99, 200, 1, 0.3, 0.2, curve, {key: [250, 480]}, {"a.b": "never seen"}, {}))
        session.put(RESULT, {"tables": [["rook", "endGame", before, after]], "confirmation": "confirmation-1"})
        add_batch(session, "confirmation-1", config)
    page = page_of(tmp_path / "t.tabiya")
    for text in ("unproven: +4 =2 -2", "held out", "0.300000 to 0.200000", "250 → 480", "a.b never seen"):
        assert text in words(page, "tuning")
    assert re.search(r'end game: after.*?<td title="(\w+)"[^>]*heat: 1.0">(\d)', page, re.S).groups() == (
        top,
        str(ranks - 1),
    )


def test_spsa_shows_its_paths_before_any_match(tmp_path):
    config = tabiya.load_config("classic", {"randomSeed": 1, "tuning": {"method": "spsa", "parameters": [KILLERS]}})
    with Session.write(tmp_path / "t.tabiya", "tune") as session:
        session.put(START, {"config": tabiya.dump_config(config), "sources": {}, "values": {KILLERS: 3}})
        session.commit()
        assert "Nothing has been fitted yet" in words(page_of(session.path), "tuning")
        for number in (1, 2):
            add_iteration(session, number, Iteration(1, [3 + number / 4]))
    text = words(page_of(tmp_path / "t.tabiya"), "tuning")
    assert "3 → 3.5" in text
    assert "Iteration" in text
    with Session.write(tmp_path / "t.tabiya", "tune") as session:
        session.put(RESULT, {})
    assert "3 → 4" in words(page_of(tmp_path / "t.tabiya"), "tuning")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("missing.tabiya --output a.html", "missing.tabiya: cannot open this session"),
        ("s.db --output s.db", "s.db: this file is an input"),
        ("s.db --output other.tabiya", "other.tabiya: a page would replace a session"),
        ("s.db --output nowhere/a.html", "nowhere/a.html: cannot write this file"),
        ("s.db --output .", "this is a folder"),
        ("s.db --output a.html --games 5001", "--games must be from 0 to 5,000"),
        ("s.db --output a.html --batch other", "there is no batch 'other'"),
    ],
)
def test_a_wrong_call_is_refused_and_harms_nothing(tmp_path, monkeypatch, capsys, arguments, message):
    monkeypatch.chdir(tmp_path)
    before = make_session(tmp_path / "s.db").read_bytes()
    assert main(["report", *arguments.split()]) == 2
    assert message in capsys.readouterr().err
    assert (tmp_path / "s.db").read_bytes() == before


def test_a_damaged_game_is_reported_and_the_old_page_kept(tmp_path):
    session = make_session(tmp_path / "s.tabiya")
    page = page_of(session)
    with sqlite3.connect(session) as database:
        database.execute("UPDATE openings SET moves = 'e2e5'")
    database.close()
    with pytest.raises(tabiya.InputError, match=r"damaged.*e2e5"):
        page_of(session)
    assert session.with_suffix(".html").read_text(encoding="utf-8") == page
