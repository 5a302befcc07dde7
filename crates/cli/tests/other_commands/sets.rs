//! `generate` for training and testing: distinct boards, ranges of distances, and unsolvable boards.

use crate::support::Sandbox;
use std::collections::{BTreeMap, HashSet};

fn boards(sandbox: &Sandbox, flags: &str) -> Vec<String> {
    let text = sandbox.solve(&format!("generate --seed 1 {flags}")).exits(0).stdout;
    text.lines().filter(|line| !line.starts_with('#')).map(str::to_owned).collect()
}

fn distinct(boards: &[String]) -> usize {
    HashSet::<_>::from_iter(boards).len()
}

#[test]
fn a_distinct_set_takes_every_board_that_exists_and_then_says_how_many_do() {
    let sandbox = Sandbox::new();
    for (flags, count) in [
        ("--size 2x3", 360),
        ("--size 2x2 --unsolvable", 12),
        ("--size 1x4", 4),
        ("--size 1x4 --unsolvable", 20),
        ("--size 3x3 --distance 30-31", 223),
        ("--size 4x4 --distance 0-8", 860),
        ("--size 7x7 --distance 3", 10),
        ("--size 4x4 --distance 2 --metric multi-tile", 18),
    ] {
        let all = boards(&sandbox, &format!("{flags} --distinct --count {count} --threads 3"));
        assert_eq!((all.len(), distinct(&all)), (count, count), "{flags}");
        assert_eq!(
            all,
            boards(&sandbox, &format!("{flags} --distinct --count {count} --threads 1"))
        );
        let refused =
            sandbox.solve(&format!("generate {flags} --distinct --count {} -o out", count + 1));
        assert!(
            refused.exits(2).stderr.ends_with(&format!(" is {count}\n"))
                && sandbox.files().is_empty()
        );
    }
    sandbox
        .solve("generate --walk 5 --distinct --count 55")
        .exits(2)
        .says("found 54 distinct boards");
    sandbox.solve("generate --distinct --count 1e9").exits(2).says("at most 100,000,000");
    sandbox.solve("generate --size 1x2 --unsolvable").exits(2).says("every 1x2 board is solvable");
}

#[test]
fn a_test_set_shares_no_board_with_the_excluded_files() {
    let sandbox = Sandbox::new();
    sandbox.solve("generate --size 2x3 --distinct --count 200 --seed 1 -o a.csv").exits(0);
    sandbox.solve("generate --size 2x3 --exclude a.csv --count 100 --seed 1 -o b.txt").exits(0);
    let flags = "--size 2x3 --exclude a.csv --exclude b.txt";
    let mut all = boards(&sandbox, &format!("{flags} --count 60"));
    all.extend(boards(&sandbox, "--size 2x3 --distinct --count 200"));
    all.extend(sandbox.read("b.txt").lines().skip(4).map(str::to_owned));
    assert_eq!(distinct(&all), 360);
    sandbox
        .solve(&format!("generate {flags} --count 61"))
        .exits(2)
        .says("that are not excluded is 60");
    sandbox
        .solve(&format!("generate {flags} -o b.txt --force"))
        .exits(2)
        .says("both input and output");
    sandbox.solve("generate --exclude b.txt").exits(2).says("--exclude b.txt: line");
    sandbox.write("bad.txt", "1 2 3/4 5 0\n1 2 3/4 4 0\n");
    sandbox.solve("generate --size 2x3 --exclude bad.txt").exits(2).says("bad.txt: line 2");
}

#[test]
fn a_range_is_spread_evenly_and_each_board_has_its_distance() {
    let sandbox = Sandbox::new();
    let made = |flags: &str| {
        let ran = sandbox
            .solve(&format!("generate --seed 1 --format jsonl --heuristic manhattan {flags}"))
            .exits(0);
        let solved =
            sandbox.solve_input("--format jsonl --heuristic manhattan", &ran.stdout).exits(0);
        assert_eq!(solved.field("length"), ran.field("distance"));
        let mut counts = BTreeMap::<_, u32>::new();
        ran.records()
            .iter()
            .for_each(|it| *counts.entry(it["distance"].as_u64()).or_default() += 1);
        Vec::from_iter(counts.into_values())
    };
    assert_eq!(made("--distance 17-20 --count 10"), [3, 3, 2, 2]);
    assert_eq!(made("--distance 1-5 --count 50 --distinct"), [2, 4, 10, 17, 17]);
    assert_eq!(made("--size 2x2 --metric heavy --distance 1-4 --count 6"), [2, 2, 2]);
    sandbox.solve("generate --size 3x3 --distance 30-32").exits(2).says("none needs more than 31");
    sandbox.solve("generate --distance 9-3").exits(2).says("run backwards");
}

#[test]
fn unsolvable_boards_are_unsolvable() {
    let sandbox = Sandbox::new();
    let made = sandbox.solve("generate --unsolvable --count 50 --goal snail").exits(0).stdout;
    sandbox.solve_input("check", made).exits(0).says("50 unsolvable");
}

/// Listing the boards two moves away would take 25 GB.
#[test]
fn a_large_board_with_many_moves_is_not_listed() {
    let line = "generate --size 200x200 --metric multi-tile --distance 1-2";
    Sandbox::new().solve(line).exits(2).says("32x32");
}
