use crate::support::Sandbox;
use serde_json::json;

#[test]
fn a_file_of_solutions() {
    let sandbox = Sandbox::new();
    let rows =
        ["DR", "lrdr", "5 8", "UL", "D2R", "DX", ""].map(|moves| format!("123406758,{moves}\n"));
    sandbox.write("s.csv", format!("board,solution\n{}213406758,U\n", rows.concat()));
    let ran = sandbox.solve("grade s.csv --format jsonl").exits(1);
    let statuses = "optimal solved optimal incomplete illegal invalid incomplete unsolvable";
    assert_eq!(ran.field("status"), json!(Vec::from_iter(statuses.split(' '))));
    assert_eq!(ran.field("length"), json!([2, 4, 2, 2, 3, null, 0, 1]));
    assert_eq!(ran.field("optimal_length"), json!([2, 2, 2, 2, 2, null, 2, null]));
    assert_eq!(ran.field("excess"), json!([0, 2, 0, null, null, null, null, null]));
    assert_eq!(ran.field("illegal_at"), json!([null, null, null, null, 2, null, null, null]));
    assert_eq!(ran.field("wasted"), json!([[], [1], [], [1, 2], [], null, [], null]));
    assert!(ran.field("message")[3].as_str().unwrap().ends_with("(--moves tile)"));
    let turned = sandbox.solve("grade --board 123406758 --solution UL --moves tile --format jsonl");
    assert_eq!(turned.exits(0).field("status"), json!(["optimal"]));
}

#[test]
fn own_solutions_are_optimal_in_every_notation() {
    let sandbox = Sandbox::new();
    let boards = "867254301\n123456780\n123456708\n213456780\n";
    for notation in ["blank", "tile", "numbers"] {
        for format in ["jsonl", "csv"] {
            let solved =
                sandbox.solve_input(&format!("--moves {notation} --format {format}"), boards);
            let ran = sandbox.solve_input("grade --format jsonl", solved.exits(0).stdout).exits(0);
            assert_eq!(ran.field("status"), json!(["optimal", "optimal", "optimal", "unsolvable"]));
        }
    }
}

#[test]
fn limits_and_missing_solutions() {
    let sandbox = Sandbox::new();
    let flags = "--board 123406758 --heuristic none --node-limit 1 --format jsonl";
    let ran = sandbox.solve(&format!("grade {flags} --solution LRLRDR")).exits(1);
    assert_eq!((ran.field("status"), ran.field("wasted")), (json!(["limit"]), json!([null])));
    sandbox.solve("grade --board 123406758").exits(2).says("give --solution");
    sandbox.solve("grade --board 123406758 --solution DQ").exits(2).says("move 2");
    assert!(
        sandbox.solve_input("grade", "123406758").exits(1).stdout.contains("no solution is given")
    );
}

#[test]
fn a_solution_with_unquoted_commas_is_read_whole() {
    let statuses = |csv| Sandbox::new().solve_input("grade --format jsonl", csv).field("status");
    let last = "board,solution\n123406758,D,R\n123406758,DR,L,L\n123406758,5,8\n";
    assert_eq!(statuses(last), json!(["optimal", "incomplete", "optimal"]));
    assert_eq!(statuses("board,solution,id\n123406758,D,R,a\n"), json!(["optimal"]));
}

#[test]
fn text_marks_the_wasted_steps_in_the_notation_that_was_given() {
    for (flags, marked) in
        [("LRDR", "[L]RDR"), ("RLUL --moves tile", "[R]LUL"), ("4,4,5,8", "[4] 4 5 8")]
    {
        let ran =
            Sandbox::new().solve(&format!("grade --board 123406758 --solution {flags}")).exits(0);
        assert!(ran.stdout.ends_with(&format!("wasted in brackets: {marked}\n")), "{}", ran.stdout);
    }
    assert!(
        !Sandbox::new().solve("grade --board 123406758 --solution DR").stdout.contains("brackets")
    );
}
