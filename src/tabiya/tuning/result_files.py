"""The files that a tuning writes: its configuration, and beside that a network or a program's options."""

import hashlib
from dataclasses import replace
from pathlib import Path

from tabiya.config.models.root import Config
from tabiya.config.models.tuning import TuningMethod
from tabiya.engine.resources import NETWORK_BLOB
from tabiya.outputs import Output, kinds
from tabiya.sessions.migrations.formats import RESULT_HEADING
from tabiya.sessions.store import Session, holds_data
from tabiya.support.errors import InputError, TabiyaError, argument
from tabiya.support.files import same_file
from tabiya.tuning.result import TuningResult
from tabiya.tuning.spsa.openbench import result_text

_WRITTEN = "written"
"""The record of the digests of all that this tuning has written, by which it knows its own files."""


class ResultFiles:
    def __init__(self, config: Config, output: Path | None, session: Path) -> None:
        """Refuses a name that would cost an input or a file of another kind."""
        if output is not None and output.suffix == ".network":
            raise InputError(f"{output}: {argument('output')} names the YAML file, and a network goes beside that")
        if output is not None and same_file(output, session):
            raise InputError(f"{output}: the result would replace the session; give {argument('output')} another name")
        self._configuration = Output(output, kinds.CONFIGURATION, [config]) if output else None
        self.network_path = (output or session).with_suffix(".network")
        self._network = self._options = None
        advice = f"it is written beside the result, so give {argument('output' if output else 'session')} another name"
        if config.tuning.method is TuningMethod.NEURAL:
            self._network = Output(self.network_path, kinds.NETWORK, [config], advice)
        if config.engine and output:
            self._options = Output(output.with_suffix(".openbench.txt"), kinds.OPTION_VALUES, [config], advice)

    def refuse_to_replace_others(self, session: Path | None) -> None:
        """Only what the tuning in ``session`` wrote itself, and nobody has edited, may be written again."""
        present = [each for each in (self._configuration, self._network, self._options) if each]
        present = [each for each in present if each.replaces_something]
        if present and session is not None and holds_data(session):
            with Session.read(session) as store:
                present = [each for each in present if not self._is_own(each, store)]
        if present:
            raise InputError(
                f"{present[0].path}: this file exists, and is not this tuning's own result; give "
                f"{argument('output')} another name, or add {argument('replace', switch=True)} to replace it"
            )

    def _is_own(self, file: Output, store: Session) -> bool:
        if (digests := store.get(_WRITTEN)) is not None:
            return _digest(file.path.read_bytes()) in digests
        heading, configuration = str(store.get(RESULT_HEADING, "")).encode(), self._configuration
        if not heading or configuration is None:
            return bool(heading)
        return configuration.replaces_something and configuration.path.read_bytes().startswith(heading)

    def write(self, result: TuningResult, store: Session) -> None:
        """The network comes first, since the configuration is of no use without it."""
        network = result.files.blobs.get(NETWORK_BLOB)
        if self._network and network:
            _write(self._network, network, store)
            result = replace(result, config=_naming_network(result.config, self.network_path.name))
        if self._configuration:
            _write(self._configuration, result.to_yaml().encode(), store)
        if self._options and (program := result.config.engine):
            values = {name: program.options[name] for name in result.start.tuning.spsa.ranges}
            _write(self._options, result_text(values).encode(), store)

    def withdraw_network(self, rejected: TuningResult) -> None:
        """It was written for use during the match that has now rejected it. The session keeps a copy."""
        network = rejected.files.blobs.get(NETWORK_BLOB)
        if self._network and self._network.replaces_something and self.network_path.read_bytes() == network:
            self.network_path.unlink()


def _naming_network(config: Config, name: str) -> Config:
    """By its name alone, so that the two files can be moved together."""
    evaluation = config.evaluation_options
    beside = evaluation.network and evaluation.network.model_copy(update={"file_path": Path(name)})
    return config.model_copy(update={"evaluation_options": evaluation.model_copy(update={"network": beside})})


def _write(file: Output, data: bytes, store: Session) -> None:
    store.put(_WRITTEN, sorted({*store.get(_WRITTEN, ()), _digest(data)}))
    store.commit()
    try:
        file.write(data)
    except InputError as error:
        raise TabiyaError(f"{error}. The result is safe: run again to write it.") from None


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
