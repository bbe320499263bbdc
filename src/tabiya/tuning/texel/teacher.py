"""The player whose scores comparison training fits. A session keeps a whole copy, so that it never gets another."""

from typing import NamedTuple, Self

from tabiya.config.loading.loader import dump_config, load_config
from tabiya.config.loading.sources import STRONGEST_PRESETS
from tabiya.config.models.root import Config
from tabiya.engine.engine import Engine
from tabiya.engine.resources import Resources
from tabiya.play.openings import judge_config
from tabiya.sessions import tuning as stored
from tabiya.sessions.store import Session

_FOR_LABELS = {
    "ioOptions.pgnOptions": None,
    "searchOptions": {"transpositions": {"megabytes": 1}, "materialScaling": None},
}
"""The searches are short, and ``materialScaling`` is a style of play that would skew their scores."""


class Teacher(NamedTuple):
    name: str
    config: Config
    resources: Resources

    @classmethod
    def strongest(cls, student: Config) -> Self:
        preset = STRONGEST_PRESETS[student.game]
        config = load_config(preset, {"variant": student.variant.value, **_FOR_LABELS})
        network = config.evaluation_options.active_network
        name = f"{preset} ({network.file_path.name})" if network else preset
        return cls(name, config, Resources.gather_criteria(config))

    @classmethod
    def of(cls, session: Session, student: Config, has_been_taught: bool) -> Self:
        """The session's own. Its first is chosen and recorded here."""
        if (record := stored.read_teacher(session)) is not None:
            config, resources = session.config_from(record.config), Resources(session.files(record.files).blobs)
            if resources.has_code:
                raise session.damaged("its teacher holds code")
            return cls(record.name, config, resources)
        if has_been_taught:  # By a release that recorded no teacher, since it had only this one.
            teacher = cls("the judge of openings", judge_config(student.game, student.variant), Resources())
        else:
            teacher = cls.strongest(student)
        files = session.put_files(teacher.resources.blobs).digest
        stored.put_teacher(session, stored.StoredTeacher(teacher.name, dump_config(teacher.config), files))
        return teacher

    def engine(self) -> Engine:
        return Engine(self.config, self.resources)
