//! A line that is nearly a board is an error with its line and cause, and spoils nothing else.

use crate::{check, check_with, read_with, sized};
use std::io::{self, Read};
use tilepdb_formats::instances::{Item, ReadOptions, Reader};

#[test]
fn a_bad_line_among_good_ones() {
    for (line, cause) in [
        ("8 6 7 2 5 4 3 0 7", "tile 7 appears twice and tile 1 is missing"),
        ("8 6 7 2 5 4 3 0 21", "21 is outside 0..8"),
        ("8 7 2 5 4 3 0 1", "tile 6 is missing (8 numbers where the other lines have 9)"),
        ("8 6 7 2 5 4 3 1", "the blank (0) is missing"),
        ("8 6 7 2 5 five 3 0 1", "\"five\" is not a tile"),
        ("8 6 7 2 5 4 3 0 l", "\"l\" is not a tile"),
        ("B 6 7 2 5 4 3 0 1", "\"B\" is not a tile"),
        ("8 6 7 2 5.5 4 3 0 1", "\"5.5\" is not a tile"),
        ("8 6 7 2 5 4 3 0 -1", "\"-1\" is not a tile"),
        ("6 B 7 2 5 4 3 0 1", "it has both a 0 and a letter"),
        ("8 6 7 2 5 4 3 0 99999999999", "\"99999999999\" is not a tile"),
        ("0 0 0 0 0 0 0 0 0", "the blank (0) appears twice"),
        ("11 12 13 14 15 16 17 18 19", "11 is outside 0..8"),
        ("8 6 7/2 5/4 3 0 1", "a row of 2 numbers in a grid 3 wide"),
        ("1 2 3/4 5 0/6 8", "a row of 2 numbers in a grid 3 wide"),
        ("[[1,2,3],[4,5,0,7]]", "a row of 3 numbers in a grid 4 wide"),
        ("[8, 6, 7, 2,", "a bracket or a quote is never closed"),
        ("8 6 7 2 5", ""),
        ("8 6 7", ""),
    ] {
        let last = if line.starts_with('[') { "[1,2,3,4,0,6,7,5,8]" } else { "1 2 3 4 0 6 7 5 8" };
        let text = format!("8 6 7 2 5 4 3 0 1\n{line}\n{last}");
        check(&[(&text, &format!("1={{A}} ; !2 {cause} ; 3={{B}}"))]);
    }
}

#[test]
fn a_damaged_board_is_not_taken_for_a_smaller_one() {
    check(&[
        ("0 1 2 3 4 5 6 7 8 9 10 11 12 13 14", "!1 tile 15 is missing (15 numbers where a 4x4"),
        ("1 2 3 4 5 6 7 8 9 10 11 12 13 14 14 0", "!1 tile 14 appears twice"),
        ("1 2 3 4 5 6 7 8 9 1O 11 12 13 14 15 0", "!1 \"1O\" is not a tile"),
        ("5 1 2 3 4 0 6 7 5 8\n6 8 7 2 5 4 3 0 1", "5={B} ; !2 tile 6 is missing"),
        ("12 8 6 7 2 5 4 3 0 7\n13 1 2 3 4 0 6 7 5 8", "!1 tile 7 appears twice ; 13={B}"),
        ("a 8 6 7 2 5 4 3 0 7", "!1 tile 7 appears twice"),
        ("1 2 3\n4 5 0\n6 seven eight", "!3 \"seven\" is not a tile"),
        ("1 2 3\n4 6\n7 0 8", "!2 a row of 2 numbers in a grid 3 wide"),
        ("{bad json}", "!1 \"{bad json}\" is not a JSON record"),
        ("1 2 3\n4 5 0\n6 7 7", "!3 tile 7 appears twice"),
        ("[[8,6,7,2,5,4,3,0,1],\n ...,\n [1,2,3,4,0,6,7,5,8]]", "1={A} ; !3 the printout ; 3={B}"),
    ]);
    check_with(sized("4x4"), &[("8 6 7 2 5 4 3 0 1", "!1 9 numbers where a 4x4 board has 16")]);
    check_with(sized("3x2"), &[("4 1 2/5 0 3", "!1 the rows make a 2x3 board, not 3x2")]);
}

#[test]
fn a_bad_grid_among_good_ones() {
    for (grid, cause) in [
        ("8 6 7\n2 5\n3 0 1", "5 a row of 2 numbers in a grid 3 wide"),
        ("8 6 7\n2 5 4 9\n3 0 1", "5 a row of 4 numbers in a grid 3 wide"),
        ("8 6 7\n2 5 4\n3 0 7", "6 tile 7 appears twice and tile 1 is missing"),
        ("8 6 7\n2 S 4\n3 0 1", "5 \"S\" is not a tile"),
        ("8 6 17\n2 5 4\n3 0 1", "4 17 is outside 0..8"),
        ("8 6 6\n2 5 4\n3 0 1", "4 tile 6 appears twice"),
        ("8 6\n2 5 4\n3 0 1", "4 a row of 2 numbers in a grid 3 wide"),
    ] {
        let text = format!("8 6 7\n2 5 4\n3 0 1\n{grid}\n1 2 3\n4 0 6\n7 5 8");
        check(&[(&text, &format!("1={{A}} ; !{cause} ; 3={{B}}"))]);
    }
}

#[test]
fn files_with_no_boards() {
    let none = "!0 no boards in the file";
    check(&[
        ("", none),
        ("# nothing\n\n", none),
        ("Just words, 2 lines\nof them", none),
        ("[]", none),
    ]);
    check(&[("4 4", "!1 \"4 4\" is neither"), ("7", "!1 the header promises 7")]);
}

/// The messages from an input that never ends.
fn endless(start: &str, byte: u8) -> Vec<String> {
    let message = |item| match item {
        Item::Invalid { message, .. } => message,
        other => panic!("{other:?}"),
    };
    let input = start.as_bytes().chain(io::repeat(byte));
    Reader::new(input, ReadOptions::default()).map(message).collect()
}

#[test]
fn limits_end_endless_input() {
    assert!(endless("", 0)[0].contains("not a text file"));
    assert_eq!(endless("", b'1'), ["a line or a record is longer than 32 MiB"]);
    let deep = "[\n".repeat(1000);
    assert_eq!(read_with(deep, ReadOptions::default()), ["!1 brackets nest more than 32 deep"]);
    check(&[(&format!("{}\n867254301", "[".repeat(99)), "!1 brackets nest ; 2={A}")]);
    check(&[("867254301\nPK\u{3}\u{4}\0\0", "1={A} ; !2 this is not a text file")]);
}
