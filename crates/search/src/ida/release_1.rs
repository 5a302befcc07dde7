//! Takes up the checkpoints of release 1 (0.1.0) inside their iteration.
//!
//! A checkpoint numbers subtrees, so it means something only under the split that wrote it. Release 1
//! had two, and neither is today's. This module makes them again, and the board is then finished
//! under its old split, with the moves and counts that release 1 would have given.
//!
//! - Under a table kernel it froze a frontier as today's search does, but in another order (`as_pruned`).
//! - Otherwise it searched depth-first, and split each iteration at the first depth that had enough
//!   nodes. Subtree 0 is the part above that depth, and each further one is below one node there.
//!
//! Nothing here may change.

use super::candidate::{Candidates, FrontierOrder};
use super::depth_first::{DepthFirst, Event, Frame, Rules};
use super::parallel::{Checkpoint, Split, Step, SubtreeSearch, WorkSplit, identity};
use super::portfolio::Portfolio;
use crate::heuristic::{Estimator, Term};
use crate::meter::Meter;
use crate::{Control, Counts, Result};
use std::sync::{Arc, Mutex, PoisonError};
use tilepdb_puzzle::{Move, Problem};

/// The split of release 1 that wrote a checkpoint for this heuristic and share, if one did.
pub fn split_that_wrote<'a>(
    saved: &Checkpoint,
    candidates: &'a Candidates,
    problem: &'a Problem,
    control: &'a Control<'a>,
) -> Result<Option<Split<'a>>> {
    let estimator = &*candidates.estimator;
    // Where `auto` is now adaptive, it was `two-way`, with the same first candidates.
    let name = if estimator.plan.pool().is_some() { "two-way" } else { control.heuristic };
    let automaton = match estimator.tables.is_empty() {
        true => control.host.automaton(problem.size(), problem.metric(), 8)?,
        false => candidates.automaton.clone(),
    };
    let mut by_depth = (0..=saved.lower_bound).map(|first_bound| {
        let rules = Rules { automaton: automaton.clone(), ..Rules::every_path() };
        let subtrees =
            Box::new(ByDepth { estimator, problem, rules, first_bound, latest: Mutex::default() });
        Split::new(subtrees, identity(name, &automaton, None), false)
    });
    if let Some(split) = by_depth.find(|split| split.wrote(saved, control)) {
        return Ok(Some(split));
    }
    // Release 1 had no table kernel for any other heuristic, and `as_pruned` would lose the moves that a residual code prunes.
    let (plan, is_whole) = (&estimator.plan, problem.goal_test().is_one_board());
    let is_plain = plan.is_consistent() && plan.terms().iter().all(Term::is_regular_lookup);
    if !is_plain || !is_whole || plan.is_residual() {
        return Ok(None);
    }
    let unlimited = Control { heuristic: name, ..Control::new(&()) };
    let (own, meter) =
        (candidates.for_blank(problem.blank()), Meter::new(&unlimited, estimator.stride()));
    let (_, split) =
        Portfolio::new(own, problem, meter, FrontierOrder::AsPruned)?.run(&automaton)?;
    Ok(split.filter(|split| split.wrote(saved, control)))
}

/// The depth at which one iteration is split, and the paths to the nodes there, end to end.
struct Level {
    bound: u32,
    depth: usize,
    paths: Vec<Move>,
}

struct ByDepth<'a> {
    estimator: &'a Estimator,
    problem: &'a Problem,
    rules: Rules,
    /// The first bound that was split.
    first_bound: u32,
    latest: Mutex<Option<Arc<Level>>>,
}

impl ByDepth<'_> {
    /// The nodes after which release 1 read the clock. It sized the levels by them too.
    fn stride(&self) -> u64 {
        if self.estimator.custom.is_some() { 32 } else { 4096 }
    }

    fn level(&self, bound: u32) -> Result<Arc<Level>> {
        let mut latest = self.latest.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(level) = latest.as_ref().filter(|level| level.bound == bound) {
            return Ok(level.clone());
        }
        let doublings = (bound.saturating_sub(self.first_bound) / 2).min(5);
        let wanted = (self.stride() as usize / 8) << doublings;
        let mut search = DepthFirst::new(self.estimator, self.problem, self.rules.clone())?;
        let mut level = Level { bound, depth: 0, paths: Vec::new() };
        loop {
            (level.depth, level.paths) = (level.depth + 1, Vec::new());
            search.begin(&[], bound, level.depth)?;
            while let event @ (Event::Horizon | Event::Goal) = search.run(u64::MAX)? {
                level.paths.extend(search.path().into_iter().filter(|_| event == Event::Horizon));
            }
            let is_spent = search.counts.generated >= 256 * wanted as u64;
            if is_spent || !(1..wanted).contains(&(level.paths.len() / level.depth)) {
                return Ok(latest.insert(Arc::new(level)).clone());
            }
        }
    }
}

impl WorkSplit for ByDepth<'_> {
    fn subtrees(&self, bound: u32) -> Result<usize> {
        self.level(bound).map(|level| 1 + level.paths.len() / level.depth)
    }

    fn fingerprint(&self) -> u64 {
        1 << 48 | self.stride() << 32 | u64::from(self.first_bound)
    }

    fn searcher(&self) -> Result<Box<dyn SubtreeSearch + '_>> {
        Ok(Box::new((self, DepthFirst::new(self.estimator, self.problem, self.rules.clone())?)))
    }
}

impl SubtreeSearch for (&ByDepth<'_>, DepthFirst<'_>) {
    fn start(&mut self, subtree: usize, bound: u32) -> Result<()> {
        let Level { depth, paths, .. } = &*self.0.level(bound)?;
        match subtree.checked_sub(1) {
            None => self.1.begin(&[], bound, *depth),
            Some(node) => self.1.begin(&paths[node * depth..][..*depth], bound, usize::MAX),
        }
    }

    fn resume(&mut self, saved: &[u8]) -> bool {
        let (search, (frames @ [_, ..], [])) = (&mut self.1, saved.as_chunks::<6>()) else {
            return false;
        };
        search.counts = Counts::default();
        frames.iter().enumerate().all(|(below, &[step, untried, h @ ..])| {
            let has_room =
                search.ancestors.len() < search.scope.horizon.min(search.scope.bound as usize);
            let is_legal =
                has_room && step < 4 && search.allowed(search.node.state) >> step & 1 == 1;
            let arrived =
                below == 0 || is_legal && search.descend(Move::ALL[usize::from(step)]).is_ok();
            (search.node.untried, search.node.h) = (untried, u32::from_le_bytes(h));
            arrived && untried & !search.allowed(search.node.state) == 0 && search.node.h >> 24 == 0
        })
    }

    fn advance(&mut self, nodes: u64) -> Result<Step> {
        let (search, mut event) = (&mut self.1, Event::Horizon);
        while event == Event::Horizon {
            event = search.run(nodes - search.counts.generated)?;
        }
        let solution = (event == Event::Goal).then(|| search.path());
        let counts = std::mem::take(&mut search.counts);
        Ok(Step { counts, solution, finished: event != Event::Paused })
    }

    /// Six bytes for each node of the path: the move to it, its untried moves, and its value.
    fn save(&self) -> Vec<u8> {
        let bytes =
            |node: &Frame| [node.step as u8, node.untried].into_iter().chain(node.h.to_le_bytes());
        let DepthFirst { ancestors, node, scope, .. } = &self.1;
        ancestors.iter().chain([node]).skip(scope.floor).flat_map(bytes).collect()
    }
}
