//! Rows of searches, forecasts, statistics and figures.

use crate::support::{Sandbox, records};
use crate::{number, with_boards};
use serde_json::json;

#[test]
fn there_is_a_row_for_each_heuristic_under_each_search() {
    let line = "compare boards.txt --heuristic manhattan --heuristic tiles=1-4/5-8 --format jsonl \
        --search ida --search bae --search astar:weight=2 --search bfs";
    let rows = with_boards("3x3", 8).solve(line).exits(0);
    let (bae, weighted) = ("bae", "astar:weight=2");
    assert_eq!(rows.field("search"), json!(["ida", "ida", bae, bae, weighted, weighted, "bfs"]));
    for row in rows.records() {
        let over = number(&row, "mean_suboptimality");
        assert!(if row["search"] == weighted { over > 1.0 && over <= 2.0 } else { over == 1.0 });
        assert_eq!(row["peak_bytes"].is_null(), row["search"] == "ida");
        // Windows counts processor time in ticks of about 16 ms.
        assert!(number(&row, "cpu_seconds") > 0.0 || cfg!(windows));
    }
}

#[test]
fn the_statistics_are_those_of_the_records() {
    let sandbox = with_boards("3x3", 21);
    let line =
        "compare boards.txt --heuristic manhattan --heuristic linear-conflict --format jsonl";
    let row = &sandbox.solve(&format!("{line} --records each.jsonl")).exits(0).records()[1];
    let each = records(&sandbox.read("each.jsonl"));
    let (first, own) = each.split_at(21);
    let mut nodes = Vec::from_iter(own.iter().map(|it| number(it, "generated")));
    let ratios = nodes.iter().zip(first).map(|(own, first)| own / number(first, "generated"));
    assert!((number(row, "paired_ratio") - ratios.product::<f64>().powf(1.0 / 21.0)).abs() < 1e-9);
    nodes.sort_by(f64::total_cmp);
    assert_eq!((number(row, "median_generated"), &row["overestimates"]), (nodes[10], &json!(0)));
    let error = number(row, "mean_length") - number(row, "mean_h");
    assert!((number(row, "mean_error") - error).abs() < 1e-9);
    let again = &sandbox.solve(&format!("{line} --threads 1")).exits(0).records()[1];
    for (centre, interval) in
        [("mean_generated", "generated_interval"), ("paired_ratio", "paired_interval")]
    {
        assert!(
            row[interval][0].as_f64() < row[centre].as_f64()
                && row[centre].as_f64() < row[interval][1].as_f64()
        );
        assert_eq!(row[interval], again[interval]);
    }
}

#[test]
fn a_row_that_meets_limits_still_shows_its_h_and_its_bounds() {
    let line = "compare boards.txt --heuristic manhattan --node-limit 1000";
    let sandbox = with_boards("4x4", 3);
    let row = &sandbox.solve(&format!("{line} --format jsonl")).exits(1).records()[0];
    assert!(row["mean_h"].is_null() && number(row, "mean_lower_bound") > number(row, "mean_h_all"));
    assert!(sandbox.solve(line).stdout.contains("bound, all"));
}

#[test]
fn a_forecast_row_is_marked_and_is_close_to_the_last_complete_iteration() {
    let sandbox = with_boards("3x4", 6);
    for search in ["ida", "ida:textbook"] {
        let flags = format!("boards.txt --heuristic manhattan --search {search}");
        let solved = sandbox.solve(&format!("{flags} --iterations --format jsonl")).exits(0);
        let last = |record: &serde_json::Value| {
            let iterations = record["iterations"].as_array().unwrap();
            number(&iterations[iterations.len() - 2], "generated")
        };
        let truth = solved.records().iter().map(last).sum::<f64>() / 6.0;
        let row = &sandbox
            .solve(&format!("compare {flags} --forecast --format jsonl"))
            .exits(0)
            .records()[0];
        assert!(
            row["forecast"] == true && (number(row, "mean_generated") / truth - 1.0).abs() < 0.2
        );
        assert!(
            sandbox
                .solve(&format!("compare {flags} --forecast"))
                .stdout
                .contains("manhattan (forecast)")
        );
    }
    let (far, line) =
        (with_boards("5x5", 1), "compare far.csv --goal last --heuristic none --forecast");
    let board = far.read("boards.txt").lines().nth(1).unwrap().to_owned();
    far.write("far.csv", format!("board,length\n{board},100\n{board},101\n"));
    assert!(far.solve(line).exits(1).stdout.contains("met a limit on 1 board"));
    with_boards("5x5", 1)
        .solve("compare boards.txt --heuristic manhattan --forecast")
        .exits(2)
        .says("none is known");
}

#[test]
fn a_row_that_is_declared_inadmissible_disagrees_with_none() {
    let sandbox = Sandbox::new();
    sandbox.write("net.csv", "board,length,h\n1 2 3 0 4 5,4,5\n");
    let line = "compare --board '1 2 3/0 4 5' --goal last --heuristic manhattan --results net.csv";
    let latex = sandbox.solve(&format!("{line} --format latex")).exits(1).says("disagree").stdout;
    assert!(!latex.contains("disagree") && !latex.contains("csv"), "{latex}");
    let row =
        &sandbox.solve(&format!("{line} --inadmissible net.csv --format jsonl")).exits(0).records()
            [1];
    let figures = ["mean_suboptimality", "mean_error", "overestimates"].map(|it| number(row, it));
    assert_eq!(figures, [2.0, 3.0, 1.0]);
}

#[test]
fn one_run_of_auto_is_one_row() {
    let sandbox = Sandbox::new();
    let boards = "--goal last --board '1 2 3/0 4 5' --board '1 2/0 3'";
    sandbox.solve(&format!("{boards} -o run.jsonl")).exits(0);
    let rows = sandbox
        .solve(&format!("compare {boards} --no-ladder --results run.jsonl --format jsonl"))
        .exits(0);
    assert_eq!(
        (rows.field("heuristic"), rows.field("mean_length")),
        (json!(["auto"]), json!([1.5]))
    );
}

#[test]
fn the_columns_can_be_chosen() {
    let line = "compare boards.txt --heuristic manhattan --columns median_generated,paired_interval --format markdown";
    let table = with_boards("3x3", 3).solve(line).exits(0).stdout;
    let titles = Vec::from_iter(table.lines().next().unwrap().split('|').map(str::trim));
    assert_eq!(titles, ["", "heuristic", "median nodes", "ratio, 95% interval", ""]);
    assert!(table.contains("1.00 to 1.00"), "{table}");
}

#[test]
fn each_figure_has_its_legend_and_its_data_and_twelve_rows_look_different() {
    let sandbox = with_boards("3x3", 5);
    sandbox.write(
        "odd.csv",
        "heuristic,board,length,generated,seconds\n<a&b>,1 2 3 4 5 6 7 0 8,1,5,1\n",
    );
    let searches =
        String::from_iter((2..13).map(|weight| format!(" --search astar:weight={weight}")));
    let line = format!(
        "compare boards.txt --board '1 2 3 4 5 6 7 0 8' --goal last --heuristic tiles=1-4 --results odd.csv --figures out {searches}"
    );
    sandbox.solve(&line).exits(0);
    let svg = sandbox.read("out/nodes.svg");
    let keys =
        svg.lines().filter_map(|line| line.split_once("<polygon points=")?.1.split_once("<text"));
    assert_eq!(std::collections::HashSet::<_>::from_iter(keys.map(|key| key.0)).len(), 12);
    assert!(svg.contains("&lt;a&amp;b&gt;") && svg.contains("astar:weight=12"));
    let lines = ["nodes", "times", "tables", "h"]
        .map(|it| sandbox.read(&format!("out/{it}.csv")).lines().count());
    assert_eq!(lines, [68, 68, 12, 7]);
    sandbox.solve(&line).exits(2).says("--force");
}
