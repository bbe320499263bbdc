import nbformat
from nbclient import NotebookClient

from tests.support import ROOT


def test_the_notebook_runs_and_its_results_draw_themselves(tmp_path):
    notebook = nbformat.read(ROOT / "docs" / "tutorials" / "sweep.ipynb", 4)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert not any(cell.outputs for cell in cells)
    cells[0].source += "\nimport tabiya.support.progress\nGAMES = 4\ntabiya.support.progress._QUIET_SECONDS = 0"
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    summary, _, _, _, evaluation, tree, figure, verification = (cell.outputs[-1].data for cell in cells[1:])
    assert "Playing: 0 of 16" in cells[1].outputs[0].text
    assert "doubling: 16 games finished" in summary["text/html"]
    assert "<td>material</td>" in evaluation["text/html"]
    assert "<iframe" in tree["text/html"]
    assert "image/png" in figure
    assert "4 came out identical" in verification["text/html"]
    assert (tmp_path / "doubling.pdf").read_bytes().startswith(b"%PDF")
