//! Tables against published counts of their entries at each depth.

use crate::support::{Sandbox, reference};
use serde_json::Value;

fn rows(name: &str) -> Vec<Vec<String>> {
    let text = std::fs::read_to_string(reference(name)).unwrap();
    text.lines().skip(1).map(|line| line.split('\t').map(str::to_owned).collect()).collect()
}

fn assert_histogram(size: &str, tiles: &str, kind: &str, counts: &str) {
    let modifier = if kind == "classic" { ":classic" } else { "" };
    let line = format!("tiles={tiles}{modifier} --size {size} --goal first --format jsonl");
    let expected: Value = serde_json::from_str(&format!("[[{counts}]]")).unwrap();
    assert_eq!(Sandbox::new().build(&line).exits(0).field("histogram"), expected, "{line}");
}

#[test]
#[ignore = "needs the reference data"]
fn reference_histograms_match() {
    let rows = rows("sets/histograms.tsv");
    assert!(rows.len() >= 5);
    rows.iter().for_each(|row| assert_histogram(&row[0], &row[1], &row[2], &row[4]));
}

#[test]
#[ignore = "is slow, and needs the reference data"]
fn reference_depth_counts_match_tables_of_every_tile() {
    let tiles = |size: &str| size.parse::<tilepdb_puzzle::Size>().unwrap().cells() - 1;
    let mut rows = rows("sets/depth-counts.tsv");
    // No table holds more tiles.
    rows.retain(|row| tiles(&row[0]) <= 11);
    assert!(rows.len() >= 7);
    for (row, kind) in rows.iter().flat_map(|row| [(row, "zero-aware"), (row, "classic")]) {
        assert_histogram(&row[0], &format!("1-{}", tiles(&row[0])), kind, &row[2]);
    }
}

/// Checks those rows that have a number of states in this range.
fn assert_partial_goals(states: std::ops::Range<u64>, count: usize) {
    let mut rows = rows("sets/partial-goal-depth-counts.tsv");
    let total = |row: &[String]| row[4].split(',').map(|it| it.parse::<u64>().unwrap()).sum();
    rows.retain(|row| states.contains(&total(row)));
    assert_eq!(rows.len(), count);
    for row in rows {
        let flags = [("size", 0), ("metric", 1), ("only", 2), ("alike", 3)]
            .into_iter()
            .filter(|it| !row[it.1].is_empty());
        let line = String::from_iter(flags.map(|(flag, at)| format!("--{flag} {} ", row[at])));
        let ran = Sandbox::new().build(&(line + "--format jsonl")).exits(0);
        assert_eq!(ran.records().pop().unwrap()["histogram"].to_string(), format!("[{}]", row[4]));
    }
}

#[test]
#[ignore = "needs the reference data"]
fn reference_depth_counts_match_tables_of_small_partial_goals() {
    assert_partial_goals(0..200_000_000, 10);
}

#[test]
#[ignore = "is slow"]
fn reference_depth_counts_match_tables_of_large_partial_goals() {
    assert_partial_goals(200_000_000..u64::MAX, 3);
}

#[test]
#[ignore = "is slow"]
fn reference_tables_of_the_15_puzzle_pass_the_verifier() {
    let sandbox = Sandbox::new();
    let sizes = sandbox.build("--format jsonl").exits(0).field("bytes");
    let sizes = Vec::from_iter(sizes.as_array().unwrap().iter().map(|n| n.as_u64().unwrap()));
    assert!(sizes[0] + sizes[1] <= 210_000_000 && sizes[2] + sizes[3] <= 790_000_000);
    let statuses = sandbox.build("verify --format jsonl").exits(0).field("status");
    assert_eq!(statuses, serde_json::json!(["ok", "ok", "ok", "ok", "ok"]));
}
