from .analysis.analyse import Analysis, analyse
from .analysis.bench import bench
from .analysis.diff import diff
from .analysis.suites import suite
from .annotation.annotate import annotate
from .annotation.result import Annotations
from .books.commands import book_moves, check_book, forget, taught_moves, teach
from .config.bishbosh.convert import import_config
from .config.loading.loader import dump_config, load_config, with_overrides
from .config.loading.schema import json_schema
from .config.loading.writer import to_yaml
from .config.models.root import Config
from .costs.cost import cost
from .data.generation.commands import generate
from .data.generation.summary import GenerationSummary
from .dispatch.curves import TuningStatus
from .dispatch.resume import resume
from .dispatch.status import status
from .engine.engine import Engine
from .engine.limits import Limits, TimeBudget
from .engine.perft import perft
from .engine.results import SearchResult
from .experiments.backup import backup
from .experiments.batches import run
from .experiments.origins import session_config
from .experiments.play_summary import PlaySummary
from .experiments.pooling import Pooled, pool
from .experiments.starter import init_config
from .experiments.summary import Summary
from .experiments.verification.findings import Verification
from .experiments.verification.verify import verify
from .exports.export import export
from .exports.games import SessionGame, read_games
from .exports.tables import table
from .problems.answer import Answer
from .problems.files import solve_file
from .problems.solver import solve
from .reports import report
from .reports.figures import figures
from .statistics.elo import Estimate, elo
from .support.errors import InputError, TabiyaError
from .support.progress import Progress
from .trees.tree import tree
from .tuning.tune import tune
from .version import __version__

__all__ = [
    "Analysis",
    "Annotations",
    "Answer",
    "Config",
    "Engine",
    "Estimate",
    "GenerationSummary",
    "InputError",
    "Limits",
    "PlaySummary",
    "Pooled",
    "Progress",
    "SearchResult",
    "SessionGame",
    "Summary",
    "TabiyaError",
    "TimeBudget",
    "TuningStatus",
    "Verification",
    "__version__",
    "analyse",
    "annotate",
    "backup",
    "bench",
    "book_moves",
    "check_book",
    "cost",
    "diff",
    "dump_config",
    "elo",
    "export",
    "figures",
    "forget",
    "generate",
    "import_config",
    "init_config",
    "json_schema",
    "load_config",
    "perft",
    "pool",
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
