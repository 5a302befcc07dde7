//! Any text is refused or is a bounded list of moves, whose legal part survives every notation.
#![no_main]

use tilepdb_formats::moves::MOVES;
use tilepdb_formats::moves::{Written, write};
use tilepdb_puzzle::{Goal, Size};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(Some(written)) = tilepdb_formats::answer::read_or_denial(text) else { return };
    assert!(written.len() <= MOVES);
    let board = Goal::Snail.board(Size::new(3, 4).unwrap()).unwrap();
    for notation in tilepdb_formats::moves::NOTATIONS {
        let played = written.play(&board, notation);
        assert_eq!(played.illegal.is_none(), played.moves.len() == written.len());
        let again: Written = write(&board, &played.moves, notation).parse().unwrap();
        assert_eq!(again.play(&board, notation).end, played.end);
    }
});
