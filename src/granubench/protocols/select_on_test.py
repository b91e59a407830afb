"""The leak of Park et al. (2005, Step 7): as `holdout`, but nodes are selected on the test rows."""

from granubench.protocols.contract import About
from granubench.protocols.holdout import Holdout


class SelectOnTest(Holdout):
    name = "select_on_test"
    about = About(
        text="a hold-out split whose test rows also select the model, which is optimistic",
        sampling="seeds",
        optimism="each model is selected on the rows that it is scored on",
        shows_test_rows=True,
    )


DECLARED = (SelectOnTest,)
