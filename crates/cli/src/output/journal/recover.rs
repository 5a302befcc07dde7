//! Takes up the output of an earlier run.
//!
//! Invariant: the file is changed only after every record in it is known to belong to this run.

use super::Journal;
use super::parse::parse_lines;
use super::spans::Spans;
use crate::input::located;
use anyhow::{Context, Result, bail, ensure};
use std::collections::BTreeMap;
use std::io::Read;
use tilepdb::Search;
use tilepdb::{Metric, Notation};
use tilepdb_formats::records::{
    Fields, Format, Record, Status, StoredLines, group, header_line, is_whole,
    lacks_only_line_break, push_line, read_line,
};
use tilepdb_formats::text::printable;
use tilepdb_platform::signals;

/// What the records of an earlier run must have in common with this one's.
pub struct Earlier<'a> {
    pub groups: u16,
    /// The names of the user's own fields.
    pub kept: &'a [&'static str],
    pub threads: usize,
    pub notation: Notation,
    /// The fields that say which share of which run a record belongs to.
    pub share: &'a Record,
    /// How many times as long as the shortest a solution may be.
    pub weight: f64,
    /// For a comparison, whose file has several records of each board: the place of a record in that
    /// file, or `None` for one that is to be dropped.
    pub place_of: Option<PlaceOf<'a>>,
}

type PlaceOf<'a> = &'a dyn Fn(&Record) -> Result<Option<u64>>;

impl Earlier<'_> {
    fn is_finished(&self, record: &Record) -> bool {
        record.is_final() || record.status == Status::Solved && proved_ratio(record) <= self.weight
    }

    fn check(&self, record: &Record, groups: u16) -> Result<()> {
        let name = |it: &Record| {
            it.shard.map_or("the whole input".to_owned(), |shard| shard.describe(it.bound))
        };
        let is_same_share = (record.shard, record.bound) == (self.share.shard, self.share.bound);
        let (held, wanted) = (|| name(record), || name(self.share));
        ensure!(is_same_share, "it holds {}, and this run is for {}", held(), wanted());
        let is_compared = record.cpu_seconds.is_some() || record.search_threads.is_some();
        ensure!(!is_compared || self.place_of.is_some(), "it holds the records of a comparison");
        ensure!(record.forecast.is_none(), "it holds forecasts");
        ensure!(
            groups == self.groups,
            "it was made with other --iterations, --best-moves or --all"
        );
        if let Some(name) =
            self.kept.iter().find(|&&name| record.kept.iter().all(|it| it.name != name))
        {
            bail!("it was made without --keep {name}");
        }
        if let Some(notation) = record.notation.filter(|&notation| notation != self.notation) {
            bail!("it was made with --moves {notation}");
        }
        let is_same_run = (&record.run, record.total) == (&self.share.run, self.share.total);
        ensure!(
            is_same_run,
            "it was made from other boards, another goal or metric, or other search flags"
        );
        Ok(())
    }

    /// The reader of a file that begins with this line, and is to go on in some format.
    fn reader_of(&self, first: &[u8], format: Format) -> Result<StoredLines> {
        let mut lines = StoredLines::new(first)?;
        lines.allows_estimates = self.place_of.is_some();
        // An array is JSON Lines until its run closes it.
        let is_open_array = (lines.format, format) == (Format::Jsonl, Format::Json);
        ensure!(lines.format == format || is_open_array, "it is in another --format");
        Ok(lines)
    }

    /// The fields of a CSV header. It may lack those that later releases have added.
    fn fields_of(&self, header: &[String]) -> Result<Fields> {
        let (own, kept) = header.split_at(header.len().saturating_sub(self.kept.len()));
        let names = || own.iter().map(String::as_str);
        let is_same = kept == self.kept && Fields::groups_of(names()) == self.groups;
        let fields = Fields::named(names())
            .ok()
            .filter(|_| is_same && names().all(|it| Fields::is_in(it, group::STORED)));
        let fields = fields.map(|fields| fields.keeping(self.kept));
        fields.context("it has other columns: give the same flags as before")
    }
}

/// The proved bound on the record's suboptimality: its length divided by the shortest is at most this.
fn proved_ratio(record: &Record) -> f64 {
    let search = record.search.as_ref().and_then(|search| search.parse().ok());
    let weight = search.filter(|search: &Search| search.factor() > 1.0).map(Search::factor);
    let ratio = record
        .length
        .zip(record.lower_bound)
        .map(|(length, bound)| f64::from(length) / f64::from(bound));
    weight.into_iter().chain(ratio).fold(f64::INFINITY, f64::min)
}

/// Refuses a record that is not of this job's board, goal and metric.
pub fn check_board(record: &Record, job: Option<Record>) -> Result<()> {
    let Some(job) = job else { bail!("it was made from other boards: the input has fewer") };
    let (Some((board, goal)), id) = (record.task(), printable(&record.id)) else { return Ok(()) };
    if job.board.as_ref() != Some(board) || printable(&job.id) != id {
        let cause = format!("record {} is of another board", record.sequence);
        bail!("it was made from other boards: {}", located(&job, &cause));
    }
    ensure!(job.goal == record.goal, "it was made with another goal: {goal} for board {id}");
    ensure!(
        job.has_partial_goal_of(record),
        "it is for {}, and this run for {}",
        record.partial(),
        job.partial()
    );
    let (held, wanted) = (record.metric, job.metric);
    ensure!(held == wanted, "it is in the {held} metric, and this run in the {wanted} one");
    Ok(())
}

/// A file that has been taken up.
pub struct Resumed<K> {
    /// It tells which boards are finished.
    pub spans: Spans,
    /// The fields of its header, if it has one.
    pub fields: Option<Fields>,
    /// What has been gathered from the finished records.
    pub kept: K,
}

/// Takes the records that count in input order, and checks each against its job.
struct Review<J, K> {
    jobs: J,
    kept: K,
    keep: fn(&mut K, &Record),
}

impl<J: Iterator<Item = Record>, K> Review<J, K> {
    fn add(&mut self, record: &Record, earlier: &Earlier) -> Result<()> {
        check_board(record, self.jobs.find(|job| job.sequence == record.sequence))?;
        if earlier.is_finished(record) {
            (self.keep)(&mut self.kept, record);
        }
        Ok(())
    }
}

/// What the first reading of a file found.
#[derive(Default)]
struct Scan {
    fields: Option<Fields>,
    /// The bytes of a last line that is not whole.
    torn: u64,
    /// Whether the last record lacks its line break.
    is_unended: bool,
    /// The place of the last record, and whether one has come out of order.
    last: u64,
    is_unsorted: bool,
    /// By place, the best of a board's records where its last is not that. Release 0.1.0 could leave such
    /// a file, and so can two runs on one file.
    mended: BTreeMap<u64, Record>,
}

impl Journal {
    /// Checks the file against `jobs`, which gives this run's from the start, and mends a torn last line.
    /// `keep` is given each finished record. A file that is in order is read only once.
    pub fn resume<J: Iterator<Item = Record>, K: Default>(
        &mut self,
        earlier: &Earlier,
        jobs: impl Fn() -> J,
        keep: fn(&mut K, &Record),
    ) -> Result<Resumed<K>> {
        let new_review = || Review { jobs: jobs(), kept: K::default(), keep };
        // A comparison cycles through its jobs once for each row, so this takes one cycle.
        let first_round = || {
            jobs().scan(0, |last, job| {
                (std::mem::replace(last, job.sequence) < job.sequence).then_some(job)
            })
        };
        let mut review = new_review();
        let scan = self.scan(earlier, &mut review).and_then(|scan| {
            if scan.is_unsorted {
                review = new_review();
                self.review_in_order(earlier, &scan, &mut review)?;
            }
            let lacks = |name| scan.fields.as_ref().is_some_and(|fields| fields.columns().iter().all(|it| it.name != name));
            ensure!(
                !lacks("metric") || first_round().all(|job| job.metric == Metric::SingleTile),
                "it has no column metric, so it can hold only single-tile lengths"
            );
            ensure!(
                !(lacks("only") || lacks("alike")) || first_round().all(|job| job.partial().is_whole()),
                "it lacks the columns only and alike, so it can hold only the lengths of whole boards"
            );
            Ok(scan)
        });
        let Scan { fields, torn, is_unended, mended, .. } =
            scan.with_context(|| format!("cannot resume {}", self.file.name))?;
        self.file.go_on(torn)?;
        if is_unended {
            self.file.append(b"\n")?;
        }
        self.checkpoints.remove_remains();
        // The records may not have reached the disk before the earlier run died.
        self.unsynced = true;
        let spans = self.spans.clone();
        self.spent = Vec::from_iter(
            self.checkpoints.stored().into_iter().filter(|&it| spans.is_finished(it)),
        );
        let groups = earlier.groups | earlier.place_of.map_or(0, |_| group::COMPARE);
        let written = fields.clone().unwrap_or_else(|| Fields::of(groups).keeping(earlier.kept));
        for (place, record) in mended {
            let mut line = Vec::new();
            push_line(&mut line, self.format, &written.columns(), &written.values(&record));
            self.earlier(place)?;
            self.append(&line, &[(place, line.len())], Vec::new())?;
        }
        Ok(Resumed { spans, fields, kept: review.kept })
    }

    /// Indexes the whole lines, and reviews the records for as long as they are in order.
    fn scan<J: Iterator<Item = Record>, K>(
        &mut self,
        earlier: &Earlier,
        review: &mut Review<J, K>,
    ) -> Result<Scan> {
        let (mut first, mut scan) = (Vec::new(), Scan::default());
        read_line(&mut self.file.reader(0), &mut first)?;
        if !is_whole(&first) && !lacks_only_line_break(&first) {
            let header = header_line(
                self.format,
                &Fields::of(earlier.groups).keeping(earlier.kept).columns(),
            );
            let opening = if header.is_empty() { &b"{\"file\":"[..] } else { &header };
            let is_ours = first.iter().zip(opening).all(|(&a, &b)| a == b || a == 0);
            ensure!(is_ours, StoredLines::foreign());
            return Ok(Scan { torn: first.len() as u64, ..scan });
        }
        let lines = self.lines.insert(earlier.reader_of(&first, self.format)?);
        scan.fields = lines.header().map(|it| earlier.fields_of(it)).transpose()?;
        self.header = if scan.fields.is_some() { first.len() as u64 } else { 0 };
        let (allows_estimates, mut number) = (lines.allows_estimates, 0);
        parse_lines(
            self.file.reader(0),
            (&first, allows_estimates),
            earlier.threads,
            |line, parsed| {
                let offset = self.file.length();
                scan.is_unended = lacks_only_line_break(line);
                if !is_whole(line) && !scan.is_unended {
                    // A stray quote must not cost the records after it.
                    let mut later = line.split_inclusive(|&byte| byte == b'\n').skip(1);
                    let mut stored = earlier.reader_of(&first, self.format)?;
                    let has_record = later.any(|it| stored.parse(it).is_ok_and(|it| it.is_some()));
                    ensure!(!has_record, "line {}: a quote is not closed", number + 1);
                    scan.torn = line.len() as u64;
                    return Ok(());
                }
                self.file.adopt(line);
                let at = number + 1;
                number += line.iter().filter(|&&byte| byte == b'\n').count();
                let at_line = || format!("line {at}");
                let Some((record, groups)) = parsed.with_context(at_line)? else { return Ok(()) };
                earlier.check(&record, groups)?;
                let place =
                    earlier.place_of.map_or(Ok(Some(record.sequence)), |place| place(&record));
                let Some(place) = place.with_context(at_line)? else { return Ok(()) };
                scan.is_unsorted |= place <= std::mem::replace(&mut scan.last, place);
                let is_finished = if scan.is_unsorted {
                    self.note_retry(place, record, earlier, &mut scan).with_context(at_line)?
                } else {
                    review.add(&record, earlier)?;
                    earlier.is_finished(&record)
                };
                self.spans.add(
                    place,
                    offset,
                    line.len() as u64 + u64::from(scan.is_unended),
                    is_finished,
                );
                Ok(())
            },
        )?;
        Ok(scan)
    }

    /// Takes in a record that may not be the first of its board, and tells whether the board is finished.
    fn note_retry(
        &mut self,
        place: u64,
        record: Record,
        earlier: &Earlier,
        scan: &mut Scan,
    ) -> Result<bool> {
        let stored = self.earlier(place)?;
        let Some(before) = scan.mended.remove(&place).or(stored) else {
            return Ok(earlier.is_finished(&record));
        };
        let is_same = before.task().zip(record.task()).is_none_or(|(a, b)| a == b);
        ensure!(is_same, "it holds two different boards as number {}", record.sequence);
        let known = |it: &Record| (it.status, it.length, it.lower_bound, it.exhausted);
        let (last, best) = (known(&record), record.after(before));
        let is_finished = earlier.is_finished(&best);
        scan.mended.extend((known(&best) != last).then_some((place, best)));
        Ok(is_finished)
    }

    fn review_in_order<J: Iterator<Item = Record>, K>(
        &mut self,
        earlier: &Earlier,
        scan: &Scan,
        review: &mut Review<J, K>,
    ) -> Result<()> {
        let (Some(stored), mut line) = (&mut self.lines, Vec::new()) else { return Ok(()) };
        for span in self.spans.in_order() {
            let mut lines = self.file.reader(span.offset).take(span.bytes);
            for place in self.spans.boards_of(span) {
                ensure!(!signals::cancelled(), "interrupted");
                read_line(&mut lines, &mut line)?;
                let (record, _) = stored.parse(&line)?.context("it is being changed")?;
                review.add(scan.mended.get(&place).unwrap_or(&record), earlier)?;
            }
        }
        Ok(())
    }
}
