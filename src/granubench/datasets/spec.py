"""How a study file describes a user's own data."""

import reprlib
from datetime import date
from typing import Annotated, Any, Literal, Self

from pydantic import (
    Field,
    StrictBool,
    StrictInt,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)

from granubench.core.strict import Section, as_list

Column = StrictInt | str
Lag = Annotated[int, Field(ge=0, le=10_000)]
Season = StrictInt | Literal["day", "week", "year"]


def _day(given: Any) -> str:
    text = str(given)
    try:
        return date.fromisoformat(f"2000-{text}" if len(text) == 5 else text).isoformat()[
            -5 if len(text) == 5 else 0 :
        ]
    except ValueError:
        raise ValueError(
            f"write a holiday as 2024-04-01, or as 12-25 for every year, and not {text}"
        ) from None


class TableSpec(Section):
    """A table of your own. A column is given by its name, or by its position from 0 (-1 is the last)."""

    path: str = ""
    """The file, relative to the study file. Required, unless you give `partitions`."""
    target: Column | None = None
    """The column to predict. Required, unless the files of `partitions` name it under `@outputs`."""
    fold: Column | None = None
    """For the protocol `given`: a column with each row's fold, or with `train` and `test`."""
    test_folds: list[str] = Field(default=[])
    """The labels of `fold` that are tested, each in a fold of its own. Other rows always train. Needed unless
    the labels are plainly folds, or plainly train and test."""
    partitions: str = ""
    """For the protocol `given`, in place of `path`: KEEL's zip or folder of `tra` and `tst` files."""
    task: Literal["classification", "regression"] | None = None
    """By default, a declared type decides; or else text and a few whole numbers are classes."""
    positive: StrictBool | str | None = None
    """The class that sensitivity, specificity and average precision are about. By default the rarer of two;
    more classes are averaged."""
    drop: list[Column] = Field(default=[])
    """Columns to leave out."""
    keep: list[Column] = Field(default=[])
    """Columns that look like identifiers, or equal the target, but are features."""
    categorical: list[Column] = Field(default=[])
    """Columns whose cells are labels as written, even if they look like numbers, each other or NA."""
    group: Column | None = None
    """A column such as the patient: rows that share a value stay on one side of every split. In a series,
    each value is a separate recording."""
    repeats: Literal["auto", "together", "independent"] = "auto"
    """Whether rows with equal features stay `together` on one side of every split, or are `independent`
    observations. `auto` keeps them together where they are more than chance explains."""
    missing: list[str] = Field(default=[])
    """Further marks of a missing value, such as -999."""
    sheet: Column | None = None
    """The sheet of a workbook, by name or position. Needed if several sheets could be the table."""
    header: bool | None = None
    """Whether the table starts with a row of names. By default, its cells decide."""
    separator: Literal[",", ";", "\t", "|", " "] | None = None
    """What separates cells in a text file; a space means any white space. By default, the file decides."""
    decimal: Literal[".", ","] | None = None
    """The decimal mark, for columns in which every number reads both ways, such as 1,234."""
    time: Column | None = None
    """The column of dates or numbers that orders a series."""
    time_format: str | None = None
    """How the dates are written, such as `%d/%m/%Y`, `%G%V` for weeks or `%Y.%q` for quarters. Needed
    if they read two ways."""
    lags: Lag | list[Lag] | dict[Column, Lag | list[Lag]] | None = None
    """Past values to use, for all columns or for each. `3` means `[1, 2, 3]`; 1 is the latest known row."""
    horizon: Annotated[int, Field(ge=1, le=10_000)] | None = None
    """How many steps the target lies after the latest known row. 1 by default."""
    season: Season | None = None
    """`day`, `week`, `year` or a number of steps. By default a day for hourly rows, a week for daily
    ones, and a year for weekly or monthly ones."""
    season_features: StrictBool | list[Season] = False
    """`true` adds each row's place in the season to the features. A list adds several seasons."""
    holidays: list[str] | None = None
    """Days that have no rows and are no gap, as `2024-04-01`, or `12-25` for every year. By default, up to
    three missing working days in a row count as holidays."""

    @field_validator("season", "season_features", mode="before")
    @classmethod
    def _are_seasons(cls, given: Any, info: ValidationInfo) -> Any:
        is_list = info.field_name == "season_features"
        if given is None or (is_list and isinstance(given, bool)):
            return given
        seasons = given if is_list and isinstance(given, list) else [given]
        for season in seasons:
            if season not in ("day", "week", "year") and not (type(season) is int and 2 <= season <= 10**6):
                raise ValueError(f"a season is day, week, year or at least 2 steps, and not {season!r}")
        return list(dict.fromkeys(seasons)) if is_list else given

    @field_validator(
        "target", "fold", "group", "time", "sheet", "drop", "keep", "categorical", "lags", mode="wrap"
    )
    @classmethod
    def _say_what_is_wanted(cls, given: Any, validate: Any, info: ValidationInfo) -> Any:
        """In place of an error for each type that the key could have had."""
        try:
            return validate(given)
        except ValidationError:
            lags = "give a number from 0 to 10,000, a list of such numbers, or either for each column"
            one = f"give one {'sheet' if info.field_name == 'sheet' else 'column'}, by its name or position"
            several = "give a list of columns, by their names or positions"
            wanted = {"lags": lags, "drop": several, "keep": several, "categorical": several}
            raise ValueError(
                f"{wanted.get(str(info.field_name), one)}, and not {reprlib.repr(given)}"
            ) from None

    @field_validator("holidays", mode="before")
    @classmethod
    def _are_days(cls, given: Any) -> Any:
        return given if given is None else list(map(_day, as_list(given)))

    @field_validator("drop", "keep", "categorical", "missing", "test_folds", mode="before")
    @classmethod
    def _one_is_a_list(cls, given: Any) -> Any:
        return given if isinstance(given, list | tuple) else [given]

    @model_validator(mode="after")
    def _refuse_contradictions(self) -> Self:
        if bool(self.path) == bool(self.partitions):
            raise ValueError("give either the key `path`, for one table, or `partitions`, for KEEL's folds")
        if self.path and self.target is None:
            raise ValueError("the key `target` is required")
        if self.test_folds and self.fold is None:
            raise ValueError("`test_folds` needs `fold`")
        if self.partitions and self.fold is not None:
            raise ValueError("the files of `partitions` are the folds, so they take no `fold` column")
        if self.is_series and self.partitions:
            raise ValueError("a series takes no `partitions`; mark its test rows in a column, as `fold`")
        for key in ("time_format", "season_features", "holidays"):
            if getattr(self, key) and self.time is None:
                raise ValueError(f"`{key}` needs `time`")
        if self.season and not self.is_series:
            raise ValueError("`season` is for a series, which has `time` or `lags`")
        return self

    @property
    def location(self) -> str:
        return self.path or self.partitions

    @property
    def is_series(self) -> bool:
        return any(key is not None for key in (self.time, self.lags, self.horizon))
