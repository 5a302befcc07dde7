//! The other shortest solutions of a board, once one is known.

use super::tables::TableChoice;
use super::{default_search, replay};
use crate::error::{Halt, refuse, stopped};
use crate::ida::depth_first::{DepthFirst, Rules};
use crate::meter::Meter;
use crate::{Control, Engine, Neighbour, Result, Share, Solution, Status};
use tilepdb_puzzle::{Metric, Move, Problem};

impl Engine {
    /// Adds the list of shortest solutions and the best moves to an optimal solution, where they are asked for.
    pub(super) fn add_ties(
        &self,
        problem: &Problem,
        to: &mut Solution,
        control: &Control,
    ) -> Result<()> {
        let control =
            &Control { has_checkpoint: false, share: None, ..control.after(to.generated) };
        let (known, length) = (to.moves.as_deref().unwrap_or_default(), to.proved());
        let ties = || {
            let all = control
                .solutions
                .map(|cap| self.all_solutions(problem, length, cap, control))
                .transpose()?;
            Ok((
                all,
                control.best_moves.then(|| self.best_moves(problem, known, control)).transpose()?,
            ))
        };
        match stopped(ties())? {
            Ok(ties) => (to.solutions, to.best_moves) = ties,
            Err(stop) => (to.status, to.stop) = (Status::Limit, Some(stop)),
        }
        if let Some((all, cap)) = to.solutions.as_mut().zip(control.solutions) {
            to.more_solutions = all.len() > cap;
            all.truncate(cap);
        }
        Ok(())
    }

    /// The solutions of the optimal `length` in the order of U, D, L, R, up to one more than `cap`. Only the move back is
    /// pruned, since the automaton drops solutions that tie.
    fn all_solutions(
        &self,
        problem: &Problem,
        length: u32,
        cap: usize,
        control: &Control,
    ) -> Result<Vec<Vec<Move>>, Halt> {
        if problem.is_solved() {
            return Ok(vec![Vec::new()]);
        }
        let choose = |candidates| {
            TableChoice::new(candidates, problem, control, false).for_plain_search(length)
        };
        let chosen = self.prepared_candidates().map(choose).transpose()?.flatten();
        let estimator = chosen.as_ref().unwrap_or(self.estimator(control.host)?);
        let mut search = DepthFirst::new(estimator, problem, Rules::every_path())?;
        let (mut all, mut meter) = (Vec::new(), Meter::new(control, estimator.stride()));
        search.begin(&[], length, usize::MAX)?;
        while all.len() <= cap && search.next_goal(&mut meter)?? {
            all.push(search.path());
        }
        if all.is_empty() || all.iter().any(|moves| problem.length_of(moves) != length) {
            refuse(format!("the board's shortest solutions do not have {length} moves"))?
        }
        all.iter().try_for_each(|moves| replay(problem, moves, length))?;
        Ok(all)
    }

    /// Every first move of a shortest solution, given one such solution. Each neighbour is searched
    /// as a board of its own, so the automaton drops no first move.
    fn best_moves(
        &self,
        problem: &Problem,
        known: &[Move],
        control: &Control,
    ) -> Result<Vec<Move>, Halt> {
        let Some(&first) = known.first() else { return Ok(Vec::new()) };
        let (candidates, mut control, mut best) =
            (self.candidates(control.host)?, *control, vec![first]);
        let longest = if problem.metric() == Metric::MultiTile { usize::MAX } else { 1 };
        for step in Move::ALL {
            let (mut next, mut steps) = (problem.clone(), Vec::new());
            while !best.contains(&step) && steps.len() < longest && next.slide(step) {
                steps.push(step);
                let left = problem.length_of(known).checked_sub(problem.length_of(&steps));
                let Some(bound) = left else { break };
                control.share = Some(Share { bound, index: 0, count: 1 });
                // The compressed kernel's edges are whole slides, so a multi-tile search cannot rule out one step.
                let neighbour = Neighbour { back: step.opposite(), least_length: bound };
                control.neighbour = (longest == 1).then_some(neighbour);
                let found = self.checked(
                    &next,
                    default_search(candidates, &next, None, &control)?,
                    &control,
                )?;
                found.stop.map_or(Ok(()), Err)?;
                control = control.after(found.generated);
                best.extend(found.length().filter(|&length| length <= bound).map(|_| step));
            }
        }
        best.sort_unstable_by_key(|&step| step as u8);
        Ok(best)
    }
}
