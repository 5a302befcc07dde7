//! What the user is told about a reading that may not be the one that was meant.

use super::{MOST_REMARKS, Reader};
use crate::instances::board::row::Sign;
use crate::instances::board::tiles::Spelling;
use crate::instances::item::Fault;
use crate::instances::pieces::named::{Found, Remark};
use crate::setting::name_of;
use crate::text::quoted;
use std::io::Read;

impl Remark {
    fn is_like(&self, other: &Remark) -> bool {
        self == other
            || matches!(
                (self, other),
                (Remark::UnreadClaim(_), Remark::UnreadClaim(_))
                    | (Remark::UnreadMetric(_), Remark::UnreadMetric(_))
            )
    }

    pub fn words(&self) -> Option<String> {
        Some(match self {
            Remark::UnreadClaim(claim) => {
                format!("a length such as {} is no number of moves, and is not checked", quoted(claim))
            }
            Remark::FlagOrLength => {
                "an optimal length of 0 or 1 beside another length may mean no or yes, so neither is checked".to_owned()
            }
            Remark::UnreadMetric(name) => {
                format!("{} is not single-tile, multi-tile or heavy, and is not read as a metric", quoted(name))
            }
            Remark::BoardIgnored(Some(name)) => {
                format!("{} holds another board, which is ignored; if that is the goal, name it goal", quoted(name))
            }
            Remark::BoardIgnored(None) => {
                "the line holds another board, which is ignored; if that is the goal, write goal: before it".to_owned()
            }
            Remark::Spelling(Spelling::Plain | Spelling::Packed) => return None,
            Remark::Spelling(Spelling::Letter) => "a letter is read as the blank".to_owned(),
            Remark::Spelling(Spelling::FromZero(_)) => {
                "the tiles are numbered from 0, so they are renumbered from 1, with 0 for the blank".to_owned()
            }
            Remark::Spelling(Spelling::Named) => "the tiles are renumbered from 1, in the order of their names".to_owned(),
            Remark::Caption => "the numbers on the line before are read as this board's id and figures".to_owned(),
        })
    }
}

impl<R: Read> Reader<R> {
    /// Makes each of a board's remarks that has not been made yet.
    pub(super) fn remark_on(&mut self, found: &mut Found) {
        match found.tiles.as_ref().map(|tiles| tiles.spelling) {
            Ok(Spelling::Plain | Spelling::Packed) => self.has_plain_boards = true,
            // Among boards whose blank is 0, the letter is a slip for the highest tile.
            Ok(Spelling::FromZero(Sign::Letter)) if self.has_plain_boards => {
                found.tiles = Err(Fault::new(
                    found.line,
                    "it has both a 0 and a letter, and the highest tile is missing",
                ));
            }
            Ok(spelling) => found.remarks.push(Remark::Spelling(spelling)),
            Err(_) => {}
        }
        std::mem::take(&mut found.remarks).into_iter().for_each(|it| self.remark(found.line, it));
    }

    /// Makes a remark, unless one like it has been made.
    pub(super) fn remark(&mut self, line: u64, remark: Remark) {
        if self.said.len() < MOST_REMARKS && !self.said.iter().any(|said| said.is_like(&remark)) {
            remark.words().into_iter().for_each(|words| self.note(format!("line {line}: {words}")));
            self.said.push(remark);
        }
    }

    pub(super) fn why_no_boards(&self) -> String {
        match (self.passed_moves, self.passed_numbers || self.passed_boards > 0) {
            (true, _) => format!(
                "no boards in the file; if its moves are scrambles, give {}",
                name_of("scramble")
            ),
            (_, true) => "no boards were found in a form that is read".to_owned(),
            _ => "no boards in the file".to_owned(),
        }
    }
}
