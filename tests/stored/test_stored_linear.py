"""Format 1 held `linear` as a pickle."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from granubench import load
from granubench.core.errors import UserError

STORED = Path(__file__).parent / "format1"


def test_a_pickled_linear_model_opens_on_trust_and_predicts_as_it_did():
    with pytest.raises(UserError, match="--trust"):
        load(STORED / "linear.model")
    expected = pd.read_csv(STORED / "linear.csv")
    rows, loaded = expected[["a", "b", "soil"]], load(STORED / "linear.model", trust=True)
    assert list(loaded.predict(rows)) == list(expected.predicted_kind)
    np.testing.assert_allclose(loaded.predict_proba(rows)[:, 1], expected.probability_wet, atol=1e-10)
