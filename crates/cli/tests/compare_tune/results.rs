//! Rows from another program's records.

use crate::support::Sandbox;
use crate::with_boards;
use serde_json::json;

const LINE: &str = "compare --board '1 2 3/4 0 5' --board '1 2 3/0 4 5' --goal last \
    --heuristic manhattan --format jsonl --results theirs";

fn with_results(records: &str) -> crate::support::Ran {
    let sandbox = Sandbox::new();
    sandbox.write("theirs", records);
    sandbox.solve(LINE)
}

#[test]
fn our_own_records_come_back_as_the_same_rows() {
    let sandbox = with_boards("3x3", 12);
    let line = "compare boards.txt --heuristic manhattan --heuristic tiles=1-4/5-8 --format jsonl";
    for file in ["each.jsonl", "each.csv"] {
        let first = sandbox.solve(&format!("{line} --records {file}")).exits(0).records();
        let second = sandbox.solve(&format!("{line} --results {file}")).exits(0).records();
        assert_eq!(second.len(), 4);
        for (run, read) in first.iter().zip(&second[2..]) {
            for field in ["heuristic", "search", "compared", "mean_h", "mean_generated"] {
                assert_eq!(run[field], read[field], "{field}");
            }
            assert_eq!(read["source"], file);
        }
    }
}

#[test]
fn records_join_by_board_and_goal_in_any_order() {
    let csv =
        "id,board,length,generated\n1,1 2 3 0 4 5,2,30\n9,0 1 2 3 4 5,15,7\n2,1 2 3 4 0 5,1,10\n";
    let ran = with_results(csv).exits(0).says("left out 1 record");
    assert_eq!(ran.field("heuristic"), json!(["manhattan", "theirs"]));
    assert_eq!(ran.records()[1]["mean_generated"], 20.0);
    assert!(ran.records()[1]["seconds"].is_null());

    let jsonl = r#"{"board": [1,2,3,0,4,5], "goal": "first", "length": 13, "generated": 99}
        {"board": [[1,2,3],[4,0,5]], "goal": [1,2,3,4,5,0], "length": 1, "generated": 10}"#;
    let ran = with_results(jsonl).exits(0).says("theirs has no result for 1 board: 2");
    assert_eq!((ran.field("compared"), ran.field("mean_length")), (json!([1, 1]), json!([1., 1.])));

    with_results("# Goal: First\nboard\tlength\n1 2 3 0 4 5\t2\n").exits(2).says("no record has");
}

#[test]
fn a_disagreement_is_an_error_and_a_longer_unproved_solution_is_not() {
    let record = |fields: &str| with_results(&format!(r#"{{"board": "1 2 3/0 4 5", {fields}}}"#));
    for (fields, words) in [
        (r#""length": 4"#, "(ida) solves it in 2 moves, but by theirs the shortest solution has 4"),
        (
            r#""length": 0"#,
            "theirs solves it in 0 moves, but by manhattan (ida) the shortest solution has 2",
        ),
        (r#""status": "unsolvable""#, "by theirs there is no solution"),
        (r#""status": "limit", "lower_bound": 4"#, "at least 4"),
        (r#""h": 3"#, "by theirs at least 3"),
    ] {
        record(fields).exits(1).says("error: the rows disagree on board 2").says(words);
    }
    record(r#""length": 4, "status": "solved""#).exits(0);
}

#[test]
fn a_faulty_record_is_refused_with_its_line() {
    for (records, cause) in [
        ("board,length\n1 2 3 0 4 5,two\n", "line 2: the field length"),
        ("board,length\n1 2 3 0 4 5\n", "line 2: 1 fields, not 2"),
        ("board,seconds\n1 2 3 0 4 5,inf\n", "line 2: the field seconds"),
        ("board,status\n1 2 3 0 4 5,optimal\n", "line 2: optimal, but with no length"),
        ("board,length\n1 2 3 0 4 4,2\n", "line 2: the field board"),
        ("name,length\n1 2 3 0 4 5,2\n", "has a field named board"),
        ("board,length\n1 2 3 0 4 5,2\n1 2 3 0 4 5,4\n", "line 3: one record solves"),
        ("board,length,moves,notation\n1 2 3 0 4 5,2,RL,blank\n", "not a solution"),
        ("{\"board\": [1,2,3,0,4,5], \"len", "line 1: not one whole JSON object"),
        ("", "no record"),
    ] {
        with_results(records).exits(2).says(cause);
    }
}

#[test]
fn results_are_read_as_spreadsheets_save_them() {
    let saved = "My solver\rState;Distance;generated;seconds;time;\r\
        1 2 3 4 0 5;1;10;NaN;3;\r;;;;;\r1 2 3 0 4 5;2;30;;4;\r";
    let utf16 = "\u{feff}".encode_utf16().chain(saved.encode_utf16()).flat_map(u16::to_le_bytes);
    let sandbox = Sandbox::new();
    sandbox.write("theirs", Vec::from_iter(utf16));
    let row = &sandbox.solve(LINE).exits(0).says("ignored time").records()[1];
    assert_eq!((&row["mean_length"], &row["mean_generated"]), (&json!(1.5), &json!(20.0)));
}

#[test]
fn figures_are_read_in_any_locale_and_a_total_is_passed_over() {
    let sandbox = Sandbox::new();
    let compare = |rows: &str| {
        sandbox.write("r.csv", rows);
        sandbox.solve(
            "compare --board '1 2/0 3' --goal last --no-ladder --results r.csv --format jsonl",
        )
    };
    for rows in [
        "board;length;generated;seconds\n1 2/0 3;1;1.234.000;0,25\nTotal;1;1.234.000;0,25\n",
        "board;length;generated;seconds\n1 2/0 3;1,0;1 234 000;0,25\n",
        "board,length,generated,seconds\n1 2/0 3,1,\"1,234,000\",0.25\nTOTAL,1\n",
        "board\tlength\tgenerated\tseconds\n1 2/0 3\t1\t1234000,0\t0,250\n",
    ] {
        let ran = compare(rows).exits(0);
        assert_eq!(
            [ran.field("mean_generated")[0].as_f64(), ran.field("seconds")[0].as_f64()],
            [Some(1_234_000.0), Some(0.25)],
            "{rows}"
        );
    }
    let thousand = compare("board;generated;length\n1 2/0 3;1.000;1\n").exits(0);
    assert_eq!(thousand.field("mean_generated")[0].as_f64(), Some(1000.0));
    compare("board\tlength\tseconds\n1 2/0 3\t1\t1,250\n").exits(2).says("could be 1.250 or 1250");
}

#[test]
fn a_column_of_true_lengths_is_not_taken_for_the_solvers_own() {
    let ran = with_results("board,length,optimal\n1 2 3 4 0 5,1,1\n1 2 3 0 4 5,,2\n");
    assert_eq!(ran.field("solved"), json!([2, 1]));
    with_results("board,optimal_length,solution_length\n1 2 3 4 0 5,1,3\n")
        .exits(2)
        .says("line 2: \"optimal_length\" and \"solution_length\" differ");
    let ran = with_results("board,cost,depth\n1 2 3 4 0 5,1,1\n1 2 3 0 4 5,2,2\n").exits(0);
    assert_eq!(ran.field("mean_length"), json!([1.5, 1.5]));
}
