//! The rules that keep a board or a goal from being misread in silence.

use crate::{all_are_a, check, check_with, sized};
use tilepdb_formats::instances::{Item, ReadOptions, Reader, parse_entry, parse_goal};
use tilepdb_formats::moves::Notation;

fn notes(text: &str) -> String {
    let note = |item| if let Item::Note(note) = item { Some(note + "\n") } else { None };
    Reader::new(text.as_bytes(), ReadOptions::default()).filter_map(note).collect()
}

#[test]
fn two_boards_on_a_line_or_side_by_side_are_a_start_and_its_goal() {
    let pairs = [
        "8 6 7 2 5 4 3 0 1 1 2 3 4 0 6 7 5 8",
        "3 8 6 7 2 5 4 3 0 1 1 2 3 4 0 6 7 5 8",
        "867254301 123406758",
        "867254301 -> 123406758",
        "8 6 7/2 5 4/3 0 1 to 1 2 3/4 0 6/7 5 8",
        "[8,6,7,2,5,4,3,0,1] [1,2,3,4,0,6,7,5,8]",
        "[[8,6,7],[2,5,4],[3,0,1]] [[1,2,3],[4,0,6],[7,5,8]]",
        "867254301\tGOAL\tSTATE:\t123406758",
        "# goal: first\nStart: 8 6 7 2 5 4 3 0 1 Goal: 1 2 3 4 0 6 7 5 8",
        "Start  Goal\n8 6 7   1 2 3\n2 5 4   4 0 6\n3 0 1   7 5 8",
        "Goal  Start\n1 2 3 | 8 6 7\n4 0 6 | 2 5 4\n7 5 8 | 3 0 1",
        "8 6 7      1 2 3\n2 5 4  ->  4 . 6\n3 . 1      7 5 8",
        "8,6,7,,1,2,3\n2,5,4,,4,0,6\n3,0,1,,7,5,8",
        "start,end\n867254301,123406758",
        "board;final\n867254301;123406758",
        "{\"board\": \"867254301\", \"solved_state\": [1,2,3,4,0,6,7,5,8]}",
        "{\"from\": [8,6,7,2,5,4,3,0,1], \"to\": [1,2,3,4,0,6,7,5,8]}",
    ];
    check(&pairs.map(|text| (text, "1={A} >{B}")));
    check(&[
        ("a 867254301 123406758 12", "a={A} >{B} #12"),
        ("run1: 8.67E+08 goal: 123406758", "!1 the line has a goal, and no valid board before it"),
        ("867254301 goal=first\n123406758", "1={A} >first ; 2={B}"),
        ("[[8,6,7,2,5,4,3,0,1], [1,2,3,4,0,6,7,5,8]]", "1={A} ; 2={B}"),
        ("867254301 123406758 123456780", "!1 the line holds several boards"),
        ("board,end,solved\n867254301,12:30:45,true", "1={A}"),
    ]);
}

#[test]
fn under_pairs_every_second_board_is_a_goal() {
    check_with(
        ReadOptions { pairs: true, ..ReadOptions::default() },
        &[
            ("867254301\n123406758\n123406758\n867254301", "1={A} >{B} ; 2={B} >{A}"),
            ("3\n8 6 7\n2 5 4\n3 0 1\n\n1 2 3\n4 0 6\n7 5 8", "1={A} >{B}"),
            ("{\"boards\": [\"8 6 7 2 5 4 3 0 1\", \"1 2 3 4 0 6 7 5 8\"]}", "1={A} >{B}"),
            (
                "867254301\n123406755\n123406758",
                "!2 in the goal, tile 5 ; !3 the boards come in pairs",
            ),
        ],
    );
}

#[test]
fn a_board_that_is_not_used_is_reported() {
    for (text, words) in [
        ("state,next_state\n867254301,867254310", "line 2: \"next_state\" holds another board"),
        ("{\"board\": \"867254301\", \"other\": [1,2,3,4,0,6,7,5,8]}", "\"other\" holds another"),
        ("867254301 31 77 [1,2,3,4,0,6,7,5,8]", "line 1: the line holds another board"),
        (
            "we tried all of it in 2020 and then we also tried 123406758 again\n867254301",
            "line 1: \"we tried",
        ),
    ] {
        assert!(notes(text).contains(words), "{text}: {}", notes(text));
    }
    assert_eq!(notes("id,board,nodes,date\n1,867254301,123456789012,2020-01-02"), "");
}

#[test]
fn a_line_with_a_word_above_numbers_is_a_header() {
    check(&[
        ("0,1,2,3,4,5,6,7,8,cost\n8,6,7,2,5,4,3,0,1,31", "1={A} #31"),
        ("cost\t1\t2\t3\t4\t5\t6\t7\t8\t9\n31\t8\t6\t7\t2\t5\t4\t3\t0\t1", "1={A} #31"),
        ("0.0,1.0,2.0,3.0,4.0,5.0,6.0,7.0,8.0,cost\n8,6,7,2,5,4,3,0,1,31", "1={A} #31"),
        ("0,1,2,3,4,5,6,7,8,true distance\n8,6,7,2,5,4,3,0,1,31", "1={A}"),
        ("0 1 2 3 4 5 6 7 8 cost time\n8 6 7 2 5 4 3 0 1 31 0.5", "1={A} #31"),
        ("0,1,2,3,4,5,6,7,8,easy\n8,6,7,2,5,4,3,0,1,hard", "1=0 1 2/3 4 5/6 7 8 ; 2={A}"),
    ]);
}

#[test]
fn a_gap_in_a_grid_is_its_blank() {
    all_are_a(&[
        "8 6 7\n2 5 4\n3   1",
        " 8  6  7\n 2  5  4\n 3     1",
        "867\n254\n3 1",
        "{\"board\": \"8 6 7\\n2 5 4\\n3   1\"}",
    ]);
    check(&[
        ("  6 7\n2 5 4\n3 8 1", "1=0 6 7/2 5 4/3 8 1"),
        ("8 6 7\n2 5 4\n  3 1", "1=8 6 7/2 5 4/0 3 1"),
        ("8 6 7\n2 5 4\n3 1", "1=8 6 7/2 5 4/3 1 0"),
        ("8 6 7\n2 5  \n3 4 1", "1=8 6 7/2 5 0/3 4 1"),
        ("8 6 7\n2 5\n3 4 1", "1=8 6 7/2 5 0/3 4 1"),
        ("8 6\n2 5 7\n3 4 1", "1=8 6 0/2 5 7/3 4 1"),
        (
            "8 6 7\n 2  5\n3 4 1",
            "!2 a row of 2 numbers in a grid 3 wide; if the blank is in that row",
        ),
        ("8 6 7\n2 5 4\n3  1", "1=8 6 7/2 5 4/3 0 1"),
        ("8 6 7/2 5 4/  3 1", "!1 a row of 2"),
        ("1 2 3 4\n5 6 7 8\n9 10 11 12\n13   14 15", "1=1 2 3 4/5 6 7 8/9 10 11 12/13 0 14 15"),
    ]);
}

#[test]
fn minus_one_or_a_letter_among_a_full_run_is_the_blank() {
    all_are_a(&[
        "8 6 7 2 5 4 3 -1 1",
        "8 6 7 2 5 4 3 B 1",
        "8 6 7\n2 5 4\n3 b 1",
        "[[8,6,7],[2,5,4],[3,-1,1]]",
        "7,5,6,1,4,3,2,-1,0",
        "7 5 6\n1 4 3\n2 -1 0",
        "8-6-7\n2-5-4\n3-e-1",
    ]);
    check(&[
        ("1 2 3 4\n5 B 7 8\n9 6 10 11\n12 13 14 15", "1=1 2 3 4/5 0 7 8/9 6 10 11/12 13 14 15"),
        ("a 8 6 7 2 5 4 3 -1 1 31", "a={A} #31"),
        ("a,1,2,3,4,5,6,7,8,", "a=1 2 3/4 5 6/7 8 0"),
    ]);
    assert!(notes("7,5,6,1,4,3,2,-1,0").contains("renumbered"));
    assert!(notes("8 6 7 2 5 4 3 B 1").contains("a letter is read as the blank"));
}

#[test]
fn what_stands_around_a_board_does_not_hide_it() {
    check(&[
        ("8,6,7,2,5,4,3,0,1  31  70452 4,5,8,7,6,3,4,7,8,5,2,1,4,5,2,1,0", "1={A}"),
        ("8,6,7,2,5,4,3,0,1  15  79359 0,3,6,7,4,1,0,3,6,7,8,5,2,1,0", "1={A}"),
        ("7 31 73310\n8 6 7 2 5 4 3 0 1\n8 2 5\n1 2 3 4 0 6 7 5 8", "7={A} ; 8={B}"),
        ("in(1,1,3; 1,2,1; 1,3,8).\nin(2,1,6; 2,2,2; 2,3,4).", "!0 no boards were found in a form"),
        ("id,board\na,65183472", "!2 the blank (0) is missing from these 8 digits: a spreadsheet"),
        ("R2 D L\nU R", "!0 no boards in the file; if its moves are scrambles"),
    ]);
    let solution = |text: &str| parse_entry(text, ReadOptions::default(), None).unwrap().0.solution;
    for text in [
        "3 3\n1 2 3\n4 0 6\n7 5 8\n2\nDR",
        "123406758\nSolution: DR",
        "{\"board\": \"123406758\", \"solution_path\": \"DR\"}",
    ] {
        assert_eq!(solution(text), Some(Ok("DR".to_owned())), "{text}");
    }
    assert_eq!(parse_goal("2 3\n1 2 3 4 5 0", None).unwrap().to_string(), "1 2 3/4 5 0");
}

#[test]
fn a_pddl_problem_is_a_board_and_its_goal() {
    let problem = |init: &str, goal: &str| {
        format!(
            ";; 1 2\n;; 3 0\n(define (problem p) (:domain d)\n (:init {init})\n (:goal (and {goal})))\n"
        )
    };
    let (start, end) = (
        "(at t1 p_1_1) (at t2 p_2_2) (at t3 p_2_1) (empty p_1_2)",
        "(at t1 p_1_1) (at t2 p_1_2) (at t3 p_2_1)",
    );
    let texts = [
        problem(start, end),
        problem(
            &start.replace("p_", "c").replace('_', ""),
            &end.replace("p_", "c").replace('_', ""),
        ),
        problem(
            "(inc x1 x2) (at t1 x1 y1) (at t2 x2 y2) (at t3 x1 y2)",
            "(at t1 x1 y1) (at t2 x2 y1) (at t3 x1 y2)",
        ),
    ];
    check(&texts.each_ref().map(|text| (&text[..], "p=1 0/3 2 >1 2/3 0")));
    check(&[
        (
            &problem(start, "(at t1 p_1_1)"),
            "!3 the PDDL problem is not read as a board: it does not put each",
        ),
        (
            &problem(&format!("{start} (next p_1_1 p_2_2)"), end),
            "!3 the PDDL problem is not read as a board: \"next",
        ),
        (
            &problem(&format!("{start} (next p_1_1 p_1_2)"), end),
            "!3 the PDDL problem is not read as a board: it joins 1",
        ),
        (
            &problem("(on t1 p1) (on t2 p4) (on t3 p3)", "(on t1 p1) (on t2 p2) (on t3 p3)"),
            "!3 the PDDL problem is not read as a board: \"p1\" does not give a row and a column",
        ),
        ("(define (domain d) (:predicates (at ?t ?p)))", "!0 no boards"),
    ]);
}

#[test]
fn a_scramble_is_played_from_the_goal() {
    let scrambles = |notation, size| ReadOptions { scramble: Some(notation), ..sized(size) };
    check_with(
        scrambles(Notation::Tile, "3x3"),
        &[
            ("R D\n\n2. R D # again", "1={B} ; 2={B}"),
            ("id,scramble\na,RD", "a={B}"),
            ("{\"scramble\": \"RD\", \"length\": 2}", "1={B} #2"),
            ("# goal: first\nL", "1=1 0 2/3 4 5/6 7 8 >first"),
            (
                "L U",
                "!1 in the scramble on 3x3, move 1: no tile can slide L; it can be played with --moves blank",
            ),
            ("R X", "!1 in the scramble, move 2"),
        ],
    );
    check_with(scrambles(Notation::Numbers, "3x3"), &[("8 5", "1={B}")]);
}

#[test]
fn a_commented_goal_never_takes_a_board_that_follows_other_comments() {
    check(&[
        ("# Goal:\n#\n# 1 2 3\n# 4 0 6\n# 7 5 8\n867254301", "1={A} >{B}"),
        (
            "# Goal:\n# +---+\n# 1 2 3\n# +---+\n# 4 0 6\n# 7 5 8\n# by hand\n867254301",
            "1={A} >{B}",
        ),
        ("# Goal\n#   blank last\n867254301\n123406758", "1={A} >last ; 2={B} >last"),
        ("# Goal\n#   is as in the usual papers\n867254301\n123406758", "1={A} ; 2={B}"),
    ]);
}

#[test]
fn the_columns_of_a_table_keep_their_meaning() {
    check(&[
        ("x0y0,x1y0,x2y0,x0y1,x1y1,x2y1,x0y2,x1y2,x2y2\n8,6,7,2,5,4,3,0,1", "1={A}"),
        ("x0y0,x0y1,x0y2,x1y0,x1y1,x1y2,x2y0,x2y1,x2y2\n8,6,7,2,5,4,3,0,1", "1={A}"),
        (
            "# goal: 8 0 1 2 3 4 5 6 7\nid,positions\na,7 8 3 6 5 4 1 2 0",
            "a={A} >1 2 3/4 5 6/7 8 0",
        ),
        ("board,length,optimal\n867254301,31,1", "1={A}"),
        ("board,length,optimal\n867254301,33,31", "1={A} #31"),
        ("board,optimizer_steps\n867254301,500", "1={A}"),
        ("board;length\n867254301;1,000\n867254301;31,0", "1={A} ; 2={A} #31"),
        ("id,board\na,867254301\n\"#2\",123406758\n#3,123406758", "a={A} ; #2={B}"),
        ("id,board,kind\nb,1 0/3 2,initial\nc,1 2/3 0,easy", "b=1 0/3 2 ; c=1 2/3 0"),
    ]);
    assert!(notes("board,length,optimal\n867254301,31,1").contains("neither is checked"));
}

#[test]
fn a_later_size_overrules_a_header() {
    check(&[("2 3\n4 1 2 5 0 3\n# size: 3x2\n4 1 2 5 0 3", "1=4 1 2/5 0 3 ; 2=4 1/2 5/0 3")]);
}

#[test]
fn a_pddl_problem_may_name_its_blank() {
    let problem = "(define (problem p) (:init (blank t4) (at t1 p_1_1) (at t2 p_1_2) (at t4 p_2_1) (at t3 p_2_2))
        (:goal (and (at t1 p_1_1) (at t2 p_1_2) (at t3 p_2_1) (at t4 p_2_2))))";
    check(&[(problem, "p=1 2/0 3 >1 2/3 0")]);
}

#[test]
fn a_goal_may_stand_in_an_object_of_metadata() {
    check(&[
        (
            r#"{"meta": {"goal": "first"}, "boards": ["867254301", "123406758"]}"#,
            "1={A} >first ; 2={B} >first",
        ),
        (r#"{"boards": ["867254301"], "Config": {"goal": [1,2,3,4,0,6,7,5,8]}}"#, "1={A} >{B}"),
        (r#"{"board": "867254301", "metadata": {"goal": "snail"}}"#, "1={A} >snail"),
        (r#"{"meta": {"goal": "first"}, "goal": "last", "board": "867254301"}"#, "1={A} >last"),
        (
            r#"{"meta": {"goal": "test the model", "metric": "accuracy"}, "boards": ["867254301"]}"#,
            "1={A}",
        ),
        ("{\"meta\": {\"goal\": \"first\"}}\n{\"board\": \"867254301\"}", "1={A} >first"),
    ]);
}

#[test]
fn numbers_in_the_shape_of_the_last_grid_are_a_damaged_board() {
    let (a, b) = ("8 6 7\n2 5 4\n3 0 1", "1 2 3\n4 0 6\n7 5 8");
    let wrong = "11 12 13\n14 15 16\n17 18 19";
    check(&[
        (&format!("{a}\n\n{wrong}"), "1={A} ; !5 11 is outside 0..8"),
        (&format!("{a}\n\n{wrong}\n\n{b}"), "1={A} ; !5 11 is outside 0..8 ; 3={B}"),
    ]);
}

#[test]
fn a_smaller_board_is_not_made_of_a_header_or_of_one_row() {
    let rows = "0 6 9 8 7    5 1 2 3 4\n1 2 3 4 5    6 7 8 0 9\n10 11 12 13 14    10 11 12 13 14";
    assert_eq!(crate::read_with(rows, ReadOptions::default()).len(), 1);
    check(&[("3 5 1\n0 4 2\n3 1 5\n6 7 8\n9 10 118\n12 13 14", "!5 118 is outside 0..14")]);
}

#[test]
fn the_name_of_a_column_may_end_in_a_digit_or_have_a_line_break() {
    check(&[
        ("board,min_moves_1\n867254301,31", "1={A} #31"),
        ("id,0,1,2,3,4,5,6,7,8,\"optimal\nlength\"\n4,8,6,7,2,5,4,3,0,1,31", "4={A} #31"),
    ]);
}
