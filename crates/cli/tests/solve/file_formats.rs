//! A file is what its extension says, and values pass through it unchanged.

use crate::boards::HARDEST;
use crate::support::Sandbox;
use serde_json::{Value, json};

const INPUT: &str = "id,board,note\n\"two\nlines\",1 2 3/4 0 5,\"a\tb, \"\"c\"\"\n\n# d\"\nhard,8 6 7/2 5 4/3 0 1,-1.0\nlast,1 2/0 3,-2.5e-05\n";

fn array(text: &str) -> Vec<Value> {
    serde_json::from_str(text).expect(text)
}

#[test]
fn json_is_one_array_and_tsv_has_tabs() {
    let sandbox = Sandbox::new();
    sandbox.write("in.txt", crate::boards::file([HARDEST, "1 2/0 3"]));
    let commands = [
        "solve in.txt",
        "check in.txt",
        "estimate in.txt",
        "grade in.txt --solution R",
        "generate --count 2",
        "compare in.txt --heuristic manhattan --heuristic misplaced",
    ];
    for command in commands {
        assert_eq!(
            array(&sandbox.solve(&format!("{command} --format json")).exits(0).stdout).len(),
            2
        );
        for name in ["out.json", "out.tsv"] {
            sandbox.solve(&format!("{command} -o {name} --force")).exits(0);
        }
        let (items, table) = (array(&sandbox.read("out.json")), sandbox.read("out.tsv"));
        let cells = Vec::from_iter(table.lines().map(|line| line.split('\t').count()));
        assert_eq!(
            (items.len(), cells),
            (2, vec![items[0].as_object().unwrap().len(); 3]),
            "{command}"
        );
    }
    assert_eq!(array(&sandbox.solve("generate --count 0 --format json").exits(0).stdout).len(), 0);
    sandbox.solve("in.txt --shard 3/3 -o empty.json").exits(0);
    assert_eq!(array(&sandbox.read("empty.json")).len(), 0);
}

#[test]
fn every_format_resumes_from_any_byte_and_merges_with_its_values_unchanged() {
    let sandbox = Sandbox::new();
    sandbox.write("in.csv", INPUT);
    let notes = json!(["a\tb, \"c\"\n\n# d", -1.0, -2.5e-05]);
    for format in ["jsonl", "json", "csv", "tsv"] {
        let name = format!("out.{format}");
        let line = format!(
            "in.csv --goal last --heuristic manhattan --keep note --shard 1/1 -o {name} --resume"
        );
        sandbox.solve(&format!("{line} --node-limit 100")).exits(1);
        let first_try = sandbox.read(&name);
        let breaks = first_try.match_indices('\n').flat_map(|(at, _)| [at - 1, at + 1]);
        for cut in breaks.filter(|&cut| format != "json" || cut > 1) {
            sandbox.write(&name, &first_try[..cut]);
            sandbox.solve(&line).exits(0);
            for reader in ["merge", "solve --keep note"] {
                let ran = sandbox.solve(&format!("{reader} {name} --format jsonl")).exits(0);
                assert_eq!(
                    ran.field("id"),
                    json!(["two\nlines", "hard", "last"]),
                    "{format}, {cut}"
                );
                assert_eq!((ran.field("length"), &ran.field("note")), (json!([1, 31, 1]), &notes));
            }
        }
    }
    assert_eq!(array(&sandbox.read("out.json")).len(), 3);
    assert!(
        sandbox.read("out.csv").contains(",-1.0\n")
            && sandbox.read("out.csv").ends_with(",-2.5e-05\n")
    );
}

#[test]
fn a_stray_quote_does_not_cost_the_records_after_it() {
    let sandbox = Sandbox::new();
    sandbox.write("in.txt", crate::boards::file(["1 2/0 3"; 3]));
    sandbox.solve("in.txt -o out.csv").exits(0);
    let damaged = sandbox.read("out.csv").replacen("in.txt", "\"in.txt", 1);
    sandbox.write("out.csv", &damaged);
    sandbox.solve("in.txt -o out.csv --resume").exits(2).says("line 2: a quote is not closed");
    assert_eq!(sandbox.read("out.csv"), damaged);
}

#[test]
fn the_format_length_never_calls_a_solved_board_a_limit() {
    let sandbox = Sandbox::new();
    let board = format!("--goal last --board '{HARDEST}' --heuristic manhattan");
    sandbox.solve(&format!("{board} --weight 3 --shard 1/1 -o shard.jsonl")).exits(0);
    assert_eq!(
        sandbox
            .solve("merge shard.jsonl --format length")
            .exits(2)
            .says("not proved shortest")
            .stdout,
        ""
    );
    assert_eq!(sandbox.solve(&format!("{board} --bound 40 --format length")).exits(2).stdout, "");
}

#[test]
fn a_weight_runs_as_it_is_named() {
    let line = format!(
        "--goal last --board '{HARDEST}' --heuristic manhattan --iterations --format jsonl"
    );
    let record =
        &Sandbox::new().solve(&format!("{line} --search ida:weight=50")).exits(0).records()[0];
    assert_eq!(
        json!([record["search"], record["iterations"][0]["bound"]]),
        json!(["ida:weight=50", 50 * 21])
    );
}
