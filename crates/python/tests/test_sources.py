"""Where boards come from: seeds and instance files."""

import gzip
import io

import numpy as np
import pytest
import truth

import tilepdb

FILE = "# goal: first\nid,length,board\nä,1,1 0 2/3 4 5\nb,,3 1 2/0 4 5\n"


@pytest.mark.parametrize(
    "settings",
    [
        {"size": "4x4"},
        {"size": "3x5", "goal": "snail", "walk": 30},
        {"size": "3x3", "goal": "first", "distance": 17},
        {"size": "17x17"},
    ],
)
def test_random_boards_are_those_of_the_command_line(run, settings):
    flags = [f"--{name}={value}" for name, value in settings.items()]
    text = run("pdb-solve", "generate", "--count=20", "--seed=5", *flags).stdout
    read = tilepdb.read_instances(io.StringIO(text))
    made = tilepdb.random_boards(20, seed=5, **settings)
    assert (made.dtype, made.tolist()) == (read.boards.dtype, read.boards.tolist())


def test_random_boards_at_a_distance():
    assert truth.lengths(tilepdb.random_boards(30, (3, 3), distance=25, seed=0)) == [25] * 30
    boards = tilepdb.random_boards(5, distance=20, seed=0)
    assert tilepdb.Solver(heuristic="manhattan").distances(boards).tolist() == [20] * 5
    assert tilepdb.random_boards(0).shape == (0, 16)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"n": -1}, "n must be"),
        ({"n": 1, "seed": -1}, "seed must be"),
        ({"n": 1, "walk": 10**9}, "walk must be a whole number from 0 to"),
        ({"n": 1, "walk": 1, "distance": 1}, "only one of"),
        ({"n": 1, "size": (3, 3), "distance": 32}, "none needs more than 31"),
    ],
)
def test_impossible_random_boards(arguments, message):
    with pytest.raises(tilepdb.SettingsError, match=message):
        tilepdb.random_boards(**arguments)


def test_paths_and_open_files(tmp_path):
    path, packed = tmp_path / "boards.csv", tmp_path / "boards.csv.gz"
    path.write_bytes(FILE.encode())
    packed.write_bytes(gzip.compress(FILE.encode("utf-16")))
    with gzip.open(packed) as unpacked:
        for file in path, str(path), io.StringIO(FILE), unpacked:
            read = tilepdb.read_instances(file)
            assert (len(read), read.size, read.goal, read.ids) == (2, (2, 3), "first", ["ä", "b"])
            assert (read.lines.tolist(), read.expected.tolist()) == ([3, 4], [1, -1])
            assert tilepdb.Solver(read.size, read.goal).distances(read.boards).tolist() == [1, 1]


def test_text_that_grows_when_encoded():
    text = "id,board\n" + "".join(f"{'盤' * 9}{n},1 2/3 0\n" for n in range(5000))
    assert tilepdb.read_instances(io.StringIO(text)).ids == [f"{'盤' * 9}{n}" for n in range(5000)]


def test_size_and_positions():
    read = tilepdb.read_instances(io.StringIO("5 0 1 2 3 4\n"), (3, 2), positions=True)
    assert (read.size, read.goal, read.boards.dtype) == ((3, 2), None, np.uint8)
    assert read.boards.tolist() == [[1, 2, 3, 4, 5, 0]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 2/3 0\n1 1/3 0\n", "line 2: tile 1 appears twice"),
        ("1 2/3 0\n1 2 3/4 5 0\n", "line 2: this board is 2x3, but that of line 1 is 2x2"),
        ("board,goal\n1 2/3 0,last\n1 2/3 0,first\n", "line 3: .* goal is not that of line 2"),
        ("1 2 3 4 5 0\n", 'size="2x3"'),
    ],
)
def test_bad_files(text, message):
    with pytest.raises(tilepdb.InputError, match=message):
        tilepdb.read_instances(io.StringIO(text))


def test_remarks_are_warnings():
    with pytest.warns(UserWarning, match="was not read as a goal"):
        tilepdb.read_instances(io.StringIO("# goal: to be quick today\n1 2/3 0\n"))


def test_a_failed_read_keeps_its_exception(tmp_path):
    with pytest.raises(FileNotFoundError):
        tilepdb.read_instances(tmp_path / "absent")
    cut = io.BytesIO(gzip.compress(FILE.encode())[:-9])
    with gzip.open(cut) as file, pytest.raises(EOFError):
        tilepdb.read_instances(file)
