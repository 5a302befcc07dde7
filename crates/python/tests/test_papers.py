"""Sets of boards, grades and files for a paper."""

import io

import numpy as np
import pytest
from truth import UNSOLVABLE_3X3, lengths

import tilepdb


@pytest.mark.parametrize(
    ("flags", "options"),
    [
        ("--distinct", {"distinct": True}),
        ("--unsolvable --distinct", {"unsolvable": True, "distinct": True}),
        ("--distance 3-12", {"distance": range(3, 13)}),
        ("--distance 3-20 --distinct", {"distance": range(3, 21), "distinct": True}),
    ],
)
def test_a_set_is_that_of_the_command(run, flags, options):
    line = f"generate --size 2x3 --count 300 --seed 4 {flags}"
    made = tilepdb.read_instances(io.StringIO(run("pdb-solve", *line.split()).stdout))
    assert tilepdb.random_boards(300, "2x3", seed=4, **options).tolist() == made.boards.tolist()


def test_training_and_test_sets_share_no_board():
    train = tilepdb.random_boards(300, "2x3", seed=1, distinct=True)
    test = tilepdb.random_boards(60, "2x3", seed=1, exclude=train)
    assert len(np.unique(np.vstack([train, test]), axis=0)) == 360
    with pytest.raises(tilepdb.SettingsError, match="not excluded is 60"):
        tilepdb.random_boards(61, "2x3", exclude=train)


def test_each_distinct_board_may_have_its_own_distance():
    wanted = [1, 9, 1, 2, 2, 2, 2]
    assert lengths(tilepdb.random_boards(7, "3x3", distance=wanted, distinct=True)) == wanted
    with pytest.raises(tilepdb.SettingsError, match="2 distinct boards at distance 1"):
        tilepdb.random_boards(4, "3x3", distance=[1, 9, 1, 1], distinct=True)


def test_a_grade_says_whether_the_answer_is_correct(solver):
    near = [1, 2, 3, 4, 5, 6, 7, 0, 8]
    boards, answers = [UNSOLVABLE_3X3, near, near, near], ["no solution", "no solution", "R", "?"]
    grades = solver.grade(boards, answers, on_error="mark")
    assert [grade.correct for grade in grades] == [True, False, True, False]


def test_compare_writes_the_files_of_the_command(run, boards, tmp_path):
    searches, columns = ["astar", "astar:weight=3"], "mean_length,optimal_share,mean_generated"
    solvers = [tilepdb.Solver("3x3", heuristic="manhattan", search=it) for it in searches]
    files = {"output": tmp_path / "t.tex", "figures": tmp_path / "f", "report": tmp_path / "r.html"}
    tilepdb.compare(boards, solvers, columns=columns.split(","), **files)
    np.savetxt(tmp_path / "boards.txt", boards, "%d")
    line = f"compare boards.txt --heuristic manhattan --columns {columns} -o c.tex --figures c"
    run("pdb-solve", *line.split(), *(f"--search={it}" for it in searches), cwd=tmp_path)
    for ours, theirs in [("t.tex", "c.tex"), ("f/lengths.svg", "c/lengths.svg")]:
        assert (tmp_path / ours).read_bytes() == (tmp_path / theirs).read_bytes()
    assert "Length against nodes" in files["report"].read_text(encoding="utf-8")
    with pytest.raises(tilepdb.Error, match="exists; the argument force"):
        tilepdb.compare(boards, solvers, **files)
    tilepdb.compare(boards, solvers, force=True, **files)


def test_the_error_of_a_function_keeps_its_fraction():
    exact = tilepdb.Solver("3x3")
    high = tilepdb.Solver("3x3", heuristic=lambda b: exact.distances(b) + 0.25, search="astar")
    row = tilepdb.compare(tilepdb.random_boards(5, "3x3", seed=1), [exact, high])[1]
    assert (row["mean_error"], row["overestimates"]) == (0.25, 5)


def test_a_batch_with_a_solved_board_gets_no_warning_about_the_goal(caplog):
    solver = tilepdb.Solver("3x3", goal="last")
    assert not solver.best_moves([UNSOLVABLE_3X3, solver.goal]).any()
    assert caplog.text == ""
    solver.best_moves([UNSOLVABLE_3X3] * 2)
    assert "no moves take any board" in caplog.text
