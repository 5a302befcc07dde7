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
        ("one.txt --output out.txt --resume", "jsonl, json, csv and tsv"),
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
    for name in ["out.xlsx", "out.html"] {
        sandbox.solve(&format!("--board '1 2/0 3' -o {name}")).exits(0).says("will not be");
    }
    sandbox.write("in.txt", BOTH);
    sandbox.solve("--goal last chekc in.txt").exits(2).says("did you mean check?");
    sandbox.write("chekc", BOTH);
    assert_eq!(sandbox.solve("chekc in.txt --format length").exits(0).stdout, "20\n20\n");
    let ran = sandbox.solve("in.txt results.csv --goal last").exits(1);
    assert!(ran.stderr.starts_with("warning: results.csv: cannot be read"), "{ran:?}");
    sandbox.solve("compare in.txt --heuristic manhattan none").exits(2).says("no file none");
    sandbox.build("5x5").exits(2).says("--size");
    let ran = sandbox.solve_input("grade --solution R", "board,moves\n1 2/0 3,U\n");
    ran.says("--solution overrules");
}

#[test]
fn boards_under_a_goal_that_cannot_be_read_are_not_solved_for_a_guess() {
    let (sandbox, input) = (Sandbox::new(), format!("# goal: frist\n{BOTH}# goal: last\n{BOTH}"));
    let ran = sandbox.solve_input("--format length", &input).exits(1);
    assert_eq!(ran.says("line 2: its goal, on line 1, cannot be read").stdout, "-3\n20\n");
    let ran = sandbox.solve_input("--format length --goal first", &input).exits(1);
    assert_eq!(ran.stdout, "26\n26\n");
}

#[test]
fn a_claimed_length_that_is_no_number_is_reported_once() {
    let input = "board,length\n1 2/0 3,NA\n1 2/0 3,-1\n1 2/0 3,7 moves\n1 2/0 3,two\n";
    let ran = Sandbox::new().solve_input("--format length", input).exits(0).says("line 4");
    assert_eq!(ran.stderr.matches("is not checked").count(), 1);
}

#[test]
fn goals_that_differ_only_in_the_names_of_the_tiles_each_get_their_own_answer() {
    let input = "board,goal\n1 2 3/4 0 5,1 2 3/4 5 0\n1 2 3/4 0 5,2 3 5/1 4 0\n";
    let ran = Sandbox::new().solve_input("--format jsonl --moves numbers", input).exits(0);
    assert_eq!(ran.field("moves"), json!(["5", "4 1 2 3 5"]));
}

#[test]
fn standard_input_is_a_plain_dash_in_csv() {
    let ran = Sandbox::new().solve_input("--format csv", BOTH).exits(0);
    assert!(ran.stdout.lines().nth(1).unwrap().starts_with("-,1,1,3x3,"), "{ran:?}");
}

#[test]
fn a_typed_board_follows_the_comments_that_state_its_goal_and_metric() {
    let line = "--format length --board '# goal: first\n7 2 4 5 0 6 8 3 1' --board '# metric: heavy\n1 2\n0 3'";
    assert_eq!(Sandbox::new().solve(line).exits(0).stdout, "26\n3\n");
}
