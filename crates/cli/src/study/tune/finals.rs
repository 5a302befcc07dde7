//! Confirming the best candidates on boards that the search never saw.
//!
//! Invariant: all the scores that are ranked together cover the same boards.

use super::sample::{Sampler, Score, Verdict, score};
use super::workbench::Contender;
use anyhow::Result;
use std::ops::Range;
use std::sync::atomic::AtomicBool;
use tilepdb_search::Plan;

/// The boards that every finalist finishes before any goes on.
const ROUND: u64 = 50;
/// A finalist that needs this many times the nodes of the first would use up everyone's time.
pub const HOPELESS: u64 = 200;
/// No round of fewer nodes is worth cutting short.
const FEW_NODES: u64 = 5_000_000;

/// A line of the ranking. It has no score if it was hopeless, or not reached in time.
pub struct Entry {
    pub plan: Plan,
    pub score: Option<Score>,
}

/// Scores the finalists, the search's best first, on as many of these boards as there is time for.
/// `None` if that is not even one round.
pub fn confirm(
    finalists: Vec<(Plan, Contender)>,
    sampler: &Sampler,
    boards: Range<u64>,
    halt: &AtomicBool,
    mut report: impl FnMut(u64),
) -> Result<Option<Vec<Entry>>> {
    let mut scores = vec![Some(Score::default()); finalists.len()];
    let mut confirmed = 0;
    'rounds: for first in boards.step_by(ROUND as usize) {
        let Some(probes) = sampler.probes(first..first + ROUND, halt)? else { break };
        let (mut next, mut allowance) = (scores.clone(), u64::MAX);
        for (total, (_, contender)) in next.iter_mut().zip(&finalists) {
            let Some(so_far) = *total else { continue };
            *total = match score(contender, &probes, allowance, halt)? {
                Verdict::Scored(score) => {
                    if allowance == u64::MAX {
                        allowance = score.generated.saturating_mul(HOPELESS).max(FEW_NODES);
                    }
                    Some(so_far.plus(score))
                }
                Verdict::Over => None,
                Verdict::Halted => break 'rounds,
            };
        }
        (scores, confirmed) = (next, confirmed + ROUND);
        report(confirmed);
    }
    let entries = finalists.into_iter().zip(scores).map(|((plan, _), score)| Entry { plan, score });
    Ok((confirmed > 0).then(|| entries.collect()))
}
