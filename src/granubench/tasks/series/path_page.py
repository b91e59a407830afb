"""What a saved model's page shows of its held-out paths."""

from collections.abc import Iterator

import numpy as np
from matplotlib.figure import Figure

from granubench.deploy.page import MOST_BARS, amount
from granubench.drawing.colours import PALETTE
from granubench.drawing.style import TWO_COLUMNS, new_figure
from granubench.drawing.views import Passage
from granubench.tasks.series.held_out_paths import HeldOutPaths

_MOST_DRAWN_STEPS = 600


def path_passages(paths: HeldOutPaths, inputs: dict[str, list[int]]) -> Iterator[Passage]:
    """`inputs` are the features of each column but the target."""
    yield Passage(
        "Along a path",
        note=f"A path feeds each forecast back in place of the real {paths.choice.dataset.target}. The "
        f"table has {len(paths.origins):,} paths, each run by a fit of this method to earlier rows alone. "
        f"The figure follows the longest, for at most {_MOST_DRAWN_STEPS} steps.",
        figure=_longest_path(paths),
        header=("steps ahead", "RMSE", "RMSE of repeating the last known value"),
        rows=list(_error_rows(paths)),
    )
    if inputs:
        rises = list(paths.importance(inputs).items())[:MOST_BARS]
        yield Passage(
            "Which inputs matter to a path",
            note="How much worse held-out paths get when one column is shuffled, with all its lags. An input "
            "that matters little one step ahead may still decide where a path goes.",
            header=("column", "rise in RMSE"),
            rows=[(name, amount(rise, max(abs(one) for _, one in rises))) for name, rise in rises],
        )


def _error_rows(paths: HeldOutPaths) -> Iterator[tuple[str, str, str]]:
    """For step 1, steps 2 to 10, 11 to 100, and so on."""
    first, last = 1, 1
    while first <= paths.steps:
        errors, end = paths.errors(first, last), min(last, paths.steps)
        steps = f"{first:,} to {end:,}" if end > first else f"{first:,}"
        yield steps, amount(errors.rmse), amount(errors.naive_rmse)
        first, last = last + 1, 10 * last


def _longest_path(paths: HeldOutPaths) -> Figure:
    longest = np.isfinite(paths.truths).sum(axis=1).argmax()
    truth, forecast = (own[longest, :_MOST_DRAWN_STEPS] for own in (paths.truths, paths.forecasts))
    figure, steps = new_figure(TWO_COLUMNS, 2.2), np.arange(1, len(truth) + 1)
    axes = figure.add_subplot()
    axes.plot(steps, truth, color="0.75", linewidth=2, label="observed")
    axes.plot(steps, forecast, color=PALETTE[0], linewidth=0.8, label="held-out path")
    axes.set(xlabel="steps ahead", ylabel=paths.choice.dataset.target)
    axes.locator_params("x", integer=True)
    figure.legend(loc="outside upper right", ncols=2)
    return figure
