//! `pdb-solve solve` and `pdb-solve merge`.

mod journal;
mod merge;
mod print;
mod run;
mod sink;
mod text;
mod watch;

use crate::common::input::InputArgs;
use crate::common::record::{Fields, MoveStyle, Shard};
use crate::common::solver::SearchArgs;
use crate::common::{Exit, Shared};
use anyhow::{Result, bail, ensure};
use print::{Destination, Style};

/// Ends the program's `--help`.
pub const EXAMPLES: &str = "\
Examples:
  pdb-solve --board '8 6 7/2 5 4/3 0 1'
  pdb-solve korf100.txt --goal first --format csv
  pdb-solve hard.txt --output hard.jsonl --resume
  pdb-solve hard.txt --shard 2/4 --output shard-2.jsonl

Exit status:
  0    every board got its answer (unsolvable is an answer)
  1    some board was invalid, met a limit or differs from its expected length
  2    nothing could run
  130  stopped by Ctrl-C (143 by SIGTERM), with the finished records written";

#[derive(clap::Subcommand)]
#[allow(clippy::large_enum_variant, reason = "a program makes one")]
pub enum Command {
    /// Find a shortest solution for each board (the default command)
    #[command(after_help = EXAMPLES)]
    Solve(Solve),
    /// Put the results of --shard together, and name any share that is missing
    #[command(after_help = merge::EXAMPLES)]
    Merge(merge::Merge),
}

impl Command {
    pub fn run(self, shared: &Shared) -> Result<Exit> {
        match self {
            Command::Solve(solve) => solve.run(shared),
            Command::Merge(merge) => merge.run(shared),
        }
    }
}

#[derive(clap::Args)]
pub struct Solve {
    #[command(flatten)]
    input: InputArgs,

    #[command(flatten)]
    search: SearchArgs,

    #[command(flatten)]
    destination: Destination,

    /// How to write moves
    #[arg(long, value_name = "NOTATION", default_value = "blank", help_heading = "Output")]
    moves: MoveStyle,

    /// Add the node counts under each bound
    #[arg(long, help_heading = "Output")]
    iterations: bool,

    /// Add every first move of a shortest solution
    #[arg(long, conflicts_with_all = ["weight", "fast", "bound"], help_heading = "Output")]
    best_moves: bool,

    /// Add every shortest solution, up to --max-solutions
    #[arg(long, conflicts_with_all = ["weight", "fast", "bound"], help_heading = "Output")]
    all: bool,

    /// The most solutions that --all lists for a board
    #[arg(long, value_name = "N", requires = "all", default_value = "1000")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..), help_heading = "Output")]
    max_solutions: u32,

    /// Go on with the jsonl or csv file of --output, or start it if there is none
    #[arg(long, requires = "output", conflicts_with = "force", help_heading = "Long runs")]
    resume: bool,

    /// Take share I of N, from 1: of the boards, or with --bound of each board's search
    #[arg(long, value_name = "I/N", help_heading = "Long runs")]
    shard: Option<Shard>,

    /// Search only for solutions of at most B moves
    #[arg(long, value_name = "B", conflicts_with_all = ["weight", "fast"])]
    #[arg(value_parser = clap::value_parser!(u32).range(..=1_000_000), help_heading = "Long runs")]
    bound: Option<u32>,
}

impl Solve {
    pub fn run(self, shared: &Shared) -> Result<Exit> {
        let style = self.destination.style();
        if style == Style::Length && self.search.method.is_inexact() {
            bail!("--format length prints optimal lengths, which --weight and --fast do not give");
        }
        let shares_a_board =
            self.bound.is_some() && self.shard.is_some_and(|shard| shard.count > 1);
        if style == Style::Length && shares_a_board {
            bail!(
                "one share of a bound proves no length: write jsonl or csv, and merge the shares"
            );
        }
        ensure!(
            !self.resume || style.is_resumable(),
            "--resume works on jsonl and csv: name the output FILE.jsonl, or give --format"
        );
        run::run(&self, shared)
    }

    fn fields(&self) -> Fields {
        Fields {
            iterations: self.iterations,
            best_moves: self.best_moves,
            solutions: self.all,
            shard: self.shard.is_some() || self.bound.is_some(),
            bound: self.bound.is_some(),
        }
    }

    /// The share of the boards that this run takes. Under a bound it takes them all.
    fn boards(&self) -> Shard {
        self.shard.filter(|_| self.bound.is_none()).unwrap_or(Shard::WHOLE)
    }
}
