//! `pdb-solve check`: whether each board is solvable, with no search.

use super::each_board::{EachBoard, answered};
use crate::args::{OutputArgs, Shared};
use crate::input::InputArgs;
use crate::program::Exit;
use anyhow::Result;
use tilepdb::{Notation, Solvability};
use tilepdb_formats::records::{Record, group};

pub const EXAMPLES: &str = "\
Examples:
  pdb-solve check boards.txt
  pdb-solve check --board '1 2 3/5 4 0'
  pdb-solve check korf100.txt --goal first --format csv

It takes boards of up to 1000x1000, and needs no tables.";

#[derive(clap::Args)]
pub struct Check {
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    output: OutputArgs,
}

impl Check {
    pub fn run(self, shared: &Shared) -> Result<Exit> {
        let (input, output) = (self.input.open(shared, Some(group::CHECK))?, &self.output);
        let each = EachBoard { input, output, group: group::CHECK, shown: &[] };
        let check =
            |job: &Record, board: &_, goal: &_| Solvability::partial(board, goal, &job.partial());
        Ok(each.run(shared, |job, _| answered(job, Notation::Blank, check))?.0)
    }
}
