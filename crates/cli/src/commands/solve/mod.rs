//! `pdb-solve solve`.

mod bars;
mod run;

use crate::args::{OutputArgs, SearchArgs, Shared, Style, styles};
use crate::input::InputArgs;
use crate::program::Exit;
use anyhow::{Result, ensure};
use tilepdb::Notation;
use tilepdb_formats::records::{Format, Shard, group};

pub const EXAMPLES: &str = "\
Examples:
  pdb-solve --board '8 6 7/2 5 4/3 0 1'
  pdb-solve korf100.txt --goal first --format csv
  pdb-solve boards.txt --only fringe
  pdb-solve hard.txt --anytime --time-limit 10
  pdb-solve hard.txt --output hard.jsonl --resume
  pdb-solve hard.txt --shard 2/4 --output shard-2.jsonl";

/// Follows the examples in `--help`, but not in `-h`.
const EXIT_STATUS: &str = "\
Exit status:
  0    every board got its answer (unsolvable is an answer)
  1    some board was invalid, met a limit or differs from its expected length
  2    the command could not run or go on, or the input contradicts an assumed goal
  130  it wrote the finished records and died of Ctrl-C (143: of SIGTERM)";

/// The flags that `-h` shows, in its order.
const EVERYDAY: [&str; 14] = [
    "boards",
    "goal",
    "only",
    "size",
    "metric",
    "scramble",
    "moves",
    "anytime",
    "time_limit",
    "heuristic",
    "format",
    "output",
    "resume",
    "quiet",
];

/// Puts an everyday flag first, and leaves any other to `--help`.
pub fn arranged(flag: clap::Arg) -> clap::Arg {
    match EVERYDAY.iter().position(|id| flag.get_id() == id) {
        Some(place) => flag.help_heading(None).display_order(place),
        None if flag.is_positional() => flag,
        None => flag.hide_short_help(true),
    }
}

/// What ends `--help`.
pub fn long_ending() -> String {
    format!(
        "{EXAMPLES}

{EXIT_STATUS}"
    )
}

#[derive(clap::Args)]
#[command(mut_arg("format", |format| format.value_parser(styles(&[Style::Json, Style::Length]))))]
pub struct Solve {
    #[command(flatten)]
    input: InputArgs,

    #[command(flatten)]
    search: SearchArgs,

    #[command(flatten)]
    destination: OutputArgs,

    /// Write R2D3 for RRDDD
    #[arg(long, help_heading = "Output")]
    run_lengths: bool,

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

    /// Go on with the records in the file of --output, or start it if there is none
    #[arg(long, requires = "output", conflicts_with = "force", help_heading = "Long runs")]
    resume: bool,

    /// Take share I of N, from 1: of the boards, or with --bound of each board's search
    #[arg(long, value_name = "I/N", help_heading = "Long runs")]
    shard: Option<Shard>,

    /// Search only for solutions whose length is at most B
    #[arg(long, value_name = "B", conflicts_with_all = ["weight", "fast"])]
    #[arg(value_parser = clap::value_parser!(u32).range(..=1_000_000), help_heading = "Long runs")]
    bound: Option<u32>,
}

impl Solve {
    pub fn run(self, shared: &Shared) -> Result<Exit> {
        let (style, solver) = (self.destination.style(), self.search.solver(shared)?);
        let search = solver.search();
        if !search.is_optimal() {
            ensure!(
                style != Style::Length,
                "--format length prints optimal lengths, which the search {search} does not give"
            );
            ensure!(
                !(self.best_moves || self.all || self.bound.is_some()),
                "--best-moves, --all and --bound need an optimal search, not {search}"
            );
        }
        ensure!(
            !(self.run_lengths && self.notation() == Notation::Numbers),
            "--run-lengths needs letters, and --moves numbers writes none"
        );
        ensure!(
            style != Style::Length || self.bound.is_none(),
            "--format length prints optimal lengths, and the search of one bound proves no length: \
             write jsonl or csv, and merge the shares"
        );
        ensure!(
            !self.resume || style.format() != Format::Text,
            "--resume works on jsonl, json, csv and tsv: name the output FILE.jsonl, or give --format"
        );
        run::run(&self, shared, &solver)
    }

    fn notation(&self) -> Notation {
        self.input.moves.unwrap_or_default()
    }

    /// The groups of fields that its records have.
    fn groups(&self) -> u16 {
        let optional = [
            (self.iterations, group::ITERATIONS),
            (self.best_moves, group::BEST_MOVES),
            (self.all, group::ALL),
            (self.shard.is_some() || self.bound.is_some(), group::SHARD),
            (self.bound.is_some(), group::BOUND),
        ];
        optional
            .into_iter()
            .filter(|&(wanted, _)| wanted)
            .fold(group::SOLVE, |all, (_, group)| all | group)
    }

    /// The share of the boards that this run takes. Under a bound it takes them all.
    fn boards(&self) -> Shard {
        self.shard.filter(|_| self.bound.is_none()).unwrap_or(Shard::WHOLE)
    }
}
