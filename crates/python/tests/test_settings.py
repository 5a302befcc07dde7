"""Settings, limits and tables."""

import pickle

import numpy as np
import pytest
import truth
from truth import ENDLESS_4X4, HARDEST_3X3

import tilepdb


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"size": 4}, r"size must be \(rows, columns\)"),
        ({"size": (1, 1)}, "1x1 is not a board size"),
        ({"size": (-4, 4)}, "rows must be a whole number from 1 to 1000, not -4"),
        ({"size": "four"}, "is not a size"),
        ({"goal": "middle"}, "goal: .* is not last, first, snail or a board"),
        ({"goal": [1, 2, 3, 0]}, "goal: a 4x4 board has 16 cells, not 4"),
        ({"goal": "1 2/3 0"}, "goal: "),
        ({"goal": None}, "never guessed"),
        ({"heuristic": "manhatten"}, "manhatten"),
        ({"heuristic": "7-8", "size": (3, 3)}, "7-8"),
        ({"tables": ""}, "tables is empty"),
        ({"threads": 0}, "threads must be a whole number from 1, not 0"),
        ({"threads": 10**6}, "threads must be from 1 to"),
        ({"time_limit": -1}, "time_limit must be above 0"),
        ({"time_limit": float("nan")}, "time_limit must be above 0"),
        ({"node_limit": 1.5}, "node_limit must be a whole number"),
        ({"node_limit": float("nan")}, "node_limit must be a whole number"),
        ({"memory_limit": 2**64}, "memory_limit must be a whole number"),
        ({"algorithm": "dfs"}, "algorithm must be"),
        ({"weight": 0.5}, "weight must be from 1"),
        ({"textbook": True, "fast": True}, "choose one"),
    ],
)
def test_bad_settings(settings, message):
    with pytest.raises(tilepdb.SettingsError, match=message):
        tilepdb.Solver(**settings)


@pytest.mark.parametrize("name", ["threads", "time_limit", "heuristic", "fast"])
def test_settings_of_the_wrong_type(name):
    with pytest.raises(TypeError, match=f"{name} must be"):
        tilepdb.Solver(**{name: [2]})


def test_bad_arguments(solver):
    with pytest.raises(ValueError, match="on_limit must be 'raise' or 'mark', not 'skip'"):
        solver.distances([], on_limit="skip")
    with pytest.raises(ValueError, match="notation must be"):
        solver.solve(HARDEST_3X3, notation="arrows")
    with pytest.raises(TypeError, match="progress must be"):
        solver.estimate([], progress="yes")


@pytest.mark.parametrize("settings", [{"weight": 2}, {"fast": True}])
def test_an_inexact_search_gives_no_labels(settings):
    solver = tilepdb.Solver((3, 3), **settings)
    assert solver.solve(HARDEST_3X3).length >= 31
    for label in solver.distances, solver.best_moves, lambda boards: solver.grade(boards, [""]):
        with pytest.raises(tilepdb.SettingsError, match="needs an optimal search"):
            label([HARDEST_3X3])


@pytest.mark.parametrize(
    ("settings", "limit"),
    [
        ({"node_limit": 1e4}, "node"),
        ({"time_limit": 0.05}, "time"),
        ({"memory_limit": 2_000_000, "algorithm": "astar"}, "memory"),
    ],
)
def test_limits(settings, limit):
    solver, goal = tilepdb.Solver(heuristic="manhattan", **settings), truth.last((4, 4))
    boards = [goal, ENDLESS_4X4, range(16), ENDLESS_4X4]
    for label in solver.distances, solver.best_moves:
        with pytest.raises(tilepdb.LimitError, match=f"^row 1: met the {limit} limit"):
            label(boards)
    assert solver.distances(boards, on_limit="mark").tolist() == [0, -2, -1, -2]
    assert solver.best_moves(boards, on_limit="mark").tolist() == [[0] * 4, [-2] * 4] * 2
    solution = solver.solve(ENDLESS_4X4)
    assert (solution.status, solution.length) == ("limit", None)
    assert solution.h <= solution.lower_bound <= 80


def test_marked_best_moves_are_otherwise_the_same(solver, boards):
    marked = solver.best_moves(boards, on_limit="mark")
    assert marked.dtype == np.int8
    assert (marked == solver.best_moves(boards)).all()


def test_missing_and_damaged_tables(tmp_path):
    settings = {"size": (3, 3), "goal": "first", "tables": tmp_path / "two wörds"}
    with pytest.raises(tilepdb.TablesError, match=r"run: pdb-build .* --goal first --tables"):
        tilepdb.Solver(**settings, build_missing=False).estimate([HARDEST_3X3])
    assert tilepdb.Solver(**settings).estimate([range(9)]).tolist() == [0]
    for table in settings["tables"].iterdir():
        table.chmod(0o644)
        table.write_bytes(table.read_bytes()[:-1])
    with pytest.raises(tilepdb.TablesError, match="two wörds"):
        tilepdb.Solver(**settings).distances([range(9)])


def test_exceptions_and_results_survive_pickling(solver):
    with pytest.raises(tilepdb.Error) as raised:
        solver.distances([HARDEST_3X3, [0] * 9])
    copy = pickle.loads(pickle.dumps(raised.value))
    assert (type(copy), str(copy), copy.row) == (tilepdb.InputError, str(raised.value), 1)
    results = [solver.solve(HARDEST_3X3), *solver.grade([HARDEST_3X3], ["U"])]
    assert pickle.loads(pickle.dumps(results)) == results
