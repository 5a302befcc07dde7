//! Confirming the best candidates on boards that the search never saw.
//!
//! Invariant: all the scores that are ranked together cover the same boards.

use super::sample::{Sampler, Score};
use crate::{Options, Result};
use std::ops::Range;
use tilepdb_search::Engine;

/// The boards that every finalist finishes before any goes on.
const ROUND: u64 = 50;
/// A finalist that needs this many times the nodes of the first would use up everyone's time.
const HOPELESS: u64 = 200;
/// No round of fewer nodes is worth cutting short.
const FEW_NODES: u64 = 5_000_000;

/// Scores the finalists, the search's best first, round by round. After each round `report` is given
/// their totals so far, with `None` for one that is hopeless.
pub fn confirm(
    finalists: &[Engine],
    sampler: &Sampler,
    boards: Range<u64>,
    options: &Options,
    mut report: impl FnMut(&[Option<Score>]),
) -> Result<()> {
    let mut totals = vec![Some(Score::default()); finalists.len()];
    for first in boards.step_by(ROUND as usize) {
        let (probes, mut allowance) = (sampler.probes(first..first + ROUND, options)?, None);
        for (total, engine) in totals.iter_mut().zip(finalists) {
            let Some(so_far) = *total else { continue };
            let score = sampler.score(engine, &probes, allowance.unwrap_or(u64::MAX), options)?;
            allowance = allowance
                .or(score.map(|score| score.generated.saturating_mul(HOPELESS).max(FEW_NODES)));
            *total = score.map(|score| so_far.plus(score));
        }
        report(&totals);
    }
    Ok(())
}
