//! Seeded random boards. Invariant: a seed and a number give the same board in every release.

mod distance;
mod listing;
mod set;

pub use set::{BoardSet, Sampling};

use crate::{Board, Error, Goal, Metric, Options, Result, Size, Solver};
use distance::{LISTED_CELLS, ceiling, climb, on_a_line};
use listing::Listing;
use std::fmt;
use std::sync::{Mutex, MutexGuard, PoisonError};
use tilepdb_formats::units::show_length;
use tilepdb_puzzle::random::Rng;
use tilepdb_puzzle::{METRICS, is_line};

/// Boards from a seed, the same in every release and on every machine.
///
/// Each board has a number, from 0, and depends on no other. So they can be made in any order and
/// in parallel, and two of them may be equal. A [`BoardSet`] can keep them apart.
///
/// ```
/// use tilepdb::{Goal, RandomBoards, Solver};
///
/// let random = RandomBoards::new("3x3".parse()?, &Goal::Last, 7)?;
/// let boards: Vec<_> = (0..10).map(|number| random.uniform(number)).collect();
///
/// # let folder = tempfile::tempdir()?;
/// let solver = Solver::builder().tables(folder.path()).open()?;
/// let board = random.at_distance(0, 12, &solver)?;
/// assert_eq!(solver.solve(&board)?.length(), Some(12));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct RandomBoards {
    goal: Board,
    seed: u64,
    listings: [Mutex<Listing>; METRICS.len()],
}

impl fmt::Debug for RandomBoards {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let RandomBoards { goal, seed, .. } = self;
        f.debug_struct("RandomBoards").field("goal", goal).field("seed", seed).finish()
    }
}

impl RandomBoards {
    /// Boards of `size` that can reach `goal`.
    pub fn new(size: Size, goal: &Goal, seed: u64) -> Result<RandomBoards> {
        let goal = goal.board(size)?;
        Ok(RandomBoards {
            listings: METRICS.map(|metric| Listing::new(&goal, metric).into()),
            goal,
            seed,
        })
    }

    /// A seed from the system's randomness. It has at most 15 digits, so a spreadsheet and JSON keep it exact.
    #[cfg(feature = "system")]
    pub fn fresh_seed() -> u64 {
        use std::hash::{BuildHasher, RandomState};
        RandomState::new().hash_one(std::process::id()) >> 15
    }

    fn rng(&self, number: u64) -> Rng {
        Rng::new(self.seed, number)
    }

    fn listing(&self, metric: Metric) -> MutexGuard<'_, Listing> {
        self.listings[metric as usize].lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Drawn uniformly from the boards at a distance, if they are listed and there are any.
    fn listed(&self, number: u64, distance: u32, metric: Metric) -> Option<Board> {
        let (mut rng, listing) = (self.rng(number), self.listing(metric));
        let layer = listing.layers.get(distance as usize).filter(|layer| !layer.is_empty())?;
        Some(layer[rng.below(layer.len())].board(self.goal.size()))
    }

    /// Drawn uniformly from all that cannot reach the goal. Fails only for a board of two cells, which has none.
    pub fn unsolvable(&self, number: u64) -> Result<Board> {
        let board = self.rng(number).unsolvable(&self.goal);
        board.ok_or_else(|| {
            Error::Unsupported(format!("every {} board is solvable", self.goal.size()))
        })
    }

    /// Drawn uniformly from all that can reach the goal.
    pub fn uniform(&self, number: u64) -> Board {
        self.rng(number).uniform(&self.goal)
    }

    /// The end of a random walk from the goal that never undoes its last move. The board's
    /// distance may be less than `moves`. Fails only for a single row or column that is too short.
    pub fn walk(&self, number: u64, moves: u32) -> Result<Board> {
        if is_line(self.goal.size()) {
            // With no way to turn, such a walk is a shortest path.
            return on_a_line(&self.goal, moves, Metric::SingleTile, &mut self.rng(number))
                .map_err(|most| {
                    let size = self.goal.size();
                    let why =
                        format!("on {size}, the blank meets the end after {most} moves at most");
                    Error::Unsupported(format!("no walk of {moves} moves never turns back: {why}"))
                });
        }
        let board = self.rng(number).walk(&self.goal, moves.into());
        Ok(board.expect("with two rows and two columns, a walk can always go on"))
    }

    /// A board whose shortest solutions have the length `distance`, in the solver's metric.
    ///
    /// On up to ten cells it is uniform over all such boards. On more, it is the end of a random
    /// walk that steps away from the goal wherever it can, which is not uniform; `solver` measures
    /// the distances, under this whole goal in place of its own, and has no effect on which board comes.
    ///
    /// Fails with [`Error::Unsupported`] if no board is that far from the goal, and also, in other
    /// words, if the walk has not arrived after `20 * distance` steps or the solver meets a limit.
    pub fn at_distance(&self, number: u64, distance: u32, solver: &Solver) -> Result<Board> {
        self.at_distance_with(number, distance, solver, &Options::default())
    }

    /// [`RandomBoards::at_distance`], with a metric, cancelling and progress for its searches.
    pub fn at_distance_with(
        &self,
        number: u64,
        distance: u32,
        solver: &Solver,
        options: &Options,
    ) -> Result<Board> {
        let (goal, mut rng) = (&self.goal, self.rng(number));
        let metric = solver.metric_of(options);
        let board = if is_line(goal.size()) {
            on_a_line(goal, distance, metric, &mut rng)
        } else if goal.size().cells() <= LISTED_CELLS {
            self.listing(metric).extend_to(distance, usize::MAX);
            self.listed(number, distance, metric)
                .ok_or_else(|| self.listing(metric).greatest().unwrap_or(u32::MAX))
        } else if distance > ceiling(goal, metric) {
            Err(ceiling(goal, metric))
        } else {
            return climb(
                goal,
                distance,
                rng,
                solver,
                &options.general().goal(goal).partial(&Default::default()).metric(metric),
            );
        };
        board.map_err(|most| self.none_at(distance, metric, most))
    }

    /// The error for a distance that no board has, given one that none exceeds.
    fn none_at(&self, distance: u32, metric: Metric, most: u32) -> Error {
        let (size, length) = (self.goal.size(), show_length(distance, metric));
        let why = match most < distance {
            true => format!("none needs more than {most}"),
            false => "the distances in this metric have gaps".to_owned(),
        };
        Error::Unsupported(format!("no {size} board is {length} from this goal: {why}"))
    }

    /// Whether [`RandomBoards::at_distance`] is uniform over all the boards at its distance.
    pub fn is_uniform_at_distance(&self) -> bool {
        is_line(self.goal.size()) || self.goal.size().cells() <= LISTED_CELLS
    }
}
