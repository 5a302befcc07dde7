//! The step before each iteration below the frontier: a forecast, beams, and a choice of tables.
//!
//! With a solution of U moves in hand, exhausting the bound U - 2 proves it shortest, and the last
//! iteration is never run. So before a long iteration, a share of its forecast is spent on beams.
//!
//! Invariant: every decision here depends on counts and on seeded samples, and never on the clock.

use super::Parallel;
use super::queue::SavedIteration;
use super::split::{Split, with_share};
use super::threads::Outlook;
use crate::error::{Halt, stopped};
use crate::ida::driver::End;
use crate::ida::sample::ENDLESS;
use crate::meter::Meter;
use crate::suboptimal::Widening;
use crate::{Control, Counts, Limits, Outcome, Result};
use tilepdb_puzzle::{Metric, Move};

/// A search that has generated fewer nodes than this is too short to gain from beams.
const LONG_SEARCH: u64 = 10_000_000;
/// The nodes of all the beams, as a share of the nodes of the proof. One of theirs costs five of those.
const BEAM_SHARE: f64 = 0.03;
/// The nodes of the beams that come before the first choice of tables. They often make it needless.
const BEFORE_CHOICE: f64 = 3e6;
/// An anytime search spends up to so many times the next iteration's nodes on beams.
const ANYTIME_FACTOR: f64 = 6.0;
/// The nodes of the beams that only tell the user how long a proof can take.
const OUTLOOK_NODES: f64 = 1e6;

/// The memory of the beams beside a proof, under some memory limit. It is small, since many may run at once.
pub fn beam_bytes(memory_limit: u64) -> u64 {
    (memory_limit / 4).min(256 << 20)
}

/// What beams are for in a search.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Beams {
    /// Only for the progress reports.
    Reports,
    /// To find the solution before the last iteration does.
    BeforeProof,
    /// To have a good solution at every moment.
    Anytime,
}

type Replan<'a> = &'a mut dyn FnMut(&Split, u32) -> Result<Option<Split<'static>>, Halt>;

/// What the step before an iteration works with.
pub struct Preparation<'a> {
    /// The heuristic's name.
    pub name: &'a str,
    /// See `Estimator::stride`.
    pub stride: u64,
    pub beams: Beams,
    pub widening: &'a dyn Fn() -> Result<Widening<'a>>,
    /// Given the split so far, gives a better one for the iteration of a bound, if there is one.
    pub replan: Replan<'a>,
}

impl<'a> Parallel<'a> {
    /// How the iteration of `bound` ends, if it needs no search.
    pub(super) fn prepare(&mut self, bound: u32, outcome: &mut Outcome) -> Result<Option<End>> {
        let mut unfinished = Counts::default();
        let stop = stopped(self.steps(bound, outcome, &mut unfinished))?.err();
        // A search without beams ignores a checkpoint's solution, except in the heavy metric, where it caps the bound.
        let is_ceiling = self.problem.metric() == Metric::Heavy && self.control.share.is_none();
        let is_wanted = self.preparation.beams != Beams::Reports || is_ceiling;
        let solution = self.solution_within(bound).filter(|_| is_wanted).cloned();
        // A checkpoint that has not been taken up yet must stay as it is.
        if solution.is_none()
            && stop.is_some()
            && self.saved.is_none()
            && self.checkpointer.is_worthwhile(stop)
        {
            self.save(bound, outcome);
        }
        if unfinished.generated > 0 {
            outcome.count(bound, unfinished);
        }
        Ok(solution.map(End::Solved).or(stop.map(End::Stopped)))
    }

    fn solution_within(&self, bound: u32) -> Option<&Vec<Move>> {
        self.checkpointer.found.best.as_ref().filter(|moves| self.problem.length_of(moves) <= bound)
    }

    fn steps(
        &mut self,
        bound: u32,
        outcome: &mut Outcome,
        unfinished: &mut Counts,
    ) -> Result<(), Halt> {
        self.take_up_checkpoint(bound, outcome)?;
        self.replan(bound.saturating_sub(2))?;
        let Preparation { beams, .. } = self.preparation;
        let is_long = outcome.counts().generated >= LONG_SEARCH || self.control.share.is_some();
        let has_beams = beams == Beams::Anytime || beams == Beams::BeforeProof && is_long;
        if has_beams {
            let is_first = beams == Beams::BeforeProof && self.split.chosen.is_none();
            let most = if is_first { BEFORE_CHOICE } else { f64::INFINITY };
            self.run_beams(bound, most, outcome, unfinished)?;
        }
        if beams == Beams::Reports || self.solution_within(bound).is_none() {
            self.replan(bound)?;
            if has_beams {
                self.run_beams(bound, f64::INFINITY, outcome, unfinished)?;
            }
        }
        if beams == Beams::Reports || self.solution_within(bound).is_none() {
            let is_watched = self.control.progress.is_some() && self.control.share.is_none();
            // Beams count single tiles, so in another metric they say little about the end of a proof.
            let is_near = self.problem.metric() == Metric::SingleTile;
            if is_watched && (is_long && is_near || beams == Beams::Anytime) {
                self.look_ahead(bound)?;
            }
        }
        Ok(())
    }

    /// An iteration that is resumed keeps its split.
    fn replan(&mut self, bound: u32) -> Result<(), Halt> {
        if self.resumed.is_none()
            && let Some(split) = (self.preparation.replan)(&self.split, bound)?
        {
            (self.split, self.profile) = (split, Vec::new());
        }
        Ok(())
    }

    /// The text of a checkpoint from before an iteration began, when its split may not have been chosen.
    fn unsplit_text(&self) -> String {
        with_share(
            &format!("heuristic {}; before the iteration", self.preparation.name),
            self.control,
        )
    }

    fn take_up_checkpoint(&mut self, bound: u32, outcome: &mut Outcome) -> Result<(), Halt> {
        let Some(saved) = &self.saved else { return Ok(()) };
        let is_unsplit = saved.search == self.unsplit_text();
        if !is_unsplit && !self.split.wrote(saved, self.control) {
            self.replan(bound)?;
        }
        if let Some(saved) =
            self.saved.take().filter(|it| is_unsplit || self.split.wrote(it, self.control))
        {
            (outcome.iterations, outcome.earlier_time) = (saved.iterations, saved.time);
            self.resumed = (!is_unsplit).then_some(saved.iteration);
        }
        Ok(())
    }

    fn save(&mut self, bound: u32, outcome: &Outcome) {
        self.checkpointer.search = match self.resumed {
            Some(_) => self.split.search_text(self.control),
            None => self.unsplit_text(),
        };
        let iteration =
            self.resumed.clone().unwrap_or(SavedIteration { bound, ..Default::default() });
        self.checkpointer.write(outcome, iteration);
    }

    /// Views that were chosen for the board also rank a beam better, in their own direction.
    fn widening(&self) -> Result<Widening<'a>> {
        let mut widening = (self.preparation.widening)()?;
        let ranker = widening.rankers.iter_mut().find(|it| it.reversed == self.split.reversed);
        if let Some((ranker, chosen)) = ranker.zip(self.split.chosen.clone()) {
            ranker.beam = chosen;
        }
        Ok(widening)
    }

    /// The forecast of the iterations with these bounds. It ends as soon as it passes `enough`.
    fn proof_left(&self, bounds: impl Iterator<Item = u32>, enough: f64) -> Result<f64> {
        let mut nodes = 0.0;
        for bound in bounds.take(64) {
            nodes += self.split.rough_forecast(bound)?;
            if nodes >= enough {
                break;
            }
        }
        Ok(nodes)
    }

    /// Runs the beams that are due, while all so far come to at `most` so many nodes. The work of one
    /// that is stopped goes to `unfinished`, since a resumed search will do it again.
    fn run_beams(
        &mut self,
        bound: u32,
        most: f64,
        outcome: &mut Outcome,
        unfinished: &mut Counts,
    ) -> Result<(), Halt> {
        let (is_anytime, mut control) = (self.preparation.beams == Beams::Anytime, *self.control);
        // Every share would find the same solution, so only the first looks, at the cost of one share.
        let fraction = control
            .share
            .map_or(1.0, |it| if it.index == 0 { 1.0 / f64::from(it.count) } else { 0.0 });
        let forecast = self.split.rough_forecast(bound)?;
        let budget = fraction * forecast * if is_anytime { ANYTIME_FACTOR } else { BEAM_SHARE };
        if budget <= self.checkpointer.found.generated as f64 {
            return Ok(());
        }
        if !is_anytime {
            control.limits.memory = Some(beam_bytes(control.limits.memory.unwrap_or(u64::MAX)));
        }
        let (widening, mut meter) =
            (self.widening()?, Meter::new(&control, self.preparation.stride));
        meter.total = outcome.counts();
        meter.take();
        while self.solution_within(bound).is_none() {
            let cost =
                widening.cost_after_next(&self.checkpointer.found, outcome.lower_bound, &meter);
            // When the rest of the proof is short, an anytime search too spends only its share on beams.
            let proof = self
                .problem
                .bounds(bound, self.checkpointer.found.length(self.problem).unwrap_or(u32::MAX));
            let repaid_by = cost / BEAM_SHARE;
            if cost > budget.min(most)
                || is_anytime && self.proof_left(proof, repaid_by)? < repaid_by
            {
                break;
            }
            let found = &mut self.checkpointer.found;
            if let Some((stop, moves)) = widening.advance(found, outcome.lower_bound, &mut meter)? {
                // What half a beam found would change the counts of a resumed proof.
                if is_anytime { found } else { &mut self.unused }.offer(moves, self.problem);
                *unfinished = meter.take();
                return Err(stop.into());
            }
            outcome.count(bound, meter.take());
            if self.checkpointer.is_due() {
                self.save(bound, outcome);
            }
        }
        Ok(())
    }

    /// Forecasts the rest of the proof. The beams that it needs change nothing in the search.
    fn look_ahead(&mut self, bound: u32) -> Result<(), Halt> {
        let current = self.split.rough_forecast(bound)?;
        let mut upper_bound =
            self.checkpointer.found.length(self.problem).or(self.unused.length(self.problem));
        if upper_bound.is_none() && current >= 100.0 * OUTLOOK_NODES {
            let limits = Limits { nodes: None, ..self.control.limits };
            let control = Control { limits, progress: None, ..*self.control };
            let mut meter = Meter::new(&control, self.preparation.stride);
            self.widening()?.spend(OUTLOOK_NODES, &mut self.unused, bound, &mut meter)?;
            upper_bound = self.unused.length(self.problem);
        }
        if let Some(upper_bound) = upper_bound {
            // Forecasts of every later iteration would slow a short one down.
            let later = (current >= 10.0 * OUTLOOK_NODES)
                .then(|| self.proof_left(self.problem.bounds(bound, upper_bound).skip(1), ENDLESS));
            self.outlook = Some(Outlook { upper_bound, current, later: later.transpose()? });
        }
        Ok(())
    }
}
