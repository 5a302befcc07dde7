//! `pdb-solve generate`: seeded random boards, in a file that says how they were made.

use crate::args::{HeuristicArgs, LimitArgs, OutputArgs, Shared};
use crate::output::Output;
use crate::program::Exit;
use crate::terminal::note;
use crate::terminal::progress::{self, Bar};
use anyhow::Result;
use std::sync::Arc;
use tilepdb::{Board, Goal, Options, RandomBoards};
use tilepdb_formats::records::{Fields, Format, Record, Writer, group};
use tilepdb_formats::units::{parse_count, show_count};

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

    /// The same seed gives the same boards [default: a fresh one, which is printed]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,

    /// End a random walk of N single steps from the goal, which never undoes its last move
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=LONGEST_WALK))]
    walk: Option<u32>,

    /// Make boards whose shortest solutions have exactly the length N
    #[arg(long, value_name = "N", conflicts_with = "walk")]
    distance: Option<u32>,

    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    heuristic: HeuristicArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

impl Generate {
    pub fn run(self, shared: &Shared) -> Result<Exit> {
        let goal = Arc::new(shared.goal_board()?);
        let seed = self.seed.unwrap_or_else(RandomBoards::fresh_seed);
        let random = RandomBoards::new(goal.size(), &Goal::Board(Board::clone(&goal)), seed)?;
        let mut settings = self.heuristic.builder(shared);
        if self.limits.time_limit.is_none() {
            settings = settings.node_limit(NODE_LIMIT);
        }
        let solver = self.limits.apply(settings).open()?;
        let make = |number: u64, options: &Options| -> Result<(u64, Board)> {
            let board = match (self.walk, self.distance) {
                (Some(moves), _) => random.walk(number, moves)?,
                (_, Some(distance)) => {
                    random.at_distance_with(number, distance, &solver, options)?
                }
                _ => random.uniform(number),
            };
            Ok((number + 1, board))
        };
        let out = Output::create(self.output.path(), self.output.force)?;
        // A request that is refused outright must leave no file behind, and harm none.
        let first = (self.count > 0).then(|| make(0, &progress::options())).transpose()?;

        let (fields, sampling) =
            (Fields::of(group::GENERATE), Arc::<str>::from(self.sampling(&random)));
        let mut writer = Writer::new(out.begun()?, self.output.style().format(), &fields.columns());
        if self.seed.is_none() && !shared.quiet {
            note(format_args!("--seed {seed} gives these boards again"));
        }
        let is_text = self.output.style().format() == Format::Text;
        if is_text {
            let (size, goal) = (goal.size(), shared.stated_goal()?.unwrap_or_default());
            let metric =
                shared.metric.map_or(String::new(), |metric| format!("# metric: {metric}\n"));
            writer.write_lines(&format!(
                "# size: {size}\n# goal: {goal}\n{metric}# seed: {seed}\n# sampling: {sampling}\n"
            ));
        }
        let mut bar = Bar::new("generating");
        let mut emit = |boards: Vec<(u64, Board)>| {
            if let Some((id, _)) = boards.last() {
                let words = format!("{} of {}", show_count(*id), show_count(self.count));
                bar.show(Some(*id as f64 / self.count as f64), words);
            }
            for (id, board) in boards {
                if is_text {
                    writer.write_lines(&line(&board));
                    continue;
                }
                let (id, distance, seed, sampling) =
                    (id.to_string(), self.distance, Some(seed), Some(sampling.clone()));
                let metric = shared.metric.unwrap_or_default();
                let record = Record { metric, ..Record::of(board, goal.clone()) };
                writer.write(&fields.values(&Record { id, distance, seed, sampling, ..record }))?;
            }
            Ok(writer.flush()?)
        };
        emit(Vec::from_iter(first))?;
        let batch = solver
            .batch()
            .heap_bytes(|_| 0, |(_, board): &(u64, Board)| size_of_val(board.tiles()));
        let ended: Result<()> = batch.run(1..self.count, &progress::options(), make, emit);
        let finished = writer.finish();
        ended.and(finished.map_err(Into::into)).map(|()| Exit::Success)
    }

    fn sampling(&self, random: &RandomBoards) -> String {
        match (self.walk, self.distance) {
            (Some(moves), _) => {
                format!("a random walk of {moves} moves that never undoes its last")
            }
            (_, Some(distance)) if random.is_uniform_at_distance() => {
                format!("distance {distance}, uniform over all such boards")
            }
            (_, Some(distance)) => format!(
                "distance {distance}, a random walk that steps away from the goal wherever it can; \
                 not uniform"
            ),
            _ => "uniform over the solvable boards".to_owned(),
        }
    }
}

/// Plain numbers for a square, which most programs read; otherwise slashes show the rows.
fn line(board: &Board) -> String {
    let (size, text) = (board.size(), format!("{board}\n"));
    if size.rows() == size.columns() { text.replace('/', " ") } else { text }
}
