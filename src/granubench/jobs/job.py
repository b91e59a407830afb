"""Run one job of a plan, and leave word of why it failed."""

import sys
import traceback
from contextlib import suppress
from pathlib import Path

from granubench.core.errors import UserError
from granubench.core.files import write_text
from granubench.jobs import stages
from granubench.jobs.batches import read_batches
from granubench.jobs.progress import Tally
from granubench.study.records import Plan


class Jobs:
    def __init__(self, plan_file: Path) -> None:
        self.plan = Plan.read(plan_file)
        self.batches = read_batches(self.plan)

    def items(self, stage: str, key: str) -> list[str]:
        return self.batches[stage][key].items if stage in self.batches else []

    def run(self, stage: str, key: str, threads: int) -> int:
        """The exit status."""
        note = self.plan.layout.error(stage, key)
        try:
            note.unlink(missing_ok=True)
            with Tally(self.plan.layout, stage, key) as tally:
                getattr(stages, stage)(stages.Job(self.plan, key, self.items(stage, key), threads, tally))
        except Exception as error:
            cause = str(error) if isinstance(error, UserError) else f"{type(error).__name__}: {error}"
            with suppress(OSError):
                print(
                    cause if isinstance(error, UserError | OSError) else traceback.format_exc(),
                    file=sys.stderr,
                )
            with suppress(OSError):
                write_text(note, cause)
            return 1
        finally:
            with suppress(OSError):
                sys.stdout.flush()
        return 0
