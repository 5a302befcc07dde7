"""The entry points `pdb-build` and `pdb-solve`."""

import json
import os
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest
from truth import ENDLESS_4X4, HARDEST_3X3

import tilepdb

posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and descriptors")


@pytest.fixture
def start(programs):
    @contextmanager
    def start(*arguments):
        with subprocess.Popen(
            [programs / "pdb-solve", *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as process:
            try:
                yield process
            finally:
                process.kill()

    return start


def test_build_then_solve(run, tmp_path):
    flags = [
        "--size=3x3",
        "--tables",
        os.fsencode(tmp_path / "é") + b"\xff" * (sys.platform == "linux"),
    ]
    solve = ["pdb-solve", "--no-build", "--format=length", "--board", str(HARDEST_3X3), *flags]
    assert "pdb-build" in run(*solve, status=2).stderr
    run("pdb-build", "auto", *flags)
    assert run(*solve).stdout == "31\n"


def test_versions_and_exit_statuses(run):
    for program in "pdb-build", "pdb-solve":
        assert run(program, "--version").stdout == f"{program} {tilepdb.__version__}\n"
        assert f"Usage: {program}" in run(program, "--no-such-flag", status=2).stderr
    done = run("pdb-solve", "--format=length", input="1 2/0 3\n1 1/0 3\n", status=1)
    assert done.stdout == "1\n-3\n"


def test_the_programs_start_without_numpy(run):
    run("python", "-c", "import sys, tilepdb._programs; assert 'numpy' not in sys.modules")


@posix
@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_a_hard_board(start, sent):
    with start("--heuristic=manhattan", "--format=jsonl", "--goal=last") as process:
        print(list(range(16)), ENDLESS_4X4, sep="\n", file=process.stdin, flush=True)
        assert json.loads(process.stdout.readline())["status"] == "unsolvable"
        process.send_signal(sent)
        assert process.wait(60) == -sent
        assert "Traceback" not in process.stderr.read()


@posix
def test_ctrl_c_stops_a_command_with_nothing_to_save(start):
    with start("generate", "--count=1e12", "--seed=1") as process:
        assert process.stdout.readline()
        process.send_signal(signal.SIGINT)
        _, errors = process.communicate(timeout=60)
        assert (process.returncode, errors) == (-signal.SIGINT, "")


@posix
def test_a_closed_pipe_is_no_failure(start):
    with start("generate", "--count=1e12", "--seed=1") as process:
        assert process.stdout.readline()
        process.stdout.close()
        assert (process.wait(60), process.stderr.read()) == (0, "")


@posix
def test_messages_for_a_closed_stream_stay_out_of_the_output(run, tmp_path):
    output = tmp_path / "out.jsonl"
    run("pdb-solve", "--board=1 2/0 3", "--output", output, preexec_fn=lambda: os.close(2))
    assert json.loads(output.read_text())["moves"] == "R"
