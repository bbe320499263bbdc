"""Tabiya's public interface. Everything that is not in ``__all__`` is internal."""

from importlib import import_module
from typing import TYPE_CHECKING

from tabiya.support.errors import InputError, TabiyaError
from tabiya.version import __version__

__all__ = [
    "Analysis",
    "Annotations",
    "Answer",
    "Config",
    "Engine",
    "GenerationSummary",
    "InputError",
    "Limits",
    "Progress",
    "SearchResult",
    "SessionGame",
    "Summary",
    "TabiyaError",
    "TimeBudget",
    "Verification",
    "__version__",
    "analyse",
    "annotate",
    "backup",
    "bench",
    "book_moves",
    "check_book",
    "dump_config",
    "export",
    "figures",
    "forget",
    "generate",
    "import_config",
    "json_schema",
    "load_config",
    "perft",
    "read_games",
    "report",
    "resume",
    "run",
    "session_config",
    "solve",
    "solve_file",
    "status",
    "suite",
    "table",
    "taught_moves",
    "teach",
    "to_yaml",
    "tree",
    "tune",
    "verify",
    "with_overrides",
]

if TYPE_CHECKING:
    from tabiya.analysis.analyse import Analysis, analyse
    from tabiya.analysis.bench import bench
    from tabiya.analysis.suites import suite
    from tabiya.annotation.annotate import annotate
    from tabiya.annotation.result import Annotations
    from tabiya.books.commands import book_moves, check_book, forget, taught_moves, teach
    from tabiya.config.bishbosh.convert import import_config
    from tabiya.config.loading.loader import dump_config, load_config, with_overrides
    from tabiya.config.loading.schema import json_schema
    from tabiya.config.loading.writer import to_yaml
    from tabiya.config.models.root import Config
    from tabiya.engine.engine import Engine
    from tabiya.engine.limits import Limits, TimeBudget
    from tabiya.engine.perft import perft
    from tabiya.engine.results import SearchResult
    from tabiya.experiments.backup import backup
    from tabiya.experiments.batches import resume, run
    from tabiya.experiments.generation.commands import generate
    from tabiya.experiments.generation.summary import GenerationSummary
    from tabiya.experiments.origins import session_config
    from tabiya.experiments.summary import Summary
    from tabiya.experiments.tally import status
    from tabiya.experiments.verification.findings import Verification
    from tabiya.experiments.verification.verify import verify
    from tabiya.exports.export import export
    from tabiya.exports.games import SessionGame, read_games
    from tabiya.exports.tables import table
    from tabiya.problems.answer import Answer
    from tabiya.problems.files import solve_file
    from tabiya.problems.solver import solve
    from tabiya.reports import report
    from tabiya.reports.figures import figures
    from tabiya.support.progress import Progress
    from tabiya.trees.tree import tree
    from tabiya.tuning.tune import tune
else:
    # Each name is imported on first use, so that `import tabiya` loads no library.
    _HOMES = {
        "Analysis": "analysis.analyse",
        "Annotations": "annotation.result",
        "Answer": "problems.answer",
        "Config": "config.models.root",
        "Engine": "engine.engine",
        "GenerationSummary": "experiments.generation.summary",
        "Limits": "engine.limits",
        "Progress": "support.progress",
        "SearchResult": "engine.results",
        "SessionGame": "exports.games",
        "Summary": "experiments.summary",
        "TimeBudget": "engine.limits",
        "Verification": "experiments.verification.findings",
        "analyse": "analysis.analyse",
        "annotate": "annotation.annotate",
        "backup": "experiments.backup",
        "bench": "analysis.bench",
        "book_moves": "books.commands",
        "check_book": "books.commands",
        "dump_config": "config.loading.loader",
        "export": "exports.export",
        "figures": "reports.figures",
        "forget": "books.commands",
        "generate": "experiments.generation.commands",
        "import_config": "config.bishbosh.convert",
        "json_schema": "config.loading.schema",
        "load_config": "config.loading.loader",
        "perft": "engine.perft",
        "read_games": "exports.games",
        "report": "reports",
        "resume": "experiments.batches",
        "run": "experiments.batches",
        "session_config": "experiments.origins",
        "solve": "problems.solver",
        "solve_file": "problems.files",
        "status": "experiments.tally",
        "suite": "analysis.suites",
        "table": "exports.tables",
        "taught_moves": "books.commands",
        "teach": "books.commands",
        "to_yaml": "config.loading.writer",
        "tree": "trees.tree",
        "tune": "tuning.tune",
        "verify": "experiments.verification.verify",
        "with_overrides": "config.loading.loader",
    }

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted(__all__)
