"""A model of format 1 saw its trending series raw, and must go on doing so."""

from pathlib import Path

import numpy as np
import pandas as pd

from granubench import load

STORED = Path(__file__).parent / "format1"


def test_a_series_model_of_format_1_predicts_as_it_did():
    expected, model = pd.read_csv(STORED / "series.csv"), load(STORED / "series.model")
    found = model.annotate(expected[["month", "y"]])
    np.testing.assert_allclose(found.predicted_y, expected.predicted_y, rtol=1e-10)
    assert found.outside_training_range.tolist() == expected.outside_training_range.tolist()
    path = model.forecast(2, expected[["month", "y"]][:-1])
    assert path.month[0] == expected.month.iloc[-1]
    np.testing.assert_allclose(path.predicted_y[0], expected.predicted_y.iloc[-1], rtol=1e-10)
