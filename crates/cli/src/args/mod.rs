//! The flags that several commands share.

mod output;
mod search;
mod solution;

pub use output::{OutputArgs, Style, notations, styles};
pub use search::{HeuristicArgs, LimitArgs, MethodArgs, SearchArgs, TableArgs};

pub use solution::SolutionArgs;

use anyhow::{Context, Result, anyhow, ensure};
use std::path::PathBuf;
use tilepdb::{Board, Goal, Metric, PartialGoal, Size, Solver, SolverBuilder};
use tilepdb_formats::instances::parse_goal;

const HEADING: &str = "Shared options";

// Clap would take a doc comment on a flattened struct for the command's description.
#[derive(clap::Args, Clone, Debug)]
pub struct Shared {
    /// Rows by columns, such as 4x4 [default: what the input says, else 4x4]
    #[arg(long, global = true, value_name = "RxC", help_heading = HEADING)]
    pub size: Option<Size>,

    /// last (1 2 ... 0), first (0 1 2 ...), snail, or any board [default: what the input states,
    /// else last]
    #[arg(long, global = true, allow_hyphen_values = true, help_heading = HEADING)]
    pub goal: Option<String>,

    /// Only these tiles must reach home: row, fringe, or a list such as 1-4,7
    ///
    /// The blank may end anywhere unless 0 is listed [default: what the input states, else all]
    #[arg(long, global = true, value_name = "TILES", help_heading = HEADING)]
    pub only: Option<String>,

    /// Classes such as 1-4/5-8, whose tiles may end on each other's cells
    #[arg(long, global = true, value_name = "CLASSES", help_heading = HEADING)]
    pub alike: Option<String>,

    /// What a move costs: single-tile (1), multi-tile (1 for a slide of several tiles) or heavy (the
    /// tile's number) [default: what the input states, else single-tile]
    #[arg(long, global = true, help_heading = HEADING)]
    pub metric: Option<Metric>,

    /// The folder of tables [default: $TILEPDB_TABLES, else tilepdb in the user's cache folder]
    #[arg(long, global = true, value_name = "FOLDER", help_heading = HEADING)]
    pub tables: Option<PathBuf>,

    /// The number of threads [default: every core that the process may use]
    #[arg(long, global = true, value_name = "N", help_heading = HEADING)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=4096))]
    pub threads: Option<u16>,

    /// Show no progress and no summary; warnings and errors still appear
    #[arg(long, short, global = true, help_heading = HEADING)]
    pub quiet: bool,

    /// The words of the command, without the program's name.
    #[arg(skip)]
    pub words: Vec<String>,
}

impl Shared {
    /// `--threads`, else every core that the process may use.
    pub fn threads(&self) -> usize {
        self.threads.map_or_else(tilepdb_platform::cpu::cores, usize::from)
    }

    /// `--goal`, for commands without input. Boards that are read get theirs by the goal rule.
    pub fn stated_goal(&self) -> Result<Option<Goal>> {
        let goal = self.goal.as_ref().map(|text| parse_goal(text, self.size)).transpose();
        goal.context("--goal")
    }

    /// `--only` and `--alike`, if either is given.
    pub fn partial(&self) -> Result<Option<PartialGoal>> {
        let partial = PartialGoal::new(self.only.as_deref(), self.alike.as_deref())
            .map_err(|why| anyhow!("--{why}"))?;
        Ok((self.only.is_some() || self.alike.is_some()).then_some(partial))
    }

    /// Fails if a partial goal is given to a command that takes none.
    pub fn refuse_partial(&self, command: &str) -> Result<()> {
        ensure!(self.partial()?.is_none(), "{command} takes neither --only nor --alike");
        Ok(())
    }

    /// The goal as a board, for commands without input: by default blank last, on 4x4.
    pub fn goal_board(&self) -> Result<Board> {
        let goal = self.stated_goal()?.unwrap_or_default();
        let own_size = if let Goal::Board(board) = &goal { board.size() } else { Size::new(4, 4)? };
        goal.board(self.size.unwrap_or(own_size)).context("--goal")
    }

    /// Settings with `--metric`, `--tables` and `--threads`.
    pub fn builder(&self) -> SolverBuilder {
        let builder = Solver::builder().metric(self.metric.unwrap_or_default());
        self.tables.iter().fold(builder.threads(self.threads()), SolverBuilder::tables)
    }

    /// A solver with `--goal`, `--only` and `--alike` as well, for commands without input.
    pub fn solver(&self) -> Result<Solver> {
        self.partial()?;
        let builder = self.builder().goal(self.stated_goal()?.unwrap_or_default());
        let builder = self.only.iter().fold(builder, |builder, tiles| builder.only(tiles));
        Ok(self.alike.iter().fold(builder, |builder, classes| builder.alike(classes)).open()?)
    }
}
