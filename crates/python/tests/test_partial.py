"""Partial goals."""

import io
import pickle

import pytest
from truth import HARDEST_3X3, UNSOLVABLE_3X3, distances, play

import tilepdb


def test_lengths_are_those_of_the_nearest_board_with_the_row():
    solver = pickle.loads(pickle.dumps(tilepdb.Solver("2x3", only="row")))
    goals = [board for board in distances((2, 3)) if board[:3] == (1, 2, 3)]
    boards = list(distances((2, 3)))
    truth = [min(distances((2, 3), goal)[board] for goal in goals) for board in boards]
    assert solver.distances(boards).tolist() == truth
    assert (solver.only, solver.alike) == ("row", None)


def test_a_solution_has_the_board_that_it_reaches():
    solution = tilepdb.Solver("3x3", only=[1, 2, 3], alike=[[1, 3]]).solve(HARDEST_3X3)
    reached = play(HARDEST_3X3, (3, 3), solution.moves)
    assert tuple(solution.reached) == reached
    assert reached[:3] in [(1, 2, 3), (3, 2, 1)]
    assert (solution.only, solution.alike) == ("1,2,3", "1,3")
    assert pickle.loads(pickle.dumps(solution)) == solution


def test_two_tiles_that_look_alike_remove_the_parity():
    assert tilepdb.Solver("3x3", alike="1,2").distances([UNSOLVABLE_3X3]).tolist() == [0]
    assert tilepdb.Solver("3x3", only="1-7").distances([UNSOLVABLE_3X3]).tolist() == [-1]


def test_a_function_guides_a_search_for_a_partial_goal():
    def misplaced(boards):
        return (boards[:, :3] != [1, 2, 3]).sum(axis=1)

    own = tilepdb.Solver("3x3", heuristic=misplaced, admissible=True, only="row")
    solution = own.solve(HARDEST_3X3)
    assert (solution.status, solution.length) == ("optimal", 21)


def test_a_length_for_a_partial_goal_is_no_claim_about_the_board():
    with pytest.warns(UserWarning, match="lengths of partial goals are left out"):
        instances = tilepdb.read_instances(io.StringIO("# only: row\n8 6 7/2 5 4/3 0 1\t21\n"))
    assert tilepdb.compare(instances, [tilepdb.Solver("3x3")])[0]["mean_length"] == 31


@pytest.mark.parametrize("settings", [{"only": "9"}, {"only": "top"}, {"alike": [[0, 1]]}])
def test_a_bad_partial_goal_is_refused(settings):
    with pytest.raises(tilepdb.SettingsError):
        tilepdb.Solver("3x3", **settings)
