"""`python -m tools.screenshot REPORT` photographs the top of a report for the README. It needs Chromium."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image

PICTURE = Path(__file__).parents[1] / "docs" / "figures" / "report.png"
_OFFLINE = "--disable-background-networking --disable-component-update --disable-sync --no-first-run"


def main(report: str) -> None:
    browser = next(filter(shutil.which, ("chromium", "chromium-browser", "google-chrome")), None)
    if not browser:
        sys.exit("Install Chromium first.")
    with tempfile.TemporaryDirectory() as folder:
        shot = Path(folder, "shot.png")
        options = ["--headless", "--hide-scrollbars", "--window-size=1020,900", *_OFFLINE.split()]
        options += [f"--user-data-dir={folder}", f"--screenshot={shot}"]
        if os.geteuid() == 0:  # Chromium does not start as root otherwise.
            options.append("--no-sandbox")
        subprocess.run([browser, *options, Path(report).resolve(strict=True).as_uri()], check=True)
        # Few colours keep the file small.
        Image.open(shot).convert("RGB").crop((0, 0, 1020, 680)).quantize(32).save(PICTURE, optimize=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
