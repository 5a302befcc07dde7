//! The default search of many easy boards at once.

use super::replay;
use crate::ida::candidate::Job;
use crate::ida::together::EASY_NODES;
use crate::{Control, Engine, Neighbour, Result, Search, Solution};
use std::time::Duration;
use tilepdb_puzzle::solvability::is_solvable;
use tilepdb_puzzle::{Move, Problem};

/// Limits that no easy board meets, even with its best moves.
const AMPLE_NODES: u64 = 8 * EASY_NODES;
const AMPLE_TIME: Duration = Duration::from_millis(100);

impl Engine {
    /// For each of these boards that step 1 of the default search solves with few nodes, what [`Engine::solve`] would give.
    /// The boards share their batches, and the time is divided between them by their nodes.
    ///
    /// It solves none unless that is faster, the tables are open, and nothing but the best moves is asked for.
    pub fn solve_easy(
        &self,
        problems: &[Problem],
        control: &Control,
    ) -> Result<Vec<Option<Solution>>> {
        let mut solutions = vec![None; problems.len()];
        let is_plain = control.share.is_none()
            && control.solutions.is_none()
            && control.node_limit.is_none_or(|limit| limit >= AMPLE_NODES)
            && control.time_limit.is_none_or(|limit| limit >= AMPLE_TIME);
        let candidates = self.prepared_candidates().filter(|_| is_plain);
        let Some(candidate) = candidates.and_then(|it| it.only_one()) else { return Ok(solutions) };
        let control = &control.restarted();
        let solvable = Vec::from_iter((0..problems.len()).filter(|&it| is_solvable(&problems[it])));
        let jobs = Vec::from_iter(solvable.iter().map(|&it| (&problems[it], None)));
        for (&number, found) in solvable.iter().zip(candidate.clone().together(&jobs)?) {
            let found = found.filter(|it| it.moves.is_some());
            solutions[number] =
                found.map(|it| self.checked(&problems[number], it, control)).transpose()?;
        }
        if control.best_moves {
            let neighbours = neighbours(problems, &mut solutions);
            let jobs: Vec<Job> = neighbours.iter().map(|(_, next, it)| (next, Some(*it))).collect();
            for ((number, next, neighbour), found) in
                neighbours.iter().zip(candidate.clone().together(&jobs)?)
            {
                let best = solutions[*number].as_mut().and_then(|it| it.best_moves.as_mut());
                match (found.map(|it| it.moves), best) {
                    (Some(Some(moves)), Some(best)) => {
                        replay(next, &moves, neighbour.least_length)?;
                        best.push(neighbour.back.opposite());
                        best.sort_unstable_by_key(|&step| step as u8);
                    }
                    (None, _) => solutions[*number] = None,
                    _ => {}
                }
            }
        }
        let nodes: u64 = solutions.iter().flatten().map(|it| it.generated).sum();
        let seconds = control.elapsed().as_secs_f64();
        for solution in solutions.iter_mut().flatten() {
            solution.seconds = seconds * solution.generated as f64 / nodes as f64;
            solution.search = Search::Ida.to_string();
        }
        Ok(solutions)
    }
}

/// Starts the best moves of each solution with its own first move, and lists the boards that the others lead to.
fn neighbours(
    problems: &[Problem],
    solutions: &mut [Option<Solution>],
) -> Vec<(usize, Problem, Neighbour)> {
    let mut all = Vec::new();
    for (number, (problem, solution)) in problems.iter().zip(solutions).enumerate() {
        let Some(Solution { moves: Some(moves), best_moves, .. }) = solution else { continue };
        *best_moves = Some(vec![moves[0]]);
        for step in Move::ALL.into_iter().filter(|&step| step != moves[0]) {
            let mut next = problem.clone();
            if next.slide(step) {
                let least_length = moves.len() as u32 - 1;
                all.push((number, next, Neighbour { back: step.opposite(), least_length }));
            }
        }
    }
    all
}
