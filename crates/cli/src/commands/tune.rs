//! `pdb-build tune`: searches for a good partition.

use crate::args::{OutputArgs, Shared};
use crate::output::Output;
use crate::program::Exit;
use crate::terminal::{note, progress};
use anyhow::Result;
use std::time::Duration;
use tilepdb::{Metric, Tuning};
use tilepdb_formats::align::Column;
use tilepdb_formats::records::{Format, Value, Writer};
use tilepdb_formats::text::goal_and_metric;
use tilepdb_formats::units::{self, counted, show_count};

pub const EXAMPLES: &str = "\
Examples:
  pdb-build tune --max-bytes 4MB --time-limit 60 --seed 1
  pdb-build tune --size 4x5 --max-bytes 100MB --time-limit 20m --format jsonl
  pdb-build tune --size 5x5 --time-limit 1h --heuristic 'max(6-6-6-6 linear-conflict)'

Tables are built in memory, and none is stored. Nodes are counted up to a bound that is fixed for
each board, so they rank the candidates but are fewer than a solution takes.";

const COLUMNS: [Column; 6] = [
    Column::left("heuristic"),
    Column::right("table_bytes"),
    Column::right("mean_h"),
    Column::right("mean_generated"),
    Column::right("seconds"),
    Column::right("boards"),
];
#[derive(clap::Args)]
pub struct Tune {
    /// The most bytes that a partition's table files may take together
    #[arg(long, value_name = "SIZE", value_parser = units::parse_bytes, default_value = "50MB")]
    max_bytes: u64,

    /// End after this long in all; 10m and 2h work too
    #[arg(long, value_name = "SECONDS", value_parser = units::parse_seconds, default_value = "60")]
    time_limit: Duration,

    /// Chooses the sample boards and the order of the candidates
    #[arg(long, value_name = "S", default_value = "0")]
    seed: u64,

    /// Also rank this heuristic, whatever its size; may be repeated
    #[arg(long = "heuristic", value_name = "HEURISTIC")]
    heuristics: Vec<String>,

    /// The most memory for tables, beyond those of --heuristic
    #[arg(long, value_name = "SIZE", value_parser = units::parse_bytes, default_value = "2GB")]
    memory_limit: u64,

    #[command(flatten)]
    output: OutputArgs,
}

impl Tune {
    pub fn run(self, shared: &Shared) -> Result<Exit> {
        let tuning = Tuning::new(self.max_bytes, self.time_limit)
            .seed(self.seed)
            .memory_limit(self.memory_limit);
        let tuning = self.heuristics.iter().fold(tuning, |tuning, name| tuning.heuristic(name));
        let (size, options) = (shared.goal_board()?.size(), progress::options());
        let out = Output::create(self.output.path(), self.output.force)?;
        let ranking = tuning.run(&shared.solver()?, size, &options)?;

        for hopeless in ranking.heuristics.iter().filter(|row| row.boards.is_none()) {
            note(hopeless.heuristic.clone() + " needs over a hundred times the nodes of the best");
        }
        let tried = format!("tried {}", counted(ranking.tried, "partition"));
        if !ranking.confirmed {
            note(format_args!("{tried}; these are not confirmed on other boards"));
        } else if !shared.quiet {
            let boards = show_count(ranking.boards);
            note(format_args!("{tried} on {boards} boards, and ranked the best on others"));
        }
        // Names on large boards are longer than a column grows by itself.
        let mut columns = COLUMNS;
        ranking.heuristics.iter().for_each(|row| columns[0].fit(&row.heuristic, usize::MAX));
        let mut writer = Writer::new(out.begun()?, self.output.style().format(), &columns);
        if self.output.style().format() == Format::Text {
            writer.write_lines(
                &(goal_and_metric(
                    [&shared.goal_board()?],
                    &Default::default(),
                    Metric::SingleTile,
                ) + "\n"),
            );
        }
        for row in ranking.heuristics {
            writer.write(&[
                row.heuristic.into(),
                Value::Bytes(row.table_bytes),
                row.mean_h.into(),
                row.mean_generated.map(|nodes| Value::Real(nodes, 0)).into(),
                row.seconds.map(|seconds| Value::Real(seconds, 3)).into(),
                row.boards.into(),
            ])?;
        }
        writer.finish()?;
        Ok(Exit::Success)
    }
}
