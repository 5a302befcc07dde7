//! `adaptive`, on two of Korf and Felner's boards. Its pool takes a while to build.

use crate::boards::untimed;
use crate::support::{PDB_SOLVE, Sandbox, records, reference};
use serde_json::{Value, json};
use std::time::Duration;

/// A sandbox whose `in.tsv` has the board of this number.
fn with_board(sandbox: Sandbox, id: &str) -> Sandbox {
    let set = std::fs::read_to_string(reference("sets/korf-felner50.tsv")).unwrap();
    let is_kept =
        |line: &&str| ["# goal: first", "id", id].contains(&line.split('\t').next().unwrap());
    sandbox.write("in.tsv", Vec::from_iter(set.lines().filter(is_kept)).join("\n"));
    sandbox
}

fn solved(sandbox: &Sandbox, flags: &str) -> Value {
    untimed(sandbox.solve(&format!("in.tsv --format jsonl {flags}")).exits(0).records()).remove(0)
}

#[test]
#[ignore = "needs the reference data"]
#[cfg(unix)]
fn neither_threads_nor_interruptions_change_its_moves_or_counts() {
    let sandbox = with_board(Sandbox::with_shared_tables(), "16");
    let unbroken = solved(&sandbox, "--threads 1");
    assert_eq!((&unbroken["heuristic"], &unbroken["length"]), (&json!("adaptive"), &json!(96)));
    // Under `two-way` the last complete iteration alone has over 400 million.
    assert!(unbroken["generated"].as_u64().unwrap() < 300_000_000);
    // The stops fall in the beams, in the choice and in the proof.
    let stops = (0..).take_while(|run| {
        let line = format!("in.tsv -o out.jsonl --resume --threads {}", 1 + run % 3);
        let child = sandbox.command(PDB_SOLVE, &line).spawn().unwrap();
        std::thread::sleep(Duration::from_millis(200 + 150 * run));
        crate::support::signal(&child, if run % 4 == 3 { "KILL" } else { "TERM" });
        !child.wait_with_output().unwrap().status.success()
    });
    assert!(stops.count() >= 3);
    assert_eq!(untimed(records(&sandbox.read("out.jsonl"))), [unbroken]);
}

#[test]
#[ignore = "needs the reference data"]
fn its_shares_make_one_choice_and_prove_the_bound() {
    let sandbox = with_board(Sandbox::with_shared_tables(), "16");
    for n in 1..=3 {
        sandbox.solve(&format!("in.tsv --bound 94 --shard {n}/3 --threads {n} -o {n}.jsonl"));
    }
    let merged = sandbox.solve("merge 1.jsonl 2.jsonl 3.jsonl --format jsonl");
    assert_eq!(merged.field("lower_bound"), json!([96]));
}

#[test]
#[ignore = "is slow, and needs the reference data"]
fn it_lists_the_same_solutions_and_best_moves_as_two_way() {
    let sandbox = with_board(Sandbox::with_shared_tables(), "38");
    let [adaptive, two_way] = ["adaptive", "two-way"]
        .map(|name| solved(&sandbox, &format!("--heuristic {name} --all --best-moves")));
    for field in ["length", "solutions", "best_moves"] {
        assert!(!adaptive[field].is_null() && adaptive[field] == two_way[field], "{field}");
    }
}

#[test]
#[ignore = "needs the reference data"]
fn auto_builds_no_pool_for_an_easy_board_and_is_two_way_where_it_may_not_build() {
    let sandbox = with_board(Sandbox::new(), "38");
    assert_eq!(solved(&sandbox, "")["heuristic"], "adaptive");
    assert_eq!(sandbox.build("list --format jsonl").exits(0).records().len(), 7);
    assert_eq!(solved(&sandbox, "--no-build")["heuristic"], "two-way");
    for flags in ["--heuristic adaptive --no-build", "--heuristic adaptive-large"] {
        sandbox.solve(&format!("in.tsv {flags}")).exits(2).says("pdb-build adaptive");
    }
}
