//! The flags of `grade` and `show` that give a solution.

use crate::terminal;
use anyhow::{Context, Result};
use std::sync::atomic::{AtomicBool, Ordering};
use tilepdb::Notation;
use tilepdb_formats::answer;
use tilepdb_formats::records::Record;

#[derive(clap::Args)]
pub struct SolutionArgs {
    /// The moves: letters (RRD), run lengths (R2D) or tile numbers ('4 5 8')
    #[arg(long, value_name = "MOVES", help_heading = "Input")]
    pub solution: Option<String>,

    /// The column or key that holds the moves [default: the one that has a usual name]
    #[arg(long, value_name = "COLUMN", conflicts_with = "solution", help_heading = "Input")]
    pub solutions: Option<String>,

    #[arg(skip)]
    said_overruled: AtomicBool,
}

impl SolutionArgs {
    /// Fails if `--solution` cannot be read.
    pub fn check(&self) -> Result<()> {
        self.solution
            .iter()
            .try_for_each(|text| answer::read_or_denial(text).map(drop))
            .context("--solution")
    }

    /// Gives a job the solution of these flags, and returns what its letters mean. `moves` is `--moves`.
    pub fn apply(&self, job: &mut Record, moves: Option<Notation>) -> Notation {
        if let (Some(_), Some(_)) = (&self.solution, &job.board) {
            if job.solution.is_some() && !self.said_overruled.swap(true, Ordering::Relaxed) {
                terminal::note("the input has solutions of its own, but --solution overrules them");
            }
            (job.solution, job.notation) = (self.solution.clone(), None);
        }
        moves.or(job.notation).unwrap_or_default()
    }
}
