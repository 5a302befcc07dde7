//! The beams of a heuristic: the series that runs beside a proof, and one beam on its own.

use super::Ida;
use crate::error::refuse;
use crate::suboptimal::{Ranker, Request, Widening, complete};
use crate::{Control, Outcome, Result, Stop};
use tilepdb_puzzle::{Metric, Problem};

impl Ida {
    /// Tables rank better than the guide where they are strong, as up to 5x5. Beams count single tiles.
    fn ranks_by_tables(&self, problem: &Problem) -> bool {
        let is_strong = !self.estimator.tables.is_empty() && problem.size().cells() <= 25;
        is_strong && problem.metric() == Metric::SingleTile
    }

    /// The beams of a board.
    pub(super) fn widening<'a>(&self, problem: &'a Problem) -> Result<Widening<'a>> {
        let mut rankers = Vec::new();
        if self.ranks_by_tables(problem) {
            rankers.extend(self.rankers(problem));
        }
        if !rankers.iter().any(|ranker| ranker.reversed) {
            rankers.extend([Ranker::guide(problem, false)?, Ranker::guide(problem, true)?]);
        }
        Ok(Widening { problem, rankers })
    }

    fn rankers(&self, problem: &Problem) -> impl Iterator<Item = Ranker> {
        let candidates = self.candidates.for_blank(problem.blank());
        candidates.map(|(it, reversed)| Ranker { beam: it.clone(), reversed, is_admissible: true })
    }

    /// One beam from the board to the goal, ranked by the heuristic. With `may_guide` it is ranked as the
    /// first beam of [`Ida::anytime`] is.
    pub fn beam(
        &self,
        problem: &Problem,
        width: u64,
        may_guide: bool,
        control: &Control,
    ) -> Result<Outcome> {
        if problem.metric() != Metric::SingleTile {
            return refuse(format!(
                "the boards of a beam's level have equally many steps, not equal {} lengths; use anytime",
                problem.metric()
            ));
        }
        let (h, mut meter) = (self.estimator.estimate(problem)?, self.estimator.meter(control));
        let mut outcome = Outcome { h, lower_bound: problem.round_up(h), ..Outcome::default() };
        let ranker = if let Some(fractional) = &self.estimator.fractional {
            Ranker::inadmissible(fractional.clone(), false)
        } else if may_guide && !self.ranks_by_tables(problem) {
            Ranker::guide(problem, false)?
        } else {
            self.rankers(problem).next().expect("there is always a candidate")
        };
        let placed = complete(problem, &[])?;
        let longest = problem.length_of(&placed);
        let (moves, stop) = match width <= ranker.widest(longest, &meter) {
            true => {
                let Ranker { is_admissible, .. } = ranker;
                let request = Request {
                    width: width as usize,
                    longest,
                    is_admissible,
                    seed: 0,
                    lower_bound: outcome.lower_bound,
                };
                ranker.solve(problem, request, &mut meter)?
            }
            false => (placed.clone(), Some(Stop::Memory)),
        };
        let moves = Some(if moves.len() < placed.len() { moves } else { placed });
        (outcome.moves, outcome.best_so_far) =
            if stop.is_none() { (moves, None) } else { (None, moves) };
        outcome.stop = stop;
        outcome.count(outcome.lower_bound, meter.take());
        self.estimator.audited(problem, outcome)
    }
}
