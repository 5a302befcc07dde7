//! The choice of a direction and a few partitions for one board.
//!
//! A search stays within some 40 moves of its start, so a partition that suits the start keeps its lead
//! across the whole tree. To find one, nodes are drawn from the tree of the views so far, and every
//! pattern of the pool is followed along the path to each. The best view to add is the partition that
//! leaves the fewest of those nodes within the bound.

use crate::error::Halt;
use crate::heuristic::{PatternView, Pool, TableSet, Tilings, values_at};
use crate::ida::candidate::{Candidate, Candidates};
use crate::ida::sample::Sampling;
use crate::kernel::tables::Views;
use crate::{Control, Result};
use std::sync::Arc;
use tilepdb_platform::cpu::{prefetch, with_best_instructions};
use tilepdb_puzzle::{Move, Problem};
use tilepdb_table::grid::cells_of;
use tilepdb_table::{Kind, Place};

/// The time of a node under 2, 3 and 4 views, in any unit.
const NODE_COSTS: [f64; 3] = [1.0, 1.22, 1.48];
/// The width of a sample, for each path that is drawn from it.
const WIDTH_PER_PATH: usize = 6;

/// A direction and its views.
pub struct Choice {
    pub candidate: Arc<dyn Candidate>,
    /// The same with further views, which a beam repays sooner than a proof does.
    pub for_beams: Arc<dyn Candidate>,
    pub reversed: bool,
    /// The patterns of each view, by their goal cells in that direction.
    pub views: Vec<Vec<u64>>,
    /// The numbers of those views among the tilings.
    numbers: Vec<usize>,
    /// Its forecast, times the cost of a node.
    cost: f64,
}

impl Choice {
    /// The views in words, for a checkpoint.
    pub fn name(&self) -> String {
        let view =
            |view: &Vec<u64>| Vec::from_iter(view.iter().map(|it| format!("{it:x}"))).join("/");
        Vec::from_iter(self.views.iter().map(view)).join(" ")
    }
}

pub struct Chooser<'a> {
    pub candidates: &'a Candidates,
    pub pool: Pool,
    pub tables: TableSet,
    pub problem: &'a Problem,
    pub control: &'a Control<'a>,
}

impl Chooser<'_> {
    /// The best that is found for the iteration of `bound` in these directions, unless the heuristic's
    /// own candidates are better. Each view is chosen on so many `paths`.
    pub fn choose(
        &self,
        bound: u32,
        directions: &[bool],
        paths: usize,
    ) -> Result<Option<Choice>, Halt> {
        let sampling = Sampling { bound, width: WIDTH_PER_PATH * paths, paths, seed: 0 };
        let (mut pairs, mut to_beat) = (Vec::new(), f64::INFINITY);
        let own = self.candidates.for_proof(self.problem.blank()).into_iter();
        for (own, reversed) in own.filter(|it| directions.contains(&it.1)) {
            let side = Side::new(self, reversed, sampling)?;
            let (forecast, paths) = side.sample(own, 0)?;
            to_beat = to_beat.min(forecast * NODE_COSTS[0]);
            // Take the view that adds most to the heuristic's own. Then take the best partner of that view alone, and
            // the best partner of that partner. Of the two pairs, the cheaper stands for this direction.
            let first = side.best_view(&paths, &[])?;
            let second = side.best_partner(first)?;
            let third = side.best_partner(second)?;
            let mut pair = side.choice(vec![first, second])?;
            if third != first {
                let other = side.choice(vec![second, third])?;
                pair = if other.0.cost < pair.0.cost { other } else { pair };
            }
            pairs.push((side, pair));
        }
        let cheapest = pairs.into_iter().min_by(|a, b| a.1.0.cost.total_cmp(&b.1.0.cost));
        let Some((side, (mut best, mut paths))) = cheapest else { return Ok(None) };
        let mut numbers = best.numbers.clone();
        while numbers.len() <= NODE_COSTS.len() {
            numbers.push(side.best_view(&paths, &numbers)?);
            let larger;
            (larger, paths) = side.choice(numbers.clone())?;
            best.for_beams = larger.candidate.clone();
            if larger.cost < best.cost {
                best = larger;
            }
        }
        Ok(Some(best).filter(|best| best.cost < to_beat))
    }
}

/// One direction of the board.
struct Side<'a> {
    chooser: &'a Chooser<'a>,
    problem: Problem,
    reversed: bool,
    sampling: Sampling,
    tilings: Tilings,
    /// Each pattern of the tilings, with its place and its value at the start.
    patterns: Vec<(PatternView, Place, u32)>,
}

/// The moves to one node of a sample.
struct Path {
    /// The cell that each move's tile leaves, and the one that it enters.
    slides: Vec<(u8, u8)>,
    /// By tile, the set of the moves that slide it.
    moves_of: [u128; 25],
}

impl<'a> Side<'a> {
    fn new(chooser: &'a Chooser, reversed: bool, sampling: Sampling) -> Result<Side<'a>> {
        let problem = chooser.problem.directed(reversed).into_owned();
        let (size, blank_home) = (problem.size(), problem.blank_home());
        let tilings = chooser.pool.tilings(blank_home);
        let start = |&pattern: &u64| {
            let view = chooser.tables.view(size, blank_home, pattern, Kind::ZeroAware)?;
            let place = view.place(problem.homes());
            let value = values_at(&[(&view, place)], problem.blank())?[0];
            Ok((view, place, value))
        };
        let patterns = tilings.patterns.iter().map(start).collect::<Result<_>>()?;
        Ok(Side { chooser, problem, reversed, sampling, tilings, patterns })
    }

    fn candidate(&self, numbers: &[usize]) -> Result<Arc<dyn Candidate>> {
        let view = |&number: &usize| {
            self.tilings.partitions[number].map(|it| self.patterns[it].0.clone()).to_vec()
        };
        let (size, blank_home) = (self.problem.size(), self.problem.blank_home());
        let views = Views {
            size,
            blank_home,
            patterns: numbers.iter().map(view).collect(),
            other_terms: None,
        };
        self.chooser.candidates.six_tiles(&views)
    }

    /// Some views with their cost, and a sample of their tree.
    fn choice(&self, numbers: Vec<usize>) -> Result<(Choice, Vec<Path>), Halt> {
        let candidate = self.candidate(&numbers)?;
        let (forecast, paths) = self.sample(&candidate, 100 + numbers.len() as u64)?;
        let view = |&number: &usize| {
            self.tilings.partitions[number].map(|it| self.tilings.patterns[it]).to_vec()
        };
        let (views, cost) =
            (numbers.iter().map(view).collect(), forecast * NODE_COSTS[numbers.len() - 2]);
        let (for_beams, reversed) = (candidate.clone(), self.reversed);
        Ok((Choice { candidate, for_beams, reversed, views, numbers, cost }, paths))
    }

    /// The forecast of a candidate, and the paths to some nodes of its tree.
    fn sample(&self, candidate: &Arc<dyn Candidate>, seed: u64) -> Result<(f64, Vec<Path>), Halt> {
        self.chooser.control.check()?;
        let sample = candidate.clone().sample(&self.problem, Sampling { seed, ..self.sampling })?;
        let path = |moves: &Vec<Move>| {
            let (mut board, mut path) =
                (self.problem.clone(), Path { slides: Vec::new(), moves_of: [0; 25] });
            for (number, &step) in moves.iter().take(u128::BITS as usize).enumerate() {
                let to = board.blank();
                board.slide(step);
                path.slides.push((board.blank() as u8, to as u8));
                path.moves_of[board.homes()[to] as usize] |= 1 << number;
            }
            path
        };
        Ok((sample.generated, sample.paths.iter().map(path).collect()))
    }

    /// The best second view beside one view alone.
    fn best_partner(&self, view: usize) -> Result<usize, Halt> {
        self.best_view(&self.sample(&self.candidate(&[view])?, 1)?.1, &[view])
    }

    /// The partition that leaves the fewest of these nodes within the bound, other than those `taken`.
    fn best_view(&self, paths: &[Path], taken: &[usize]) -> Result<usize, Halt> {
        let mut values = vec![Vec::new(); self.patterns.len()];
        self.chooser.control.for_each(&mut values, |pattern, values| {
            *values = with_best_instructions(
                #[inline(always)]
                || self.follow(pattern, paths),
            );
            self.chooser.control.check()
        })?;
        let room = |path: &Path| {
            self.sampling.bound.saturating_sub(path.slides.len() as u32).min(255) as u8
        };
        let room = Vec::from_iter(paths.iter().map(room));
        let survivors = |&number: &usize| {
            let [a, b, c, d] = self.tilings.partitions[number].map(|it| &values[it][..room.len()]);
            (0..room.len()).map(|n| u32::from(a[n] + b[n] + c[n] + d[n] <= room[n])).sum::<u32>()
        };
        let others = (0..self.tilings.partitions.len()).filter(|number| !taken.contains(number));
        Ok(others.min_by_key(survivors).unwrap_or(0))
    }

    /// The value of a pattern at the end of each path.
    #[inline(always)]
    fn follow(&self, pattern: usize, paths: &[Path]) -> Vec<u8> {
        let ((view, start, start_value), mut values) =
            (&self.patterns[pattern], Vec::with_capacity(paths.len()));
        let (mut entries, mut ends) = (Vec::new(), Vec::new());
        // The addresses do not depend on the values, so those of several paths are prefetched together.
        for paths in paths.chunks(16) {
            for path in paths {
                let mut moves =
                    cells_of(view.pattern()).fold(0, |moves, tile| moves | path.moves_of[tile]);
                let mut place = *start;
                while moves != 0 {
                    let (from, to) = path.slides[moves.trailing_zeros() as usize];
                    (place, moves) =
                        (view.slide(place, from.into(), to.into()), moves & (moves - 1));
                    let entry = view.entry(place, from.into());
                    prefetch(entry.byte);
                    entries.push(entry);
                }
                ends.push(entries.len());
            }
            let mut first = 0;
            for end in ends.drain(..) {
                let value = entries[first..end]
                    .iter()
                    .fold(*start_value, |value, entry| entry.value(value));
                // No table holds a higher value, and four of these add up within a byte.
                values.push(value.min(63) as u8);
                first = end;
            }
            entries.clear();
        }
        values
    }
}
