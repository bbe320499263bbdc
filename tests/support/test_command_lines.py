import sys

import pytest

from tabiya.config.models.engine import OutsideEngine
from tabiya.support.command_lines import join_command, split_command

EVERYWHERE = {
    r"C:\engines\sf.exe": [r"C:\engines\sf.exe"],
    r"wine ..\.hidden\2\é.exe -n nets\a.nnue": ["wine", r"..\.hidden\2\é.exe", "-n", r"nets\a.nnue"],
    r'"C:\Program Files\sf.exe" --book="my book" ""': [r"C:\Program Files\sf.exe", "--book=my book", ""],
    r"""sf 'a\b "c"' "it's" #1""": ["sf", r'a\b "c"', "it's", "#1"],
}
ONLY = {
    "linux": {
        r"my\ engine a\\b \"c": ["my engine", r"a\b", '"c'],
        r'sh -c "echo \"a\n\""': ["sh", "-c", r'echo "a\n"'],
    },
    "win32": {r"\\server\O'Brien\sf.exe " + '"C:\\a b\\" d\\ e': [r"\\server\O'Brien\sf.exe", "C:\\a b\\", "d\\", "e"]},
}


@pytest.mark.parametrize("platform", ONLY)
def test_paths_stay_as_typed(monkeypatch, platform):
    monkeypatch.setattr(sys, "platform", platform)
    for line, words in (EVERYWHERE | ONLY[platform]).items():
        assert OutsideEngine(command=line).words == words
        assert split_command(join_command(words)) == words
    with pytest.raises(ValueError, match="No closing quotation"):
        OutsideEngine(command=r'"C:\engines\sf.exe')
