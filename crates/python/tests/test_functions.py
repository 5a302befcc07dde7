"""A function as the heuristic, and `compare`."""

import gc
import json
import pickle
import signal
import threading
import weakref
from pathlib import Path

import numpy as np
import pytest

import tilepdb

CELL = np.arange(9)
HOME = np.arange(-1, 8)
STEPS = abs(CELL[:, None] // 3 - HOME // 3) + abs(CELL[:, None] % 3 - HOME % 3)
STEPS[:, 0] = 0
HARDEST = "8 6 7/2 5 4/3 0 1"
SEARCHES = ["ida", "ida:textbook", "astar", "astar:weight=2", "beam:width=500", "anytime"]


def manhattan(boards):
    return STEPS[CELL, boards].sum(axis=1)


def test_a_function_gives_what_the_named_heuristic_gives(solver, boards):
    own, named = (
        tilepdb.Solver((3, 3), heuristic=h, admissible=True) for h in (manhattan, "manhattan")
    )
    assert own.heuristic == "manhattan"
    assert own.solve_batch(boards) == named.solve_batch(boards)
    assert (pickle.loads(pickle.dumps(own)).estimate(boards) == named.estimate(boards)).all()
    astar = tilepdb.Solver((3, 3), heuristic=manhattan, admissible=True, search="astar")
    assert (astar.distances(boards) == solver.distances(boards)).all()


@pytest.mark.parametrize(
    "search", ["ida", "astar:batch=128", "astar:weight=1.1:batch=128", "beam:width=500"]
)
def test_it_is_given_many_boards_at_a_time(search):
    sizes = []

    def half(boards):
        sizes.append(len(boards))
        return manhattan(boards) / 2

    assert tilepdb.Solver((3, 3), heuristic=half, search=search).solve(HARDEST).length >= 31
    assert max(sizes) >= 200
    assert sum(sizes) > 30 * len(sizes)


@pytest.mark.parametrize("search", SEARCHES)
@pytest.mark.parametrize(("scale", "shift"), [(1.7, 0.3), (1, -1000), (1, 0)])
def test_one_that_may_overestimate_proves_nothing(solver, search, scale, shift):
    boards = tilepdb.random_boards(4, (3, 3), walk=13, seed=0)
    wild = tilepdb.Solver((3, 3), heuristic=lambda b: scale * manhattan(b) + shift, search=search)
    for solution, distance in zip(wild.solve_batch(boards), solver.distances(boards), strict=True):
        assert (solution.status, solution.lower_bound) == ("solved", 1)
        assert solution.length >= distance
    with pytest.raises(tilepdb.SettingsError):
        wild.distances(boards)


def test_a_beam_ranks_by_fractions_of_a_move(solver):
    def tiny(boards):
        return solver.distances(boards) / 100 - 5

    greedy = tilepdb.Solver((3, 3), heuristic=tiny, admissible=False, search="beam:width=1")
    assert greedy.solve(HARDEST).length == 31


@pytest.mark.parametrize("search", SEARCHES)
@pytest.mark.parametrize(
    ("fault", "words", "cause"),
    [
        (lambda boards: 1 / 0, "division by zero", ZeroDivisionError),
        (lambda boards: np.full(len(boards), np.nan), "NaN for", type(None)),
        (lambda boards: boards, "shape", ValueError),
        (lambda boards: None, "real numbers", TypeError),
    ],
)
def test_a_fault_late_in_a_search_stops_it(search, fault, words, cause):
    calls = iter(range(8))

    def faulty(boards):
        return fault(boards) if next(calls, None) is None else manhattan(boards)

    with pytest.raises(tilepdb.HeuristicError, match=f"faulty.*{words}") as caught:
        tilepdb.Solver((3, 3), heuristic=faulty, search=search).solve(HARDEST)
    assert type(caught.value.__cause__) is cause


def test_a_solver_that_has_caught_an_overestimate_calls_nothing_optimal_again():
    solver, near = tilepdb.Solver((3, 3), heuristic=sometimes_high, admissible=True), "123456708"
    assert solver.solve(near).status == "optimal"
    for board in [HARDEST, near]:
        with pytest.raises(tilepdb.SettingsError, match="not admissible"):
            solver.solve(board)
    assert pickle.loads(pickle.dumps(solver)).solve(near).status == "solved"


def sometimes_high(boards):
    return np.where(manhattan(boards) > 1, 3 * manhattan(boards), manhattan(boards))


@pytest.mark.parametrize("search", ["astar", "astar:weight=5", "astar:batch=32"])
@pytest.mark.parametrize("admissible", [True, False])
def test_a_star_is_the_same_search_under_a_function(boards, search, admissible):
    own = tilepdb.Solver((3, 3), heuristic=manhattan, admissible=admissible, search=search)
    named = tilepdb.Solver((3, 3), heuristic="manhattan", search=search)
    for a, b in zip(own.solve_batch(boards[:5]), named.solve_batch(boards[:5]), strict=True):
        assert (a.moves, a.generated, a.search) == (b.moves, b.generated, search)


def test_ctrl_c_stops_a_search_with_a_function(request):
    # A job in the background inherits the signal as ignored.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, before))
    once = threading.Semaphore()

    def zero(boards):
        if len(boards) > 100 and once.acquire(blocking=False):
            signal.raise_signal(signal.SIGINT)
        return np.zeros(len(boards))

    with pytest.raises(KeyboardInterrupt):
        tilepdb.Solver(heuristic=zero, time_limit=60).solve(tilepdb.random_boards(1, seed=0)[0])


def test_compare_gives_the_rows_of_the_command(run, boards, tmp_path):
    np.savetxt(tmp_path / "boards.txt", boards, "%d", header="goal: last")
    flags = ["--heuristic", "manhattan", "--search", "ida", "--search", "bae", "--format", "jsonl"]
    printed = run("pdb-solve", "compare", tmp_path / "boards.txt", *flags).stdout
    solvers = [tilepdb.Solver((3, 3), heuristic="manhattan", search=it) for it in ("ida", "bae")]
    rows = tilepdb.compare(tilepdb.read_instances(tmp_path / "boards.txt"), solvers)
    for row, line in zip(rows, printed.splitlines(), strict=True):
        times = {name: row[name] for name in row if "second" in name}
        assert row == {**json.loads(line), **times}


def test_compare_measures_a_function_against_the_truth(solver, boards):
    def double(boards):
        return 2 * manhattan(boards)

    wild = tilepdb.Solver((3, 3), heuristic=double, admissible=False, search="astar")
    row = tilepdb.compare(boards, [solver, wild])[1]
    assert row["overestimates"] == (double(boards) > solver.distances(boards)).sum() > 0
    assert row["mean_suboptimality"] > 1
    with pytest.raises(tilepdb.SettingsError, match="same goal"):
        tilepdb.compare(boards, [solver, tilepdb.Solver((3, 3), goal="first")])


def test_compare_has_one_row_for_each_solver(solver, boards):
    rows = tilepdb.compare(boards[:2], [tilepdb.Solver((3, 3), search="bfs"), solver])
    assert [row["search"] for row in rows] == ["bfs", "ida"]


def test_a_model_that_holds_its_own_solver_is_collected():
    class Model:
        def __init__(self):
            self.solver = tilepdb.Solver((3, 3), heuristic=self.value)

        def value(self, boards):
            return manhattan(boards)

    model = weakref.ref(Model())
    gc.collect()
    assert model() is None


def test_the_example(run, tmp_path):
    example = Path(__file__).parents[1] / "examples" / "learned_heuristic.py"
    printed = run("python", example, "--labels", "2000", "--boards", "3", cwd=tmp_path).stdout
    assert printed.count("LinearModel") == 4
    assert "length over the optimum" in (tmp_path / "learned" / "lengths.svg").read_text()
