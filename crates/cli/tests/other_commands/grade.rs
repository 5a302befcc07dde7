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

#[test]
fn several_columns_of_answers_need_a_choice() {
    let sandbox = Sandbox::new();
    let table = "board,answer,response,mine\n1 2 3/4 0 5,R,LRR,U\n";
    let object = r#"{"board": "1 2 3/4 0 5", "answer": "R", "response": "LRR", "mine": "U"}"#;
    for input in [table, object] {
        for command in ["grade", "show"] {
            let ran = sandbox.solve_input(command, input).exits(2);
            assert_eq!(ran.says("in answer or response; say which with --solutions").stdout, "");
        }
        for (column, status) in [
            ("answer", "optimal"),
            ("Response", "solved"),
            ("mine", "incomplete"),
            ("none", "invalid"),
        ] {
            let ran =
                sandbox.solve_input(&format!("grade --solutions {column} --format jsonl"), input);
            assert_eq!(ran.records()[0]["status"], status);
        }
        sandbox.solve_input("solve", input).exits(0);
    }
    sandbox.solve_input("grade", "board,moves,answer\n1 2 3/4 0 5,1,R\n").exits(0);
}

#[test]
fn a_graded_file_gets_the_same_grades_again() {
    let sandbox = Sandbox::new();
    let replies =
        ["Answer:\n\n1. Down\n\n2. Right", "Answer:\nDown\nRight\nLfet\nUp", "- Left\n- Right"];
    let line = |reply| {
        serde_json::json!({"board": "1 2 3/4 0 6/7 5 8", "response": reply}).to_string() + "\n"
    };
    sandbox.write("in.jsonl", replies.map(line).concat() + "{\"board\": \"1 2/0 3\"}\n");
    let graded = sandbox.solve("grade in.jsonl --format jsonl").exits(1);
    assert_eq!(
        graded.field("status"),
        serde_json::json!(["optimal", "invalid", "incomplete", "invalid"])
    );
    for name in ["out.csv", "out.tsv", "out.json"] {
        sandbox.solve(&format!("grade in.jsonl -o {name}")).exits(1);
        let again = sandbox.solve(&format!("grade {name} --format jsonl")).exits(1);
        for field in ["status", "solution"] {
            assert_eq!(again.field(field), graded.field(field), "{name}");
        }
    }
}

#[test]
fn a_large_board_gets_its_verdict_without_a_limit_being_given() {
    let sandbox = Sandbox::new();
    sandbox.solve("generate --size 8x8 --seed 1 -o board.txt").exits(0);
    sandbox.solve("board.txt --anytime --node-limit 1 --no-build -o solved.jsonl").exits(0);
    let record = &sandbox.solve("grade solved.jsonl --format jsonl").exits(1).records()[0];
    assert_eq!(
        serde_json::json!([record["status"], record["remaining"]]),
        serde_json::json!(["limit", 0])
    );
    assert_eq!(record["message"], "it reaches the goal; met the node limit of 20000000");

    // Each of these moves takes a tile home, so the solution needs neither tables nor a search.
    let line =
        "grade --scramble --size 6x6 --goal last --board 'U5 L5' --solution 'R5 D5' --no-build";
    let ran = sandbox.solve(&format!("{line} --heuristic tiles=1-6 --format jsonl")).exits(0);
    assert_eq!(ran.records()[0]["status"], "optimal");
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "takes some seconds"]
fn ten_million_moves_are_graded_in_500_mb() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "letters.csv",
        format!("board,solution\n1 2 3/4 0 6/7 5 8,{}DR\n", "LR".repeat(4_999_999)),
    );
    sandbox.write(
        "tiles.csv",
        format!("board,solution\n1 2 3/4 0 6/7 5 8,{}5 8\n", "4 ".repeat(9_999_998)),
    );
    for flags in ["letters.csv", "letters.csv --format csv", "tiles.csv --format jsonl"] {
        let ran =
            sandbox.shell(&format!("ulimit -v 488000; \"$0\" grade {flags} --goal last")).exits(0);
        assert!(ran.stdout.contains("solved") && ran.stdout.len() > 10_000_000, "{flags}");
    }
}

#[test]
fn an_answer_that_denies_a_solution_is_correct_just_where_there_is_none() {
    let denials = [
        "unsolvable",
        "Answer: **There is no solution**.",
        "I tried RD.\nThe answer is impossible.",
        "<think>RRD</think><answer>NOT SOLVABLE</answer>",
        "Answer: The puzzle is unsolvable, since its parity is odd.",
        "\\boxed{-1}",
    ];
    let (unsolvable, solvable) = ("213456780", "123456708");
    let both =
        denials.iter().flat_map(|answer| [(unsolvable, *answer, true), (solvable, answer, false)]);
    let others = [
        (unsolvable, "LU", false),
        (unsolvable, "", false),
        (unsolvable, "Answer: not unsolvable", false),
        (unsolvable, "Answer: unsolvable\nLU", false),
        (solvable, "It is not unsolvable.\nAnswer: R", true),
        (solvable, "LRR", true),
        (solvable, "D", false),
        ("123456780", "no solution", false),
    ];
    let cases = Vec::from_iter(both.chain(others));
    let lines = cases
        .iter()
        .map(|(board, answer, _)| format!("{}\n", json!({"board": board, "answer": answer})));
    let sandbox = Sandbox::new();
    let ran = sandbox.solve_input("grade --goal last --format jsonl", String::from_iter(lines));
    assert_eq!(ran.field("correct"), json!(Vec::from_iter(cases.iter().map(|it| it.2))));
    ran.says("of 20 answers: 40.0% correct, 5.0% optimal, 5.0% illegal, 10.0% unreadable");
    let own = sandbox.solve(&format!("--board {unsolvable} --format csv")).stdout;
    assert_eq!(
        sandbox.solve_input("grade --format jsonl", &own).exits(0).field("correct"),
        json!([true])
    );
    sandbox.solve_input("show", own).exits(0);
}

#[test]
fn brackets_of_latex_are_no_moves_and_an_arrow_in_a_list_is_one() {
    let sandbox = Sandbox::new();
    for answer in
        ["\\boxed{\\left[ D, R \\right]}", "down, →", "down → right", "1. Move down\n2. Move right"]
    {
        let record = json!({"board": "123406758", "solution": answer}).to_string();
        let ran = sandbox.solve_input("grade --format jsonl", record).exits(0);
        assert_eq!(ran.field("status"), json!(["optimal"]), "{answer}");
    }
}

#[test]
fn a_length_that_overflows_is_refused() {
    let tiles = String::from_iter((1..1024).map(|tile| format!("{tile} ")));
    let record = json!({"board": tiles + "0", "solution": "LR".repeat(2_200_000)}).to_string();
    let ran = Sandbox::new().solve_input("grade --metric heavy --format jsonl", record).exits(1);
    assert_eq!(ran.field("message"), json!(["the solution's length is over 4294967294"]));
}
