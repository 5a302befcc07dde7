//! The state of the default search below its frozen frontier, and the steps that it takes for each bound.

use super::beams::widening;
use super::tables::TableChoice;
use super::{BEAM_SHARE, HOPELESS_GAP, beam_bytes};
use crate::error::Halt;
use crate::ida::bounds::End;
use crate::ida::parallel::{
    Checkpoint, Checkpointer, Outlook, ParallelIteration, SavedIteration, Split, WorkQueue, misfit,
    with_share,
};
use crate::ida::release_1;
use crate::ida::sample::ENDLESS;
use crate::meter::Meter;
use crate::suboptimal::{Found, Widening, is_large};
use crate::{Control, Counts, Result, Solution, Stop};
use tilepdb_puzzle::{Metric, Move, Problem, undone};

/// The nodes of the beams that only tell the user how long a proof can take.
const OUTLOOK_NODES: f64 = 1e6;

pub struct Proof<'a> {
    problem: &'a Problem,
    control: &'a Control<'a>,
    tables: TableChoice<'a>,
    pub split: Split<'a>,
    pub solution: Solution,
    /// It also holds the best solution so far, and how far the beams have come.
    checkpointer: Checkpointer<'a>,
    /// A checkpoint, until it is known whether this search wrote it.
    saved: Option<Checkpoint>,
    /// Where the next iteration had come to, if it is taken up from a checkpoint.
    resumed: Option<SavedIteration>,
    /// How the work of the last iteration was spread, to tell how far the next has come.
    profile: Vec<u64>,
    outlook: Option<Outlook>,
    /// The best solution of the beams that were stopped, and of those that were run for the progress reports. It is
    /// reported, but never cuts the search short.
    unused: Found,
    /// The work of a beam that was stopped. No checkpoint counts it, since a resumed search will do it again.
    unfinished: Counts,
}

impl<'a> Proof<'a> {
    /// A checkpoint of release 1 brings its own split.
    pub fn new(
        mut tables: TableChoice<'a>,
        mut split: Split<'a>,
        solution: Solution,
        found: Found,
        saved: Option<Checkpoint>,
    ) -> Result<Proof<'a>> {
        let TableChoice { candidates, problem, control, is_anytime, .. } = tables;
        if let Some(saved) = saved.as_ref().filter(|it| !split.wrote(it, control))
            && problem.metric() == Metric::SingleTile
            && let Some(old) = release_1::split_that_wrote(saved, candidates, problem, control)?
        {
            (split, tables.may_speed_up) = (old, false);
        }
        let checkpointer = Checkpointer::new(control, problem, found, is_anytime);
        let (resumed, profile, outlook, unused, unfinished) = Default::default();
        Ok(Proof {
            problem,
            control,
            tables,
            split,
            solution,
            checkpointer,
            saved,
            resumed,
            profile,
            outlook,
            unused,
            unfinished,
        })
    }

    /// What is proved, and the best solution of all the beams.
    pub fn finish(self) -> (Solution, Found) {
        let mut found = self.checkpointer.found;
        self.unused.best.into_iter().for_each(|moves| found.offer(moves, self.problem));
        (self.solution, found)
    }

    pub fn solution_within(&self, bound: u32) -> Option<&Vec<Move>> {
        self.checkpointer.found.best.as_ref().filter(|moves| self.problem.length_of(moves) <= bound)
    }

    /// Takes any kernel or tables that fall due by the iteration of `bound`. One that is resumed keeps its own.
    pub fn choose_tables(&mut self, bound: u32) -> Result<(), Halt> {
        if self.resumed.is_none()
            && let Some(split) = self.tables.new_split(&self.split, bound)?
        {
            (self.split, self.profile) = (split, Vec::new());
        }
        Ok(())
    }

    /// The text of a checkpoint from before an iteration began, when its split may not have been chosen.
    fn unsplit_text(&self) -> String {
        with_share(
            &format!("heuristic {}; before the iteration", self.control.heuristic),
            self.control,
        )
    }

    /// Takes the counts and the place of a checkpoint, if this search wrote it.
    pub fn take_up_checkpoint(&mut self, bound: u32) -> Result<(), Halt> {
        let Some(saved) = &self.saved else { return Ok(()) };
        let is_unsplit = saved.search == self.unsplit_text();
        if !is_unsplit && !self.split.wrote(saved, self.control) {
            self.choose_tables(bound)?;
        }
        if let Some(saved) =
            self.saved.take().filter(|it| is_unsplit || self.split.wrote(it, self.control))
        {
            (self.solution.iterations, self.solution.seconds) =
                (saved.iterations, saved.time.as_secs_f64());
            self.resumed = (!is_unsplit).then_some(saved.iteration);
        }
        Ok(())
    }

    fn save_before(&mut self, bound: u32) {
        self.checkpointer.search = match self.resumed {
            Some(_) => self.split.search_text(self.control),
            None => self.unsplit_text(),
        };
        let iteration =
            self.resumed.clone().unwrap_or(SavedIteration { bound, ..Default::default() });
        self.checkpointer.write(&self.solution, iteration);
    }

    /// Ends an iteration that has not begun. A checkpoint that has not been taken up yet stays as it is.
    pub fn stop_before(&mut self, bound: u32, stop: Stop) -> End {
        if self.saved.is_none() && self.checkpointer.is_worthwhile(Some(stop)) {
            self.save_before(bound);
        }
        End::Stopped(stop)
    }

    /// Returns whether the search can go on.
    pub fn end_iteration(&mut self, bound: u32, end: End) -> bool {
        if self.unfinished.generated > 0 {
            self.solution.count(bound, std::mem::take(&mut self.unfinished));
        }
        end.enter(bound, self.problem, &mut self.solution)
    }

    /// Views that were chosen for the board also rank a beam better, in their own direction.
    fn widening(&self, bytes: u64) -> Result<Widening<'a>> {
        let mut widening = widening(self.tables.candidates, self.problem, bytes)?;
        let ranker = widening.rankers.iter_mut().find(|it| it.reversed == self.split.reversed);
        if let Some((ranker, chosen)) = ranker.zip(self.split.chosen.clone()) {
            ranker.beam = chosen;
        }
        Ok(widening)
    }

    /// The forecast of the iterations with these bounds. It ends as soon as it passes `enough`.
    fn proof_left(&self, bounds: impl Iterator<Item = u32>, enough: f64) -> Result<f64, Halt> {
        let mut nodes = 0.0;
        for bound in bounds.take(64) {
            self.control.check()?;
            nodes += self.split.rough_forecast(bound)?;
            if nodes >= enough {
                break;
            }
        }
        Ok(nodes)
    }

    /// Runs wider and wider beams, while all so far come to at most `share` of the forecast of `bound`, and to at most
    /// `most` nodes. An anytime search of a large board goes on beyond that for as long as no proof is in sight.
    pub fn run_beams(&mut self, bound: u32, share: f64, most: f64) -> Result<(), Halt> {
        let (problem, control, is_anytime) = (self.problem, self.control, self.tables.is_anytime);
        // Every share would find the same solution, so only the first looks, at the cost of one share.
        let fraction = control
            .share
            .map_or(1.0, |it| if it.index == 0 { 1.0 / f64::from(it.count) } else { 0.0 });
        let is_hopeless = |found: &Found| {
            let gap = found.length(problem).unwrap_or(0).saturating_sub(bound);
            is_anytime && is_large(problem.size()) && gap > HOPELESS_GAP * problem.costs().unit()
        };
        let is_admissible = self.tables.candidates.estimator.is_admissible();
        let proved = if is_admissible { self.solution.proved() } else { 0 };
        let report = |found: &Found| {
            found
                .best
                .iter()
                .filter(|_| is_anytime)
                .for_each(|moves| control.report_best(problem, moves, proved))
        };
        report(&self.checkpointer.found);
        let budget = fraction * self.split.rough_forecast(bound)? * share;
        if budget <= self.checkpointer.found.generated as f64
            && !is_hopeless(&self.checkpointer.found)
        {
            return Ok(());
        }
        let (bytes, lower_bound) = (control.host.memory_limit(), self.solution.proved());
        let widening = self.widening(if is_anytime { bytes } else { beam_bytes(bytes) })?;
        let mut meter = Meter::new(control, self.tables.candidates.estimator.stride());
        meter.total = self.solution.counts();
        meter.take();
        while self.solution_within(bound).is_none() {
            let cost = widening.cost_after_next(&self.checkpointer.found, lower_bound, &meter);
            // When the rest of the proof is short, an anytime search too spends only its share on beams.
            let proof =
                problem.bounds(bound, self.checkpointer.found.length(problem).unwrap_or(u32::MAX));
            let repaid_by = cost / BEAM_SHARE;
            if !is_hopeless(&self.checkpointer.found)
                && (cost > budget.min(most)
                    || is_anytime && self.proof_left(proof, repaid_by)? < repaid_by)
            {
                break;
            }
            let found = &mut self.checkpointer.found;
            if let Some((stop, moves)) = widening.advance(found, lower_bound, &mut meter)? {
                // What half a beam found would change the counts of a resumed proof.
                if is_anytime { found } else { &mut self.unused }.offer(moves, problem);
                self.unfinished = meter.take();
                return Err(stop.into());
            }
            self.solution.count(bound, meter.take());
            report(&self.checkpointer.found);
            if self.checkpointer.is_due() {
                self.save_before(bound);
            }
        }
        Ok(())
    }

    /// Forecasts the rest of the proof. The beams that it needs change nothing in the search.
    pub fn look_ahead(&mut self, bound: u32) -> Result<(), Halt> {
        let current = self.split.rough_forecast(bound)?;
        let mut upper_bound =
            self.checkpointer.found.length(self.problem).or(self.unused.length(self.problem));
        if upper_bound.is_none() && current >= 100.0 * OUTLOOK_NODES {
            let control = Control { node_limit: None, ..self.control.inner() };
            let mut meter = Meter::new(&control, self.tables.candidates.estimator.stride());
            self.widening(u64::MAX)?.spend(OUTLOOK_NODES, &mut self.unused, bound, &mut meter)?;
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

    /// Searches the subtrees of `bound`, of which a share takes every Nth.
    pub fn exhaust(&mut self, bound: u32) -> Result<End> {
        self.solution.split = Some(crc32fast::hash(self.split.text().as_bytes()));
        self.checkpointer.search = self.split.search_text(self.control);
        let (split, control, so_far) = (&*self.split.subtrees, self.control, &self.solution);
        let (first, stride) =
            control.share.map_or((0, 1), |s| (s.index as usize, s.count as usize));
        let subtrees = split.subtrees(bound)?.saturating_sub(first).div_ceil(stride);
        let mut queue =
            WorkQueue::new(bound, subtrees, control.after(so_far.counts().generated).node_limit);
        // In the heavy metric, a shorter solution found after resuming lowers the bound, so the saved iteration is dropped.
        let is_lowered = |saved: &SavedIteration| saved.bound > bound && so_far.moves.is_some();
        if self.resumed.take().is_some_and(|saved| !is_lowered(&saved) && !queue.restore(saved)) {
            return Err(misfit());
        }
        let subtree_at = &|rank: usize| first + rank * stride;
        // For a named heuristic a step is about a millisecond.
        let step = 8 * self.tables.candidates.estimator.stride();
        let (profile, outlook) = (&self.profile[..], self.outlook);
        let iteration =
            ParallelIteration { split, control, so_far, subtree_at, bound, step, profile, outlook };
        let (queue, stop) = iteration.run(queue, &mut self.checkpointer)?;
        let result = queue.result();
        self.profile = queue.into_profile();
        self.solution.count(bound, result.counts);
        Ok(match result.solution {
            Some(moves) => {
                let moves = if self.split.reversed { undone(moves) } else { moves };
                self.checkpointer.found.offer(moves.clone(), self.problem);
                End::Solved(moves)
            }
            None if !result.exhausted => End::Stopped(stop.unwrap_or(Stop::Nodes)),
            None if stride > 1 => End::Partial,
            None => End::Exhausted,
        })
    }
}
