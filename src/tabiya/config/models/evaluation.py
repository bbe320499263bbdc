"""How positions are scored: what both games share, and chess's own criteria."""

import hashlib
import json
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, StringConstraints, field_validator, model_validator
from pydantic.alias_generators import to_camel

from tabiya.config.models.base import Choice, Section, Switch
from tabiya.config.models.criteria import ChessCriteriaParameters
from tabiya.config.models.network import NetworkOptions
from tabiya.config.models.paths import FilePath
from tabiya.config.models.phased import Centipawns, Fraction, PhasedFraction, PhasedSection, Rows, fraction

MAXIMUM_CUSTOM_CRITERIA = 8
MAXIMUM_CUSTOM_CELLS = 96
Identifier = Annotated[str, StringConstraints(pattern=r"^[A-Za-z][A-Za-z0-9_]*$", max_length=64)]


class GamePhase(Choice):
    MEN = "men"
    PIECES = "pieces"


def weight(description: str, default: float = 0.0) -> Any:
    """Declares a criterion's weight."""
    return Field(default, ge=0, le=1, description=description)


def table_of(half: int, whole: int) -> AfterValidator:
    """Checks that a piece-square table covers the left half of the board, or all of it."""

    def check(cells: tuple[float, ...]) -> tuple[float, ...]:
        if len(cells) not in (half, whole):
            raise ValueError(f"a table needs {half} values (the left half) or {whole}, not {len(cells)}")
        return cells

    return AfterValidator(check)


CustomTable = Annotated[tuple[Centipawns, ...], Rows, Field(min_length=1, max_length=MAXIMUM_CUSTOM_CELLS)]


class CustomCriterion(Section):
    file_path: FilePath = Field(description="The Python file that holds the function.")
    function: Identifier | None = Field(None, description="The function's name, if it is not the criterion's.")
    weight: float = weight("Its weight among the criteria.", 1.0)
    middle_game: Centipawns | CustomTable = Field(
        1.0, description="Centipawns for each unit that it counts, in the middle game. A list has a value by index."
    )
    end_game: Centipawns | CustomTable = Field(1.0, description="The same in the end game.")

    @property
    def cells(self) -> int:
        """The length of its table, or 0 if it has none."""
        return len(self.middle_game) if isinstance(self.middle_game, tuple) else 0

    @model_validator(mode="after")
    def _check_table(self) -> Self:
        if self.cells != (len(self.end_game) if isinstance(self.end_game, tuple) else 0):
            raise ValueError("middleGame and endGame must be two numbers, or two lists of one length")
        return self


class CriteriaWeights(Section):
    short_types = (str,)
    short_form = "the only criteria to count, at weight 1, as in `network` or `network + mating`"

    material: float = weight("The rank values of the men on the board.", 1.0)
    piece_square_value: float = weight("The men's values in `pieceSquareTables`.")
    network: float = weight("The centipawns of the neural network that `network` names.")

    @classmethod
    def expand(cls, value: Any) -> object:
        names = [field.alias or name for name, field in cls.model_fields.items()]
        chosen = [to_camel(name) if "_" in name else name for name in map(str.strip, str(value).split("+"))]
        if unknown := [name for name in chosen if name not in names]:
            raise ValueError(f"{unknown[0]!r} is no criterion; they are {', '.join(names)}")
        return {name: int(name in chosen) for name in names}

    @model_validator(mode="before")
    @classmethod
    def _expand_names(cls, data: object) -> object:
        return cls.expand(data) if isinstance(data, str) else data


class EvaluationOptions(Section):
    """Each game narrows the last five fields to its own pieces and criteria."""

    incremental_evaluation: bool = Field(
        True, description="Update keys and piece-square sums move by move. It changes the speed, never a result."
    )
    pawn_centipawns: float = Field(
        100.0, ge=1, le=10000, description="What a pawn's middle-game rank value is in centipawns."
    )
    game_phase: GamePhase = Field(
        GamePhase.MEN, description="What measures the way to the end game: all the men, or the pieces by their worth."
    )
    custom_criteria: dict[Identifier, CustomCriterion | None] = Field(
        default_factory=dict, max_length=MAXIMUM_CUSTOM_CRITERIA, description="Criteria written in Python, by name."
    )
    network: NetworkOptions | None = Field(None, description="The file of the `network` criterion.")
    rank_values: PhasedSection
    criteria_weights: CriteriaWeights
    piece_square_tables: Section | None
    criteria_parameters: Section
    end_game_scaling: Section | None

    @field_validator("custom_criteria")
    @classmethod
    def _check_custom_names(cls, criteria: dict[str, CustomCriterion | None]) -> dict[str, CustomCriterion | None]:
        weights: Any = cls.model_fields["criteria_weights"].annotation
        for name, field in weights.model_fields.items():
            # A criterion of your own may have been called "network" before that was built in.
            if name != "network" and (name in criteria or field.alias in criteria):
                raise ValueError(f"{field.alias} is a built-in criterion; give yours another name")
        return criteria

    @property
    def active_custom_criteria(self) -> dict[str, CustomCriterion]:
        return {name: each for name, each in self.custom_criteria.items() if each is not None and each.weight}

    @property
    def active_network(self) -> NetworkOptions | None:
        return self.network if self.criteria_weights.network else None

    @property
    def network_base(self) -> dict[str, Any]:
        """What a network is added to: the other criteria's names and a digest of their values.

        It is empty if there are none but `mating`, which only counts against a bare king.
        """
        data = self.model_dump(mode="json")
        weights = {name: weight for name, weight in data["criteriaWeights"].items() if weight and name != "network"}
        custom = {name: data["customCriteria"][name] | {"filePath": None} for name in self.active_custom_criteria}
        if weights.keys() <= {"mating"} and not custom:
            return {}
        values = [weights, custom, [data["criteriaParameters"].get(name) for name in weights]]
        values += [data[key] for key in ("pawnCentipawns", "gamePhase", "rankValues", "pieceSquareTables")]
        digest = hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()
        return {"criteria": [*weights, *custom], "digest": digest[:16]}

    @model_validator(mode="after")
    def _check_weights(self) -> Self:
        if not any(weight for _, weight in self.criteria_weights) and not self.active_custom_criteria:
            raise ValueError("every weight in criteriaWeights is 0; at least one criterion must count")
        if self.criteria_weights.piece_square_value and self.piece_square_tables is None:
            raise ValueError("criteriaWeights.pieceSquareValue is above 0, so pieceSquareTables must be given")
        if self.criteria_weights.network and self.network is None:
            raise ValueError("criteriaWeights.network is above 0, so network.filePath must be given")
        if self.network is not None and self.custom_criteria.get("network"):
            raise ValueError("network is a built-in criterion; give yours another name")
        return self


class ChessRankValues(PhasedSection):
    pawn: PhasedFraction = fraction(0.1, 0.1, "A pawn.")
    knight: PhasedFraction = fraction(0.35, 0.35, "A knight.")
    bishop: PhasedFraction = fraction(0.35, 0.35, "A bishop.")
    rook: PhasedFraction = fraction(0.525, 0.525, "A rook.")
    queen: PhasedFraction = fraction(1.0, 1.0, "A queen.")
    king: PhasedFraction = fraction(0.0, 0.0, "The king. Both sides have one, so it cancels out.")


class ChessCriteriaWeights(CriteriaWeights):
    mobility: float = weight("The reciprocal of the number of legal moves.")
    castling_potential: float = weight("Having castled, or still being allowed to.")
    defence: float = weight("The number of defenders of each man but the king.")
    doubled_pawns: float = weight("Pawns that share a file.")
    isolated_pawns: float = weight("Pawns with none on the neighbouring files.")
    passed_pawns: float = weight("Pawns that no enemy pawn can stop, by the reciprocal of the steps left.")
    piece_mobility: float = weight("Each piece's safe squares.")
    king_safety: float = weight("Attacks and checks on the enemy king.")
    king_shelter: float = weight("The pawns in front of the king.")
    threats: float = weight("Attacks on enemy men.")
    passed_pawn_ranks: float = weight("Passed pawns by rank, with the kings' distances and blockers.")
    connected_pawns: float = weight("Pawns side by side, or guarding each other.")
    weak_pawns: float = weight("Backward, isolated and doubled pawns.")
    bishop_pair: float = weight("The two bishops.")
    minor_pieces: float = weight("How knights and bishops suit the pawns.")
    rook_files: float = weight("Rooks on open files.")
    outposts: float = weight("Minor pieces that no pawn can drive away.")
    space: float = weight("Room behind the central pawns.")
    tempo: float = weight("Having the move.")
    mating: float = weight("Driving a bare king to where it is mated.")


ChessTable = Annotated[tuple[Fraction, ...], Rows, table_of(32, 64)]
_TABLE = "32 values (files a to d) or 64, from a1, for White; flat or as rows."


class ChessMiddleGameTables(Section):
    pawn: ChessTable = Field(description=_TABLE)
    knight: ChessTable = Field(description=_TABLE)
    bishop: ChessTable = Field(description=_TABLE)
    rook: ChessTable = Field(description=_TABLE)
    queen: ChessTable = Field(description=_TABLE)
    king: ChessTable = Field(description=_TABLE)


class ChessEndGameTables(Section):
    pawn: ChessTable | None = Field(None, description=_TABLE)
    knight: ChessTable | None = Field(None, description=_TABLE)
    bishop: ChessTable | None = Field(None, description=_TABLE)
    rook: ChessTable | None = Field(None, description=_TABLE)
    queen: ChessTable | None = Field(None, description=_TABLE)
    king: ChessTable | None = Field(None, description=_TABLE)


class ChessPieceSquareTables(Section):
    middle_game: ChessMiddleGameTables = Field(description="A table for every type of piece.")
    end_game: ChessEndGameTables = Field(
        default_factory=ChessEndGameTables, description="A type without a table here keeps its middle-game one."
    )


class ChessEndGameScaling(Section):
    """Fractions of the score that remain. The kernel reads them in this order."""

    no_pawns: Fraction = Field(0.12, description="The leader has no pawns, and is at most a minor piece ahead.")
    opposite_bishops: Fraction = Field(
        0.45, description="Each side has only a bishop, on opposite colours, and the leader four pawns."
    )
    opposite_bishops_with_pieces: Fraction = Field(0.85, description="The same with other pieces too.")
    one_pawn: Fraction = Field(0.68, description="The leader has one pawn, and no more than equal pieces.")
    per_pawn: Fraction = Field(0.08, description="Added to `onePawn` and `oppositeBishops` for each further pawn.")
    rook_pawn: Fraction = Field(0.05, description="The defending king holds the corner against rook pawns.")


class ChessEvaluationOptions(EvaluationOptions):
    rank_values: ChessRankValues = Field(
        default_factory=ChessRankValues, description="Each type of piece's value: a number, or one for each phase."
    )
    criteria_weights: ChessCriteriaWeights = Field(
        default_factory=ChessCriteriaWeights, description="Each criterion's weight. One of weight 0 is not computed."
    )
    piece_square_tables: ChessPieceSquareTables | None = Field(None, description="Each piece's value on each square.")
    criteria_parameters: ChessCriteriaParameters = Field(
        default_factory=ChessCriteriaParameters, description="The criteria's tables, in signed centipawns."
    )
    end_game_scaling: Switch[ChessEndGameScaling] = Field(None, description="Shrink the score in drawish endings.")
