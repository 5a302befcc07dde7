"""Threads, signals, forks, pickles and memory. A fault here shows as a wait that times out."""

import multiprocessing
import pickle
import signal
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
import truth
from truth import ENDLESS_4X4

import tilepdb

EXAMPLE = Path(__file__).parents[1] / "examples" / "label_in_workers.py"
PATIENCE = 120


@contextmanager
def ctrl_c(when):
    """Press Ctrl-C from another Python thread, which can run only if the GIL is released."""
    finished = threading.Event()

    def press():
        while not finished.wait(0.01):
            if when():
                return signal.raise_signal(signal.SIGINT)

    # A shell starts its background jobs with the signal ignored.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    thread = threading.Thread(target=press)
    try:
        with pytest.raises(KeyboardInterrupt):
            yield thread.start()
    finally:
        finished.set()
        thread.join()
        signal.signal(signal.SIGINT, before)


@pytest.mark.parametrize(
    "work",
    [
        lambda solver: solver.solve(ENDLESS_4X4),
        lambda solver: solver.distances([ENDLESS_4X4] * 100),
        lambda solver: solver.best_moves([ENDLESS_4X4] * 100),
        lambda solver: solver.grade([ENDLESS_4X4], ["D"]),
        lambda _: tilepdb.random_boards(100_000, walk=1_000_000),
    ],
)
def test_ctrl_c_stops_endless_work(work):
    solver, soon = tilepdb.Solver(heuristic="manhattan"), time.monotonic() + 0.2
    with ctrl_c(lambda: time.monotonic() > soon):
        work(solver)
    assert solver.solve(truth.slide(truth.last((4, 4)), (4, 4), "U")).moves == "D"


def test_ctrl_c_stops_a_build_and_leaves_nothing(tmp_path):
    solver = tilepdb.Solver(heuristic="tiles=8-15", tables=tmp_path, threads=1)
    with ctrl_c(lambda: any(tmp_path.iterdir())):
        solver.estimate([ENDLESS_4X4])
    assert list(tmp_path.iterdir()) == []


def test_a_progress_function_can_stop_a_batch():
    def stop(done, total):
        if done == 1:
            raise TimeoutError(total)

    with pytest.raises(TimeoutError, match="2"):
        tilepdb.Solver(heuristic="manhattan").distances([range(16), ENDLESS_4X4], progress=stop)


def test_only_a_bar_prints(solver, boards, capfd):
    solver.distances(boards)
    assert capfd.readouterr() == ("", "")
    solver.distances(boards, progress=True)
    out, err = capfd.readouterr()
    assert (out, "50/50" in err) == ("", True)


def test_threads_share_a_solver(boards, tmp_path):
    solver = tilepdb.Solver((3, 3), tables=tmp_path)
    with ThreadPoolExecutor(4) as pool:
        distances = np.concatenate(list(pool.map(solver.distances, np.array_split(boards, 10))))
    assert distances.tolist() == truth.lengths(boards)


def test_a_solver_pickles_as_its_settings(tmp_path, monkeypatch, boards):
    monkeypatch.chdir(tmp_path)
    solver = tilepdb.Solver((3, 3), range(9), "tiles=1-4/5-8", "relative", 1, node_limit=1e6)
    distances, pickled = solver.distances(boards), pickle.dumps(solver)
    assert len(pickled) < 1000
    assert b"tilepdb._" not in pickled
    monkeypatch.chdir(tmp_path / "relative")
    copy = pickle.loads(pickled)
    assert repr(copy) == repr(solver)
    assert (copy.distances(boards) == distances).all()
    assert not Path("relative").exists()


@pytest.mark.parametrize("release", ["0.1.0", "0.2.0"])
def test_the_pickles_of_each_release_stay_readable(release):
    """Each release wrote its own file. Never regenerate one."""
    old = pickle.loads((Path(__file__).parent / "golden" / f"{release}.pickle").read_bytes())
    solution = old["solver"].solve("1 0 2/3 4 5", best_moves=True)
    assert "node_limit=1000000" in repr(old["solver"])
    for name in ["status", "moves", "goal", "best_moves", "heuristic", "metric", "upper_bound"]:
        assert getattr(old["solution"], name) == getattr(solution, name)
    assert (old["grade"].excess, old["grade"].wasted, old["error"].row) == (2, [1], 3)
    assert release == "0.1.0" or old["estimate"].upper_bound == 1


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_the_example_labels_from_two_workers(run, solver, tmp_path, method):
    output = tmp_path / "labels.npz"
    run("python", EXAMPLE, "--size=3x3", "--count=500", f"--start-method={method}", output)
    with np.load(output) as labels:
        boards, distances = labels["boards"], labels["distances"]
    assert len(boards) == 500
    assert distances.tolist() == solver.distances(boards).tolist() == truth.lengths(boards)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems do not fork safely")
def test_a_fork_of_a_busy_solver_can_build_and_search(tmp_path):
    """Opening tables needs the pool of threads, and the fork comes while the parent uses it."""
    solver = tilepdb.Solver(heuristic="tiles=1-3/4-6", tables=tmp_path, threads=2)
    untouched = tilepdb.Solver((3, 3), tables=tmp_path)
    boards = tilepdb.random_boards(20, distance=24, seed=0)

    def in_child():
        assert solver.distances(boards).tolist() == [24] * 20
        assert untouched.solve(truth.HARDEST_3X3).length == 31

    child = multiprocessing.get_context("fork").Process(target=in_child, daemon=True)

    def fork(done, _):
        if done == 1:
            child.start()
            child.join(PATIENCE)
            raise InterruptedError

    with pytest.raises(InterruptedError):
        solver.distances([boards[0], ENDLESS_4X4], progress=fork)
    assert child.exitcode == 0


MEMORY = """
import pathlib, tilepdb
def peak():
    return 1024 * int(pathlib.Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
solver = tilepdb.Solver((3, 3), heuristic="manhattan", threads=2)
before = peak()
boards = tilepdb.random_boards(2_000_000, (3, 3), walk=2, threads=2)
distances = solver.distances(boards)
assert (distances == 2).all()
print(peak() - before - boards.nbytes - distances.nbytes)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
def test_millions_of_boards_take_little_more_than_their_arrays(run):
    # Holding them all as the solver's boards would take over 150 MB.
    assert int(run("python", "-c", MEMORY).stdout) < 80_000_000
