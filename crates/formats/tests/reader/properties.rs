//! Random boards, written in each layout, come back as they were; damage never goes unseen.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tilepdb_formats::instances::{Item, ReadOptions, Reader};
use tilepdb_puzzle::random::Rng;
use tilepdb_puzzle::{Board, Goal, Size};

/// Marks that stand around each cell of a board in a text, so that one can be damaged.
const OPEN: char = '\u{1}';
const CLOSE: char = '\u{2}';

fn rows(board: &Board, between: &str) -> Vec<String> {
    let row = |row: &[u32]| {
        Vec::from_iter(row.iter().map(|it| format!("{OPEN}{it}{CLOSE}"))).join(between)
    };
    board.tiles().chunks(board.size().columns()).map(row).collect()
}

fn flat(board: &Board, between: &str) -> String {
    rows(board, between).join(between)
}

fn packed(board: &Board) -> String {
    board.tiles().iter().map(|tile| format!("{OPEN}{tile:X}{CLOSE}")).collect()
}

fn facts(board: &Board) -> String {
    let columns = board.size().columns();
    let fact =
        |(at, tile)| format!("(at t_{OPEN}{tile}{CLOSE} p_{}_{})\n", at / columns, at % columns);
    board.tiles().iter().enumerate().filter(|it| *it.1 > 0).map(fact).collect()
}

/// The layouts of the manual. The first ten show the shape of a board, and the rest are for squares.
const LAYOUTS: [&str; 21] = [
    "grid",
    "grid with size",
    "grid with count",
    "ruled",
    "labelled",
    "slashes",
    "numpy",
    "nested",
    "csv",
    "json",
    "spaces",
    "commas",
    "tabs",
    "tuple",
    "packed",
    "arrow",
    "side by side",
    "grid with side",
    "cells",
    "wrapper",
    "pddl",
];
const SHAPED: usize = 10;

/// A board with its goal, its id and its length.
type Written = (Board, Option<Board>, Option<String>, Option<u32>);

struct Sample {
    text: String,
    records: Vec<Written>,
}

/// Short walks leave rows that are boards by themselves, which is the hard case.
fn board(goal: &Board, rng: &mut Rng) -> Board {
    let steps = rng.below(7) as u64;
    if rng.below(3) == 0 { rng.walk(goal, steps).unwrap() } else { rng.uniform(goal) }
}

/// Lines of a log that follow a board.
fn figures(rng: &mut Rng) -> String {
    let (length, nodes) = (40 + rng.below(40), 1000 + rng.below(900_000));
    match rng.below(8) {
        0 => format!("Expanded: {nodes}\nTime: 0.{length} s\n"),
        1 => format!("{}\n{nodes}\n", 200 + length),
        2 => format!("{} {nodes} 0.5\n", 200 + length),
        3 => "Path (7 moves): [5, 8, 6, 3, 2, 5, 8]\n".to_owned(),
        4 => format!("{length}\nU L D\n{length} {length} {length} {length}\n"),
        _ => String::new(),
    }
}

fn sample(layout: usize, height: usize, width: usize, seed: u64) -> Sample {
    let (name, rng) = (LAYOUTS[layout], &mut Rng::new(seed, 0));
    let side = if matches!(name, "packed" | "arrow") { 3 + height % 2 } else { height.max(3) };
    let size =
        if layout < SHAPED { Size::new(height, width) } else { Size::new(side, side) }.unwrap();
    let solved = if rng.below(2) == 0 { Goal::First } else { Goal::Last }.board(size).unwrap();
    let (count, ids, has_lengths, is_log) =
        (4 + rng.below(3), rng.below(4), rng.below(2) == 0, rng.below(2) == 0);
    let title =
        ["", "Boards for run 12, March 2024\n\n", "# made by hand\n", "Set 3\n"][rng.below(4)];
    let mut text = title.to_owned()
        + &match name {
            "grid with count" => format!("{} {} {count}\n", size.columns(), size.rows()),
            "csv" => "id,size,board,length\n".to_owned(),
            "cells" => format!(
                "id,{}length\n",
                String::from_iter((0..size.cells()).map(|it| format!("c{it},")))
            ),
            "wrapper" => "{\"name\": \"set\", \"boards\": [\n".to_owned(),
            _ => String::new(),
        };
    let mut records = Vec::new();
    for number in 1..=count {
        let (start, goal, length) =
            (board(&solved, rng), board(&solved, rng), 20 + rng.below(60) as u32);
        let id = [
            None,
            Some(number.to_string()),
            Some((100 + rng.below(900)).to_string()),
            Some(format!("b{number}")),
        ];
        let (id, length) = (id[ids].clone(), has_lengths.then_some(length));
        let (id_cell, length_cell) =
            (id.clone().unwrap_or_default(), length.map_or(String::new(), |it| it.to_string()));
        let line = |board: String, between: &str| {
            let cells = [id.clone(), Some(board), length.map(|it| it.to_string())];
            Vec::from_iter(cells.into_iter().flatten()).join(between)
        };
        let grid = |board| rows(board, " ").join("\n");
        let json_length = length.map_or("null".to_owned(), |it| it.to_string());
        let object = format!(
            "\"id\": \"{id_cell}\", \"board\": [{}], \"length\": {json_length}",
            flat(&start, ", ")
        );
        let rule = "+---".repeat(size.columns()) + "+";
        text += &match name {
            "grid" => format!(
                "{}{}",
                if ids == 3 { format!("Puzzle {number}\n") } else { String::new() },
                grid(&start)
            ),
            "grid with size" => format!("{} {}\n{}", size.rows(), size.columns(), grid(&start)),
            "grid with count" => grid(&start) + "\n",
            "grid with side" => format!("{side}\n{}", grid(&start)),
            "ruled" => format!(
                "{rule}\n| {} |\n{rule}\n",
                rows(&start, " | ").join(&format!(" |\n{rule}\n| "))
            ),
            "labelled" => format!("Start:\n{}\nGoal:\n{}", grid(&start), grid(&goal)),
            "slashes" => line(rows(&start, " ").join("/"), " "),
            "numpy" => format!("[[{}]]", rows(&start, " ").join("]\n [")),
            "nested" => format!("[[{}]]", rows(&start, ", ").join("], [")),
            "csv" => format!("{id_cell},{size},{},{length_cell}", flat(&start, " ")),
            "json" => format!("{{\"size\": \"{size}\", {object}}}"),
            "spaces" => line(flat(&start, " "), " "),
            "commas" => line(flat(&start, ","), ","),
            "tabs" => line(flat(&start, " "), "\t"),
            "tuple" => line(format!("({})", flat(&start, ", ")), " "),
            "packed" => line(packed(&start), ","),
            "arrow" => line(format!("{} -> {}", packed(&start), packed(&goal)), " "),
            "side by side" => {
                let halves = rows(&start, " ").into_iter().zip(rows(&goal, " "));
                halves.map(|(left, right)| format!("{left}    {right}\n")).collect()
            }
            "cells" => format!("{id_cell},{},{length_cell}", flat(&start, ",")),
            "wrapper" => format!("{{{object}}}{}", if number == count { "]}" } else { "," }),
            _ => format!(
                "(define (problem p)\n(:init {})\n(:goal (and {})))",
                facts(&start),
                facts(&solved)
            ),
        };
        text.push('\n');
        if is_log && !matches!(name, "csv" | "cells" | "wrapper" | "json" | "pddl") {
            text += &figures(rng);
        }
        let has_columns =
            layout == 5 || (8..16).contains(&layout) || matches!(name, "cells" | "wrapper");
        let goal = match name {
            "pddl" => Some(solved.clone()),
            _ => matches!(name, "labelled" | "arrow" | "side by side").then_some(goal),
        };
        records.push((start, goal, id.filter(|_| has_columns), length.filter(|_| has_columns)));
    }
    Sample { text, records }
}

fn items(text: &str) -> Vec<Item> {
    let text = text.replace([OPEN, CLOSE], "");
    let items = Reader::new(text.as_bytes(), ReadOptions::default());
    items.filter(|item| !matches!(item, Item::Note(_))).collect()
}

fn shown(text: &str) -> String {
    let text = text.replace([OPEN, CLOSE], "");
    format!("{text}\n{:#?}", crate::read_with(&text, ReadOptions::default()))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: std::env::var("PROPTEST_CASES").map_or(1000, |cases| cases.parse().unwrap()),
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        max_global_rejects: u32::MAX,
        ..ProptestConfig::default()
    })]

    #[test]
    fn boards_come_back_with_their_ids_goals_and_lengths(height in 2..11usize, width in 2..11usize, layout in 0..LAYOUTS.len(), seed: u64) {
        let Sample { text, records } = sample(layout, height, width, seed);
        let found = items(&text);
        prop_assert_eq!(found.len(), records.len(), "{}", shown(&text));
        for ((item, (board, goal, id, length)), number) in found.iter().zip(records).zip(1..) {
            let id = id.unwrap_or(if LAYOUTS[layout] == "pddl" { "p".to_owned() } else { number.to_string() });
            let Item::Board(entry) = item else { return Err(TestCaseError::fail(shown(&text))) };
            let own = (&entry.board, &entry.goal, &entry.id, entry.expected);
            prop_assert_eq!(own, (&board, &goal.map(Goal::Board), &id, length), "{}", shown(&text));
        }
    }

    #[test]
    fn a_damaged_cell_gives_an_error_or_the_same_boards(height in 3..6usize, width in 3..6usize, layout in 0..LAYOUTS.len(), seed: u64) {
        let Sample { text, records } = sample(layout, height, width, seed);
        let (rng, cells) = (&mut Rng::new(seed, 1), records[0].0.size().cells());
        let marks = Vec::from_iter(text.match_indices(OPEN).map(|it| it.0 + 1));
        let from = marks[rng.below(marks.len())];
        let to = from + text[from..].find(CLOSE).unwrap();
        let (cell, other) = (&text[from..to], rng.below(cells + 3));
        let damage = [String::new(), format!("{other}"), format!("{cell}{}", other % 10), format!("{cell}q"), "?".to_owned(), format!("-{cell}7")];
        let damage = &damage[rng.below(damage.len())];
        // A blank that is left out is read at the end of its row, and PDDL numbers its tiles by their names.
        let spells_another = cell == "0" && damage.is_empty() || LAYOUTS[layout] == "pddl";
        prop_assume!(!spells_another);
        let damaged = format!("{}{damage}{}", &text[..from], &text[to..]);
        let (mut found, mut errors) = (Vec::new(), 0);
        for item in items(&damaged) {
            match item {
                Item::Board(entry) => found.push((entry.board, entry.goal)),
                _ => errors += 1,
            }
        }
        let written = Vec::from_iter(records.into_iter().map(|it| (it.0, it.1.map(Goal::Board))));
        prop_assert!(errors > 0 || found == written, "{}", shown(&damaged));
        prop_assert!(found.iter().all(|it| written.contains(it)), "another board:\n{}", shown(&damaged));
        // An object that is not JSON is refused whole, and the first board shows how to read the others.
        let may_spread = LAYOUTS[layout] == "wrapper" && damage.is_empty() || from <= marks[cells - 1];
        prop_assert!(may_spread || found.len() + 2 >= written.len(), "boards were lost:\n{}", shown(&damaged));
    }

    #[test]
    fn noise_gives_items_and_no_panic(text in r##"([0-9]{1,2}|[ ,;/\n\t\[\]{}():"#x_é-]|goal|board|id){0,60}"##) {
        let found = items(&text);
        prop_assert!(!found.is_empty());
        prop_assert!(!found.iter().any(|it| matches!(it, Item::Invalid { message, .. } if message.contains(char::is_control))), "{:?}", found);
    }
}

#[test]
fn the_largest_board_as_a_grid_and_on_a_line() {
    let goal = Goal::Last.board(Size::new(1000, 1000).unwrap()).unwrap();
    for text in [goal.to_string().replace('/', "\n"), format!("big {goal} 0")] {
        assert!(matches!(&items(&text)[..], [Item::Board(entry)] if entry.board == goal));
    }
}
