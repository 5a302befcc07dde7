//! Dijkstra's algorithm over numbered entries, with no queue: each distance in turn is found by a scan.
//!
//! An entry holds twice its distance so far, plus one until it is expanded. Threads lower entries with
//! atomic operations, so the result is the same on any number of them. An entry that an edge of cost 0
//! brings to the current distance is expanded by the thread that lowered it, so one scan is enough.

use crate::memory::Need;
use crate::{BuildControl, Result};
use rayon::prelude::*;
use std::sync::atomic::AtomicU16;
use std::sync::atomic::Ordering::Relaxed;
use tilepdb_platform::cpu::{prefetch, with_best_instructions};
use tilepdb_platform::pages::Pages;
use tilepdb_table::labelled::LabelKey;

const UNREACHED: u16 = u16::MAX;
/// The entries that one thread scans at a time.
const PIECE: usize = 1 << 16;
/// The entries whose neighbours are loaded together.
const BATCH: usize = 32;

/// A graph whose edges lead away from the goal.
pub trait Graph: Sync {
    fn entries(&self) -> usize;

    /// The entries at which the search starts, with their distances.
    fn starts(&self) -> Vec<(usize, u16)>;

    /// Gives `visit` each neighbour and the cost of the edge. Mark it `#[inline(always)]`.
    fn neighbours(&self, entry: usize, visit: impl FnMut(usize, u16));
}

/// What the search found.
pub struct Distances {
    entries: Pages,
    /// The number of entries at each distance.
    pub histogram: Vec<u64>,
}

impl Distances {
    /// The distance of an entry. It is very large for one that was not reached.
    pub fn of(&self, entry: usize) -> u16 {
        u16::from_ne_bytes(self.entries.as_chunks().0[entry]) / 2
    }

    /// The histogram, and the payload of a table with one or two bytes for an entry.
    pub fn into_payload(mut self, key: &LabelKey) -> (Vec<u64>, Pages) {
        let (count, width) = (self.entries.len() / 2, key.kind().bits() as usize / 8);
        for entry in 0..count {
            let value = Some(self.of(entry)).filter(|&it| it != UNREACHED / 2).unwrap_or(UNREACHED);
            match width {
                1 => self.entries[entry] = value as u8,
                _ => self.entries.as_chunks_mut().0[entry] = value.to_le_bytes(),
            }
        }
        self.entries.truncate(count * width);
        (self.histogram, self.entries)
    }
}

/// Searches on the current rayon pool. A distance above the greatest value of the key's kind counts as that.
pub fn search(
    graph: &impl Graph,
    key: &LabelKey,
    memory: Need,
    control: BuildControl,
) -> Result<Distances> {
    let mut pages = memory.allocate(2 * graph.entries())?;
    pages.par_chunks_mut(PIECE).for_each(|piece| piece.fill(u8::MAX));
    let (entries, greatest) = (pages.as_atomics(), key.kind().greatest());
    let (mut histogram, mut farthest) = (Vec::<u64>::new(), 0);
    for (entry, distance) in graph.starts() {
        entries[entry].fetch_min(2 * distance + 1, Relaxed);
        farthest = farthest.max(distance);
    }
    while histogram.len() <= farthest.into() {
        let level = Level { graph, entries, distance: histogram.len() as u16, greatest };
        let pieces = (0..entries.len().div_ceil(PIECE)).into_par_iter();
        let expanded = pieces.map(|piece| control.check().map(|()| level.expand(piece)));
        let (count, reached) =
            expanded.try_reduce(|| (0, 0), |a, b| Ok((a.0 + b.0, a.1.max(b.1))))?;
        histogram.push(count);
        farthest = farthest.max(reached);
        let done = histogram.iter().sum::<u64>() as f64 / entries.len() as f64;
        control.report(level.distance.into(), done);
    }
    while histogram.pop_if(|count| *count == 0).is_some() {}
    Ok(Distances { entries: pages, histogram })
}

struct Level<'a, G> {
    graph: &'a G,
    entries: &'a [AtomicU16],
    distance: u16,
    greatest: u16,
}

impl<G: Graph> Level<'_, G> {
    /// Expands the entries of one piece. It gives their number, and the greatest distance that it wrote.
    fn expand(&self, piece: usize) -> (u64, u16) {
        let Level { graph, entries, distance, greatest } = *self;
        let due = 2 * distance + 1;
        let numbered = (piece * PIECE..).zip(entries[piece * PIECE..].iter().take(PIECE));
        let mut open =
            Vec::from_iter(numbered.filter(|it| it.1.load(Relaxed) == due).map(|it| it.0));
        let (mut count, mut farthest, mut edges) = (0, 0, Vec::new());
        with_best_instructions(
            #[inline(always)]
            || {
                while !open.is_empty() {
                    for entry in open.drain(open.len().saturating_sub(BATCH)..) {
                        if entries[entry].swap(due - 1, Relaxed) == due {
                            count += 1;
                            graph.neighbours(entry, |next, cost| {
                                prefetch(entries.as_ptr().wrapping_add(next));
                                edges.push((next, greatest.min(distance + cost)));
                            });
                        }
                    }
                    for (next, through) in edges.drain(..) {
                        let (entry, new) = (&entries[next], 2 * through + 1);
                        if entry.load(Relaxed) > new && entry.fetch_min(new, Relaxed) > new {
                            farthest = farthest.max(through);
                            open.extend((through == distance).then_some(next));
                        }
                    }
                }
            },
        );
        (count, farthest)
    }
}
