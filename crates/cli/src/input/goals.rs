//! The goal rule: `--goal`, else the goal that the input states, else blank last. A goal is never
//! inferred from the boards.

use crate::args::Shared;
use anyhow::Result;
use std::sync::Arc;
use tilepdb::{Board, Goal, Size};
use tilepdb_formats::instances::parse_goal;

pub const ASSUMED: &str = "no goal is stated, so blank last (1 2 ... 0) is assumed; \
    say which with --goal last, --goal first or a line '# goal: first'";

/// The goal in force for a board, and what the user should hear of it.
#[derive(Clone)]
pub struct Ruling {
    pub goal: Arc<Board>,
    pub assumed: bool,
    /// The goal that the input states, where `--goal` names another.
    pub overruled: Option<Goal>,
}

#[derive(Clone, Default)]
pub struct GoalRule {
    flag: Option<String>,
    /// The latest question and its answer, which nearly always serves the next board too.
    latest: Option<(Size, Option<Goal>, Ruling)>,
}

impl GoalRule {
    pub fn new(shared: &Shared) -> Result<GoalRule> {
        // A flat goal that is not square takes its shape from each board.
        let is_flat_board = |text: &String| {
            let cells = text.split([' ', ',']).filter(|word| !word.is_empty()).count();
            Size::new(1, cells).is_ok_and(|row| parse_goal(text, Some(row)).is_ok())
        };
        if shared.size.is_some() || !shared.goal.iter().any(is_flat_board) {
            shared.stated_goal()?;
        }
        Ok(GoalRule { flag: shared.goal.clone(), latest: None })
    }

    /// The text of `--goal`.
    pub fn given(&self) -> Option<String> {
        self.flag.clone()
    }

    pub fn apply(&mut self, size: Size, stated: Option<Goal>) -> Result<&Ruling, String> {
        let known = self.latest.take().filter(|latest| (latest.0, &latest.1) == (size, &stated));
        let ruling = match known {
            Some((.., ruling)) => ruling,
            None => self.rule(size, stated.as_ref())?,
        };
        Ok(&self.latest.insert((size, stated, ruling)).2)
    }

    fn rule(&self, size: Size, stated: Option<&Goal>) -> Result<Ruling, String> {
        let flag = self.flag.as_ref().map(|text| parse_goal(text, Some(size))).transpose();
        let flag = flag.map_err(|why| format!("--goal does not fit this {size} board: {why}"))?;
        let goal = flag.as_ref().or(stated).unwrap_or(&Goal::Last).board(size);
        let goal = Arc::new(goal.map_err(|error| error.to_string())?);
        let overruled = stated.filter(|stated| stated.board(size).as_ref() != Ok(&goal)).cloned();
        Ok(Ruling { assumed: flag.is_none() && stated.is_none(), overruled, goal })
    }
}
