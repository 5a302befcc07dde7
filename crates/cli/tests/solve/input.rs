//! Where boards come from, the goal rule, and runs that cannot start.

use crate::boards;
use crate::support::Sandbox;
use serde_json::json;

/// 20 moves from blank last, and 26 from blank first.
const BOTH: &str = "7 2 4 5 0 6 8 3 1\n";

#[test]
fn the_flag_outranks_the_file_which_outranks_the_assumption() {
    let sandbox = Sandbox::new();
    sandbox.write("bare.txt", BOTH.repeat(2));
    sandbox.write("first.txt", format!("# goal: first\n{BOTH}"));
    let solve = |line: &str| sandbox.solve(&format!("{line} --format length --quiet")).exits(0);
    let ran = solve("bare.txt first.txt bare.txt");
    assert_eq!((&*ran.stdout, ran.stderr.matches("assumed").count()), ("20\n20\n26\n20\n20\n", 1));
    assert_eq!(
        solve("first.txt --goal last").says("first.txt: it states the goal first").stdout,
        "20\n"
    );
    for line in ["first.txt", "first.txt --goal '0 1 2/3 4 5/6 7 8'"] {
        let ran = solve(line);
        assert_eq!((&*ran.stdout, &*ran.stderr), ("26\n", ""));
    }
}

#[test]
fn a_flat_goal_takes_its_shape_from_the_board() {
    let line = "--goal '1 2 3 4 0 5' --board '1 2 3/4 5 0' --board '1 2/3 4/5 0' --board '1 2/3 0'";
    let ran = Sandbox::new().solve(&format!("{line} --format length")).exits(1);
    assert_eq!(ran.says("--goal does not fit this 2x2 board").stdout, "1\n1\n-3\n");
}

#[test]
fn a_batch_that_is_all_unsolvable_ends_by_naming_the_goal_that_solves_it() {
    let tail = "4 5 6 7 8 9 10 11 12 13 14 15\n";
    let ran =
        Sandbox::new().solve_input("--no-build", format!("1 0 2 3 {tail}1 2 0 3 {tail}")).exits(0);
    assert!(
        ran.stderr.ends_with("\nall 2 boards were unsolvable; --goal first solves them\n"),
        "{ran:?}"
    );
}

#[test]
fn a_bad_line_or_file_is_one_record_and_the_rest_are_solved() {
    let sandbox = Sandbox::new();
    sandbox.write("mixed.txt", format!("{BOTH}7 2 4 5 0 6 7 3 1\n{BOTH}"));
    sandbox.write("binary", [0x7f, 1, 0, 0, 0, 2]);
    let ran = sandbox.solve("absent mixed.txt binary --board '1 2/3 3' --format jsonl").exits(1);
    let ran = ran.says("mixed.txt, line 2: tile 7 appears twice and tile 8 is missing");
    assert_eq!(ran.field("length"), json!([null, 20, null, 20, null, null]));
    let files = json!(["absent", "mixed.txt", "mixed.txt", "mixed.txt", "binary", null]);
    assert_eq!((ran.field("file"), ran.field("sequence")), (files, json!([1, 2, 3, 4, 5, 6])));
}

#[test]
fn a_wrong_count_is_reported_without_a_record_of_its_own() {
    let input = format!("5\n{}", "1 2 3\n4 5 6\n7 0 8\n".repeat(2));
    let ran = Sandbox::new().solve_input("--format length", input).exits(1);
    assert_eq!(ran.says("line 1").stdout, "1\n1\n");
}

#[test]
fn when_nothing_can_run_the_status_is_2_and_there_is_no_record() {
    let sandbox = Sandbox::new();
    sandbox.write("empty.txt", "# nothing\n");
    sandbox.write("one.txt", boards::file([boards::ENDLESS]));
    for (line, cause) in [
        ("absent.txt", "absent.txt: cannot be read"),
        (". absent.txt", "it is a folder"),
        ("empty.txt absent.txt --format csv", "empty.txt: no boards"),
        ("", "standard input: no boards"),
        ("1 2 3 0", "after --board"),
        ("one.txt --goal sideways", "sideways"),
        ("one.txt --heuristic psychic", "psychic"),
        ("one.txt --no-build", "pdb-build"),
        ("one.txt --weight 0.5", "weight"),
        ("one.txt --time-limit soon", "--time-limit"),
        ("one.txt --shard 0/4", "I from 1 to N"),
        ("one.txt --output one.txt --force", "both input and output"),
        ("one.txt --output no/such/folder.csv", "cannot write"),
        ("one.txt --output out.txt --resume", "jsonl and csv"),
    ] {
        assert_eq!(sandbox.solve(line).exits(2).says(cause).stdout, "", "{line}");
    }
    assert_eq!(sandbox.read("one.txt"), boards::file([boards::ENDLESS]));
}

#[test]
fn a_named_heuristic_is_never_swapped_for_one_that_fits() {
    let line = "--heuristic tiles=1-4/5-8 --format jsonl --board '1 2/0 3'";
    Sandbox::new().solve(line).exits(2);
    let ran = Sandbox::new().solve(&format!("{line} --board '{BOTH}'")).exits(1);
    assert_eq!(ran.field("status"), json!(["invalid", "optimal"]));
}

#[test]
fn slips_on_the_command_line_get_a_hint() {
    let sandbox = Sandbox::new();
    sandbox.solve("--board 1 2 0 3").exits(2).says("in quotes after --board");
    sandbox.solve("--board '1 2/0 3' --output out.tsv").exits(0).says("out.tsv will not be");
}
