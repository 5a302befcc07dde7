//! `pdb-build tune`. The boards are small enough for the search to run out of candidates, so that
//! no result depends on the clock.

use crate::support::{self, Sandbox};
use crate::{number, with_boards};

const SMALL: &str = "tune --size 3x3 --max-bytes 12kB --time-limit 100 --format jsonl";

#[test]
fn the_ranking_is_in_order_within_budget_ready_to_use_and_leaves_nothing() {
    let sandbox = with_boards("3x3", 300);
    let rows =
        sandbox.build(&format!("{SMALL} --heuristic tiles=1,6,8/2,4,7/3,5")).exits(0).records();
    assert!(!sandbox.tables.exists());
    assert!(rows.len() > 2 && rows.is_sorted_by_key(|row| number(row, "mean_generated")));
    assert_eq!(rows.last().unwrap()["heuristic"], "tiles=1,6,8/2,4,7/3,5");
    assert!(number(&rows[0], "table_bytes") <= 12e3);

    let best = rows[0]["heuristic"].as_str().unwrap();
    let line = format!("compare boards.txt --heuristic tiles=1,6,8/2,4,7/3,5 --heuristic {best}");
    let compared = sandbox.solve(&format!("{line} --format jsonl")).exits(0).records();
    assert!(number(&compared[1], "ratio") < 0.8, "{compared:?}");
    assert_eq!(compared[1]["table_bytes"], rows[0]["table_bytes"]);
    assert!((number(&compared[1], "mean_h") - number(&rows[0], "mean_h")).abs() < 1.0);
}

#[test]
fn a_seed_gives_the_same_ranking_on_any_threads() {
    let ranking = |flags: &str| {
        let ran = Sandbox::new().build(&format!("{SMALL} {flags}")).exits(0);
        (ran.field("heuristic"), ran.field("mean_generated"))
    };
    let first = ranking("--seed 1 --threads 1");
    assert_eq!(first, ranking("--seed 1 --threads 3"));
    assert_ne!(first.1, ranking("--seed 2").1);
}

#[test]
fn any_named_heuristic_is_ranked_and_a_hopeless_one_does_not_stall_the_rest() {
    let line = "tune --size 3x3 --goal snail --time-limit 100 --format jsonl --heuristic none \
        --heuristic 'max(tiles=1-4/5-8 walking-distance)'";
    let rows = Sandbox::new().build(line).exits(0).says("none needs over").records();
    let names = Vec::from_iter(rows.iter().map(|row| row["heuristic"].as_str().unwrap()));
    assert_eq!(names, ["tiles=1-8", "max(tiles=1-4/5-8 walking-distance)", "none"]);
    assert!(rows[2]["mean_generated"].is_null());
}

#[test]
fn what_cannot_be_tuned_is_refused() {
    for (flags, cause) in [
        ("--size 7x7", "36 cells"),
        ("--size 1x9", "nothing to tune"),
        ("--max-bytes 10", "raise --max-bytes"),
        ("--size 3x3 --heuristic 7-8", "4x4"),
        ("--size 3x3 --heuristic classes=1-3/4-8", "cannot rank"),
        ("--size 5x5 --time-limit 0.000001", "raise --time-limit"),
    ] {
        Sandbox::new().build(&format!("tune {flags}")).exits(2).says(cause);
    }
}

#[cfg(unix)]
#[test]
fn a_signal_ends_it() {
    let sandbox = Sandbox::new();
    let line = "tune --max-bytes 4MB --time-limit 1h --output ranking.csv";
    let child = sandbox.command(support::PDB_BUILD, line).spawn().unwrap();
    support::wait_until(|| sandbox.path("ranking.csv").exists());
    support::signal(&child, "INT");
    support::Ran::from(child.wait_with_output().unwrap()).dies_of(2);
    assert!(!sandbox.tables.exists());
}
