//! What a paper on learned heuristics needs.

use crate::support::Sandbox;
use crate::{number, with_boards};
use std::collections::HashSet;

#[test]
fn a_sweep_has_a_colour_for_each_heuristic_and_a_mark_for_each_search() {
    let sandbox = with_boards("3x3", 20);
    let searches =
        String::from_iter((1..=7).map(|weight| format!(" --search astar:weight={weight}")));
    let line =
        "compare boards.txt --heuristic manhattan --heuristic linear-conflict --format jsonl";
    let rows = sandbox.solve(&format!("{line} {searches} --figures sweep")).exits(0).records();
    assert!(number(&rows[0], "optimal_share") == 1.0 && number(&rows[13], "optimal_share") < 0.9);
    let chart = sandbox.read("sweep/lengths.svg");
    let keys = Vec::from_iter(chart.lines().filter(|line| line.contains("<text x=\"32\"")));
    let kinds = |keys: &[&str], place| {
        HashSet::<_>::from_iter(keys.iter().map(|key| key.split('"').nth(place))).len()
    };
    assert_eq!((keys.len(), kinds(&keys[..2], 5), kinds(&keys[2..], 3)), (9, 2, 7), "{keys:#?}");
    assert!(
        chart.contains("length over the optimum")
            && sandbox.read("sweep/lengths.csv").lines().count() == 15
    );
    assert_eq!(sandbox.read("sweep/h.svg").matches("true distance\n").count(), 2);
    sandbox.solve(&format!("{line} --figures equal")).exits(0);
    assert!(
        sandbox.path("equal/nodes.svg").exists() && !sandbox.path("equal/lengths.svg").exists()
    );
}

#[test]
fn imported_values_keep_their_fractions_and_an_unsolved_board_is_not_optimal() {
    let sandbox = Sandbox::new();
    sandbox.write("boards.txt", "# goal: last\n1 2/0 3\n0 2/1 3\n1 2/3 0\n2 0/1 3\n");
    let comma = "board;h;length\n1 2/0 3;1,25;1\n0 2/1 3;1,5;10\n1 2/3 0;-0,05;0\n2 0/1 3;3,3;\n";
    for results in [comma.to_owned(), comma.replace(',', ".").replace(';', ",")] {
        sandbox.write("net.csv", results);
        let line =
            "compare boards.txt --heuristic manhattan --results net.csv --inadmissible net.csv";
        let row = &sandbox.solve(&format!("{line} --format jsonl")).exits(0).records()[1];
        let figures = ["mean_h", "mean_error", "mean_h_all", "overestimates", "optimal_share"];
        let figures = figures.map(|name| (number(row, name) * 1e4).round() / 1e4);
        assert_eq!(figures, [0.9, 0.2667, 1.5, 1.0, 0.5]);
    }
}

#[test]
fn no_row_is_set_against_the_optimum_of_only_some_boards() {
    let sandbox = with_boards("3x3", 20);
    let line = "compare boards.txt --board '1 2 3/4 5 6/7 0 8' --heuristic manhattan --search astar:weight=3";
    let rows = sandbox.solve(&format!("{line} --format jsonl")).exits(0).records();
    for field in ["mean_suboptimality", "optimal_share", "mean_error", "overestimates"] {
        assert!(rows[0][field].is_null(), "{field}");
    }
    assert!(sandbox.solve(line).exits(0).stdout.contains("A row of ida would find it"));
}
