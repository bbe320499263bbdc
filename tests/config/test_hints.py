from pathlib import Path

import pytest

import tabiya


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def load(text):
    Path("c.yaml").write_text(text)
    return tabiya.load_config("c.yaml")


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ("searchOptions: {depth: 3}", "did you mean searchDepth?"),
        ("games: 3", "did you mean batch.games?"),
        ("seed: 3", "did you mean randomSeed?"),
        ("evaluationOptions: {weights: {}}", "did you mean criteriaWeights?"),
        ("evaluationOptions: {rankValues: {pawn: 100, rook: 500}}", "as in {pawn: 0.2, rook: 1}"),
        ("extends: strong\nevaluationOptions.rankValues: {pawn: 1, queen: 8}", "as in {pawn: 0.125, queen: 1}"),
    ],
)
def test_a_hint_names_what_was_meant(text, hint):
    with pytest.raises(tabiya.InputError) as caught:
        load(text)
    assert hint in str(caught.value)


@pytest.mark.parametrize("program", ["Our Engines/two", "two engines", "O'Neill/two", "Old  Engines/v 2"])
@pytest.mark.parametrize("arguments", [[], ["-x", "y"]])
def test_a_programs_path_that_exists_needs_no_quotes(tmp_path, program, arguments):
    Path(program).parent.mkdir(exist_ok=True)
    Path(program).touch()
    for written in (program, tmp_path / program):
        command = " ".join([str(written), *arguments])
        assert load(f"engine:\n  command: {command}").engine.words == [str(tmp_path / program), *arguments]
