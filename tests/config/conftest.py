import pytest

from tabiya import InputError, load_config


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    return write


@pytest.fixture
def load(write):
    """Load YAML text as my.yaml."""
    return lambda content, overrides=None: load_config(write("my.yaml", content), overrides)


@pytest.fixture
def refusal(load):
    """The message with which YAML text is refused."""

    def refusal(content, overrides=None):
        with pytest.raises(InputError) as caught:
            load(content, overrides)
        return str(caught.value)

    return refusal
