//! Holds a search on one thread to its limits, and reports its progress.
//!
//! Invariant: the node limit is met exactly, whenever the clock happens to be read.

use crate::{Control, Counts, Progress, Stop};
use std::time::Duration;

/// The time between two reports of progress.
pub const REPORT_EVERY: Duration = Duration::from_millis(200);

pub struct Meter<'a> {
    pub control: &'a Control<'a>,
    /// The length of a solution that is known, for the reports.
    pub upper_bound: Option<u32>,
    /// The nodes between two looks at the clock.
    stride: u64,
    reported: Option<Duration>,
    /// All the work so far, from the start board on.
    pub total: Counts,
    taken: Counts,
}

impl<'a> Meter<'a> {
    pub fn new(control: &'a Control<'a>, stride: u64) -> Meter<'a> {
        let total = Counts { generated: 1, expanded: 0 };
        Meter {
            control,
            upper_bound: None,
            stride,
            reported: None,
            total,
            taken: Counts::default(),
        }
    }

    /// The nodes that may be generated before asking again, which is at least one.
    pub fn allowance(&mut self, bound: u32) -> Result<u64, Stop> {
        if self.nodes_left() == 0 {
            return Err(Stop::Nodes);
        }
        self.control.check()?;
        if let Some(now) = self.control.is_watched.then(|| self.control.host.now())
            && now >= *self.reported.get_or_insert(now) + REPORT_EVERY
        {
            self.reported = None;
            let (generated, upper_bound) = (self.total.generated, self.upper_bound);
            let progress = Progress { bound, done: None, generated, upper_bound, nodes_left: None };
            self.control.host.report(progress);
        }
        Ok(self.stride.min(self.nodes_left()))
    }

    /// The nodes that the node limit still allows.
    pub fn nodes_left(&self) -> u64 {
        self.control.node_limit.map_or(u64::MAX, |limit| limit.saturating_sub(self.total.generated))
    }

    /// The work since this was last asked.
    pub fn take(&mut self) -> Counts {
        let before = std::mem::replace(&mut self.taken, self.total);
        Counts {
            generated: self.total.generated - before.generated,
            expanded: self.total.expanded - before.expanded,
        }
    }
}
