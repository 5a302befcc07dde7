//! What stands around boards in logs, coursework and pasted code is never taken for a board, and never hides one.

use crate::{all_are_a, all_are_a_b, check, check_with};
use tilepdb_formats::instances::{ReadOptions, parse_entry};

const A: &str = "8 6 7 2 5 4 3 0 1";
const B: &str = "1 2 3 4 0 6 7 5 8";
const GRID_A: &str = "8 6 7\n2 5 4\n3 0 1\n";
const GRID_B: &str = "1 2 3\n4 0 6\n7 5 8\n";

#[test]
fn a_smaller_board_is_never_taken_out_of_a_larger_one() {
    let large = "0 6 3 4/2 1 7 8/5 9 10 11/13 14 15 12";
    check(&[
        ("0634217859ABDEFC,4", &format!("1={large}")),
        ("7 0634217859ABDEFC 10", &format!("7={large} #10")),
        ("0634217859ABDEFF,10", "!1 tile 15 appears twice"),
        ("0 6 3 4 2 1 7 8 5 9 10 11 13 14 15 15", "!1 tile 15 appears twice"),
        ("1 2 3/4 5 0 6 7 8/9 10 11", "!1 a row of 6"),
        ("1 2 3/4 5 0/7 11 6", "!1 11 is outside"),
        ("1 2 3\n4 5 0\n6", "!3 a row of 1 number"),
        ("6 5 3\n1 4 2\n# 7 7", "!3 tile 7 appears twice"),
    ]);
    let sized = crate::sized("3x3");
    check_with(sized, &[("0 6 3 4 2 1 7 8 5 9 10 11 13 14 15 12", "!1 16 numbers where a 3x3")]);
}

#[test]
fn a_number_sign_is_the_blank_or_the_sign_of_an_id_where_only_that_explains_it() {
    all_are_a(&[
        "8 6 7\n2 5 4\n3 # 1",
        "8,6,7\n2,5,4\n3,#,1",
        "8 6 7 2 5 4 3 # 1",
        "8672543#1",
        "867\n254\n3#1",
        "[[8,6,7],[2,5,4],[3,'#',1]]",
        "{\"board\": \"8 6 7 2 5 4 3 # 1\"}",
        "8 6 7 # 1\n2 5 4 # 2\n3 0 1 # 3",
        "# 1 2\n8 6 7\n2 5 4\n3 0 1\n# 9 10",
        "# 1 2 3 4 5 6 7 8\n8 6 7 2 5 4 3 0 1 # 31",
    ]);
    check(&[
        ("6 5 3\n1 4 2\n# 7 8", "1=6 5 3/1 4 2/0 7 8"),
        ("# 5 3\n1 4 2\n6 7 8", "1=0 5 3/1 4 2/6 7 8"),
        ("6 5 3\n1 4 #\n2 7 8", "1=6 5 3/1 4 0/2 7 8"),
        ("8 6 7 2 5 4 3 # 1\n# 6 7 2 5 4 3 8 1", "1={A} ; 2=0 6 7/2 5 4/3 8 1"),
        (&format!("Board # 1 | {A}\nBoard #2: {B}"), "Board # 1={A} ; Board #2={B}"),
    ]);
}

#[test]
fn the_figures_and_the_moves_after_a_board_are_no_boards() {
    for figures in [
        "2\n",
        "2\n17\nD R\n2 2 2 2 2 2 2 2\n",
        "2 170 0.5\n",
        "5 8\n",
        "5 8 6 3 2 1 4 7 8\n",
        "Path (10 moves): [4, 5, 7, 8, 5, 4, 1, 2, 3, 6]\nExpanded: 143\n",
        "Moved tiles: 4 1 2 3\n",
        "options = [3, 1, 4, 2]\n",
        "Seed: 123456780\n",
        "nodes per iteration: 1 5 20 300 4000 51000 600000 7000000\n",
        "f: 21 23 25 27 29 31\n",
        "Finished at 12:30:45 on 2024-03-01\nEnd: 12:30:45\nSolved: 1\nEND\n",
    ] {
        for (b, a) in [(GRID_B.to_owned(), GRID_A), (format!("{B}\n"), A)] {
            check(&[
                (&format!("{b}{figures}\n{a}"), "1={B} ; 2={A}"),
                (&format!("{b}{figures}"), "1={B}"),
            ]);
        }
    }
    let options = r#"{"id": "q", "options": [3, 1, 4, 2], "data": {"grid": [[8,6,7],[2,5,4],[3,0,1]]}, "optimal": 31}"#;
    check(&[
        (options, "q={A} #31"),
        (r#"{"options": [3, 1, 4, 2]}"#, "!1 the record has no board"),
    ]);
}

#[test]
fn a_lone_number_that_equals_the_side_is_a_side() {
    all_are_a_b(&["867254301,3\n123406758,3", &format!("3\n{GRID_A}31\n\n3\n{GRID_B}2\n")]);
    check(&[
        ("867254301 31\n123406758 3", "1={A} #31 ; 2={B} #3"),
        (&format!("3\n{A}\n{B}"), "1={A} >{B}"),
        (&format!("3\n{GRID_A}\n{GRID_B}3\n{GRID_B}{GRID_A}"), "1={A} >{B} ; 2={B} >{A}"),
        (&format!("3\n{A}\n{B}\n{A}"), "1={A} ; 2={B} ; 3={A}"),
        (&format!("2\n3\n{A}\n{B}"), "1={A} ; 2={B}"),
        (&format!("3\n81\n{GRID_A}"), "1={A}"),
    ]);
    check_with(
        ReadOptions { pairs: true, ..ReadOptions::default() },
        &[
            (&format!("3\n{GRID_A}3\n{GRID_B}3\n{GRID_B}3\n{GRID_A}"), "1={A} >{B} ; 2={B} >{A}"),
            (&format!("{A}\n{B}\n2"), "1={A} >{B}"),
            (&format!("1\n{A}\n{B}"), "1={A} >{B}"),
        ],
    );
}

#[test]
fn labels_columns_and_keys_have_the_same_names() {
    for name in
        ["end", "To", "final", "Destination", "solved", "target_state", "ＧＯＡＬ", "End state"]
    {
        let texts = [
            format!("start = [{A}]\n{name} = [{B}]"),
            format!("{name}: {B}\nStart: {A}"),
            format!("val {name} = state(\"{B}\")\nval init = state(\"{A}\")"),
            format!("Start：{A}\n{name}：{B}"),
            format!("Start:\n{GRID_A}\n{name}:\n{GRID_B}"),
            format!("start,{name}\n{A},{B}"),
            format!("{{\"start\": \"{A}\", \"{name}\": \"{B}\"}}"),
        ];
        check(&texts.each_ref().map(|text| (&text[..], "1={A} >{B}")));
    }
    check(&[
        (&format!("solved {B}\nhard {A}"), "solved={B} ; hard={A}"),
        (&format!("start {A}\nend {B}"), "1={A} >{B}"),
    ]);
}

#[test]
fn a_solution_is_found_under_any_usual_key_and_several_are_named() {
    let solution = |keys: &str| {
        let text = format!("{{\"board\": \"123406758\", {keys}}}");
        parse_entry(&text, ReadOptions::default(), None).unwrap().0.solution
    };
    for key in ["solution_moves", "model_answer", "predictedMoves", "optimal_solution"] {
        let keys = format!(
            r#""{key}": ["D", "R"], "max_moves": 50, "scramble_moves": "UL", "has_solution": true"#
        );
        assert_eq!(solution(&keys), Some(Ok(r#"["D", "R"]"#.to_owned())), "{key}");
    }
    let several = solution(r#""answer": "DR", "model_answer": "RD""#);
    assert_eq!(several, Some(Err(vec!["answer".to_owned(), "model_answer".to_owned()])));
}

#[test]
fn what_is_declared_and_cannot_be_read_is_an_error() {
    check(&[
        (
            &format!("id,board\nalpha,{A}\nbeta,\ngamma,{B}\nSaved from the sheet,"),
            "alpha={A} ; !3 the record has no board ; gamma={B}",
        ),
        (
            &format!("name;board;length\nfirst one;;\nb;{B};2"),
            "!2 the record has no board ; b={B} #2",
        ),
        (
            r#"{"meta": {"goal": "frist"}, "boards": ["867254301"]}"#,
            "!1 in the goal, \"frist\" is not",
        ),
        (r#"{"config": {"metric": "multi-tlie"}, "board": "867254301"}"#, "!1 "),
        (&format!("# metric: hevy\n{A}"), "!1  ; 1={A}"),
        ("{\"board\": [1, 2, 3, 0]\n \"id\": 3}", "!2 the record is not JSON: expected"),
        (&format!("1 0 2 3 5 7 6 8 4\n2 {A}"), "!1 tile 1 is missing ; 2={A}"),
        (&format!("5 0 2 3 1 7 6 8 4\n77 {A}\n12 {B}"), "!1 tile 5 is missing ; 77={A} ; 12={B}"),
        (
            &format!("{A} 31\n{B} 2\n1 2 3 5 0 6 7 8 4\n{A} 31"),
            "1={A} #31 ; 2={B} #2 ; !3 tile 4 is missing ; 4={A} #31",
        ),
        (&format!("{A} -> 1 2 3 4 0 6 7 5 5"), "!1 in the other board of the line, tile 5"),
        (&format!("a 8,#DIV/0!,7,2,5,4,3,0,1\nb {B}"), "!1  ; b={B}"),
        ("[[0,n/a,5],[2,3,1]]\n[[0,4,5],[2,3,1]]", "!1  ; 2=0 4 5/2 3 1"),
        (
            &format!("kind,board\nhard one,\nx,{A}\nx,#N/A"),
            "!2 the record has no board ; 2={A} ; !4 ",
        ),
        (
            &format!("id,board\n#N/A,{A}\nbeta\nc,{B}"),
            "#N/A={A} ; !3 the record has no board ; c={B}",
        ),
        ("867254300 123406758", "!1 in the other board of the line, the blank"),
        (&format!("start = [{A}]\nend = [1 2 3 4 0 6 7 5 5]"), "!2 in the goal, tile 5"),
    ]);
}

#[test]
fn a_gap_is_the_blank_whatever_rules_the_grid() {
    all_are_a(&[
        "|  8\t|  6\t|  7\t|\n|  2\t|  5\t|  4\t|\n|  3\t|   \t|  1\t|",
        "8\t6\t7\n2\t5\t4\n3\t\t1",
    ]);
    check(&[
        (
            "| 8 | 6 | 7 |   | 1 | 2 | 3 |\n| 2 | 5 | 4 |   | 4 |   | 6 |\n| 3 |   | 1 |   | 7 | 5 | 8 |",
            "1={A} >{B}",
        ),
        ("|  |1|2|  |1|2|3|\n|3|4|5|  |4|5| |", "1=0 1 2/3 4 5 >1 2 3/4 5 0"),
        ("|  1\t|  2\t|  3\t|   \t|\n|  4\t|  5\t|  6\t|  7\t|", "1=1 2 3 0/4 5 6 7"),
        ("1 2 3\n4 5 6 7\n8 9 10 11\n12 13 14 15", "1=1 2 3 0/4 5 6 7/8 9 10 11/12 13 14 15"),
        (
            " 1  2  3  4\n    5  6  7\n 8  9 10 11\n12 13 14 15",
            "1=1 2 3 4/0 5 6 7/8 9 10 11/12 13 14 15",
        ),
    ]);
}
