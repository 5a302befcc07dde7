//! Scrambles, run lengths, pairs and the user's own columns.

use crate::support::{Sandbox, records};
use serde_json::json;

#[test]
fn a_scramble_is_answered_in_its_own_notation() {
    let sandbox = Sandbox::new();
    let line = "--scramble --size 3x3 --goal last --moves tile --run-lengths";
    let ran = sandbox.solve_input(&format!("{line} --format jsonl"), "R2 D2\n").exits(0);
    assert_eq!(
        (ran.field("board"), ran.field("moves")),
        (json!([[0, 2, 3, 1, 5, 6, 4, 7, 8]]), json!(["U2L2"]))
    );
    for _ in 0..2 {
        sandbox.solve(&format!("{line} --board 'R2 D2' --all -o out.csv --resume")).exits(0);
    }
    sandbox.solve("--board '1 2/0 3' --moves numbers --run-lengths").exits(2).says("letters");
    let shown =
        sandbox.solve("show --scramble --size 3x3 --moves tile --board R2 --solution L2").exits(0);
    assert!(shown.stdout.contains("move 2 of 2: L (tile 8 slides left)"), "{shown:?}");
}

#[test]
fn two_boards_are_a_pair_only_when_the_user_says_so() {
    let (sandbox, input) = (Sandbox::new(), "1 2 3/4 0 5\n1 2 3/0 4 5\n");
    assert_eq!(sandbox.solve_input("--format length", input).says("--pairs").stdout, "1\n2\n");
    assert_eq!(sandbox.solve_input("--format length --pairs", input).exits(0).stdout, "1\n");
    assert_eq!(
        sandbox.solve_input("--format length --goal last", input).stderr.matches("--pairs").count(),
        0
    );
    for boards in [
        "--pairs --board '1 2/0 3' --board '0 2/1 3'",
        "--board '1 2/0 3 -> 0 2/1 3'",
        "--board '1 2/0 3' --goal '- 2/1 3'",
    ] {
        assert_eq!(sandbox.solve(&format!("{boards} --format length")).exits(0).stdout, "1\n");
    }
}

#[test]
fn kept_fields_keep_their_values_through_a_resume_and_a_merge() {
    let sandbox = Sandbox::new();
    let lines = [
        r#"{"board": "1 2/0 3", "Model \"x\"": "=A1", "seed": -1.5, "tags": [1, {"a": null}]}"#,
        r#"{"board": "1 2/3 3", "seed": 7}"#,
    ];
    sandbox.write("in.jsonl", lines.join("\n"));
    let line = "in.jsonl --goal last --keep 'Model \"x\"' --keep seed --keep tags --shard 1/1";
    for name in ["out.jsonl", "out.csv"] {
        sandbox.solve(&format!("{line} -o {name} --resume")).exits(1);
        sandbox.solve(&format!("{line} -o {name} --resume")).exits(1).says("1 finished board");
        let merged = sandbox.solve(&format!("merge {name} --format jsonl"));
        assert_eq!(
            (merged.field("Model \"x\"")[0].clone(), merged.field("seed")),
            (json!("=A1"), json!([-1.5, 7]))
        );
    }
    assert_eq!(records(&sandbox.read("out.jsonl"))[0]["tags"], json!([1, {"a": null}]));
    assert!(sandbox.read("out.csv").contains(",'=A1,-1.5,"));
    sandbox
        .solve("in.jsonl --goal last --shard 1/1 -o out.csv --resume")
        .exits(2)
        .says("other columns");
    sandbox
        .solve(&format!("{line} --keep more -o out.jsonl --resume"))
        .exits(2)
        .says("without --keep more");
    sandbox.solve("check in.jsonl --keep absent").says("no board has a column or key absent");
    sandbox.solve("in.jsonl --keep length").exits(2).says("rename");
}

#[test]
fn a_grade_says_what_remains_and_which_moves_were_wasted() {
    let (sandbox, line) = (Sandbox::new(), "grade --goal last --keep model");
    let input = "board,model,response\n1 2 3/4 0 5,m1,\"I said \"\"go\"\".\nSo \"\"left\"\" it is.\nAnswer: L R\"\n";
    let ran = sandbox.solve_input(&format!("{line} --format jsonl"), input).exits(0);
    assert_eq!(
        json!(["status", "remaining", "model"].map(|it| ran.field(it))),
        json!([["incomplete"], [1], ["m1"]])
    );
    assert!(sandbox.solve_input(line, input).stdout.contains("move 1"));
}

#[test]
fn a_command_of_the_other_program_is_pointed_to() {
    let sandbox = Sandbox::new();
    sandbox.solve("build 7-8").exits(2).says("run pdb-build build");
    sandbox.solve("--size 3x3 tune").exits(2).says("run pdb-build tune");
    sandbox.build("solve in.txt").exits(2).says("run pdb-solve solve");
}
