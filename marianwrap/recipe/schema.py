"""What a recipe may say. docs/recipes.md describes each key."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PositiveFloat,
    PositiveInt,
    model_validator,
)

from marianwrap.errors import InputError
from marianwrap.text.languages import parse_pair

FORMAT = 1
HUB = "hub:"  # before a Hugging Face name, so that a mistyped path is never taken for one


def _listed(value: Any) -> Any:
    return [] if value is None else value if isinstance(value, list) else [value]


def _pair(value: str) -> str:
    try:
        return str(parse_pair(value))
    except InputError as error:
        raise ValueError(str(error)) from None


_ANY_CASE = BeforeValidator(lambda value: str(value).lower())
Share = Annotated[float, Field(ge=0, le=1)]
Name = Annotated[str, Field(pattern=r"^\w[\w .,+=<>≥-]*$", coerce_numbers_to_str=True)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    @model_validator(mode="before")
    @classmethod
    def _left_empty(cls, value: Any) -> Any:
        return {} if value is None else value


class Source(Section):
    """Where parallel text comes from. A bare string is a `path`."""

    path: str | None = None
    source: str | None = None
    target: str | None = None
    wheel: Annotated[str, Field(pattern=r"^[A-Za-z0-9][\w.-]*==\w[\w.!+]*$")] | None = None
    subset: Name | None = None
    sample: PositiveInt | None = None

    @model_validator(mode="before")
    @classmethod
    def _bare_path(cls, value: Any) -> Any:
        return {"path": value} if isinstance(value, str) else value

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        kinds = [self.path, self.source, self.wheel]
        if sum(map(bool, kinds)) != 1 or bool(self.source) != bool(self.target):
            raise ValueError("give one of: a path, `source` with `target`, or `wheel`")
        return self

    @property
    def label(self) -> str:
        return self.wheel or Path(self.path or self.source or "").name


Sources = Annotated[list[Source], BeforeValidator(_listed)]


class Split(Section):
    dev: PositiveInt | None = None
    test: PositiveInt | None = None
    dev_from: Literal["corpus", "test"] = "corpus"


class Cleaning(Section):
    max_characters: PositiveInt = 600
    max_ratio: Annotated[float, Field(ge=1)] = 3.0


class ModelShape(Section):
    size: Annotated[Literal["tiny", "small", "base", "big"], _ANY_CASE] = "tiny"
    start_from: str | None = None
    pieces: Annotated[int, Field(ge=400)] | None = None
    joint_vocabulary: bool = True
    max_length: Annotated[int, Field(ge=32, le=500)] = 128
    guided_alignment: bool = True
    ensemble: Annotated[int, Field(ge=1, le=16)] = 1


class Budget(Section):
    updates: PositiveInt | None = None
    minutes: PositiveFloat | None = None
    marian: Annotated[dict[str, Any], BeforeValidator(lambda value: value or {})] = {}

    @model_validator(mode="after")
    def _decodable(self) -> Self:
        if "n" in str(self.marian.get("transformer-preprocess", "")):
            raise ValueError("Marian trains pre-norm transformers, but decodes them into nonsense")
        return self


class Factors(Section):
    combine: Annotated[Literal["sum", "concat", "none"], _ANY_CASE] = "sum"
    width: PositiveInt = 8
    lowest_threshold: Share = 0.2
    phrases: Share = 0.2
    invented: Share = 0.5
    matches: bool = False


class TermCleaning(Section):
    filters: Annotated[list[Literal["characters", "contained"]], BeforeValidator(_listed)] = []
    min_idf: PositiveFloat | None = None
    selection: Literal["first", "alignment"] | None = None


class GlossarySource(TermCleaning):
    """A bare string or list is `files`."""

    files: Annotated[list[str], BeforeValidator(_listed)] = []
    extract: PositiveInt | None = None
    variants: dict[Name, TermCleaning] = {}

    @model_validator(mode="before")
    @classmethod
    def _bare_files(cls, value: Any) -> Any:
        return {"files": value} if isinstance(value, str | list) else value


class Tuning(Section):
    scores: Annotated[
        list[Literal["edit", "idf", "words"]], BeforeValidator(_listed), Field(min_length=1)
    ] = ["edit"]
    beams: Annotated[list[PositiveInt], BeforeValidator(_listed), Field(min_length=1)] = [4]
    dev_joins_memory: bool = False


class Recipe(Section):
    version: Annotated[int, Field(ge=1)] = FORMAT
    name: Name
    pair: Annotated[str, AfterValidator(_pair)]
    seed: PositiveInt = 1  # to Marian, 0 means a random one
    corpus: Annotated[Sources, Field(min_length=1)]
    memory: Sources = []
    glossary: GlossarySource = GlossarySource()
    test: Sources = []
    dev: Sources = []
    split: Split = Split()
    cleaning: Cleaning = Cleaning()
    model: ModelShape = ModelShape()
    training: Budget = Budget()
    factors: Factors = Factors()
    adaptation: Budget = Budget()
    tuning: Tuning = Tuning()

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.model.start_from and self.factors.combine == "concat":
            raise ValueError("`concat` factors are trained from nothing; drop `model.start_from`")
        if self.model.start_from and self.model.ensemble > 1:
            raise ValueError("an ensemble is trained from nothing; drop `model.start_from`")
        return self
