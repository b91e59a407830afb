"""The time column of a series. Where it reads several ways, the times themselves decide, or the user does."""

import re
import warnings
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pandas.tseries.api import guess_datetime_format

from granubench.core.errors import UserError
from granubench.core.texts import matching
from granubench.reading import numbers
from granubench.reading.table import Table

DAY = 86_400
_MONTH = "(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
_DATE = rf"^(\d{{4}}-\d\d($|-)|\d{{1,4}}[-/.]\d\d?[-/.]\d{{1,4}}($|[ T])|(\d\d?[- ])?{_MONTH}[a-z]*[-. ]+\d)"
_OFFSET = r"\d:\d\d(?::\d\d(?:[.,]\d+)?)? ?(?:Z|UTC|(?P<sign>[-+])(?P<hours>\d\d):?(?P<minutes>\d\d)?)\s*$"
_CLOCKS = ("%H:%M", "%H:%M:%S", "%I:%M %p", "%I:%M:%S %p")
_YEARS_AHEAD = 10  # A series of two-digit years ends at most so long after today.
_TRIED_FIRST = 500


class Training(NamedTuple):
    """A model's own times: their format (None for numbers), the last one, and whether others follow it."""

    form: str | None
    last: float | None
    is_continued_by: Callable[[np.ndarray], bool]


def holds_dates(table: Table, name: str) -> bool:
    if table.kind(name) in ("date", "number", "category"):
        return table.kind(name) == "date"
    cells = table.cells[name][:1000]
    if not numbers.is_text(cells) or table.plain_numbers(name) is not None:
        return False
    cells = numbers.present(cells, table.missing).drop_null()
    return bool(2 * matching(cells, _DATE).sum() > len(cells))


def read_times(
    table: Table, name: str, records: np.ndarray, stated: str | None, training: Training | None = None
) -> tuple[np.ndarray, str | None]:
    """Each row's time (dates in seconds, NaN if missing), and the format of the dates, if they are dates."""
    if stated and "%" not in stated:
        raise UserError(f'`time_format` takes strftime codes, such as "%d.%m.%Y", not {stated!r}.')
    text = numbers.present(table.cells[name].cast(pa.large_string()), table.missing).to_pandas()
    sample, (usual, last) = text.dropna().head(200), training[:2] if training else (None, None)
    is_numeric = not stated and 2 * sum(map(numbers.looks_numeric, sample)) >= len(sample)
    formats = [stated] if stated else _packed_formats(sample) if is_numeric else _written_formats(sample)
    if usual and not stated and not (is_numeric and usual == "ISO8601"):
        formats = [usual, *formats]
    # Most formats fail on almost any row, so they are tried on a few first.
    few = text.iloc[:: len(text) // _TRIED_FIRST + 1]
    likely = (form for form in dict.fromkeys(formats) if not _fails(few, _parsed(table, few, form)).any())
    parsed = {form: _parsed(table, text, form) for form in likely}
    valid = [form for form, times in parsed.items() if not _fails(text, times).any()]
    if is_numeric and (not valid or (training and not usual)):
        return table.numbers(name), None
    if not valid and not stated and table.holds_durations(name, certain=True):
        return table.numbers(name), None
    if not valid:
        remedy = "Write it as 2024-01-31" if training else "Write it as 2024-01-31, or set `time_format`"
        failures = (_fails(text, _parsed(table, text, form)) for form in formats)
        raise table.error_at(min(failures, key=np.sum).argmax(), name, f"is not a time. {remedy}.")
    placed = {form: _seconds(parsed[form], form, records, last, form in (stated, usual)) for form in valid}
    readings = {form: seconds for form, seconds in placed.items() if seconds is not None}
    if not readings:
        problem = (
            "has a year of two digits, in rows that are out of order. Sort them, or write years in full."
        )
        raise table.error_at(sample.index[0], name, problem)
    return _only_reading(table, name, readings, training)


def utc_offsets(table: Table, name: str) -> np.ndarray | None:
    """The seconds by which each time's clock is ahead of UTC. None if no time says."""
    found = pc.extract_regex(table.cells[name].cast(pa.large_string()), _OFFSET)
    if found.null_count == len(found):
        return None
    sign, hours, minutes = (part.to_pandas().fillna("") for part in found.flatten())
    seconds = 3600 * ("0" + hours).astype(int) + 60 * ("0" + minutes).astype(int)
    return np.where(sign == "-", -seconds, seconds)


def _only_reading(
    table: Table, name: str, readings: dict[str, np.ndarray], training: Training | None
) -> tuple[np.ndarray, str]:
    """New rows are read so that they continue the model's, or else as those were written.

    Training rows are read so that they fill their span. With day and month swapped, they come in bursts.
    """
    forms = list(readings)
    if len(forms) > 1 and training:
        forms = [form for form in forms if training.is_continued_by(readings[form])] or forms
        forms = [form for form in forms if form == training.form] or forms
    elif len(forms) > 1:
        filled = {form: _share_filled(readings[form]) for form in forms}
        forms = [form for form in forms if 2 * filled[form] >= max(filled.values())]
    for other in forms[1:]:
        if (differs := np.abs(readings[other] - readings[forms[0]]) > 0).any():
            keys = f'Set `time_format: "{forms[0]}"` or `time_format: "{other}"`'
            remedy = "Write it as 2024-01-31, with the year first" if training else keys
            raise table.error_at(differs.argmax(), name, f"reads two ways. {remedy}.")
    return readings[forms[0]], forms[0]


def _share_filled(seconds: np.ndarray) -> float:
    intervals = np.diff(np.unique(seconds[np.isfinite(seconds)]))
    return min(float(np.median(intervals) / intervals.mean()), 1) if len(intervals) else 1


def _packed_formats(sample: pd.Series) -> list[str]:
    """Taken as numbers, times such as 201952 would have a gap at the end of each day, month or year."""
    if not sample.str.fullmatch(r"(19|20)\d{3,12}").all() or sample.str.len().nunique() != 1:
        return []
    digits = len(sample.iloc[0])
    short = {5: "%Y%q", 6: "%G%V" if _are_weeks(sample) else "%Y%m", 7: "%Y%j"}
    return [short[digits]] if digits in short else [] if digits % 2 else ["%Y%m%d%H%M%S"[: digits - 2]]


def _are_weeks(sample: pd.Series) -> bool:
    """One number above 12 after a year may be a mistyped month. Years that never recur are fiscal ones."""
    years, periods = sample.str.extract(r"^(\d{4})\D?(\d\d?)$").dropna().astype(int).to_numpy().T
    return bool((periods > 12).sum() > 1 and 2 * len(set(years)) <= len(years))


def _written_formats(sample: pd.Series) -> list[str]:
    are_weeks = _are_weeks(sample)
    if sample.str.match(r"\d{4}-\d\d(?:$|-\d\d)").any() and not are_weeks:
        return ["ISO8601"]
    with warnings.catch_warnings(action="ignore"):
        forms = [guess_datetime_format(text, dayfirst=day) for text in sample[:20] for day in (True, False)]
    forms += [form for text in sample[:20] for form in _layouts(text, are_weeks)]
    # Nobody writes year-day-month, or month.day.year with points.
    never = ("%m.%d", "%Y/%d", "%Y.%d", "%Y-%d", "%Y %d")
    return [form for form in dict.fromkeys(forms) if form and not form.startswith(never)] or ["ISO8601"]


def _layouts(text: str, are_weeks: bool) -> Iterator[str]:
    """The formats that the fields of this time allow. pandas guesses no periods and no two-digit years."""
    date, *clock = re.split(r"\d\d?:\d\d.*", text.replace("%", "%%"))
    field = rf"\d+|{_MONTH}[A-Za-z]*"
    fields, letters = re.findall(field, date), re.sub(rf"{field}|[^A-Za-z]", "", date).lower()
    has_full_year = any(len(one) == 4 and one.isdigit() for one in fields)
    year = "%Y" if has_full_year else "%y"
    months = ["%b", "%B"] if re.search(_MONTH, date) else ["%m"]
    orders: list[tuple[str, ...]] = [] if fields else [()]
    if len(fields) == 3:
        orders = [one for m in months for one in (("%d", m, year), (m, "%d", year), (year, m, "%d"))]
    elif len(fields) == 2 and ("w" in letters or are_weeks):
        orders = [("%G", "%V"), ("%V", "%G")]
    elif len(fields) == 2 and "q" in letters:
        orders = [(year, "%q"), ("%q", year)]
    elif len(fields) == 2 and letters in ("", "m"):
        periods = months if months != ["%m"] else ["%m", "%q"] * has_full_year
        orders = [one for period in periods for one in (("%Y", period), (period, year))]
    for order in orders:
        form = "".join(
            literal + code for literal, code in zip(re.split(field, date), [*order, ""], strict=True)
        )
        yield from (form + one for one in (_CLOCKS if clock else [""]))


def _parsed(table: Table, text: pd.Series, form: str) -> pd.Series:
    """A week is read as its Monday, and a quarter (%q) as its first day."""
    if re.search("%[UVW]", form) and not re.search("%[aAuw]", form):
        text, form = text + " 1", form + " %u"
    try:
        times = pd.to_datetime(text, format=form.replace("%q", "%m"), errors="coerce", utc=True)
    except (ValueError, re.error) as error:
        raise UserError(f"{table.source}: `time_format` {form!r} is not valid: {error}") from None
    if "%q" in form:
        return _months_later(times.where(times.dt.month <= 4), 2 * times.dt.month - 2)
    return times


def _fails(text: pd.Series, times: pd.Series) -> np.ndarray:
    return (times.isna() & text.notna()).to_numpy()


def _seconds(
    times: pd.Series, form: str, records: np.ndarray, last: float | None, is_known_form: bool
) -> np.ndarray | None:
    """The rows' order settles the century of a two-digit year, and the day of a bare time of day.

    They lie near the `last` training time, if there is one. None if the century stays in doubt.
    """
    if "%y" in form:
        latest = (
            pd.Timestamp.now().year + _YEARS_AHEAD if last is None else pd.Timestamp(last, unit="s").year + 50
        )
        years = _unwrapped(times.dt.year, 100, records)
        if is_unordered := years is None:
            years = times.dt.year
        ends = years if is_unordered else years.groupby(records).transform("max")
        years = years + (latest - ends) // 100 * 100
        if is_unordered and not (is_known_form and years.max() - years.min() <= 50):
            return None
        times = _months_later(times, 12 * (years - times.dt.year))
    seconds = (times - pd.Timestamp(0, tz="UTC").as_unit("s")).dt.total_seconds()
    if form.startswith(("%H", "%I")) and not re.search("%[dj]", form):
        seconds = seconds if (unwrapped := _unwrapped(seconds, DAY, records)) is None else unwrapped
        seconds += 0 if last is None else DAY * np.rint((last - seconds.min()) / DAY)
    return seconds.to_numpy()


def _unwrapped(values: pd.Series, period: int, records: np.ndarray) -> pd.Series | None:
    """Counted on past each end of the period. None unless that puts each recording in order, either way."""
    known = pd.Series(records)[values.notna()]
    unwrapped = values.dropna().astype(float).groupby(known).transform(np.unwrap, period=period)
    own = unwrapped.groupby(known)
    is_ordered = (own.is_monotonic_increasing | own.is_monotonic_decreasing).all()
    return unwrapped.reindex(values.index) if is_ordered else None


def _months_later(times: pd.Series, months: pd.Series) -> pd.Series:
    parts = [own + pd.DateOffset(months=int(count)) for count, own in times.groupby(months.fillna(0))]
    return pd.concat(parts).sort_index() if parts else times
