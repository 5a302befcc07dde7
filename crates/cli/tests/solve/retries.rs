//! What is known about a board never gets worse, whatever is tried next.

use crate::boards::{self, HARD, HARDEST};
use crate::support::{PDB_SOLVE, Sandbox, records};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::time::Duration;
use tilepdb_puzzle::random::Rng;

fn only_record(sandbox: &Sandbox) -> Value {
    let [record] = records(&sandbox.read("out.jsonl")).try_into().unwrap();
    record
}

#[test]
fn a_try_that_meets_a_limit_or_is_refused_keeps_the_solution_and_the_bound() {
    let sandbox = Sandbox::new();
    let retry =
        |flags: &str| sandbox.solve(&format!("--board '{HARD}' -o out.jsonl --resume {flags}"));
    retry("--heuristic manhattan --weight 2").exits(0);
    let weighted = only_record(&sandbox);
    retry("--heuristic manhattan --node-limit 2e5").exits(1);
    let best = only_record(&sandbox);
    assert_eq!(
        [&best["status"], &best["search"], &best["moves"]],
        [&json!("solved"), &weighted["search"], &weighted["moves"]]
    );
    assert!(best["lower_bound"].as_u64() > weighted["lower_bound"].as_u64(), "{best}");
    retry("--heuristic manhattan --node-limit 10").exits(1);
    assert_eq!(only_record(&sandbox)["lower_bound"], best["lower_bound"]);
    let before = sandbox.read("out.jsonl");
    retry("--heuristic 6-6-6-6").exits(2).says("6-6-6-6");
    assert_eq!(sandbox.read("out.jsonl"), before);
}

#[test]
fn a_lower_limit_keeps_the_bound_that_was_proved() {
    let sandbox = Sandbox::new();
    let bounds = ["2e5", "10"].map(|limit| {
        let line = format!(
            "--board '{HARD}' --heuristic manhattan -o out.jsonl --resume --node-limit {limit}"
        );
        sandbox.solve(&line).exits(1);
        only_record(&sandbox)["lower_bound"].clone()
    });
    assert_eq!(bounds[0], bounds[1]);
    assert!(only_record(&sandbox)["message"].as_str().unwrap().contains("an earlier try proved"));
}

/// Release 0.1.0 could leave the worse record last, and two runs on one file leave a board twice.
#[test]
fn the_records_of_one_board_in_a_file_are_combined_by_resume_and_by_merge() {
    let sandbox = Sandbox::new();
    let line = format!("--board '{HARDEST}' --heuristic manhattan --shard 1/1 --anytime");
    let try_with = |flags: &str| sandbox.solve(&format!("{line} --format jsonl {flags}")).stdout;
    let best = try_with("");
    let worse = best
        .replace("\"optimal\"", "\"solved\"")
        .replace("\"lower_bound\":31", "\"lower_bound\":21");
    assert_ne!(best, worse);
    for contents in [[&best, &worse], [&worse, &best], [&best, &best]] {
        sandbox.write("out.jsonl", contents.map(String::as_str).concat());
        assert_eq!(
            sandbox.solve("merge out.jsonl --format jsonl").field("status"),
            json!(["optimal"])
        );
        sandbox.solve(&format!("{line} -o out.jsonl --resume")).exits(0).says("1 finished board");
        assert_eq!(sandbox.read("out.jsonl"), best);
    }
}

#[test]
fn a_limit_while_listing_keeps_the_shortest_solution() {
    let sandbox = Sandbox::new();
    let line = format!("--board '{HARDEST}' --heuristic manhattan");
    let nodes =
        sandbox.solve(&format!("{line} --format jsonl")).field("generated")[0].as_u64().unwrap();
    for (flag, list) in [("--best-moves", "best_moves"), ("--all", "solutions")] {
        let line = format!("{line} {flag} -o out.jsonl");
        for retry in
            [format!("--force --node-limit {}", nodes + 10), "--resume --node-limit 10".to_owned()]
        {
            sandbox.solve(&format!("{line} {retry}")).exits(1);
            let record = only_record(&sandbox);
            let fields = ["status", "length", "lower_bound", list].map(|name| record[name].clone());
            assert_eq!(json!(fields), json!(["limit", 31, 31, null]));
        }
        sandbox.solve(&format!("{line} --resume")).exits(0);
        assert!(only_record(&sandbox)[list].is_array());
    }
}

#[test]
#[cfg(unix)]
fn a_checkpoint_that_cannot_be_written_costs_no_record() {
    let sandbox = Sandbox::new();
    // The output's name is short enough for a file, and that of the checkpoint's draft is not.
    let name = "x".repeat(232) + ".jsonl";
    let line = format!(
        "--board '{}' --heuristic manhattan --time-limit 1.5 -o {name}",
        boards::walks("5x5", 1, 1000)[0]
    );
    sandbox.solve(&line).exits(1).says("cannot be written");
    let [record] = records(&sandbox.read(&name)).try_into().unwrap();
    assert!(
        record["status"] == "limit" && record["message"].as_str().unwrap().contains("checkpoint")
    );
}

/// The shortest length and the highest bound that the whole lines of the file give for each board.
fn known(sandbox: &Sandbox) -> BTreeMap<u64, (u64, u64)> {
    let text = std::fs::read_to_string(sandbox.path("out.jsonl")).unwrap_or_default();
    let mut known = BTreeMap::new();
    // The last record of a board is the one that counts.
    for record in records(&text[..text.rfind('\n').map_or(0, |end| end + 1)]) {
        let [sequence, length, bound] =
            ["sequence", "length", "lower_bound"].map(|it| record[it].as_u64());
        known.insert(sequence.unwrap(), (length.unwrap_or(u64::MAX), bound.unwrap_or(0)));
    }
    known
}

#[test]
fn no_sequence_of_tries_limits_kills_and_slips_loses_anything() {
    const TRIES: [&str; 9] = [
        "--heuristic manhattan --node-limit 30",
        "--heuristic manhattan --node-limit 3000",
        "--heuristic linear-conflict --node-limit 20000",
        "--heuristic manhattan --weight 1.3 --node-limit 20000",
        "--heuristic manhattan --weight 4",
        "--heuristic manhattan --search beam:width=5",
        "--heuristic manhattan --search astar --node-limit 2000",
        "--heuristic manhattan --search astar:weight=2",
        "--heuristic misplaced --time-limit 0.001",
    ];
    const SLIPS: [&str; 9] = [
        "in.txt --resume --heuristic 6-6-6-6",
        "in.txt --resume --heuristic 7-8 --no-build",
        "in.txt --resume --heuristic manhattan --goal first",
        "in.txt --resume --size 3x3",
        "in.txt --heuristic manhattan",
        "in.txt --force --heuristic 7-8 --no-build",
        "in.txt --force --heuristic 6-6-6-6",
        "empty.txt --force",
        "empty.txt --resume",
    ];
    let boards = boards::walks("4x4", 60, 40);
    for seed in 0..6 {
        let (sandbox, mut rng) = (Sandbox::new(), Rng::new(14, seed));
        sandbox.write("in.txt", boards::file(&boards));
        sandbox.write("empty.txt", "");
        sandbox.solve(&format!("in.txt -o out.jsonl {}", TRIES[0])).exits(1);
        let mut before = known(&sandbox);
        for _ in 0..20 {
            let line = match rng.below(3) {
                0 => SLIPS[rng.below(SLIPS.len())].to_owned(),
                _ => format!("in.txt --resume {}", TRIES[rng.below(TRIES.len())]),
            };
            let mut child =
                sandbox.command(PDB_SOLVE, &format!("{line} -o out.jsonl")).spawn().unwrap();
            if rng.below(2) == 0 {
                std::thread::sleep(Duration::from_micros(rng.below(60_000) as u64));
                child.kill().unwrap();
            }
            child.wait_with_output().unwrap();
            let after = known(&sandbox);
            assert_eq!(after.len(), boards.len(), "seed {seed}: {line}");
            for (old, new) in before.values().zip(after.values()) {
                assert!(
                    new.0 <= old.0 && new.1 >= old.1,
                    "seed {seed}: {line}: {old:?}, then {new:?}"
                );
            }
            before = after;
        }
        sandbox.solve("in.txt -o out.jsonl --resume --heuristic linear-conflict").exits(0);
        let truth =
            sandbox.solve("in.txt --heuristic manhattan --textbook --format jsonl").field("length");
        let lengths =
            records(&sandbox.read("out.jsonl")).into_iter().map(|record| record["length"].clone());
        assert_eq!(Value::from_iter(lengths), truth, "seed {seed}");
    }
}
