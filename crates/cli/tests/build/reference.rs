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
#[ignore = "needs the reference data"]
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
