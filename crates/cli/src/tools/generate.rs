//! `generate`: seeded random boards, in a file that says how they were made.

use super::batch::with_run;
use crate::common::pipeline::{self, Load, Order};
use crate::common::records::{Column, Format, Writer};
use crate::common::solver::{HeuristicArgs, LimitArgs};
use crate::common::units::{parse_count, show_count};
use crate::common::{Exit, OutputArgs, Shared};
use anyhow::Result;
use tilepdb::{Board, Goal, RandomBoards, internal};

pub const EXAMPLES: &str = "\
Examples:
  pdb-solve generate --count 1000 --seed 1 --output boards.txt
  pdb-solve generate --size 5x5 --count 10 --walk 100 | pdb-solve
  pdb-solve generate --size 3x3 --count 5 --distance 20 --format jsonl

Boards are uniform over those that can reach the goal, unless --walk or --distance is given. Each is
drawn by itself, so a longer list begins with the shorter one, and two may be equal.

Only --distance on more than 10 cells searches. It gives up on a board after 20 steps for each move
of the distance, or when one search meets a limit (by default 1e9 nodes).";

/// What one search may cost where the user sets no limit: a hopeless distance must end.
const NODE_LIMIT: u64 = 1_000_000_000;
/// A board is one item of work, and Ctrl-C is seen only between items.
const LONGEST_WALK: i64 = 10_000_000;

#[derive(clap::Args)]
pub struct Generate {
    /// How many boards; 1e6 works too
    #[arg(long, value_name = "N", default_value = "1", value_parser = parse_count)]
    count: u64,

    /// The same seed gives the same boards
    #[arg(long, value_name = "S", default_value = "0")]
    seed: u64,

    /// End a random walk of N moves from the goal, which never undoes its last move
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=LONGEST_WALK))]
    walk: Option<u32>,

    /// Make boards whose shortest solutions have exactly N moves
    #[arg(long, value_name = "N", conflicts_with = "walk")]
    distance: Option<u32>,

    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    heuristic: HeuristicArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

struct Made(u64, Board);

impl Load for Made {
    fn bytes(&self) -> usize {
        size_of_val(self.1.tiles())
    }
}

impl Generate {
    pub fn run(self, shared: &Shared) -> Result<Exit> {
        let goal = shared.goal_board()?;
        let random = RandomBoards::new(goal.size(), &Goal::Board(goal.clone()), self.seed)?;
        let mut settings = self.heuristic.builder(shared);
        if self.limits.time_limit.is_none() {
            settings = settings.node_limit(NODE_LIMIT);
        }
        let solver = self.limits.apply(settings).open()?;
        let progress = shared.progress();
        let make = |number: u64| {
            let board = match (self.walk, self.distance) {
                (Some(moves), _) => random.walk(number, moves)?,
                (_, Some(distance)) => with_run(&goal, &progress, |run| {
                    internal::at_distance(&random, number, distance, &solver, run)
                })?,
                _ => random.uniform(number),
            };
            Ok(Made(number + 1, board))
        };
        // A request that is refused outright must leave no file behind, and harm none.
        let first = (self.count > 0).then(|| make(0)).transpose()?;
        let sampling = self.sampling(&goal);
        let mut writer =
            self.start(&goal, &shared.stated_goal()?.unwrap_or_default(), &sampling)?;
        let mut bar = progress.bar("generating");
        let mut emit = |boards: Vec<Made>| {
            if let Some(Made(id, _)) = boards.last() {
                let words = format!("{} of {}", show_count(*id), show_count(self.count));
                bar.show(Some(*id as f64 / self.count as f64), words);
            }
            for Made(id, board) in &boards {
                if self.output.format() == Format::Text {
                    writer.write_lines(&line(board));
                    continue;
                }
                writer.write(&[
                    id.to_string().into(),
                    board.size().to_string().into(),
                    board.into(),
                    (&goal).into(),
                    self.distance.into(),
                    self.seed.into(),
                    sampling.as_str().into(),
                ])?;
            }
            writer.flush()
        };
        emit(Vec::from_iter(first))?;
        pipeline::run(shared.threads(), Order::Input, 1..self.count, make, emit)?;
        Ok(Exit::Success)
    }

    fn sampling(&self, goal: &Board) -> String {
        match (self.walk, self.distance) {
            (Some(moves), _) => {
                format!("a random walk of {moves} moves that never undoes its last")
            }
            (_, Some(distance)) => {
                format!("distance {distance}, {}", internal::sampling_at_distance(goal.size()))
            }
            _ => "uniform over the solvable boards".to_owned(),
        }
    }

    fn start(&self, board: &Board, goal: &Goal, sampling: &str) -> Result<Writer> {
        let columns = ["id", "size", "board", "goal", "distance", "seed", "sampling"];
        let mut writer = self.output.writer(&columns.map(Column::left))?;
        if self.output.format() == Format::Text {
            let (size, seed) = (board.size(), self.seed);
            writer.write_lines(&format!(
                "# size: {size}\n# goal: {goal}\n# seed: {seed}\n# sampling: {sampling}\n"
            ));
        }
        Ok(writer)
    }
}

/// Plain numbers for a square, which most programs read; otherwise slashes show the rows.
fn line(board: &Board) -> String {
    let (size, text) = (board.size(), format!("{board}\n"));
    if size.rows() == size.columns() { text.replace('/', " ") } else { text }
}
