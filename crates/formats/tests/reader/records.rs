//! Tables with a header, JSON, and the program's own output.

use crate::{all_are_a, all_are_a_b, check};
use tilepdb_formats::instances::{Item, ReadOptions, Reader};
use tilepdb_formats::moves::Notation;
use tilepdb_formats::text::{csv_safe, printable};

#[test]
fn tables() {
    check(&[
        ("id\tlength\tboard\tnodes\n4\t31\t8 6 7 2 5 4 3 0 1\t9", "4={A} #31"),
        ("initial_state,optimal_sol_len\n\"[8, 6, 7, 2, 5, 4, 3, 0, 1]\",31.0", "1={A} #31"),
        (
            "My boards, 2 of them\n\nNAME;Board;Length;\n\"a;b\";867254301;31;\n;;;\nTotal;;31;",
            "a;b={A} #31",
        ),
        ("id,board,length\n4,8,6,7,2,5,4,3,0,1,31", "4={A} #31"),
        ("id,board,,,,,,,,,length\n4,8,6,7,2,5,4,3,,1,31", "4={A} #31"),
        ("id,c1,c2,c3,c4,c5,c6,c7,c8,c9\n9,8,6,7,2,5,4,3,0,1\n,,,,,,,,,", "9={A}"),
        ("c9,c8,c7,c6,c5,c4,c3,c2,c1,id\n1,0,3,4,5,2,7,6,8,4", "4={A}"),
        ("board,length\n(tiles),(-)\n867254301,３１", "1={A} #31"),
        ("t0,t1,t2,t3,t4,t5,t6,t7,t8,cost\n,1,2,3,4,5,6,7,8,0", "1=0 1 2/3 4 5/6 7 8 #0"),
        (",0,1,2,3,4,5,6,7,8\n0,8,6,7,2,5,4,3,0,1", "0={A}"),
        ("| id | board |\n|---|---|\n| 4 | 8 6 7/2 5 4/3 0 1 |", "4={A}"),
        ("id,board\n4,\"8 6 7\n2 5 4\n3 0 1\"\n5,123406758", "4={A} ; 5={B}"),
        (
            "instance,start,goal\nx,867254301,123406758\ny,867254301,first",
            "x={A} >{B} ; y={A} >first",
        ),
        ("rows,cols,board\n3,2,4 1 2 5 0 3", "1=4 1/2 5/0 3"),
        ("id,board\n4,867254301\nid,board\n5,123406758\nExported today", "4={A} ; 5={B}"),
        ("nr;brett;knoten\n4;8 6 7 2 5 4 3 0 1;900", "4={A}"),
        (
            "id,board\n4,\n5,oops\n6,867254301",
            "!2 the record has no board ; !3 \"oops\" is not a tile ; 6={A}",
        ),
        ("id,board\n4,\"8 6 7\n5,\"867254301\"", "!2 a quote is never closed ; 5={A}"),
    ]);
    all_are_a(&["board\n8 6 7 2 5 4 3 0 1", "Puzzle, with a comma\n8 6 7\n2 5 4\n3 0 1"]);
}

#[test]
fn json() {
    let (a, b) = ("[8,6,7,2,5,4,3,0,1]", "[1,2,3,4,0,6,7,5,8]");
    all_are_a_b(&[
        &format!("{{\"board\":{a}}}\n{{\"tiles\":{b}}}\n"),
        &format!("[{{\"initial_state\":{a}}},{{\"state\":{b}}}]"),
        &format!("{{\"initial_state\":{a}}}, {{\"state\":{b}}}"),
        &format!("[\n {{\n  \"Start\": {a}\n }},\n {{\n  \"Start\": {b}\n }}\n]\n"),
        &format!("{{\"count\": 2, \"lengths\": [31, 2, 17, 40], \"boards\": [{a}, {b}]}}"),
        &format!("{{\"data\": {{\"items\": [{{\"board\": {a}}},\n{{\"board\": {b}}}]}}}}"),
        &format!("{{\"puzzle\": [{a}, {b}]}}"),
    ]);
    check(&[
        (
            &format!("{{\"id\":7,\"init\":{a},\"goal\":{b},\"solution_length\":29}}"),
            "7={A} >{B} #29",
        ),
        ("{'name': 'it', 'board': ((8, 6, 7), (2, 5, 4), (3, None, 1)), 'goal': None}", "it={A}"),
        (
            &format!("{{\"goal\":\"first\",\"easy\":{b},\"hard\":{a}}}"),
            "easy={B} >first ; hard={A} >first",
        ),
        (
            "{\"size\":[3,2],\"boards\":[[4,1,2,5,0,3],[1,2,3,4,5,0]]}",
            "1=4 1/2 5/0 3 ; 2=1 2/3 4/5 0",
        ),
        ("{\"id\":\"\\u00e9 \\\"}\",\"board\":\"867254301\"}", "é \"}={A}"),
        (
            &format!("{{\"board\":[8,6,\n{{\"board\":{b}}}"),
            "!1 a bracket or a quote is never closed ; 2={B}",
        ),
        (&format!("{{\"id\":\"a\n{{\"board\":{b}}}"), "!1 a bracket or a quote ; 2={B}"),
        (&format!("{{\"board\":{a}\n{{\"board\":{b}}}"), "!1 a bracket or a quote ; 2={B}"),
        (&format!("[{{\"board\":{a}}},"), "1={A} ; !1 the list that opens here is never closed"),
        ("{\"id\":3}", "!1 the record has no board"),
        ("{\"board\":[1,2,3,-2]}", "!1 \"-2\" is not a tile"),
        (&format!("{{\"board\":{a},\"goal\":[1,1,2,3]}}"), "!1 in the goal, tile 1 appears twice"),
    ]);
}

#[test]
fn own_records_claim_a_length_only_when_optimal() {
    for (status, claim) in [("optimal", " #5"), ("solved", ""), ("limit", ""), ("solvable", "")] {
        let jsonl = format!(
            "{{\"file\":\"f\",\"line\":3,\"id\":\"k\",\"size\":\"3x2\",\"board\":[4,1,2,5,0,3],\
             \"goal\":[0,1,2,3,4,5],\"status\":\"{status}\",\"length\":5,\"moves\":\"4\",\
             \"notation\":\"numbers\",\"h\":3,\"expected\":7,\"message\":null}}"
        );
        let csv = format!(
            "file,line,id,size,board,goal,status,length,moves,notation,h,expected,message\n\
             f,3,k,3x2,4 1 2 5 0 3,0 1 2 3 4 5,{status},5,4,numbers,3,7,"
        );
        let expected = format!("k=4 1/2 5/0 3 >0 1/2 3/4 5{claim}");
        check(&[(&jsonl, &expected), (&csv, &expected)]);
        for text in [jsonl, csv] {
            let item = Reader::new(text.as_bytes(), ReadOptions::default()).next();
            let Some(Item::Board(entry)) = item else { panic!("{item:?}") };
            assert_eq!(entry.solution.clone().and_then(Result::ok).as_deref(), Some("4"));
            assert_eq!(entry.notation, Some(Notation::Numbers));
        }
    }
}

#[test]
fn ids_stay_text() {
    assert_eq!(csv_safe("=1+1"), "'=1+1");
    assert_eq!(printable("a\u{1b}[2J\u{202e}é"), "a\\u{1b}[2J\\u{202e}é");
    for id in ["=1+1", "'=x", "@a", "-3", "'plain"] {
        check(&[(&format!("id,board\n{},867254301", csv_safe(id)), &format!("{id}={{A}}"))]);
    }
    check(&[("id,board\n1,\u{1b}[2J", "!2 \"\\u{1b}\" is not a tile")]);
}

#[test]
fn boards_of_every_width_of_tile_are_written_as_they_print() {
    use tilepdb_formats::align::Column;
    use tilepdb_formats::records::{Format, push_line};
    for size in ["1x2", "2x1", "3x4", "101x101"] {
        let board = tilepdb_puzzle::Goal::Last.board(size.parse().unwrap()).unwrap();
        let json = format!("{{\"b\":{}}}\n", serde_json::json!(board.tiles()));
        for (format, expected) in [(Format::Csv, format!("{board}\n")), (Format::Jsonl, json)] {
            let mut line = Vec::new();
            push_line(&mut line, format, &[Column::left("b")], &[(&board).into()]);
            assert_eq!(String::from_utf8(line).unwrap(), expected);
        }
    }
}
