"""One command at a time in a results folder."""

from pathlib import Path

from filelock import FileLock, Timeout

from granubench.errors import UserError


def hold_results(folder: Path) -> FileLock:
    """Take the folder. The system frees it however this process ends, so no lock goes stale."""
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / ".lock", blocking=False, thread_local=False)
    try:
        lock.acquire()
    except Timeout:
        raise UserError(f"Another granubench command is using {folder}. Wait for it, or stop it.") from None
    return lock
