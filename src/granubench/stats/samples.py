"""What can be sampled on one dataset, by the name that a protocol gives. Each kind has its own test."""

from granubench.stats.row_samples import Forecasts, OneSplit, Partitions, Splits
from granubench.stats.run_samples import Fits, Runs
from granubench.stats.sample import Sample, Seeds, Writers
from granubench.stats.shared_threshold import SharedThreshold

_KINDS = Sample, Seeds, Splits, Partitions, OneSplit, Forecasts, Writers, SharedThreshold, Fits, Runs
SAMPLES = {kind.over: kind for kind in _KINDS}
