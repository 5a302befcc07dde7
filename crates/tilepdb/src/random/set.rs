//! A whole request for random boards, as `pdb-solve generate` takes it.
//!
//! Invariant: the boards depend only on the seed and the request. They are drawn by number, in parallel if the caller likes.
//! In a distinct set each is then checked in order, and one that is taken is drawn again, with numbers that count down from `u64::MAX`.

use super::RandomBoards;
use super::distance::ceiling;
use super::listing::Key;
use crate::{Board, Error, Metric, Options, Result, Solvability, Solver};
use std::collections::{HashMap, HashSet};
use std::fmt;
use std::ops::RangeInclusive;
use std::sync::{Mutex, PoisonError};
use tilepdb_formats::units::{counted, show_count};
use tilepdb_puzzle::is_line;

/// The distances near the goal are listed until they have so many times the boards of the request. The next ones then have
/// enough to spare.
const SPARE: usize = 4;
/// The least and the most cells that the listed boards have in all.
const LISTED_CELLS: [usize; 2] = [200_000, 100_000_000];
/// A distinct set keeps all its boards in memory.
const MOST_DISTINCT: u64 = 100_000_000;
/// Where the number of boards is not known, a set ends after so many repeats in a row for each board that is taken. Of
/// equally likely boards, it would miss one with the probability e^-20.
const PATIENCE: usize = 20;
const LEAST_PATIENCE: usize = 1000;

/// Which boards a [`BoardSet`] draws.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Sampling {
    /// As [`RandomBoards::uniform`] does.
    Uniform,
    /// As [`RandomBoards::unsolvable`] does.
    Unsolvable,
    /// As [`RandomBoards::walk`] does.
    Walk(u32),
    /// As [`RandomBoards::at_distance`] does, for each of these distances in turn. One that has no boards left is skipped.
    Distances(RangeInclusive<u32>),
}

/// Some number of random boards, which may be distinct. It prints as its way of sampling, in words.
///
/// ```
/// use tilepdb::{BoardSet, Goal, Metric, RandomBoards, Sampling, Solver};
///
/// let random = RandomBoards::new("2x2".parse()?, &Goal::Last, 7)?;
/// let set = BoardSet::new(random, Sampling::Uniform, 12, Metric::SingleTile, Some(Vec::new()))?;
/// let (solver, options) = (Solver::builder().open()?, Default::default());
/// let mut boards = std::collections::HashSet::new();
/// for (number, distance) in set.plan() {
///     let drawn = set.draw(number, distance, &solver, &options)?;
///     boards.insert(set.admit(drawn, distance, &solver, &options)?);
/// }
/// assert_eq!(boards.len(), 12);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct BoardSet {
    random: RandomBoards,
    sampling: Sampling,
    count: u64,
    metric: Metric,
    /// The most boards that each distance can give, where that is known.
    available: HashMap<u32, u64>,
    /// `None` unless the set is distinct.
    taken: Option<Mutex<Taken>>,
}

#[derive(Default)]
struct Taken {
    /// With the excluded ones.
    boards: HashSet<Key>,
    /// By distance, the boards that have been admitted.
    given: HashMap<Option<u32>, u64>,
    redraws: u64,
}

impl BoardSet {
    /// With `excluded`, even if that is empty, the set is distinct: it has no board twice, and none of those. `metric` is that of any
    /// distances. Fails with [`Error::Unsupported`] if it can tell that fewer than `count` such boards exist, or if
    /// a distinct set has over 100 million.
    pub fn new(
        random: RandomBoards,
        sampling: Sampling,
        count: u64,
        metric: Metric,
        excluded: Option<Vec<Board>>,
    ) -> Result<BoardSet> {
        let size = random.goal.size();
        let keys = |boards: Vec<Board>| {
            boards.iter().filter(|it| it.size() == size).map(Key::of).collect()
        };
        let excluded: Option<HashSet<Key>> = excluded.map(keys);
        let mut set =
            BoardSet { random, sampling, count, metric, available: HashMap::new(), taken: None };
        let existing = match set.sampling.clone() {
            Sampling::Distances(distances) => set.list(distances, excluded.as_ref())?,
            Sampling::Walk(_) => None,
            _ => excluded.as_ref().and_then(|excluded| set.of_one_parity(excluded)),
        };
        if let Some(existing) = existing.filter(|&existing| existing < count) {
            let besides =
                excluded.filter(|it| !it.is_empty()).map_or("", |_| " that are not excluded");
            let (count, existing) = (counted(count, "board"), show_count(existing));
            return Err(Error::Unsupported(format!(
                "{count} cannot be distinct: the number of such {size} boards{besides} is {existing}"
            )));
        }
        if excluded.is_some() && count > MOST_DISTINCT {
            return Err(Error::Unsupported(format!(
                "a distinct set has at most {} boards",
                show_count(MOST_DISTINCT)
            )));
        }
        set.taken = excluded.map(|boards| Mutex::new(Taken { boards, ..Taken::default() }));
        Ok(set)
    }

    /// The number of solvable or of unsolvable boards, unless that is beyond any count.
    fn of_one_parity(&self, excluded: &HashSet<Key>) -> Option<u64> {
        let (goal, size) = (&self.random.goal, self.random.goal.size());
        let all = (1..=size.cells() as u64).try_fold(1u64, u64::checked_mul);
        let solvable = if is_line(size) { size.cells() as u64 } else { all? / 2 };
        let wants_solvable = self.sampling == Sampling::Uniform;
        let suits = |key: &&Key| {
            Solvability::new(&key.board(size), goal)
                .is_ok_and(|it| it.is_solvable() == wants_solvable)
        };
        Some(
            if wants_solvable { solvable } else { all? - solvable }
                - excluded.iter().filter(suits).count() as u64,
        )
    }

    /// Finds out how many boards the nearer distances have, and gives the number that all have if it can.
    fn list(
        &mut self,
        distances: RangeInclusive<u32>,
        excluded: Option<&HashSet<Key>>,
    ) -> Result<Option<u64>> {
        let (BoardSet { random, metric, count, .. }, (first, last)) =
            (&*self, distances.clone().into_inner());
        if first > last {
            return Err(Error::Settings(format!("the distances {first}-{last} run backwards")));
        } else if first == last && excluded.is_none() {
            return Ok(None);
        }
        let wanted = excluded.map_or(0, |it| it.len().saturating_add(*count as usize));
        let [least, most] = LISTED_CELLS.map(|cells| cells / random.goal.size().cells());
        let most = if random.is_uniform_at_distance() {
            usize::MAX
        } else {
            wanted.saturating_mul(SPARE).clamp(least, most)
        };
        let (mut listing, ceiling) = (random.listing(*metric), ceiling(&random.goal, *metric));
        listing.extend_to(last, if last <= ceiling || most == usize::MAX { most } else { 0 });
        let greatest = listing.greatest().unwrap_or(ceiling);
        if last > greatest {
            return Err(random.none_at(last, *metric, greatest));
        }
        let left = |layer: &Vec<Key>| match excluded {
            Some(excluded) => layer.iter().filter(|key| !excluded.contains(key)).count() as u64,
            None if layer.is_empty() => 0,
            None => u64::MAX,
        };
        let available =
            HashMap::from_iter(distances.zip(listing.layers.iter().skip(first as usize).map(left)));
        let total = available.values().fold(0, |sum: u64, &count| sum.saturating_add(count));
        if total == 0 && excluded.is_none() && available.contains_key(&last) {
            return Err(random.none_at(last, *metric, greatest));
        }
        drop(listing);
        self.available = available;
        Ok(self.available.contains_key(&last).then_some(total))
    }

    /// The number of each board from 0, and its distance if the set has distances.
    pub fn plan(&self) -> impl Iterator<Item = (u64, Option<u32>)> + Send + use<> {
        let distances =
            if let Sampling::Distances(all) = &self.sampling { Some(all.clone()) } else { None };
        let (available, mut round) = (self.available.clone(), 0);
        let mut turns = distances.clone();
        let next = move || {
            let (turns, all) = turns.as_mut().zip(distances.as_ref())?;
            loop {
                if let Some(distance) =
                    turns.find(|it| available.get(it).is_none_or(|&most| round < most))
                {
                    return Some(distance);
                }
                (*turns, round) = (all.clone(), round + 1);
            }
        };
        (0..self.count).zip(std::iter::repeat_with(next))
    }

    /// The board of one item of the [plan](BoardSet::plan), on any thread and in any order. `solver` measures distances.
    pub fn draw(
        &self,
        number: u64,
        distance: Option<u32>,
        solver: &Solver,
        options: &Options,
    ) -> Result<Board> {
        let BoardSet { random, metric, .. } = self;
        match (&self.sampling, distance) {
            (_, Some(distance)) => {
                match self.taken.as_ref().and_then(|_| random.listed(number, distance, *metric)) {
                    Some(board) => Ok(board),
                    None => {
                        random.at_distance_with(number, distance, solver, &options.metric(*metric))
                    }
                }
            }
            (&Sampling::Walk(moves), _) => random.walk(number, moves),
            (Sampling::Unsolvable, _) => random.unsolvable(number),
            _ => Ok(random.uniform(number)),
        }
    }

    /// Takes each drawn board in the order of the plan, and gives the one that belongs in the set. That is another only in a
    /// distinct set, which fails with [`Error::Unsupported`] once it finds no new board.
    pub fn admit(
        &self,
        mut board: Board,
        distance: Option<u32>,
        solver: &Solver,
        options: &Options,
    ) -> Result<Board> {
        let Some(taken) = &self.taken else { return Ok(board) };
        let Taken { boards, given, redraws } =
            &mut *taken.lock().unwrap_or_else(PoisonError::into_inner);
        let (given, available) =
            (given.entry(distance).or_default(), distance.and_then(|it| self.available.get(&it)));
        let is_counted = available.is_some()
            || matches!(self.sampling, Sampling::Uniform | Sampling::Unsolvable);
        let mut repeats = 0;
        while !boards.insert(Key::of(&board)) {
            repeats += 1;
            if available == Some(given)
                || !is_counted && repeats > LEAST_PATIENCE + PATIENCE * boards.len()
            {
                let (found, at) = (
                    counted(*given, "distinct board"),
                    distance.map(|it| format!(" at distance {it}")),
                );
                let why =
                    if is_counted { "no other exists" } else { "further draws only repeat them" };
                return Err(Error::Unsupported(format!(
                    "found {found}{}, and {why}",
                    at.unwrap_or_default()
                )));
            } else if options.is_cancelled() {
                return Err(Error::Cancelled);
            }
            *redraws += 1;
            board = self.draw(redraws.wrapping_neg(), distance, solver, options)?;
        }
        *given += 1;
        Ok(board)
    }
}

impl fmt::Debug for BoardSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "BoardSet({}: {self})", self.count)
    }
}

impl fmt::Display for BoardSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.sampling {
            Sampling::Uniform => write!(f, "uniform over the solvable boards"),
            Sampling::Unsolvable => write!(f, "uniform over the unsolvable boards"),
            Sampling::Walk(moves) => {
                write!(f, "a random walk of {moves} moves that never undoes its last")
            }
            Sampling::Distances(all) => {
                let (first, last) = all.clone().into_inner();
                if first == last {
                    write!(f, "distance {first}, ")
                } else {
                    write!(f, "distances {first} to {last} in turn, ")
                }?;
                let listed = self.available.keys().max().filter(|_| self.taken.is_some());
                if self.random.is_uniform_at_distance() || listed == Some(&last) {
                    write!(f, "uniform over all such boards")
                } else {
                    let beyond = listed.map_or(String::new(), |it| format!(" beyond {it}"));
                    write!(
                        f,
                        "a random walk that steps away from the goal wherever it can; not uniform{beyond}"
                    )
                }
            }
        }?;
        f.write_str(if self.taken.is_some() { "; no board twice" } else { "" })
    }
}
