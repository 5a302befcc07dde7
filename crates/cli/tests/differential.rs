//! The shipped sets, and random boards under two searches that share neither tables nor loop.

#[path = "support/mod.rs"]
mod support;

use std::path::Path;
use support::Sandbox;

#[test]
fn auto_agrees_with_the_textbook_search_on_classic_tables() {
    let sandbox = Sandbox::with_shared_tables();
    sandbox
        .solve("generate --size 4x4 --goal last --count 40 --seed 7 --output boards.txt")
        .exits(0);
    let lengths =
        |flags| sandbox.solve(&format!("boards.txt --format length {flags}")).exits(0).stdout;
    let auto = lengths("");
    assert_eq!(auto.lines().count(), 40);
    assert_eq!(auto, lengths("--heuristic 6-6-3:classic --textbook"));
}

#[test]
fn the_shipped_sets_have_the_boards_of_their_seeds_and_the_right_lengths() {
    let sandbox = Sandbox::with_shared_tables();
    for name in ["sample-4x4.tsv", "uniform-4x4.tsv"] {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../data").join(name);
        let text = std::fs::read_to_string(path).unwrap();
        let command = text.lines().next().unwrap().strip_prefix("# pdb-solve ").unwrap();
        let generated = sandbox.solve(command).exits(0).stdout;
        let shipped = sandbox.solve_input("--format jsonl", &text).exits(0).records();
        let again = sandbox.solve_input("--format jsonl", generated).exits(0).records();
        assert_eq!(shipped.len(), again.len());
        for (shipped, again) in shipped.iter().zip(&again) {
            assert_eq!(
                (&shipped["board"], &shipped["expected"]),
                (&again["board"], &again["length"])
            );
        }
    }
}
