"""The multi-tile and the heavy metric."""

import io
import pickle

import pytest

import tilepdb

# It takes 3 single steps, 2 multi-tile moves, and a cost of 6.
BOARD = [0, 1, 2, 4, 5, 3]


@pytest.mark.parametrize(
    ("metric", "length"), [("single-tile", 3), ("multi-tile", 2), ("heavy", 6)]
)
def test_every_length_is_in_the_metric(metric, length):
    solver = pickle.loads(pickle.dumps(tilepdb.Solver("2x3", metric=metric)))
    solution = solver.solve(BOARD)
    assert (solution.length, solution.moves, solution.metric) == (length, "RRD", metric)
    assert solver.distances([BOARD]).tolist() == [solver.estimate(BOARD)] == [length]
    grade = solver.grade([BOARD], ["RRD"])[0]
    assert (grade.status, grade.length, grade.metric) == ("optimal", length, solver.metric)
    assert solver.forecast(BOARD).upper_bound == length
    boards = tilepdb.random_boards(5, "2x3", distance=12, metric=metric, seed=0)
    assert solver.distances(boards).tolist() == [12] * 5


def test_a_function_may_count_costs():
    def costs(boards):
        return (boards * (boards != [1, 2, 3, 4, 5, 0])).sum(axis=1)

    boards = tilepdb.random_boards(20, "2x3", seed=0)
    own, auto = (
        tilepdb.Solver("2x3", heuristic=it, admissible=True, metric="heavy")
        for it in (costs, "auto")
    )
    assert own.distances(boards).tolist() == auto.distances(boards).tolist()


def test_lengths_of_another_metric_are_not_used():
    instances = tilepdb.read_instances(io.StringIO("# metric: heavy\n0 1 2/4 5 3\t6\n"))
    assert (instances.metric, instances.expected.tolist()) == ("heavy", [6])
    heavy, single = tilepdb.Solver("2x3", metric="heavy"), tilepdb.Solver("2x3")
    assert tilepdb.compare(instances, [heavy])[0]["mean_length"] == 6
    with pytest.warns(UserWarning, match="heavy ones"):
        tilepdb.compare(instances, [single])
    with pytest.raises(tilepdb.SettingsError, match="the same metric"):
        tilepdb.compare(instances, [heavy, single])
    with pytest.raises(tilepdb.SettingsError, match="multi-tile"):
        tilepdb.Solver(metric="light")
