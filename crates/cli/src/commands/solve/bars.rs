//! What a terminal shows of a run: a bar for the batch, and one for each of a few hard boards.

use crate::terminal::progress::{self, Bar, time_left};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Instant;
use tilepdb::Progress;
use tilepdb_formats::text::printable;
use tilepdb_formats::units::{counted, show_count, show_rough, show_seconds};

/// On a hundred cores, a bar for every board would not fit the screen.
const MOST_BARS: usize = 8;

pub struct Bars {
    batch: Mutex<Option<Bar>>,
    /// The records that an earlier run left, which say nothing of this one's pace.
    resumed: u64,
    bars: AtomicUsize,
}

impl Bars {
    pub fn new(resumed: u64) -> Bars {
        let batch = Mutex::new(progress::visible().then(|| Bar::new("solving")));
        Bars { batch, resumed, bars: AtomicUsize::new(0) }
    }

    /// Shows how many boards have their records, of how many where that is known yet.
    pub fn batch(&self, answered: u64, total: Option<u64>) {
        let Ok(mut bar) = self.batch.lock() else { return };
        let Some(bar) = bar.as_mut() else { return };
        let time = show_seconds(bar.elapsed().as_secs() as f64);
        match total {
            Some(..=1) => {}
            Some(total) => {
                let fresh = answered - self.resumed;
                let done = fresh as f64 / total.saturating_sub(self.resumed) as f64;
                // Boards differ a thousandfold, so a few say nothing about the rest.
                let left = if fresh >= 20 { time_left(bar.elapsed(), done) } else { String::new() };
                let (count, boards) = (show_count(answered), counted(total, "board"));
                let words = format!("{count} of {boards} in {time}{left}");
                bar.show(Some(answered as f64 / total as f64), words);
            }
            // Someone may be typing boards, and a bar would overwrite them.
            None if answered < 100 => {}
            None => bar.show(None, format!("{} in {time}", counted(answered, "board"))),
        }
    }

    /// Clears the screen of bars.
    pub fn end(&self) {
        drop(self.batch.lock().map(|mut bar| bar.take()));
    }

    /// Follows one board. It costs nothing until the search reports.
    pub fn search<'a>(&'a self, id: &'a str) -> Search<'a> {
        Search { all: self, id, shown: Mutex::new(None), has_reported: false.into() }
    }
}

pub struct Search<'a> {
    all: &'a Bars,
    id: &'a str,
    shown: Mutex<Option<Shown>>,
    has_reported: AtomicBool,
}

struct Shown {
    bar: Bar,
    /// The first report of the current iteration or beam. Rates count from it, since a resumed search
    /// begins with work done.
    first: Report,
}

#[derive(Clone, Copy)]
struct Report {
    bound: u32,
    done: Option<f64>,
    generated: u64,
    time: Instant,
}

impl Search<'_> {
    /// Whether the search has lasted long enough to report its progress.
    pub fn has_reported(&self) -> bool {
        self.has_reported.load(Ordering::Relaxed)
    }

    pub fn report(&self, report: Progress) {
        let Progress::Search { bound, done, generated, upper_bound, nodes_left, .. } = report
        else {
            return progress::report(report);
        };
        self.has_reported.store(true, Ordering::Relaxed);
        let now = Report { bound, done, generated, time: Instant::now() };
        let (true, Ok(mut shown)) = (progress::visible(), self.shown.lock()) else {
            return;
        };
        let take_a_bar = |bars| (bars < MOST_BARS).then_some(bars + 1);
        if shown.is_none()
            && self.all.bars.fetch_update(Ordering::Relaxed, Ordering::Relaxed, take_a_bar).is_ok()
        {
            let id: String = printable(self.id).chars().take(12).collect();
            *shown = Some(Shown { bar: Bar::new(format!("board {id}")), first: now });
        }
        let Some(Shown { bar, first }) = shown.as_mut() else { return };
        if (first.bound, first.done.is_some()) != (bound, done.is_some()) {
            *first = now;
        }
        let elapsed = now.time - first.time;
        let rate = generated.saturating_sub(first.generated) as f64 / elapsed.as_secs_f64();
        let mut words = format!("{} bound {bound}", if done.is_some() { "of" } else { "at" });
        words.extend(upper_bound.map(|length| format!(", best {length}")));
        if rate > 0.0 {
            words += &match (nodes_left, done.zip(first.done)) {
                (Some(nodes), _) => {
                    format!(", proof within {}", show_seconds((nodes / rate).ceil()))
                }
                (_, Some((done, before))) => format!(
                    ", {} nodes/s{}",
                    show_rough(rate),
                    time_left(elapsed, (done - before) / (1.0 - before))
                ),
                _ => format!(", {} nodes/s", show_rough(rate)),
            };
        }
        bar.show(done, words);
    }
}

impl Drop for Search<'_> {
    fn drop(&mut self) {
        if self.shown.get_mut().is_ok_and(|shown| shown.is_some()) {
            self.all.bars.fetch_sub(1, Ordering::Relaxed);
        }
    }
}
