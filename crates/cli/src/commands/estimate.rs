//! `pdb-solve estimate`: the heuristic's value for each board.

use super::each_board::{EachBoard, answered};
use crate::args::{HeuristicArgs, OutputArgs, Shared};
use crate::input::InputArgs;
use crate::program::Exit;
use anyhow::Result;
use tilepdb::Notation;
use tilepdb_formats::align::Column;
use tilepdb_formats::records::group;

pub const EXAMPLES: &str = "\
Examples:
  pdb-solve estimate boards.txt
  pdb-solve estimate boards.txt --heuristic linear-conflict --format csv
  pdb-solve estimate hard.txt --forecast";

#[derive(clap::Args)]
pub struct Estimate {
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    heuristic: HeuristicArgs,

    /// Also look briefly for a solution, and forecast by sampling each iteration of its proof
    #[arg(long, help_heading = "Search")]
    forecast: bool,

    /// Forecast only the iteration with this bound
    #[arg(long, value_name = "B", requires = "forecast", help_heading = "Search")]
    #[arg(value_parser = clap::value_parser!(u32).range(..=1_000_000))]
    bound: Option<u32>,
    #[command(flatten)]
    output: OutputArgs,
}

impl Estimate {
    pub fn run(self, shared: &Shared) -> Result<Exit> {
        let Estimate { input, heuristic, output, forecast, bound } = &self;
        let solver = heuristic.builder(shared).open()?;
        let shown =
            [Column::left("heuristic"), Column::right("h").width(3), Column::right("upper_bound")];
        let (shown, more) =
            if *forecast { (&shown[..], group::FORECAST) } else { (&shown[..2], 0) };
        let group = group::ESTIMATE | more;
        let each = EachBoard { input: input.open(shared, Some(group))?, output, group, shown };
        let (exit, tally) = each.run(shared, |job, options| {
            answered(job, Notation::Blank, |_, board, goal| match forecast {
                true => solver.forecast(board, *bound, &options.goal(goal)),
                false => solver.estimate_with(board, &options.goal(goal)),
            })
        })?;
        Ok(if heuristic.is_named() && tally.refused_every_board() { Exit::Failure } else { exit })
    }
}
