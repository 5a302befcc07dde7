//! Result files of release 0.1.0, which every later release must resume and merge.
//!
//! Never regenerate the files in `golden/`. A release that writes more adds files of its own.

use crate::support::{Sandbox, records};
use serde_json::json;

const LENGTHS: &str = "2\n31\n0\n-1\n-3\n";

fn with_golden_files() -> Sandbox {
    let sandbox = Sandbox::new();
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/solve/golden");
    for file in folder.read_dir().unwrap().map(Result::unwrap) {
        sandbox.write(file.file_name().to_str().unwrap(), std::fs::read(file.path()).unwrap());
    }
    sandbox
}

#[test]
fn stored_outputs_resume() {
    let sandbox = with_golden_files();
    // The limit leaves no room to search, so an answer that is still there was kept.
    for (name, flags) in [
        ("whole.jsonl", ""),
        ("whole.csv", "--iterations --best-moves --all --moves numbers"),
        ("shard-1.jsonl", "--shard 1/2"),
        ("shard-2.csv", "--shard 2/2"),
    ] {
        let before = sandbox.read(name);
        let line =
            format!("boards.csv --heuristic manhattan --node-limit 1 {flags} -o {name} --resume");
        assert!(matches!(sandbox.solve(&line).says("resuming").code, Some(0 | 1)));
        let valid = |text: &str| {
            Vec::from_iter(text.lines().filter(|line| !line.contains("invalid")).map(str::to_owned))
        };
        assert_eq!(valid(&sandbox.read(name)), valid(&before), "{name}");
    }
}

#[test]
fn stored_shards_merge() {
    let sandbox = with_golden_files();
    let ran = sandbox.solve("merge shard-1.jsonl shard-2.csv --format length").exits(1);
    assert_eq!(ran.stdout, LENGTHS);
    sandbox.solve("merge bound-50.jsonl bound-52.csv -o board.jsonl").exits(0);
    let record = &records(&sandbox.read("board.jsonl"))[0];
    assert_eq!(json!([record["status"], record["length"]]), json!(["optimal", 52]));
}

#[test]
fn stored_outputs_read_as_input() {
    let sandbox = with_golden_files();
    for name in ["whole.jsonl", "whole.csv"] {
        assert_eq!(sandbox.solve(&format!("{name} --format length")).exits(1).stdout, LENGTHS);
    }
}
