//! The beams of a heuristic: the series that runs beside a proof, and one beam on its own.

use crate::error::refuse;
use crate::ida::Candidates;
use crate::meter::Meter;
use crate::suboptimal::{Ranker, Request, Widening, complete};
use crate::{Control, Result, Solution, Stop};
use tilepdb_puzzle::{Metric, Problem};

/// Tables rank better than the guide where they are strong, as up to 5x5. Beams count single tiles.
fn ranks_by_tables(candidates: &Candidates, problem: &Problem) -> bool {
    let is_strong = !candidates.estimator.tables.is_empty() && problem.size().cells() <= 25;
    is_strong && problem.metric() == Metric::SingleTile
}

fn rankers(candidates: &Candidates, problem: &Problem) -> impl Iterator<Item = Ranker> {
    let own = candidates.for_blank(problem.blank());
    own.map(|(it, reversed)| Ranker { beam: it.clone(), reversed, is_admissible: true })
}

/// The beams of a board, each of which may hold so many bytes.
pub fn widening<'a>(
    candidates: &Candidates,
    problem: &'a Problem,
    bytes: u64,
) -> Result<Widening<'a>> {
    let mut rankers = Vec::from_iter(
        rankers(candidates, problem).filter(|_| ranks_by_tables(candidates, problem)),
    );
    if !rankers.iter().any(|ranker| ranker.reversed) {
        rankers.extend([Ranker::guide(problem, false)?, Ranker::guide(problem, true)?]);
    }
    Ok(Widening { problem, rankers, bytes })
}

/// One beam from the board to the goal, ranked by the heuristic. Under `auto` it is ranked as the first of the series is.
pub fn one_beam(
    candidates: &Candidates,
    problem: &Problem,
    width: u64,
    control: &Control,
) -> Result<Solution> {
    if problem.metric() != Metric::SingleTile {
        return refuse(format!(
            "the boards of a beam's level have equally many steps, not equal {} lengths; use anytime",
            problem.metric()
        ));
    }
    let estimator = &candidates.estimator;
    let mut solution = Solution::new(problem, estimator.estimate(problem)?);
    let ranker = if let Some(fractional) = &estimator.fractional {
        Ranker::inadmissible(fractional.clone(), false)
    } else if control.is_auto && !ranks_by_tables(candidates, problem) {
        Ranker::guide(problem, false)?
    } else {
        rankers(candidates, problem).next().expect("there is always a candidate")
    };
    let (placed, mut meter) = (complete(problem, &[])?, Meter::new(control, estimator.stride()));
    let (longest, lower_bound, is_admissible) =
        (placed.len() as u32, solution.proved(), ranker.is_admissible);
    let request = Request { width: width as usize, longest, is_admissible, seed: 0, lower_bound };
    let (moves, stop) = match width <= ranker.widest(longest, control.host.memory_limit()) {
        true => ranker.solve(problem, request, &mut meter)?,
        false => (placed.clone(), Some(Stop::Memory)),
    };
    let moves = Some(if moves.len() < placed.len() { moves } else { placed });
    (solution.moves, solution.upper_bound_moves) =
        if stop.is_none() { (moves, None) } else { (None, moves) };
    solution.stop = stop;
    solution.count(lower_bound, meter.take());
    Ok(solution)
}
