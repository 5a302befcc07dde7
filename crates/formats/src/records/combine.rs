//! What the shares of one board's bounds prove together.
//!
//! Invariant: a bound raises the lower bound only when every one of its shares was exhausted, and a
//! solution is optimal only when it is as short as the lower bound.

use super::schema::{Iteration, Record, Status};
use std::collections::BTreeMap;

/// Makes one record of a board's shares, which come in the order of bound and shard, each once.
pub fn combine(shares: Vec<Record>) -> Result<Record, String> {
    let searched = |share: &&Record| !matches!(share.status, Status::Unsolvable | Status::Invalid);
    // Of solutions that tie, the first: the result must not depend on the order of the files.
    let best = shares.iter().filter(searched).min_by_key(|share| share.length.unwrap_or(u32::MAX));
    let Some(mut record) = best.cloned() else {
        return shares.into_iter().next().ok_or_else(|| "no share".to_owned());
    };
    let id = &record.id;
    let is_alike = |share: &Record| {
        (share.task(), share.metric) == (record.task(), record.metric)
            && share.has_partial_goal_of(&record)
    };
    let problem = record.problem().filter(|_| shares.iter().all(is_alike));
    let problem = problem.ok_or_else(|| {
        format!("the shares of board {id} are of different boards, goals or metrics")
    })?;
    let by_bound = || shares.chunk_by(|a, b| a.bound == b.bound);
    if let Some(bound) = by_bound().filter(|same| !agree(same)).find_map(|same| same[0].bound) {
        return Err(format!(
            "the shares of bound {bound} of board {id} do not fit together: their programs split \
             the search differently; run them all with one program"
        ));
    }

    let alone = shares.iter().filter_map(|share| share.lower_bound);
    let together = by_bound().filter_map(exhausted_bound);
    let together = together.map(|bound| problem.round_up(bound.min(u32::MAX - 2) + 1));
    let lower_bound = alone.chain(together).max().unwrap_or(0);
    (record.status, record.message) = match record.length {
        Some(length) if length < lower_bound => {
            let length = record.show_length(length);
            return Err(format!(
                "the shares of board {id} contradict each other: one has a solution of {length}, \
             and others say that {lower_bound} are needed"
            ));
        }
        Some(length) if length == lower_bound => (Status::Optimal, None),
        Some(length) => {
            let proof = format!(
                "not proved shortest until every share of bound {} is exhausted",
                problem.round_down(length.saturating_sub(1))
            );
            (Status::Solved, Some(proof))
        }
        None => (
            Status::Limit,
            Some(format!("no solution yet; the next bound to search is {lower_bound}")),
        ),
    };
    record.lower_bound = Some(lower_bound);
    record.take_upper_bound(&shares);
    record.note_objection();
    add_up(&mut record, &shares);
    Ok(record)
}

/// Whether the exhausted ones among the shares of one bound cut the search into the same subtrees.
fn agree(shares: &[Record]) -> bool {
    // A share that was too small to split has searched the whole bound by itself.
    let mut splits =
        shares.iter().filter(|share| share.exhausted).filter_map(|share| share.split.as_ref());
    splits.next().is_none_or(|first| splits.all(|split| split == first))
}

/// The bound of these shares, if they are all of its shares and none holds a solution.
fn exhausted_bound(shares: &[Record]) -> Option<u32> {
    let first = shares.first()?;
    // Shares of searches that differ do not cover one tree between them. A split names its heuristic.
    let is_same_search = |share: &Record| {
        share.split.is_some() && share.split == first.split
            || (&share.heuristic, &share.search) == (&first.heuristic, &first.search)
    };
    let exhausted = |share: &Record| {
        (share.status, share.exhausted) == (Status::Limit, true) && is_same_search(share)
    };
    let complete = shares.len() == first.shard?.count as usize;
    first.bound.filter(|_| complete && shares.iter().all(exhausted))
}

/// Gives the record the work of all shares.
fn add_up(record: &mut Record, shares: &[Record]) {
    let sum = |count: fn(&Record) -> Option<u64>| {
        shares.iter().filter_map(count).reduce(u64::saturating_add)
    };
    record.generated = sum(|share| share.generated);
    record.expanded = sum(|share| share.expanded);
    record.seconds = Some(shares.iter().filter_map(|share| share.seconds).sum());
    let mut iterations = BTreeMap::new();
    for step in shares.iter().flat_map(|share| &share.iterations) {
        let none = Iteration { generated: 0, expanded: 0, ..*step };
        let sum = iterations.entry(step.bound).or_insert(none);
        sum.unfinished |= step.unfinished;
        sum.generated = sum.generated.saturating_add(step.generated);
        sum.expanded = sum.expanded.saturating_add(step.expanded);
    }
    record.iterations = iterations.into_values().collect();
}
