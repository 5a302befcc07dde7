//! What the commands that give one record for each board share.

use crate::args::{OutputArgs, Shared};
use crate::input::Input;
use crate::output::tally::Tally;
use crate::output::{Output, text};
use crate::program::Exit;
use crate::terminal::progress::{self, Bar};
use anyhow::{Result, anyhow};
use tilepdb::Answer;
use tilepdb::{Batch, Board, Error, Notation, Options};
use tilepdb_formats::align::Column;
use tilepdb_formats::records::{Fields, Format, Record, Writer, group};
use tilepdb_formats::units::counted;
use tilepdb_platform::cpu::threads_that_fit;

/// Fills in a job from the answer that `ask` gives for its board and goal. An error about that one
/// board makes the record `invalid`.
pub fn answered<A: Answer>(
    mut job: Record,
    notation: Notation,
    ask: impl FnOnce(&Record, &Board, &Board) -> Result<A, Error>,
) -> Result<Record> {
    match job.task().map(|(board, goal)| ask(&job, board, goal)) {
        Some(Ok(answer)) => answer.fill(&mut job, notation),
        Some(Err(error)) if error.is_about_board() => {
            (job.message, job.notation) = (Some(error.to_string()), None);
        }
        Some(Err(error)) => return Err(error.into()),
        None => {}
    }
    Ok(job)
}

/// A run of `check`, `estimate` or `grade`.
pub struct EachBoard<'a> {
    pub input: Input,
    pub output: &'a OutputArgs,
    /// The command's group of fields.
    pub group: u16,
    /// Those that text shows between `status` and `message`.
    pub shown: &'a [Column],
}

impl EachBoard<'_> {
    /// Prints what `examine` makes of each job, in input order. `check` also says how each file was read.
    pub fn run(
        self,
        shared: &Shared,
        examine: impl Fn(Record, &Options) -> Result<Record> + Sync,
    ) -> Result<(Exit, Tally)> {
        let input = &self.input;
        input.refuse_as_output(self.output.path())?;
        let is_text = self.output.style().format() == Format::Text;
        let mut columns = Fields::of(self.group).columns();
        if is_text {
            columns = Vec::from_iter(input.has_several_parts().then_some(Column::left("file")));
            columns.extend([
                Column::left("id").width(4),
                Column::left("size"),
                Column::left("status").width(10),
            ]);
            columns.extend(self.shown.iter().chain(&[Column::left("message")]));
        }
        let fields = Fields::named(columns.iter().map(|column| column.name))
            .map_err(|name| anyhow!("no field {name}"))?
            .keeping(input.kept());
        // In text the user's own fields come first, since a message may be of any length.
        let leading = if is_text { input.kept().len() } else { 0 };
        columns.extend(input.kept().iter().map(|&name| Column::left(name)));
        columns.rotate_right(leading);
        let wasted = columns
            .iter()
            .position(|it| is_text && self.group == group::GRADE && it.name == "wasted");
        let out = Output::create(self.output.path(), self.output.force)?;
        let mut writer = Writer::new(out, self.output.style().format(), &columns);

        let (mut tally, mut bar) = (Tally::default(), Bar::new("working"));
        let mut title = text::Title::default();
        let emit = |records: Vec<Record>| {
            if tally.records() == 0 {
                if records.is_empty() {
                    return Ok(());
                } else if is_text {
                    records.iter().for_each(|record| title.fit(record));
                    writer.write_lines(&title.line());
                }
            }
            for mut record in records {
                tally.add(&record);
                if is_text {
                    // Text has no column for the line, and an empty remark reads better than a dash.
                    record.message = Some(text::explanation(&record).unwrap_or_default());
                }
                let mut values = fields.values(&record);
                values.rotate_right(leading);
                if let Some((column, moves)) = wasted.zip(record.wasted.as_ref()) {
                    values[column] = text::numbered_moves(moves).into();
                }
                writer.write(&values)?;
                if is_text {
                    title
                        .exception(&record)
                        .inspect(|it| writer.write_lines(&format!("    {it}\n")));
                    let forecast = record.forecast.as_deref().map(text::forecast);
                    let lines = forecast.or_else(|| text::marked_solution(&record));
                    lines.inspect(|lines| writer.write_lines(lines));
                }
            }
            // Someone may be typing boards, and a bar would overwrite them.
            if input.total().is_some() || tally.records() >= 100 {
                let done = input.total().map(|total| tally.records() as f64 / total.max(1) as f64);
                bar.show(done, counted(tally.records(), "board"));
            }
            writer.flush()?;
            match &mut writer.out {
                // An invalid board is an answer of `check`.
                Output::File(file)
                    if file.is_due(&tally) || self.group == group::CHECK && tally.records() > 0 =>
                {
                    file.begin()
                }
                _ => Ok(()),
            }
        };
        let jobs =
            if self.group == group::CHECK { input.jobs().describing() } else { input.jobs() };
        let batch = Batch::new(threads_that_fit(shared.threads()))
            .heap_bytes(Record::heap_bytes, Record::heap_bytes);
        let examine = |job: Record, options: &Options| {
            let partial = job.partial();
            let options = options.partial(&partial).metric(job.metric);
            let record = examine(job, &options)?;
            input.check_assumed_goal(&record).map(|()| record)
        };
        let ended =
            batch.run(jobs, &progress::options(), examine, emit).and_then(|()| input.verdict());
        drop(bar);
        let finished = if ended.is_ok() || tally.records() > 0 { writer.finish() } else { Ok(()) };
        let exit = ended?.max(tally.exit());
        finished?;
        if let (Output::File(file), 1..) = (&mut writer.out, tally.records()) {
            file.refuse_if_nothing_ran(&tally)?;
            file.begin()?;
        }
        tally.report(shared.quiet, None);
        Ok((exit, tally))
    }
}
