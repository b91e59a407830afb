"""The command line. Each command imports what it uses, so that `--help` is quick."""

import gc
import os
import sys
import warnings
from pathlib import Path

import typer

from granubench.cli import fit, predict, signatures, study
from granubench.core.caches import redirect_caches
from granubench.core.errors import UserError

app = typer.Typer(
    help="Is this granular or fuzzy neural model, trained by this learner, really better?",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})(study.run)
app.command()(study.init)
app.command()(study.check)
app.command()(study.datasets)
app.command()(study.fetch)
app.command()(study.figures)
app.command()(study.paper)
app.command()(study.compare)
app.command()(fit.fit)
app.command()(predict.predict)
app.command()(signatures.enrol)
app.command()(signatures.verify)
app.command()(study.prune)


def _flush_or_discard() -> None:
    """Otherwise Python tries again as it exits, and reports the same fault in its own words."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def main() -> None:
    gc.set_threshold(50_000)  # By default, a tenth of the libraries' loading goes to searching for garbage.
    warnings.formatwarning = lambda message, *_, **__: f"Note: {message}\n"
    # The nodes of a cluster share a run's working folder, and not its temporary one.
    redirect_caches(Path(".snakemake/cache") if sys.argv[1:2] == ["run"] else None)
    try:
        status = app(standalone_mode=False)
        sys.stdout.flush()  # It may go to a full disk too.
    except (UserError, OSError) as error:
        _flush_or_discard()
        sys.exit(f"Error: {error}")
    except typer.Abort:
        sys.exit("Interrupted.")
    except Exception as error:
        # Typer has these from Click or, in later versions, from a private copy of it.
        if not hasattr(error, "format_message"):
            raise
        message = error.format_message()
        print(message if message.startswith("Usage") else f"Error: {message}", file=sys.stderr)
        sys.exit(2)
    finally:
        gc.freeze()  # Spares a last search of all the imports for garbage.
    sys.exit(status)
