//! `pdb-solve generate`: seeded random boards, in a file that says how they were made.

use crate::args::{HeuristicArgs, LimitArgs, OutputArgs, Shared};
use crate::output::Output;
use crate::program::Exit;
use crate::terminal::note;
use crate::terminal::progress::{self, Bar};
use anyhow::{Context, Result, ensure};
use std::fs::File;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;
use tilepdb::{
    Board, BoardSet, Goal, Instances, Options, RandomBoards, ReadOptions, Sampling, Size,
};
use tilepdb_formats::records::{Fields, Format, Record, Writer, group};
use tilepdb_formats::units::{parse_count, show_count};
use tilepdb_platform::files;

pub const EXAMPLES: &str = "\
Examples:
  pdb-solve generate --count 1000 --seed 1 --output boards.txt
  pdb-solve generate --size 5x5 --count 10 --walk 100 | pdb-solve
  pdb-solve generate --size 3x3 --count 5 --distance 20 --format jsonl
  pdb-solve generate --count 1000 --distance 10-30 --exclude training.txt --format csv

Boards are uniform over those that can reach the goal, unless --walk or --distance is given. Each is
drawn by itself, so a longer list begins with the shorter one, and without --distinct two may be equal.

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

    /// Make boards whose shortest solutions have exactly the length N, or spread them evenly over a range such as 10-20
    #[arg(long, value_name = "N", conflicts_with = "walk", value_parser = parse_distances)]
    distance: Option<RangeInclusive<u32>>,

    /// Make boards that cannot reach the goal
    #[arg(long, conflicts_with_all = ["walk", "distance"])]
    unsolvable: bool,

    /// Make no board twice
    #[arg(long)]
    distinct: bool,

    /// Make no board twice, and none of this file; may be repeated
    #[arg(long, value_name = "FILE")]
    exclude: Vec<PathBuf>,

    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    heuristic: HeuristicArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

fn parse_distances(text: &str) -> Result<RangeInclusive<u32>, &'static str> {
    let (first, last) = text.split_once(['-', '–']).unwrap_or((text, text));
    let ends = first.trim().parse().ok().zip(last.trim().parse().ok());
    ends.map(|(first, last)| first..=last)
        .ok_or("it must be a whole number, or a range such as 10-20")
}

/// A board's number, its distance if it was asked to have one, and the board.
type Drawn = (u64, Option<u32>, Board);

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
        let sampling = match (self.walk, self.distance.clone()) {
            (Some(moves), _) => Sampling::Walk(moves),
            (_, Some(distances)) => Sampling::Distances(distances),
            _ if self.unsolvable => Sampling::Unsolvable,
            _ => Sampling::Uniform,
        };
        let (metric, excluded) = (shared.metric.unwrap_or_default(), self.excluded(goal.size())?);
        let set = BoardSet::new(random, sampling, self.count, metric, excluded)?;
        let make = |(number, distance), options: &Options| -> Result<Drawn> {
            Ok((number, distance, set.draw(number, distance, &solver, options)?))
        };
        let out = Output::create(self.output.path(), self.output.force)?;
        // A request that is refused outright must leave no file behind, and harm none.
        let (mut plan, options) = (set.plan(), progress::options());
        let first = plan.next().map(|first| make(first, &options)).transpose()?;

        let (fields, sampling) = (Fields::of(group::GENERATE), Arc::<str>::from(set.to_string()));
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
        let mut emit = |boards: Vec<Drawn>| {
            if let Some(done) = boards.last().map(|(number, ..)| number + 1) {
                let words = format!("{} of {}", show_count(done), show_count(self.count));
                bar.show(Some(done as f64 / self.count as f64), words);
            }
            for (number, distance, board) in boards {
                let board = set.admit(board, distance, &solver, &options)?;
                if is_text {
                    writer.write_lines(&line(&board));
                    continue;
                }
                let (id, seed, sampling) =
                    ((number + 1).to_string(), Some(seed), Some(sampling.clone()));
                let record = Record { metric, ..Record::of(board, goal.clone()) };
                writer.write(&fields.values(&Record { id, distance, seed, sampling, ..record }))?;
            }
            Ok(writer.flush()?)
        };
        emit(Vec::from_iter(first))?;
        let batch =
            solver.batch().heap_bytes(|_| 0, |(.., board): &Drawn| size_of_val(board.tiles()));
        let ended: Result<()> = batch.run(plan, &options, make, emit);
        let finished = writer.finish();
        ended.and(finished.map_err(Into::into)).map(|()| Exit::Success)
    }

    /// The boards to leave out, if the set is to be distinct. A line that cannot be read might hide one, so it is an error.
    fn excluded(&self, size: Size) -> Result<Option<Vec<Board>>> {
        let mut boards = Vec::new();
        for path in &self.exclude {
            let (name, before) = (path.display(), boards.len());
            ensure!(
                !files::is_written(path, self.output.path()),
                "{name} is both input and output"
            );
            let file = File::open(path).with_context(|| format!("cannot read {name}"))?;
            for instance in Instances::new(file, ReadOptions::default().size(size)) {
                boards.push(instance.with_context(|| format!("--exclude {name}"))?.board);
            }
            ensure!(boards.len() > before, "--exclude {name}: it has no board");
        }
        Ok((self.distinct || !self.exclude.is_empty()).then_some(boards))
    }
}

/// Plain numbers for a square, which most programs read; otherwise slashes show the rows.
fn line(board: &Board) -> String {
    let (size, text) = (board.size(), format!("{board}\n"));
    if size.rows() == size.columns() { text.replace('/', " ") } else { text }
}
