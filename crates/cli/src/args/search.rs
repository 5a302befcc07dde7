//! The flags that make a [`Solver`]. The goal is not among them: each job carries its own.

use super::Shared;
use anyhow::Result;
use std::time::Duration;
use tilepdb::{Search, Solver, SolverBuilder};
use tilepdb_formats::units;

/// The values of `--algorithm`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Algorithm {
    /// Iterative-deepening A*, which needs almost no memory
    Ida,
    /// A*, up to the memory limit
    Astar,
    /// Breadth-first search, up to the memory limit
    Bfs,
}

// For every command that opens tables.
#[derive(clap::Args, Clone, Debug)]
pub struct TableArgs {
    /// Fail where a table is missing, and do not build it
    #[arg(long, help_heading = "Search")]
    pub no_build: bool,
}

impl TableArgs {
    /// Settings with these flags, `--tables` and `--threads`.
    pub fn builder(&self, shared: &Shared) -> SolverBuilder {
        shared.builder().build_missing(!self.no_build)
    }
}

#[derive(clap::Args, Clone, Debug)]
pub struct HeuristicArgs {
    /// auto, a partition (7-8, 6-6-3, 5-5-5, 6-6-6-6, tiles=1-7/8-15), classes=1-3/4-8, two-way, two-way-large,
    /// adaptive, adaptive-large, none, misplaced or hamming, manhattan, linear-conflict, walking-distance or
    /// 'max(A B)'; a partition may end in :residual, :classic, :no-reflect and :dual
    #[arg(long, default_value = "auto", help_heading = "Search")]
    pub heuristic: String,

    #[command(flatten)]
    pub tables: TableArgs,
}

impl HeuristicArgs {
    /// Whether the user has named one. If it then suits no board at all, the fault is in the command
    /// and not in the input.
    pub fn is_named(&self) -> bool {
        self.heuristic != "auto"
    }

    /// Settings with these flags, `--tables` and `--threads`.
    pub fn builder(&self, shared: &Shared) -> SolverBuilder {
        self.tables.builder(shared).heuristic(&self.heuristic)
    }
}

#[derive(clap::Args, Clone, Debug)]
pub struct MethodArgs {
    /// ida, ida:textbook, ida:weight=W, astar, astar:weight=W, astar:batch=N, bae, bfs, dijkstra, dfs, iddfs, greedy, fast, anytime or
    /// beam:width=W; --algorithm, --textbook, --weight, --fast and --anytime are short forms of it [default: ida]
    #[arg(long, action = clap::ArgAction::Set, help_heading = "Search")]
    pub search: Vec<String>,

    /// Hold a solution from the start, and shorten it and raise the lower bound until they meet, or
    /// until a limit or Ctrl-C
    #[arg(long, help_heading = "Search")]
    pub anytime: bool,

    /// How to search
    #[arg(long, default_value = "ida", help_heading = "Search")]
    pub algorithm: Algorithm,

    /// Run the plain IDA* of the papers, whose node counts are the same in every release
    #[arg(long, help_heading = "Search")]
    pub textbook: bool,

    /// Accept a solution that is proved to be at most W times as long as a shortest one
    #[arg(long, value_name = "W", help_heading = "Search")]
    pub weight: Option<f64>,

    /// Solve any board of up to 32x32 at once, with no promise of length
    #[arg(long, help_heading = "Search")]
    pub fast: bool,
}

impl MethodArgs {
    /// Adds these flags to settings.
    pub fn apply(&self, builder: SolverBuilder) -> SolverBuilder {
        let algorithm = match self.algorithm {
            Algorithm::Ida => tilepdb::Algorithm::Ida,
            Algorithm::Astar => tilepdb::Algorithm::AStar,
            Algorithm::Bfs => tilepdb::Algorithm::Bfs,
        };
        let builder = builder.algorithm(algorithm).textbook(self.textbook).fast(self.fast);
        let builder = self.search.iter().fold(builder, |builder, name| builder.search(name));
        self.weight.into_iter().fold(builder.anytime(self.anytime), SolverBuilder::weight)
    }
}

#[derive(clap::Args, Clone, Debug)]
pub struct LimitArgs {
    /// Give up on a board after this long; 10m and 2h work too
    #[arg(long, value_name = "SECONDS", value_parser = units::parse_seconds, help_heading = "Limits")]
    pub time_limit: Option<Duration>,

    /// Give up on a board after generating this many nodes; 1e9 works too
    #[arg(long, value_name = "N", value_parser = units::parse_count, help_heading = "Limits")]
    pub node_limit: Option<u64>,

    /// The most memory for beams, and for a search that stores its boards, such as astar
    #[arg(long, value_name = "SIZE", value_parser = units::parse_bytes, default_value = "2GB")]
    #[arg(help_heading = "Limits")]
    pub memory_limit: u64,
}

impl LimitArgs {
    /// Adds these flags to settings.
    pub fn apply(&self, builder: SolverBuilder) -> SolverBuilder {
        let builder = self.time_limit.into_iter().fold(builder, SolverBuilder::time_limit);
        let builder = self.node_limit.into_iter().fold(builder, SolverBuilder::node_limit);
        builder.memory_limit(self.memory_limit)
    }
}

#[derive(clap::Args, Clone, Debug)]
pub struct SearchArgs {
    #[command(flatten)]
    pub heuristic: HeuristicArgs,
    #[command(flatten)]
    pub method: MethodArgs,
    #[command(flatten)]
    pub limits: LimitArgs,
}

impl SearchArgs {
    /// The solver that all the flags describe.
    pub fn solver(&self, shared: &Shared) -> Result<Solver> {
        Ok(self.limits.apply(self.method.apply(self.heuristic.builder(shared))).open()?)
    }

    /// The flags that decide what a finished search prints. Shards store a fingerprint of this
    /// text, so it must never change.
    pub fn identity(&self, search: Search) -> String {
        let (textbook, fast) = (search == Search::Textbook, search == Search::Fast);
        let (algorithm, weight) = match search {
            Search::Weighted(weight) => (Search::Ida, weight),
            Search::Textbook | Search::Fast => (Search::Ida, 1.0),
            other => (other, 1.0),
        };
        format!("{} {algorithm} {textbook} {weight} {fast}", self.heuristic.heuristic)
    }
}
