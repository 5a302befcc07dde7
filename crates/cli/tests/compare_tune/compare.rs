//! The table, against what `solve` says of the same boards.

use crate::support::{self, Sandbox, records};
use crate::{number, with_boards};
use serde_json::{Value, json};

const TWO: &str = "compare boards.txt --heuristic manhattan --heuristic tiles=1-4/5-8";

#[test]
fn every_search_gives_the_means_of_solve() {
    let sandbox = with_boards("3x3", 20);
    for method in ["", "--textbook", "--algorithm astar", "--weight 1.5"] {
        let rows = sandbox.solve(&format!("{TWO} {method} --format jsonl")).exits(0).records();
        assert_eq!(rows.len(), 2);
        for row in &rows {
            let name = row["heuristic"].as_str().unwrap();
            let line = format!("boards.txt --heuristic {name} {method} --format jsonl");
            let solved = sandbox.solve(&line).exits(0).records();
            assert_eq!(row["search"], solved[0]["search"]);
            assert_eq!([&row["boards"], &row["solved"], &row["compared"]], [&json!(20); 3]);
            for field in ["h", "length", "generated", "expanded"] {
                let sum: f64 = solved.iter().map(|record| number(record, field)).sum();
                assert!((number(row, &format!("mean_{field}")) - sum / 20.0).abs() < 1e-9);
            }
        }
    }
}

#[test]
fn a_limit_is_shown_and_narrows_every_mean() {
    let sandbox = with_boards("3x3", 30);
    let line = format!("{TWO} --textbook --node-limit 2000 --records each.jsonl --format jsonl");
    let rows = sandbox.solve(&line).exits(1).says("manhattan met a limit on").records();
    let each = records(&sandbox.read("each.jsonl"));
    let (weak, strong) = each.split_at(30);
    let both = weak
        .iter()
        .zip(strong)
        .filter(|(a, b)| [a, b].map(|r| r["status"] == "optimal") == [true; 2]);
    let nodes = Vec::from_iter(both.map(|(_, strong)| number(strong, "generated")));
    assert!((3..28).contains(&nodes.len()) && strong.len() == 30);
    assert_eq!([&rows[0]["compared"], &rows[1]["compared"]], [&json!(nodes.len()); 2]);
    assert_eq!(number(&rows[0], "limited") + number(&rows[0], "solved"), 30.0);
    let mean = nodes.iter().sum::<f64>() / nodes.len() as f64;
    assert!((number(&rows[1], "mean_generated") - mean).abs() < 1e-9);

    let none = sandbox.solve(&format!("{TWO} --node-limit 1 --report none.html")).exits(1);
    assert!(none.stdout.contains("There are no means"), "{none:?}");
}

#[test]
fn without_a_search_there_is_only_h() {
    let sandbox = Sandbox::new();
    let line = "compare --board '8 6 7/2 5 4/3 0 1' --heuristic misplaced --heuristic manhattan \
        --no-search --format jsonl --records each.csv --report page.html";
    let ran = sandbox.solve(line).exits(0);
    assert_eq!((ran.field("mean_h"), ran.field("compared")), (json!([7.0, 21.0]), json!([1, 1])));
    assert_eq!(ran.field("mean_generated"), json!([null, null]));
    assert_eq!(sandbox.read("each.csv").matches(",solvable,").count(), 2);
    assert!(sandbox.read("page.html").contains("The spread of h"));
}

#[test]
fn the_ladder_suits_the_size_and_ends_with_auto() {
    for (size, first) in [("3x3", "misplaced"), ("2x5", "manhattan"), ("1x4", "misplaced")] {
        let sandbox = with_boards(size, 4);
        let rows = sandbox.solve("compare boards.txt --format jsonl").exits(0).records();
        let auto = sandbox.solve("boards.txt --format jsonl").records()[0]["heuristic"].clone();
        assert!(rows.len() > 3 && rows.iter().all(|row| row["solved"] == 4), "{rows:?}");
        assert_eq!(rows[0]["heuristic"], first);
        assert!(rows.iter().any(|row| row["heuristic"] == auto));
    }
}

#[test]
fn the_ladder_keeps_h_for_the_rungs_that_it_cannot_afford() {
    let line = "compare boards.txt --algorithm astar --memory-limit 200kB --format jsonl";
    let rows =
        with_boards("3x3", 10).solve(line).exits(0).says("Not searched: misplaced").records();
    assert!(rows[0]["mean_generated"].is_null() && rows[0]["mean_h"].is_number());
    assert!(rows.iter().all(|row| row["compared"] == 10 && row["limited"] == 0));
    assert_eq!(rows.last().unwrap()["solved"], 10);
}

#[test]
fn bad_boards_and_wrong_claims_are_named_and_the_rest_compared() {
    let sandbox = Sandbox::new();
    let file = "id,length,board\nok,1,1 2 3 4 5 6 7 0 8\nclaim,3,1 2 3 4 5 6 7 0 8\n\
        twice,,1 1 3 4 5 6 7 0 8\nodd,,2 1 3 4 5 6 7 8 0\n";
    sandbox.write("boards.csv", file);
    let ran = sandbox.solve("compare boards.csv --goal last --heuristic manhattan --format jsonl");
    let ran = ran
        .exits(1)
        .says("line 3: the input expected 3 moves, but by manhattan the shortest solution has 1");
    let ran = ran.says("boards.csv, line 4").says("no solution to 1 board: odd");
    assert_eq!((ran.field("boards"), ran.field("compared")), (json!([3]), json!([2])));
}

#[test]
fn what_cannot_run_is_refused_and_no_file_is_harmed() {
    let sandbox = with_boards("3x3", 2);
    let boards = sandbox.read("boards.txt");
    sandbox.write("old.html", "kept");
    for (flags, cause) in [
        ("--heuristic manhattan --heuristic 7-8 --report old.html --force", "is for 4x4 boards"),
        ("--heuristic manhatan", "unknown name"),
        ("--heuristic manhattan --heuristic MANHATTAN", "twice"),
        ("--heuristic tiles=1-4/5-8 --no-build", "pdb-build"),
        ("--heuristic manhattan --algorithm bfs", "uses no heuristic"),
        ("--fast --heuristic manhattan", "its own heuristic"),
        ("--search astar --search astar:weight=1", "twice"),
        ("--search astar --textbook", "different searches"),
        ("--search bae --heuristic tiles=1-4:classic", "consistent"),
        ("--search astar --forecast", "can be forecast"),
        ("--columns mean_h,nodes", "no column \"nodes\""),
        ("--inadmissible mine", "no row"),
        ("--no-ladder", "--heuristic"),
        ("--resume", "--records"),
        ("--heuristic manhattan --report old.html", "--force"),
        ("--records boards.txt --force", "both input and output"),
        ("--records x --report x", "two things"),
        ("--results old.html --output old.html --force", "two things"),
        ("--results missing.csv", "missing.csv"),
    ] {
        let ran = sandbox.solve(&format!("compare boards.txt {flags}")).exits(2).says(cause);
        assert_eq!(ran.stdout, "");
    }
    assert_eq!((sandbox.read("old.html"), sandbox.read("boards.txt")), ("kept".into(), boards));
}

#[cfg(unix)]
#[test]
fn an_interrupted_run_prints_its_finished_rows() {
    let sandbox = with_boards("3x4", 2);
    let line = "compare boards.txt --heuristic linear-conflict --heuristic none --format jsonl \
        --records each.jsonl";
    let child = sandbox.command(support::PDB_SOLVE, line).spawn().unwrap();
    support::wait_until(|| {
        sandbox.path("each.jsonl").exists() && sandbox.read("each.jsonl").lines().count() >= 2
    });
    support::signal(&child, "INT");
    let ran = support::Ran::from(child.wait_with_output().unwrap()).dies_of(2).says("interrupted");
    assert_eq!(ran.field("heuristic"), Value::from(["linear-conflict"]));
    assert_eq!(records(&sandbox.read("each.jsonl")).len(), 2);
}

#[test]
#[cfg(unix)]
fn a_run_that_finishes_no_row_leaves_the_output_files_as_they_were() {
    let sandbox = Sandbox::new();
    sandbox.write("old.html", "precious");
    let board = "--board '15 14 13 12/11 10 9 8/7 6 5 4/3 2 1 0' --goal first --heuristic none";
    let line = format!("compare {board} --output new.csv --report old.html --force");
    let child = sandbox.command(crate::support::PDB_SOLVE, &line).spawn().unwrap();
    crate::support::wait_until(|| sandbox.path("new.csv").exists());
    crate::support::signal(&child, "INT");
    let ran = crate::support::Ran::from(child.wait_with_output().unwrap());
    ran.dies_of(2).says("before any row");
    assert_eq!((&*sandbox.read("old.html"), sandbox.path("new.csv").exists()), ("precious", false));
}
