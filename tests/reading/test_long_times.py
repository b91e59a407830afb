"""A format of dates is tried on a few rows first, which must not decide for all of them."""

import numpy as np
import pandas as pd
import pytest

from granubench.core.errors import UserError
from granubench.reading.table import read_table
from granubench.reading.times import read_times


def test_one_row_among_thousands_settles_the_format_or_is_refused():
    def read(cells):
        return read_times(read_table(pd.DataFrame({"when": cells})), "when", np.zeros(len(cells)), None)

    cells = ["01/02/2020", "02/02/2020"] * 1500
    assert read([*cells[:1001], "02/13/2020", *cells[1001:]])[1] == "%m/%d/%Y"
    with pytest.raises(UserError, match=r"line 1002.*'31/31/2020' is not a time"):
        read([*cells[:1001], "31/31/2020", *cells[1001:]])
