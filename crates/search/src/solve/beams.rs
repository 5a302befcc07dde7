//! The beams of a heuristic: the series that runs beside a proof, and one beam on its own.

use crate::error::refuse;
use crate::ida::Candidates;
use crate::meter::Meter;
use crate::suboptimal::{Ranker, Request, Widening, complete, is_large, may_stall};
use crate::{Control, Result, Solution, Stop};
use tilepdb_puzzle::{Metric, Move, Problem};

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
        let guide = |reversed| Ranker::guide(problem, reversed, is_large(problem.size()));
        rankers.push(guide(false)?);
        rankers.extend(problem.goal_test().is_one_board().then(|| guide(true)).transpose()?);
    }
    Ok(Widening { problem, rankers, bytes })
}

/// On sides of 9 to 12, single beams give the shortest solutions but may stall for long. So this first makes a solution of
/// many short beams, in a fifth of a second at most.
pub fn before_single_beams(problem: &Problem, control: &Control) -> Result<Option<Vec<Move>>> {
    const WIDTH: usize = 128;
    if !may_stall(problem.size()) || is_large(problem.size()) {
        return Ok(None);
    }
    let longest = complete(problem, &[])?.len() as u32;
    let request = Request { width: WIDTH, longest, is_admissible: false, seed: 0, lower_bound: 0 };
    Ok(Some(
        Ranker::guide(problem, false, true)?
            .solve(problem, request, &mut Meter::new(control, 1))?
            .0,
    ))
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
        Ranker::inadmissible(fractional.clone())
    } else if control.is_auto && !ranks_by_tables(candidates, problem) {
        Ranker::guide(problem, false, may_stall(problem.size()))?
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
