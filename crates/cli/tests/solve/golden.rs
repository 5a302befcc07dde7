//! Result files and checkpoints of each release, which every later one must resume and merge. Those of 0.1.0 are
//! in `golden/` itself.
//!
//! Never regenerate the files in `golden/`. A release that writes more adds files of its own.

use crate::support::{Sandbox, records};
use serde_json::json;

const LENGTHS: &str = "2\n31\n0\n-1\n-3\n";

/// With the files of 0.1.0, and then those of the folder of a later release.
fn with_golden_files(later: Option<&str>) -> Sandbox {
    let sandbox = Sandbox::new();
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/solve/golden");
    let files = ["checkpoints", ""]
        .into_iter()
        .chain(later)
        .map(|name| folder.join(name).read_dir().unwrap());
    for file in files.flatten().map(Result::unwrap).filter(|f| f.path().is_file()) {
        sandbox.write(file.file_name().to_str().unwrap(), std::fs::read(file.path()).unwrap());
    }
    sandbox
}

#[test]
fn stored_outputs_resume() {
    let sandbox = with_golden_files(None);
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
    let sandbox = with_golden_files(None);
    let ran = sandbox.solve("merge shard-1.jsonl shard-2.csv --format length").exits(1);
    assert_eq!(ran.stdout, LENGTHS);
    sandbox.solve("merge bound-50.jsonl bound-52.csv -o board.jsonl").exits(0);
    let record = &records(&sandbox.read("board.jsonl"))[0];
    assert_eq!(json!([record["status"], record["length"]]), json!(["optimal", 52]));
}

#[test]
fn stored_outputs_read_as_input() {
    let sandbox = with_golden_files(None);
    for name in ["whole.jsonl", "whole.csv"] {
        assert_eq!(sandbox.solve(&format!("{name} --format length")).exits(1).stdout, LENGTHS);
    }
}

/// A checkpoint with `nodes` added to the work of its unfinished iteration. They reach the record
/// only if the search goes on inside that iteration.
pub fn with_more_nodes(mut file: Vec<u8>, nodes: u64) -> Vec<u8> {
    let number = |file: &[u8], at: usize| u64::from_le_bytes(file[at..at + 8].try_into().unwrap());
    let after_list = |at: usize, item_bytes| at + 8 + number(&file, at) as usize * item_bytes;
    let search = after_list(20, 4);
    let iterations = after_list(search, 1) + 4;
    let generated = after_list(iterations, 20) + 12;
    let more = number(&file, generated) + nodes;
    file[generated..generated + 8].copy_from_slice(&more.to_le_bytes());
    let (body, checksum) = file.split_last_chunk_mut().unwrap();
    *checksum = crc32fast::hash(body).to_le_bytes();
    file
}

/// Each `.jsonl` file beside a checkpoint is what its release printed for the same search, unbroken.
#[test]
fn stored_checkpoints_go_on_inside_their_iteration() {
    const MARK: u64 = 1_000_000_000_000;
    let first = ["tables", "tables-share", "conflict", "dual-share"].map(|name| (None, name));
    for (release, name) in
        first.into_iter().chain(["tables", "conflict"].map(|name| (Some("0.2.0"), name)))
    {
        let sandbox = with_golden_files(release);
        let unbroken = &records(&sandbox.read(&format!("{name}.jsonl")))[0];
        let stored = std::fs::read(sandbox.path(&format!("{name}.checkpoint"))).unwrap();
        sandbox.write(&format!("{name}-resumed.jsonl.checkpoint-1"), with_more_nodes(stored, MARK));

        let (board, heuristic) = (&unbroken["board"], unbroken["heuristic"].as_str().unwrap());
        let share = if name.ends_with("share") { "--bound 66 --shard 2/3" } else { "" };
        let flags = format!("--goal first --heuristic '{heuristic}' {share} --resume");
        sandbox.solve(&format!("--board '{board}' {flags} -o {name}-resumed.jsonl"));
        let resumed = &records(&sandbox.read(&format!("{name}-resumed.jsonl")))[0];
        assert_eq!(resumed["generated"], unbroken["generated"].as_u64().unwrap() + MARK, "{name}");
        for field in ["status", "moves", "lower_bound", "expanded", "exhausted", "split"] {
            assert_eq!(resumed[field], unbroken[field], "{field} of {name}");
        }
    }
}

/// A later release adds columns. A file that lacks one goes on with the columns that it has.
#[test]
fn a_csv_file_without_a_column_resumes_and_merges() {
    let sandbox = Sandbox::new();
    sandbox.write("boards.txt", "1 2 3/4 0 5\n1 2 3/0 4 5\n0 2 3/1 4 5\n2 0 3/1 4 5\n");
    let shard = |index| format!("boards.txt --shard {index}/2 -o {index}.csv --resume");
    for index in [1, 2] {
        sandbox.solve(&shard(index)).exits(0);
    }
    let whole = sandbox.read("1.csv");
    let older = whole.lines().take(2).map(|line| line.split_once(',').unwrap().1.to_owned() + "\n");
    sandbox.write("1.csv", String::from_iter(older));
    sandbox.solve(&shard(1)).exits(0).says("resuming after 1 finished board");
    let columns = |text: &str| Vec::from_iter(text.lines().map(|line| line.split(',').count()));
    assert_eq!(columns(&sandbox.read("1.csv")), [columns(&whole)[0] - 1; 3]);
    assert_eq!(sandbox.solve("merge 1.csv 2.csv --format length").exits(0).stdout, "1\n2\n3\n4\n");
}

/// That release wrote JSON Lines under the extension `.json`, and a line break in CSV as `\n`.
#[test]
fn the_outputs_of_0_2_0_resume_and_merge() {
    let sandbox = with_golden_files(Some("0.2.0"));
    let merged = sandbox.solve("merge shard-1.json shard-2.csv --format length").exits(1);
    assert_eq!(merged.stdout, LENGTHS);

    let resume = "boards.csv --heuristic manhattan --node-limit 1 --resume";
    let (lines, table) = (records(&sandbox.read("whole.json")), sandbox.read("whole.csv"));
    sandbox.solve(&format!("{resume} -o whole.json")).exits(1).says("after 4 finished boards");
    let array: Vec<serde_json::Value> = serde_json::from_str(&sandbox.read("whole.json")).unwrap();
    assert_eq!((array.len(), &array[..4]), (5, &lines[..4]));
    let flags = "--iterations --best-moves --all --moves numbers -o whole.csv";
    sandbox.solve(&format!("{resume} {flags}")).exits(1).says("after 4 finished boards");
    assert_eq!(sandbox.read("whole.csv"), table);

    let line = "own.csv --goal last --heuristic manhattan --keep threads -o limit.csv --resume";
    sandbox.solve(line).exits(0).says("after 1 finished board");
    assert_eq!(sandbox.solve("limit.csv --format length").exits(0).stdout, "1\n31\n");

    let rows = "--heuristic manhattan --heuristic linear-conflict --node-limit 1 --format jsonl";
    let ran = sandbox.solve(&format!("compare boards.csv {rows} --records compare.csv --resume"));
    assert_eq!((ran.field("solved"), ran.field("threads")), (json!([3, 3]), json!([null, null])));
}
