//! Random boards and goals, in random mixes of the layouts, come back as they were or are refused.

use tilepdb_formats::instances::{Item, ReadOptions, Reader};
use tilepdb_puzzle::random::Rng;
use tilepdb_puzzle::{Board, Goal, Size};

/// The cells of a board in rows, with some way to write the blank.
fn cells(board: &Board, rng: &mut Rng, may_be_spaces: bool) -> Vec<Vec<String>> {
    let style = rng.below(if may_be_spaces { 8 } else { 7 });
    let cell = |&tile: &u32| match (tile, style) {
        (0, _) => ["0", "0", "0", "_", "-1", "-1", "B", " "][style].to_owned(),
        (_, 5) => (tile - 1).to_string(),
        _ => tile.to_string(),
    };
    board.tiles().chunks(board.size().columns()).map(|row| row.iter().map(cell).collect()).collect()
}

fn one_line(board: &Board, rng: &mut Rng) -> String {
    let rows = cells(board, rng, false);
    match rng.below(5) {
        0 => rows.concat().join(" "),
        1 => rows.concat().join(","),
        2 => Vec::from_iter(rows.iter().map(|row| row.join(" "))).join("/"),
        3 if board.size().cells() == 9 => board.tiles().iter().map(u32::to_string).collect(),
        _ => format!("{:?}", board.tiles()),
    }
}

fn grid(board: &Board, rng: &mut Rng, may_be_spaces: bool) -> Vec<String> {
    let padded =
        |row: &Vec<String>| Vec::from_iter(row.iter().map(|cell| format!("{cell:>2}"))).join(" ");
    cells(board, rng, may_be_spaces).iter().map(padded).collect()
}

/// The text of one board, and whether it states the goal.
fn write(board: &Board, goal: &Board, rng: &mut Rng) -> (String, bool) {
    let flat = |board: &Board| board.to_string().replace('/', " ");
    let (start, end) = (board.tiles(), goal.tiles());
    let alone = match rng.below(14) {
        0 | 1 => one_line(board, rng),
        2 => format!("b{} {} {}", rng.below(100), flat(board), 30 + rng.below(50)),
        3 | 4 => grid(board, rng, true).join("\n"),
        5 => board.to_string().replace('/', "\n").replace(' ', "-"),
        6 => format!("{}\n2\nLU", board.to_string().replace('/', "\n")),
        7 => format!("{}  31 70452 1,2,5,4,1,0,3,4,1,2,5,4", flat(board).replace(' ', ",")),
        8 => return (format!("{} {}", flat(board), flat(goal)), true),
        9 => {
            return (
                format!(
                    "{} {} {}",
                    one_line(board, rng),
                    ["->", "goal:", "to"][rng.below(3)],
                    one_line(goal, rng)
                ),
                true,
            );
        }
        10 => {
            let rows = grid(board, rng, false).into_iter().zip(grid(goal, rng, false));
            return (
                Vec::from_iter(rows.map(|(left, right)| format!("{left}     {right}"))).join("\n"),
                true,
            );
        }
        11 => {
            return (
                format!(
                    "task(2, s({}), s({})).",
                    flat(board).replace(' ', ","),
                    flat(goal).replace(' ', ",")
                ),
                true,
            );
        }
        12 => {
            return (
                format!(
                    "Start:\n{}\nGoal:\n{}",
                    grid(board, rng, true).join("\n"),
                    grid(goal, rng, true).join("\n")
                ),
                true,
            );
        }
        _ => {
            return (
                format!(
                    "{{\"start\": {start:?}, \"{}\": {end:?}}}",
                    ["end", "goal", "solved_state"][rng.below(3)]
                ),
                true,
            );
        }
    };
    (alone, false)
}

#[test]
fn a_mix_of_layouts_gives_its_boards_or_an_error_and_never_other_boards() {
    let cases = std::env::var("PROPTEST_CASES").map_or(3000, |cases| cases.parse().unwrap());
    let mut whole = 0;
    for seed in 0..cases {
        let mut rng = Rng::new(15, seed);
        let side = 3 + rng.below(3);
        let usual = Goal::Last.board(Size::new(side, side).unwrap()).unwrap();
        let (mut text, mut written) = (String::new(), Vec::new());
        for _ in 0..1 + rng.below(4) {
            let [board, goal] = [(); 2].map(|()| match rng.below(4) {
                0 => rng.walk(&usual, seed % 5).unwrap(),
                _ => rng.uniform(&usual),
            });
            let (lines, has_goal) = write(&board, &goal, &mut rng);
            text += &(lines + "\n\n");
            written.push((board, has_goal.then_some(Goal::Board(goal))));
        }
        let (mut read, mut errors) = (Vec::new(), 0);
        for item in Reader::new(text.as_bytes(), ReadOptions::default()) {
            match item {
                Item::Board(entry) => read.push((entry.board, entry.goal)),
                Item::Invalid { .. } => errors += 1,
                Item::Note(_) => {}
            }
        }
        let mut rest = written.iter();
        let are_ours = read.iter().all(|found| rest.any(|it| it == found));
        let found = crate::read_with(&text, ReadOptions::default());
        assert!(are_ours && (errors > 0 || read == written), "seed {seed}:\n{text}\n{found:#?}");
        whole += u64::from(errors == 0);
    }
    assert!(whole * 10 >= cases * 9, "only {whole} of {cases} files were read whole");
}
