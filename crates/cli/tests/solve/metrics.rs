//! The metric rule, and that no length of one metric is taken for another.

use crate::support::Sandbox;
use serde_json::json;

/// It takes 3 single steps, 2 multi-tile moves, and a cost of 6.
const BOARD: &str = "0 1 2/4 5 3";

#[test]
fn the_metric_is_the_flag_else_that_of_the_file() {
    let sandbox = Sandbox::new();
    let files = [
        format!("# metric: heavy\n{BOARD}\t6\n# Metric = MTM (any slide)\n{BOARD}\t2\n"),
        format!("board,Metric,length\n{BOARD},heavy,6\n{BOARD},Multi-Tile,2\n"),
        format!(
            r#"{{"boards": [{{"board": "{BOARD}"}}, {{"board": "{BOARD}", "metric": "multi_tile"}}], "metric": "heavy"}}"#
        ),
    ];
    for file in &files {
        let ran = sandbox.solve_input("--format jsonl", file).exits(0);
        assert_eq!(ran.field("metric"), json!(["heavy", "multi-tile"]), "{file}");
        let ran = ran.says("2 multi-tile moves, 6 cost units and");
        assert_eq!(ran.field("length"), json!([6, 2]));
        assert_eq!(sandbox.solve_input("--format length", ran.stdout).exits(0).stdout, "6\n2\n");
        sandbox.solve_input("check", file).exits(0).says("metric: heavy, multi-tile");
        sandbox.solve_input("compare", file).exits(2).says("a comparison is in one metric");
    }
    let ran = sandbox.solve_input("--format jsonl --metric heavy", &files[1]).exits(0);
    assert_eq!((ran.field("length"), ran.field("expected")), (json!([6, 6]), json!([6, null])));
    ran.says("its lengths are multi-tile ones, so under --metric heavy they are not checked");
    sandbox.solve("--metric light").exits(2).says("multi-tile");
}

#[test]
fn a_claim_is_checked_only_in_its_own_metric() {
    let (sandbox, file) = (Sandbox::new(), format!("board,length\n{BOARD},3\n"));
    let ran = sandbox.solve_input("--format jsonl --metric multi-tile", &file).exits(0);
    assert_eq!(ran.says("add the line '# metric: multi-tile'").field("expected"), json!([null]));
    let ran = sandbox.solve_input("--format jsonl", format!("# metric: mtm\n{file}")).exits(1);
    assert_eq!(
        ran.field("message"),
        json!(["the input expected 3 multi-tile moves, but the shortest solution has 2"])
    );
    sandbox.solve_input("check", format!("# metric: heavy\n{file}")).exits(1);
    let ran = sandbox.solve_input("--format length", format!("# metric: accuracy\n{file}"));
    assert_eq!(ran.exits(0).says("line 1: \"accuracy\" is not single-tile").stdout, "3\n");
}

#[test]
fn a_run_goes_on_and_is_merged_only_in_its_own_metric() {
    let sandbox = Sandbox::new();
    sandbox.write("in.txt", format!("# goal: last\n{BOARD}\n1 2 3/4 0 5\n"));
    for name in ["out.csv", "out.jsonl"] {
        sandbox.solve(&format!("in.txt -o {name} --metric heavy")).exits(0);
        let before = sandbox.read(name);
        sandbox
            .solve(&format!("in.txt -o {name} --resume"))
            .exits(2)
            .says("it is in the heavy metric");
        sandbox.solve(&format!("in.txt -o {name} --resume --metric heavy")).exits(0);
        assert_eq!(sandbox.read(name), before);
    }
    let old_header = sandbox.read("out.csv").split_once(",metric").unwrap().0.to_owned();
    sandbox.write("old.csv", old_header + "\n");
    sandbox.solve("in.txt -o old.csv --resume --metric heavy").exits(2).says("no column metric");

    for (name, flags) in [("1", "1/2 --metric heavy"), ("2", "2/2 --metric heavy"), ("3", "2/2")] {
        sandbox.solve(&format!("in.txt -o {name}.jsonl --shard {flags}")).exits(0);
    }
    assert_eq!(sandbox.solve("merge 1.jsonl 2.jsonl --format length").exits(0).stdout, "6\n5\n");
    sandbox.solve("merge 1.jsonl 3.jsonl").exits(2).says("the metric");
    sandbox.solve("merge 1.jsonl 2.jsonl --metric multi-tile").exits(2).says("in the heavy metric");
}

#[test]
fn the_shares_of_a_multi_tile_bound_prove_the_next_length() {
    let sandbox = Sandbox::new();
    let flags = "--board '8 6 7/2 5 4/3 0 1' --metric multi-tile --heuristic manhattan";
    let length: u32 =
        sandbox.solve(&format!("{flags} --format length")).stdout.trim().parse().unwrap();
    for (name, bound) in [("two", length - 2), ("one", length - 1), ("at", length)] {
        for shard in 1..=2 {
            sandbox.solve(&format!(
                "{flags} --bound {bound} --shard {shard}/2 -o {name}{shard}.jsonl"
            ));
        }
    }
    let merged = |name| sandbox.solve(&format!("merge {name}1.jsonl {name}2.jsonl --format jsonl"));
    assert_eq!(merged("two").field("lower_bound"), json!([length - 1]));
    let all = sandbox.solve("merge one1.jsonl one2.jsonl at1.jsonl at2.jsonl --format jsonl");
    assert_eq!((all.field("status"), all.field("length")), (json!(["optimal"]), json!([length])));
}

#[test]
fn the_other_commands_count_in_the_metric() {
    let (sandbox, flags) = (Sandbox::new(), format!("--board '{BOARD}' --metric heavy"));
    let ran = sandbox.solve(&format!("estimate {flags} --format jsonl")).exits(0);
    assert_eq!((ran.field("h"), ran.field("metric")), (json!([6]), json!(["heavy"])));
    let ran = sandbox.solve(&format!("grade {flags} --solution DURRD --format jsonl")).exits(0);
    assert_eq!((ran.field("excess"), ran.field("wasted")), (json!([8]), json!([[1]])));
    assert!(
        sandbox.solve(&format!("show {flags}")).stdout.starts_with("start: 6 cost units, optimal")
    );
    assert_eq!(
        sandbox
            .solve(&format!("compare {flags} --heuristic none --format jsonl"))
            .field("mean_length"),
        json!([6.0])
    );
    for format in ["text", "csv"] {
        let line = format!(
            "generate --seed 0 --size 3x3 --metric multi-tile --distance 17 --count 2 --format {format}"
        );
        let boards = sandbox.solve(&line).exits(0).stdout;
        assert_eq!(sandbox.solve_input("--format length", boards).exits(0).stdout, "17\n17\n");
    }
}

#[test]
fn the_new_tables_are_listed_verified_and_mended() {
    let sandbox = Sandbox::new();
    let tables = [
        "classes=1,2/3-5:no-reflect --size 2x4 --goal '7 2 4 1/3 0 6 5' --metric heavy",
        "classes=1,2/3-5:no-reflect --size 3x3 --metric multi-tile",
        "classes=1-7:compressed --metric multi-tile",
        "tiles=2,6:no-reflect --size 3x3 --goal '3 8 1/0 5 7/2 6 4' --metric heavy",
    ];
    for table in tables {
        let built = sandbox.build(&format!("{table} --format jsonl")).exits(0).records().remove(0);
        let path = built["path"].as_str().unwrap();
        let info = sandbox.build(&format!("info '{path}' --format jsonl")).exits(0);
        assert_eq!(info.field("metric"), json!([table.rsplit(' ').next()]));
        let bytes = std::fs::read(path).unwrap();
        crate::support::overwrite(path.as_ref(), &bytes[..bytes.len() - 1]);
        let message =
            sandbox.build(&format!("verify '{path}' --format jsonl")).exits(1).field("message");
        sandbox
            .build(message[0].as_str().unwrap().split_once("run: pdb-build").unwrap().1)
            .exits(0);
        assert!(std::fs::read(path).unwrap() == bytes, "{message}");
        sandbox.build(&format!("export {table} --output out")).exits(2).says("only single-tile");
    }
    assert_eq!(
        sandbox.build("verify --format jsonl").exits(0).field("status"),
        json!(vec!["ok"; 4])
    );
    assert_eq!(
        sandbox.build("list --format jsonl").exits(0).field("kind"),
        json!(["relabelled", "weighted", "relabelled", "compressed"])
    );
    sandbox.build(&format!("remove {}", tables[2])).exits(0);
    assert_eq!(sandbox.build("list --format jsonl").records().len(), 3);
}
