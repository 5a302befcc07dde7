//! Boards that are given as the moves that make them from the goal.

use crate::instances::parse_goal;
use crate::instances::tiles::numbers::{Spelling, StatedGoal, Tiles};
use crate::moves::{Notation, Written};
use crate::setting::{name_of, with_value};
use tilepdb_puzzle::{Goal, Size};

/// The tiles after a scramble is played from the caller's goal, or else from the one that the file states.
pub(super) fn play(
    text: &str,
    notation: Notation,
    size: Option<Size>,
    given: Option<&str>,
    stated: Option<&StatedGoal>,
) -> Result<Tiles, String> {
    let goal = match (given, stated) {
        (Some(given), _) => parse_goal(given, size).map_err(|why| format!("in the goal, {why}"))?,
        (None, Some(stated)) => stated.for_size(size)?,
        (None, None) => Goal::Last,
    };
    let own_size = if let Goal::Board(board) = &goal { Some(board.size()) } else { None };
    let usual = Size::new(4, 4).expect("4x4 is a size");
    let goal = goal.board(size.or(own_size).unwrap_or(usual)).map_err(|why| why.to_string())?;
    let written: Written =
        without_number(text).parse().map_err(|why| format!("in the scramble, {why}"))?;
    let board = written.play(&goal, notation).whole().map_err(|why| {
        let other = if notation == Notation::Tile { Notation::Blank } else { Notation::Tile };
        let advice = match written.play(&goal, other).illegal {
            None => format!("it can be played with {}", with_value("moves", other)),
            Some(_) => format!(
                "each tile counts as a move; check the scramble, {} and {}",
                name_of("size"),
                name_of("goal")
            ),
        };
        format!("in the scramble on {}, {why}; {advice}", goal.size())
    })?;
    let shape = Some((goal.size().rows(), goal.size().columns()));
    Ok(Tiles { numbers: board.tiles().to_vec(), shape, spelling: Spelling::Plain })
}

/// A line of a numbered list of scrambles, less its `1.` or `1)`.
fn without_number(text: &str) -> &str {
    let rest = text.trim_start().trim_start_matches(|c: char| c.is_ascii_digit());
    let moves = rest.strip_prefix(['.', ')', ':']).filter(|rest| rest.starts_with([' ', '\t']));
    moves.unwrap_or(text)
}
