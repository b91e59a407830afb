"""What a person sees, in a real pseudo-terminal."""

import fcntl
import os
import pty
import re
import select
import signal
import subprocess
import termios
from contextlib import suppress

import pytest
from commands import GRANUBENCH, SNAKEMAKE, granubench, write_study
from misbehaving import MODELS, behaving


class Terminal:
    def __init__(self, folder, *command):
        def take_control():
            fcntl.ioctl(0, termios.TIOCSCTTY)
            signal.signal(signal.SIGINT, signal.SIG_DFL)

        self.ours, theirs = pty.openpty()
        termios.tcsetwinsize(theirs, (24, 100))
        self.written = b""
        self.process = subprocess.Popen(
            [*command, "--cores", "2"],
            cwd=folder,
            env={"TERM": "xterm"} | {k: v for k, v in os.environ.items() if k not in ("TERM", "COLUMNS")},
            start_new_session=True,
            preexec_fn=take_control,
            **dict.fromkeys(("stdin", "stdout", "stderr"), theirs),
        )
        os.close(theirs)

    def read_until(self, pattern=None):
        """With no pattern, until every process has left the terminal."""
        with suppress(OSError):
            while not (pattern and re.search(pattern.encode(), self.written)):
                assert select.select([self.ours], [], [], 120)[0], self.written
                self.written += os.read(self.ours, 4096)
        assert not pattern or re.search(pattern.encode(), self.written), self.written

    def screen(self):
        """The lines that stay, once the bar has been drawn over and erased."""
        lines, row = [""], 0
        for token in re.findall(r"\x1b\[[?\d;]*\w|\n|[^\x1b\r\n]+", self.written.decode()):
            if token == "\n":
                row += 1
                lines += [""] * (row == len(lines))
            elif token == "\x1b[1A":
                row -= 1
            elif token == "\x1b[2K":
                lines[row] = ""
            elif token[0] != "\x1b":
                lines[row] += token
        return [line for line in lines if line.strip()]

    def shows_its_cursor(self):
        return self.written.rfind(b"\x1b[?25h") > self.written.rfind(b"\x1b[?25l")


@pytest.mark.slow
def test_one_bar_then_one_line_for_ctrl_c_then_the_verdicts(tmp_path):
    (tmp_path / "models.py").write_text(MODELS)
    write_study(tmp_path, behaving("well", "waits"))
    terminal = Terminal(tmp_path, *GRANUBENCH, "run", "study.yaml")
    try:
        terminal.read_until(r"2 of 4 fits; about \d+ s left; waits on iris")
        (bar,) = terminal.screen()
        assert "━" in bar
    finally:
        os.write(terminal.ours, b"\x03")
    terminal.read_until()
    (line,) = terminal.screen()
    assert "Interrupted. Finished fits are kept" in line and terminal.shows_its_cursor()
    assert terminal.process.wait() == 130

    (tmp_path / "mended").touch()
    terminal = Terminal(tmp_path, *SNAKEMAKE, "--configfile", "study.yaml")
    terminal.read_until()
    screen = "\n".join(terminal.screen())
    assert terminal.process.wait() == 0 and terminal.shows_its_cursor() and "━" not in screen
    assert re.search(r"4 of 4 fits done.*mean accuracy.*\n- On iris.*report\.html$", screen, re.S)
    assert (tmp_path / "fits-well").stat().st_size == 2


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["run", "papers", "--coers", "2"], "did you mean '--cores'"),
        (["prune", "s", "--dry-rnu"], "--dry-run"),
    ],
)
def test_a_mistyped_option_is_one_line(tmp_path, arguments, said):
    (line,) = granubench(tmp_path, *arguments, status=2).splitlines()
    assert said in line


def test_a_missing_slurm_plugin_names_the_extra():
    from granubench.jobs.launch import _mistake

    said = "snakemake: error: argument --executor/-e: invalid choice: 'slurm' (choose from 'local')"
    assert "pip install 'PATH[slurm]'" in _mistake(None, said)


def test_check_does_not_wait_for_the_compiler(tmp_path, monkeypatch, capsys):
    from granubench.cli import check as preview
    from granubench.report.console import plain_console
    from granubench.study.design import read_design
    from granubench.study.plan import make_plan

    def compile_for_ever(warm):
        while True:
            pass

    monkeypatch.setattr(preview, "LOADING_SECONDS", 0.05)
    monkeypatch.setattr(preview, "load_kernels", compile_for_ever)
    study = write_study(tmp_path, [{"model": "hen", "learner": ["pinv", "jaya"]}])
    assert preview.preview(make_plan(read_design(study)), plain_console())
    shown = capsys.readouterr().out
    assert "hen+jaya *" in shown and "hen+pinv *" not in shown and "were not tried" in shown
