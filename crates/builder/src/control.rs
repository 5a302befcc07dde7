//! How a caller follows a build, and stops it.

use crate::{BuildError, Result};
use std::ops::Range;

/// A caller's callbacks, to stop a build and to follow it.
#[derive(Clone, Copy, Default)]
pub struct BuildControl<'a> {
    /// Once it returns true, the build ends soon with [`BuildError::Cancelled`].
    pub cancel: Option<&'a (dyn Fn() -> bool + Sync)>,
    /// Is given each depth that is finished, and an estimate of the share of the time that has passed.
    pub progress: Option<&'a (dyn Fn(usize, f64) + Sync)>,
}

impl BuildControl<'_> {
    pub(crate) fn check(&self) -> Result<()> {
        match self.cancel {
            Some(is_cancelled) if is_cancelled() => Err(BuildError::Cancelled),
            _ => Ok(()),
        }
    }

    /// Does a part of the work, which takes this part of the time.
    pub(crate) fn within<T>(self, part: Range<f64>, work: impl FnOnce(BuildControl) -> T) -> T {
        let report = |depth, done| self.report(depth, part.start + (part.end - part.start) * done);
        work(BuildControl { cancel: self.cancel, progress: Some(&report) })
    }

    pub(crate) fn report(&self, depth: usize, done: f64) {
        self.progress.inspect(|report| report(depth, done));
    }
}
