//! What `check`, `estimate` and `grade` share: one record for each board, in input order.

use crate::common::input::{InputArgs, Job, Task};
use crate::common::pipeline::{self, Load, Order};
use crate::common::progress::Progress;
use crate::common::records::{Column, Format, Value};
use crate::common::tally::GoalHint;
use crate::common::units::{show_count, show_plural};
use crate::common::{Exit, OutputArgs, Shared, signals, terminal};
use anyhow::Result;
use std::borrow::Cow;
use tilepdb::internal::Run;
use tilepdb_puzzle::Board;

/// What a command says about one board.
pub struct Finding {
    pub status: Cow<'static, str>,
    /// One value for each of the command's own columns, or none for all null.
    pub values: Vec<Value<'static>>,
    pub message: Option<String>,
    /// Whether the board got its answer, and one that agrees with the input.
    pub answered: bool,
}

impl Finding {
    pub fn invalid(message: impl ToString) -> Finding {
        let message = Some(message.to_string());
        Finding { status: "invalid".into(), values: Vec::new(), message, answered: false }
    }
}

impl Load for Finding {
    fn bytes(&self) -> usize {
        let items =
            |value: &Value| if let Value::List(items) = value { items.len() + 1 } else { 1 };
        let values = self.values.iter().map(items).sum::<usize>() * size_of::<Value>();
        values + self.message.as_ref().map_or(0, String::len)
    }
}

/// Calls `work` with a goal, Ctrl-C and a bar for any table that it builds.
pub fn with_run<T>(goal: &Board, progress: &Progress, work: impl FnOnce(&Run) -> T) -> T {
    work(&Run {
        goal: Some(goal),
        cancel: Some(signals::cancel_flag()),
        build_progress: Some(&|build| {
            progress.building(&build.name, build.depth, build.done, build.finished);
        }),
        ..Run::default()
    })
}

pub struct Batch<'a> {
    pub input: &'a InputArgs,
    pub output: &'a OutputArgs,
    /// The fields between `status` and `message`, and whether text shows each.
    pub columns: &'a [(Column, bool)],
    /// Whether to say how each file was read.
    pub describes: bool,
}

impl Batch<'_> {
    /// Gives each valid board to `examine`. An error about one board becomes its record.
    pub fn run(
        self,
        shared: &Shared,
        examine: impl Fn(&Task, &Run) -> Result<Finding, tilepdb::Error> + Sync,
    ) -> Result<Exit> {
        let input = self.input.open(shared)?;
        self.output.output.iter().try_for_each(|path| input.refuse_as_output(path))?;
        let is_text = self.output.format() == Format::Text;
        let (columns, shown) = self.layout(is_text, input.has_several_parts());
        let mut writer = self.output.writer(&columns)?;
        let (progress, mut totals) = (shared.progress(), Totals::default());
        let mut bar = progress.bar("working");
        let work = |job: Job| {
            let finding = match &job.task {
                Ok(task) => with_run(&task.goal, &progress, |run| examine(task, run)),
                Err(message) => Ok(Finding::invalid(message)),
            };
            match finding {
                Err(error) if error.is_about_board() => Ok((job, Finding::invalid(error))),
                finding => Ok((job, finding?)),
            }
        };
        let emit = |findings: Vec<(Job, Finding)>| {
            for (job, finding) in findings {
                totals.add(&job, &finding);
                let mut shown = shown.iter();
                let mut values = record(&job, finding, self.columns.len(), is_text);
                values.retain(|_| shown.next() == Some(&true));
                writer.write(&values)?;
            }
            // Someone may be typing boards, and a bar would overwrite them.
            if input.total().is_some() || totals.boards >= 100 {
                let done = input.total().map(|total| totals.boards as f64 / total.max(1) as f64);
                bar.show(done, show_plural(totals.boards, "board"));
            }
            writer.flush()
        };
        let jobs = if self.describes { input.jobs().describing() } else { input.jobs() };
        pipeline::run(shared.threads(), Order::Input, jobs, work, emit)?;
        drop(bar);
        let exit = input.verdict()?;
        totals.report(shared.quiet);
        Ok(exit.max(if totals.unanswered { Exit::Partial } else { Exit::Success }))
    }

    /// The columns to write, and for each value of [`record`] whether it is one of them.
    fn layout(&self, is_text: bool, several_files: bool) -> (Vec<Column>, Vec<bool>) {
        let first = [
            (Column::left("file"), several_files),
            (Column::right("line"), false),
            (Column::left("id").width(4), true),
            (Column::left("size"), true),
            (Column::left("board"), false),
            (Column::left("goal"), false),
            (Column::left("status").width(10), true),
        ];
        let all = first.iter().chain(self.columns).copied();
        let all = all.chain([(Column::left("message"), true)]);
        let all = all.map(|(column, in_text)| (column, in_text || !is_text));
        let columns = all.clone().filter_map(|(column, shown)| shown.then_some(column));
        (columns.collect(), all.map(|(_, shown)| shown).collect())
    }
}

fn record(job: &Job, finding: Finding, own: usize, is_text: bool) -> Vec<Value<'_>> {
    let (Job { place, .. }, task) = (job, job.task.as_ref().ok());
    let Finding { status, values: mut own_values, mut message, .. } = finding;
    if is_text {
        // Text has no column for the line, and an empty remark reads better than a dash.
        let located =
            |message: String| if status == "invalid" { place.locate(&message) } else { message };
        message = Some(message.map(located).unwrap_or_default());
    }
    own_values.resize(own, Value::Null);
    let mut values = Vec::with_capacity(own + 8);
    values.extend([
        place.file.as_deref().into(),
        place.line.into(),
        place.id.as_str().into(),
        task.map(|task| task.board.size().to_string()).into(),
        task.map(|task| &task.board).into(),
        task.map(|task| &*task.goal).into(),
        Value::Text(status),
    ]);
    values.extend(own_values);
    values.push(message.into());
    values
}

#[derive(Default)]
struct Totals {
    boards: u64,
    statuses: Vec<(Cow<'static, str>, u64)>,
    unanswered: bool,
    hint: GoalHint,
}

impl Totals {
    fn add(&mut self, job: &Job, finding: &Finding) {
        self.boards += 1;
        self.unanswered |= !finding.answered;
        match self.statuses.iter_mut().find(|(status, _)| *status == finding.status) {
            Some((_, count)) => *count += 1,
            None => self.statuses.push((finding.status.clone(), 1)),
        }
        if let (Ok(task), false) = (&job.task, finding.status == "invalid") {
            self.hint.add(&task.board, finding.status != "unsolvable");
        }
    }

    fn report(&self, quiet: bool) {
        if !quiet && self.boards > 1 {
            let part = |(status, count): &(_, u64)| format!("{} {status}", show_count(*count));
            let parts = Vec::from_iter(self.statuses.iter().map(part)).join(", ");
            terminal::note(format!("{}: {parts}", show_plural(self.boards, "board")));
        }
        self.hint.line().into_iter().for_each(terminal::note);
    }
}
