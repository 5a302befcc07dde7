//! `pdb-solve merge`: the shards of a run, back in one piece.
//!
//! Invariant: nothing is printed from shards of different runs, and every share that is missing,
//! unfinished or doubled is named.

mod gather;

use crate::args::{OutputArgs, Shared, Style, styles};
use crate::output::printer::Printer;
use crate::output::sink::{Sink, Target};
use crate::output::tally::Tally;
use crate::output::text::Table;
use crate::program::Exit;
use crate::terminal;
use anyhow::{Result, ensure};
use gather::{Entry, Gathered};
use std::collections::BTreeMap;
use std::path::PathBuf;
use tilepdb_formats::records::{Record, Shard, Status, combine, group};
use tilepdb_formats::units::{counted, show_count};
use tilepdb_platform::files::is_written;

pub const EXAMPLES: &str = "\
Examples:
  pdb-solve merge shard-*.jsonl --output all.jsonl
  pdb-solve merge bound-98-*.jsonl bound-100-*.jsonl

A share that is missing, unfinished or doubled gives exit status 1, and one from another run 2.";

/// Records are written this many at a time.
const BATCH: usize = 256;
const MOST_FAULTS: usize = 100;

#[derive(clap::Args)]
#[command(mut_arg("format", |format| format.value_parser(styles(&[Style::Json, Style::Length]))))]
pub struct Merge {
    /// The jsonl, json, csv or tsv outputs of --shard, in any order; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,

    #[command(flatten)]
    destination: OutputArgs,
}

impl Merge {
    pub fn run(self, shared: &Shared) -> Result<Exit> {
        for path in &self.files {
            let is_written = is_written(path, self.destination.path().filter(|&it| it != "-"));
            ensure!(!is_written, "{} is both input and output", path.display());
        }
        let gathered = Gathered::read(&self.files, shared.metric)?;
        let mut faults = gathered.doubles();
        faults.extend(gaps(&gathered).take(MOST_FAULTS));

        let boards = || gathered.entries.chunk_by(|a, b| a.sequence == b.sequence);
        let style = self.destination.style();
        if gathered.shares_boards() || style == Style::Length {
            // Whatever is refused must be refused before any output is touched.
            for entries in boards() {
                let Record { status, id, .. } = merged(&gathered, entries)?;
                ensure!(
                    style != Style::Length || status != Status::Solved,
                    "--format length prints optimal lengths, and the solution of board {id} is not \
                     proved shortest; write csv or jsonl"
                );
            }
        }
        let groups = gathered.groups & !(group::SHARD | group::BOUND);
        let table = (gathered.total > 1)
            .then(|| Table::new(false, gathered.shares_boards(), groups, &gathered.kept));
        let printer = Printer::new(style, (groups, &gathered.kept), table, (1, 1));
        let mut target = Target::open(self.destination.path(), style.format(), 1)?;
        if let Target::File(journal) = &mut target {
            journal.restart(self.destination.force, false)?;
            journal.begin()?;
        }
        let mut sink = Sink::new(target, printer, Tally::default());
        let mut boards = boards().peekable();
        while boards.peek().is_some() {
            let records = boards.by_ref().take(BATCH).map(|entries| merged(&gathered, entries));
            sink.write(records.collect::<Result<_>>()?, &[])?;
        }
        let tally = sink.close(true)?;
        faults.iter().for_each(terminal::note);
        tally.report(shared.quiet, None);
        Ok(if faults.is_empty() { tally.exit() } else { Exit::Partial })
    }
}

fn merged(gathered: &Gathered, entries: &[Entry]) -> Result<Record> {
    let best = |tries: &[Entry]| {
        let first = gathered.record(&tries[0]);
        tries[1..].iter().fold(first, |best, later| Ok(gathered.record(later)?.after(best?)))
    };
    if !gathered.shares_boards() {
        return best(entries);
    }
    combine(entries.chunk_by(Entry::is_same_share).map(best).collect::<Result<_>>()?)
        .map_err(anyhow::Error::msg)
}

/// A line for each share that lacks records, or whose search of a bound was cut short.
fn gaps(gathered: &Gathered) -> impl Iterator<Item = String> {
    let mut reported = BTreeMap::new();
    for tries in gathered.entries.chunk_by(Entry::is_same_share) {
        let entry = &tries[0];
        let complete = entry.bound.is_none() || tries.iter().any(|it| it.conclusive);
        *reported.entry((entry.bound, entry.shard)).or_insert(0) += u64::from(complete);
    }
    let total = gathered.total;
    let shares = gathered.counts.iter().flat_map(move |(&bound, &(count, _))| {
        // Where there are more shards than boards, the last ones hold nothing.
        let last = if bound.is_some() { count } else { total.min(count.into()) as u32 };
        (1..=last).map(move |index| (bound, Shard { index, count }))
    });
    shares.filter_map(move |(bound, shard)| {
        let due = if bound.is_some() { total } else { shard.share_of(total) };
        let name = || shard.describe(bound);
        match reported.get(&(bound, shard)) {
            None => Some(format!("{} is missing", name())),
            Some(&done) if done < due => Some(format!(
                "{} is unfinished: {} of its {} missing; --resume finishes it",
                name(),
                show_count(due - done),
                counted(due, "answer"),
            )),
            Some(_) => None,
        }
    })
}
