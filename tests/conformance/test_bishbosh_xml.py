import pytest

from tabiya import load_config
from tabiya.cli.app import main
from tests.support import public_data


def imported(path, folder):
    output = folder / f"{path.parent.name}-{path.stem}.yaml"
    assert main(["config", "import", str(path), "--output", str(output)]) == 0
    return output


@pytest.mark.parametrize(("year", "release", "count"), [("2018", "old", 6), ("2021", "new", 9)])
def test_every_configuration_converts_and_loads(tmp_path, year, release, count):
    paths = sorted(public_data(f"bishbosh/xml/{year}").glob("*/*.xml"))
    assert len(paths) == count
    for path in paths:
        output = imported(path, tmp_path)
        assert f"{release} format" in output.read_text()
        assert load_config(output).draw_rules.repetitions == 5


def test_the_packaged_evaluation_is_the_one_that_reproduces_bishbosh(tmp_path):
    config = load_config(imported(public_data("bishbosh/xml/2018/Raw/bishbosh_black.xml"), tmp_path))
    assert config.evaluation_options == load_config(public_data("bishbosh/configs/packaged.yaml")).evaluation_options
    assert dict(config.search_options.search_depth) == {"white": None, "black": 4}
    assert config.io_options.pgn_options[0].identification_tags == ("ECO", "Variation")


def test_the_newer_packaged_weights_are_rescaled(tmp_path):
    config = load_config(imported(public_data("bishbosh/xml/2021/Raw/bishbosh_black.xml"), tmp_path))
    weights = config.evaluation_options.criteria_weights
    assert (weights.material, weights.mobility) == (1, pytest.approx(0.024 * 11.45 / 16))
