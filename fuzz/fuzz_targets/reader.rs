//! Any bytes give at least one item, printable messages, and boards that read back unchanged.
#![no_main]

use tilepdb_formats::instances::{Item, ReadOptions, Reader, parse_board, parse_goal};
use tilepdb_formats::moves::Notation;
use tilepdb_puzzle::Size;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // The length picks the flags, so that any instance file serves as a seed.
    let size = [(2, 3), (3, 3), (1, 2), (4, 1)].get(bytes.len() % 16);
    let size = size.and_then(|&(rows, columns)| Size::new(rows, columns).ok());
    let is = |factor| bytes.len().is_multiple_of(factor);
    let options = ReadOptions {
        solutions: None,
        size,
        positions: is(7),
        pairs: is(11),
        scramble: is(13).then_some(Notation::Tile),
        keep: if is(5) { &["id", "x"] } else { &[] },
    };
    let mut reader = Reader::new(bytes, options);
    let mut answers = 0;
    for item in &mut reader {
        answers += usize::from(!matches!(item, Item::Note(_)));
        match item {
            Item::Board(entry) => {
                assert!(size.is_none_or(|size| size == entry.board.size()));
                let plain =
                    ReadOptions { size: Some(entry.board.size()), ..ReadOptions::default() };
                assert_eq!(parse_board(&entry.board.to_string(), plain), Ok(entry.board));
            }
            Item::Invalid { message, .. } | Item::Note(message) => {
                assert!(!message.contains(char::is_control), "{message:?}");
            }
        }
    }
    assert!(answers > 0 && !reader.describe().is_empty());
    if let Ok(text) = str::from_utf8(bytes) {
        drop((parse_board(text, options), parse_goal(text, size)));
    }
});
