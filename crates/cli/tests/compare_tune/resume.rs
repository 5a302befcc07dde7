//! `compare --resume`.

use crate::support::{PDB_SOLVE, Sandbox, records, wait_until};
use crate::with_boards;
use serde_json::Value;

const ROWS: &str = "compare boards.txt --heuristic manhattan --heuristic linear-conflict --search ida --search astar --format jsonl";

fn counts(sandbox: &Sandbox, line: &str) -> [Value; 4] {
    let ran = sandbox.solve(line).exits(0);
    ["heuristic", "search", "mean_generated", "paired_interval"].map(|name| ran.field(name))
}

#[test]
fn a_comparison_killed_again_and_again_gives_the_same_counts() {
    let (sandbox, line) =
        (with_boards("3x3", 400), format!("{ROWS} --records each.jsonl --resume"));
    sandbox.write("each.jsonl", "");
    let size = || sandbox.path("each.jsonl").metadata().unwrap().len();
    for _ in 0..4 {
        let (before, mut child) = (size(), sandbox.command(PDB_SOLVE, &line).spawn().unwrap());
        wait_until(|| size() > before || child.try_wait().unwrap().is_some());
        child.kill().unwrap();
        child.wait().unwrap();
    }
    assert_eq!(counts(&sandbox, &line), counts(&sandbox, ROWS));
    let order = records(&sandbox.read("each.jsonl")).into_iter().map(|it| it["sequence"].clone());
    assert!(order.eq((0..1600).map(|number| Value::from(number % 400 + 1))));
}

#[test]
fn a_cut_file_keeps_its_whole_records_and_the_ladder_resumes_too() {
    let sandbox = with_boards("3x3", 6);
    let ladder = "compare boards.txt --search astar --memory-limit 200kB --format jsonl";
    for (rows, file) in [(ROWS, "each.csv"), (ladder, "each.jsonl")] {
        let line = format!("{rows} --records {file} --resume");
        let (unbroken, whole) = (counts(&sandbox, &line), sandbox.read(file));
        let begun = &whole[..whole.len() * 5 / 6];
        sandbox.write(file, begun);
        assert_eq!(counts(&sandbox, &line), unbroken);
        let kept = begun.rsplit_once('\n').unwrap().0.lines().filter(|it| it.contains("optimal"));
        let now = sandbox.read(file);
        assert!(kept.clone().count() > 3 && kept.into_iter().all(|line| now.contains(line)));
        assert_eq!(now.lines().count(), whole.lines().count());
    }
}

#[test]
fn a_limit_is_tried_again_only_under_a_higher_one_and_other_rows_are_refused() {
    let sandbox = with_boards("3x3", 6);
    let line = |flags: &str| format!("compare boards.txt --records each.jsonl --resume {flags}");
    sandbox.solve(&line("--heuristic manhattan --node-limit 20")).exits(1);
    let limited = sandbox.read("each.jsonl");
    sandbox.solve(&line("--heuristic manhattan --node-limit 20")).exits(1).says("after 6 records");
    sandbox.solve(&line("--heuristic misplaced")).exits(2).says("no row of this comparison");
    sandbox.solve(&line("--heuristic manhattan --goal snail")).exits(2).says("another goal");
    assert_eq!(sandbox.read("each.jsonl"), limited);
    sandbox.solve(&line("--heuristic misplaced --heuristic manhattan")).exits(0);
    assert_eq!(sandbox.read("each.jsonl").matches("optimal").count(), 12);
}

#[test]
fn an_anytime_search_that_met_its_limit_goes_on_under_a_higher_one() {
    let sandbox = Sandbox::new();
    let line =
        "compare --board 867254301 --heuristic manhattan --anytime --records r.jsonl --resume";
    sandbox.solve(&format!("{line} --node-limit 1000")).exits(0);
    assert!(sandbox.read("r.jsonl").contains("\"solved\""));
    sandbox.solve(line).exits(0);
    assert!(sandbox.read("r.jsonl").contains("\"optimal\""));
}

#[test]
fn other_outputs_are_replaced_only_where_there_is_something_to_resume() {
    let sandbox = with_boards("3x3", 2);
    let line = "compare boards.txt --heuristic manhattan --figures figures";
    sandbox.write("mine.txt", "notes");
    sandbox
        .solve(&format!("{line} --records r.jsonl --resume -o mine.txt"))
        .exits(2)
        .says("exists");
    assert_eq!(sandbox.read("mine.txt"), "notes");
    for _ in 0..2 {
        sandbox.solve(&format!("{line} --records r.jsonl --resume -o table.txt")).exits(0);
    }
    assert!(sandbox.path("figures/nodes.svg").exists());
    sandbox.solve(&format!("{line} --no-search --force")).exits(0);
    assert!(!sandbox.path("figures/nodes.svg").exists() && sandbox.path("figures/h.svg").exists());
}

#[test]
fn a_forecast_does_not_go_by_a_claim_that_its_heuristic_disproves() {
    let line = "compare --goal last --heuristic manhattan --forecast --format jsonl";
    let rows = Sandbox::new().solve_input(line, "8 6 7 2 5 4 3 0 1  5").exits(1).records();
    assert_eq!((&rows[0]["overestimates"], &rows[0]["mean_error"]), (&0.into(), &10.0.into()));
}

#[test]
fn records_of_another_kind_or_of_other_boards_are_left_as_they_are() {
    let sandbox = with_boards("3x3", 4);
    sandbox.solve("generate --size 3x3 --count 4 --seed 77 -o other.txt").exits(0);
    let compare = "compare boards.txt --heuristic manhattan --records r.jsonl --resume";
    for (first, second, cause) in [
        ("boards.txt --forecast", compare, "it holds forecasts"),
        ("other.txt --no-search", compare, "it was made from other boards"),
        ("boards.txt --heuristic misplaced", "boards.txt -o r.jsonl --resume", "of a comparison"),
    ] {
        sandbox
            .solve(&format!("compare {first} --heuristic manhattan --records r.jsonl --force"))
            .exits(0);
        let before = sandbox.read("r.jsonl");
        sandbox.solve(second).exits(2).says(cause);
        assert_eq!(sandbox.read("r.jsonl"), before);
    }
}
