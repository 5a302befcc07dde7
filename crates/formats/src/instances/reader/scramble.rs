//! Boards that are given as the moves that make them from the goal.

use super::Reader;
use crate::instances::board::tiles::{Spelling, StatedGoal, Tiles};
use crate::instances::item::Fault;
use crate::instances::parse_goal;
use crate::instances::pieces::named::Found;
use crate::moves::{Notation, Written};
use crate::setting::{name_of, with_value};
use std::io::Read;
use tilepdb_puzzle::{Goal, Size};

impl<R: Read> Reader<R> {
    /// Gives a scramble its tiles. It must have its goal and its size, if the file states them.
    pub(super) fn play_scramble(&self, found: &mut Found) {
        let Some((text, notation)) = found.scramble.take().zip(self.options.scramble) else {
            return;
        };
        let (size, notation) =
            (self.options.size.or(found.size), found.notation.unwrap_or(notation));
        let played = self.scrambled(without_number(&text), notation, size, found.goal.as_ref());
        found.tiles = played.map_err(|why| Fault::new(found.line, why));
    }

    fn scrambled(
        &self,
        text: &str,
        notation: Notation,
        size: Option<Size>,
        stated: Option<&StatedGoal>,
    ) -> Result<Tiles, String> {
        let goal = match (&self.given_goal, stated) {
            (Some(given), _) => {
                parse_goal(given, size).map_err(|why| format!("in the goal, {why}"))?
            }
            (None, Some(stated)) => stated.for_size(size)?,
            (None, None) => Goal::Last,
        };
        let own_size = if let Goal::Board(board) = &goal { Some(board.size()) } else { None };
        let usual = Size::new(4, 4).expect("4x4 is a size");
        let goal = goal.board(size.or(own_size).unwrap_or(usual)).map_err(|why| why.to_string())?;
        let written: Written = text.parse().map_err(|why| format!("in the scramble, {why}"))?;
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
}

/// A line of a numbered list of scrambles, less its `1.` or `1)`.
fn without_number(text: &str) -> &str {
    let rest = text.trim_start().trim_start_matches(|c: char| c.is_ascii_digit());
    let moves = rest.strip_prefix(['.', ')', ':']).filter(|rest| rest.starts_with([' ', '\t']));
    moves.unwrap_or(text)
}
