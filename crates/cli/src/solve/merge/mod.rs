//! `pdb-solve merge`: the shards of a run, back in one piece.
//!
//! Invariant: nothing is printed from shards of different runs, and every share that is missing,
//! unfinished or doubled is named.

mod bounds;
mod gather;

use super::print::{Destination, Printer};
use super::sink::{Sink, Target};
use super::text::Table;
use crate::common::record::{Fields, Record, Shard};
use crate::common::tally::Tally;
use crate::common::units::{show_count, show_plural};
use crate::common::{Exit, Shared, terminal};
use anyhow::Result;
use gather::{Entry, Gathered};
use std::collections::BTreeMap;
use std::path::PathBuf;

pub const EXAMPLES: &str = "\
Examples:
  pdb-solve merge shard-*.jsonl --output all.jsonl
  pdb-solve merge bound-98-*.jsonl bound-100-*.jsonl

A share that is missing, unfinished or doubled gives exit status 1, and one from another run 2.";

/// Records are written this many at a time.
const BATCH: usize = 256;
const MOST_FAULTS: usize = 100;

#[derive(clap::Args)]
pub struct Merge {
    /// The jsonl or csv outputs of --shard, in any order; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,

    #[command(flatten)]
    destination: Destination,
}

impl Merge {
    pub fn run(self, shared: &Shared) -> Result<Exit> {
        let mut gathered = Gathered::read(&self.files)?;
        let mut faults = gathered.drop_doubles();
        faults.extend(gaps(&gathered).take(MOST_FAULTS));

        let boards = || gathered.entries.chunk_by(|a, b| a.sequence == b.sequence);
        if gathered.shares_boards() {
            // Shares that contradict each other must be refused before any output is touched.
            boards().try_for_each(|entries| merged(&gathered, entries).map(drop))?;
        }
        let fields = Fields { shard: false, bound: false, ..gathered.fields };
        let table = (gathered.total > 1).then(|| Table::new(false, gathered.shares_boards()));
        let printer = Printer::new(self.destination.style(), fields, table, 1, 1);
        let mut target = Target::open(&self.destination, 1)?;
        if let Target::File(journal) = &mut target {
            journal.restart(self.destination.force, false)?;
        }
        let mut sink = Sink::new(target, printer, Tally::default());
        let mut boards = boards().peekable();
        while boards.peek().is_some() {
            let records = boards.by_ref().take(BATCH).map(|entries| merged(&gathered, entries));
            sink.write(records.collect::<Result<_>>()?, Vec::new())?;
        }
        let tally = sink.close(true)?;
        faults.iter().for_each(terminal::note);
        tally.report(shared.quiet, None);
        Ok(if faults.is_empty() { tally.exit() } else { Exit::Partial })
    }
}

fn merged(gathered: &Gathered, entries: &[Entry]) -> Result<Record> {
    if !gathered.shares_boards() {
        return gathered.record(&entries[0]);
    }
    bounds::combine(entries.iter().map(|entry| gathered.record(entry)).collect::<Result<_>>()?)
}

fn share_name(shard: Shard, bound: Option<u32>) -> String {
    format!("shard {shard}{}", bound.map_or(String::new(), |bound| format!(" of bound {bound}")))
}

/// A line for each share that lacks records, or whose search of a bound was cut short.
fn gaps(gathered: &Gathered) -> impl Iterator<Item = String> {
    let mut reported = BTreeMap::new();
    for entry in &gathered.entries {
        let complete = entry.bound.is_none() || entry.conclusive;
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
        let name = || share_name(shard, bound);
        match reported.get(&(bound, shard)) {
            None => Some(format!("{} is missing", name())),
            Some(&done) if done < due => Some(format!(
                "{} is unfinished: {} of its {} missing; --resume finishes it",
                name(),
                show_count(due - done),
                show_plural(due, "answer"),
            )),
            Some(_) => None,
        }
    })
}
