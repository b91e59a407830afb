"""The study `wide` keeps development data apart, and tools/findings.py copies what a block names."""

import pytest

from granubench.study.design import read_design
from granubench.study.study_file import locate
from tools.findings import block


def test_wide_holds_back_what_its_descriptions_say():
    pytest.importorskip("catboost")
    experiments = read_design(locate("wide")).experiments
    sets = {name: set(experiment.datasets) for name, experiment in experiments.items()}
    assert sets["boosting_untouched"] == sets["boosting"] & sets["auto_untouched"]
    assert sets["boosting"] | sets["auto_untouched"] < sets["auto_held_out"] < sets["auto"]
    assert min(sets["auto_held_out"]) > "uci90_m"
    assert sets["srbench_baselines"] < sets["srbench_untouched"]
    assert not sets["srbench_untouched"] & sets["srbench_development"]
    counted = ("auto_untouched", "boosting_untouched", "srbench_untouched")
    assert [len(sets[name]) for name in counted] == [10, 6, 10]


def test_a_block_can_leave_out_the_caption_and_the_last_columns(tmp_path):
    rows = "| no. | claim | evidence |\n| :-- | :-- | :-- |\n| 1 | a \\| b | long |"
    (tmp_path / "tables").mkdir()
    (tmp_path / "tables" / "verdicts.md").write_text(f"{rows}\n\nA caption.\n")
    assert block(tmp_path, "verdicts").endswith("A caption.\n")
    assert block(tmp_path, "verdicts/rows") == rows
    assert block(tmp_path, "verdicts/2") == "| no. | claim |\n| :-- | :-- |\n| 1 | a \\| b |"


def test_only_the_open_comparisons_of_open_claims_are_listed(tmp_path):
    (tmp_path / "claims.csv").write_text(
        "kind,number,verdict,evidence\n"
        "claim,1,contradicted,\n"
        "comparison,1,not decidable,Of no matter\n"
        "claim,2,not decidable,Of 2 comparisons\n"
        "comparison,2,supported,Settled\n"
        "comparison,2,not decidable,About 90 datasets\n"
    )
    assert block(tmp_path, "undecided") == "- Claim 2: About 90 datasets"
