//! A search that is stopped gives the solution that it held, and one that lacks memory says so.

use crate::support::{PDB_SOLVE, Ran, Sandbox, records, run, wait_until};
use serde_json::{Value, json};

/// Korf and Felner's second board, which needs 96 moves.
const HARD: &str =
    "--goal first --board '16 5 1 12 6 24 17 9 2 22 4 10 13 18 19 20 0 23 7 21 15 11 8 3 14'";

/// The length of a record's upper bound, whose moves must solve its board.
#[track_caller]
fn replayed(sandbox: &Sandbox, record: &Value) -> u64 {
    let Value::String(moves) = &record["upper_bound_moves"] else { panic!("{record}") };
    let [board, goal, metric, notation] =
        ["board", "goal", "metric", "notation"].map(|name| &record[name]);
    let input = json!({"board": board, "goal": goal, "metric": metric, "solution": moves, "notation": notation});
    let grade = &sandbox
        .solve_input("grade --heuristic manhattan --node-limit 1 --format jsonl", input.to_string())
        .records()[0];
    assert_eq!(
        json!([record["status"], grade["remaining"], grade["length"]]),
        json!(["limit", 0, record["upper_bound"]])
    );
    record["upper_bound"].as_u64().unwrap()
}

#[test]
fn a_beam_at_its_limit_keeps_its_solution_through_later_tries() {
    let sandbox = Sandbox::new();
    let line = format!("{HARD} --heuristic manhattan --moves numbers -o out.jsonl --resume");
    sandbox.solve(&format!("{line} --search beam:width=1000 --node-limit 50000")).exits(1);
    let length = replayed(&sandbox, &records(&sandbox.read("out.jsonl"))[0]);
    sandbox.solve(&format!("{line} --node-limit 10")).exits(1);
    assert_eq!(replayed(&sandbox, &records(&sandbox.read("out.jsonl"))[0]), length);

    let key = "\"upper_bound\":";
    sandbox.write("out.jsonl", sandbox.read("out.jsonl").replace(key, &format!("{key}1")));
    sandbox.solve(&line).exits(2).says("its moves are not a solution");
}

#[test]
#[ignore = "builds large tables"]
fn the_default_search_gives_what_its_beams_hold_at_a_limit() {
    let sandbox = Sandbox::with_shared_tables();
    let ran = sandbox.solve(&format!("{HARD} --node-limit 4e7 --format jsonl")).exits(1);
    assert!((96..120).contains(&replayed(&sandbox, &ran.records()[0])));
    let text = sandbox.solve(&format!("{HARD} --node-limit 4e7")).exits(1).stdout;
    assert!(text.contains(ran.records()[0]["upper_bound_moves"].as_str().unwrap()), "{text}");
}

#[test]
#[cfg(unix)]
#[ignore = "builds large tables"]
fn and_on_ctrl_c() {
    let sandbox = Sandbox::with_shared_tables();
    sandbox.solve(&format!("{HARD} --node-limit 4e7 --format length")).exits(1);
    let child =
        sandbox.command(PDB_SOLVE, &format!("{HARD} --threads 1 -o out.jsonl")).spawn().unwrap();
    // It saves its place after 15 seconds, which is long after the first beams.
    wait_until(|| sandbox.path("out.jsonl.checkpoint-1").exists());
    crate::support::signal(&child, "INT");
    Ran::from(child.wait_with_output().unwrap()).dies_of(2).says("the best so far has");
    assert!((96..120).contains(&replayed(&sandbox, &records(&sandbox.read("out.jsonl"))[0])));
}

#[test]
fn a_search_that_little_memory_has_narrowed_says_so() {
    let sandbox = Sandbox::new();
    let line = format!("{HARD} --heuristic manhattan --anytime --node-limit 3e6 --format jsonl");
    let message = |flags: &str, free: &str| {
        let mut command = sandbox.command(PDB_SOLVE, &format!("{line} {flags}"));
        run(command.env("TILEPDB_FREE_MEMORY", free), b"").exits(0).field("message").to_string()
    };
    assert!(!message("", "").contains("narrowed"));
    assert!(!message("--memory-limit 100kB", "").contains("narrowed"));
    assert!(message("", "100kB").contains("narrowed"));
}

#[test]
#[cfg(unix)]
fn ctrl_c_ends_a_loop_of_the_shell() {
    use std::os::unix::process::CommandExt;
    let sandbox = Sandbox::new();
    sandbox.write("in.txt", crate::boards::file(["1 2/0 3", crate::boards::ENDLESS]));
    let script = "for i in 1 2; do \"$0\" in.txt --heuristic manhattan --time-limit $((61 - 30 * i)) -o $i.csv; done";
    let shell =
        sandbox.command("bash", "-c").args([script, PDB_SOLVE]).process_group(0).spawn().unwrap();
    wait_until(|| {
        std::fs::read_to_string(sandbox.path("1.csv")).is_ok_and(|it| it.lines().count() == 2)
    });
    sandbox.shell(&format!("kill -s INT -- -{}", shell.id())).exits(0);
    Ran::from(shell.wait_with_output().unwrap()).dies_of(2);
    assert!(!sandbox.path("2.csv").exists());
}
