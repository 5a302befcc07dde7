//! One flag for several reasons to stop, since builds and searches watch only one.

use crate::common::signals;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

const POLL: Duration = Duration::from_millis(10);

/// Runs `work` with a flag that a signal or the deadline sets, and that `work` may set itself.
pub fn until<T>(deadline: Option<Instant>, work: impl FnOnce(&AtomicBool) -> T) -> T {
    let is_due = || signals::cancelled() || deadline.is_some_and(|end| Instant::now() >= end);
    let (flag, (working, ended)) = (&AtomicBool::new(is_due()), mpsc::channel::<()>());
    std::thread::scope(|scope| {
        let _working = working;
        scope.spawn(move || {
            while ended.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
                flag.fetch_or(is_due(), Ordering::Relaxed);
            }
        });
        work(flag)
    })
}
