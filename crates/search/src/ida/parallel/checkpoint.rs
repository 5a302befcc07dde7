//! The checkpoint file: `TPDBCKPT`, a version, the body, and a CRC-32 of all that comes before.
//!
//! Numbers are little-endian and of fixed width. The body is a [`Body`], and from version 2 on the
//! beams' work, the time and, unless the metric is single-tile, the costs. A list or a text is a 64-bit length and then its items.

use super::queue::{SavedIteration, Stage, Subtree, Work};
use crate::suboptimal::Found;
use crate::{Counts, Iteration, Solution};
use std::time::Duration;
use tilepdb_puzzle::{METRICS, Metric, Move, Problem};

const MAGIC: &[u8; 8] = b"TPDBCKPT";
/// Version 1 has only single-tile searches.
const VERSION: u32 = 2;
/// Decoding refuses to allocate more than this, whatever the lengths claim.
const LARGEST: usize = 256 << 20;
/// No board of 32x32 cells needs as many moves.
const LONGEST_SOLUTION: u32 = 1 << 20;

type StoredWork = (u64, u64, Option<Vec<u8>>);
/// Its work; then 0 for not begun, 1 for begun, with the searcher's own bytes, or 2 for finished.
type StoredSubtree = (StoredWork, u8, Vec<u8>);
type StoredIteration = (u32, u64, StoredWork, Vec<StoredSubtree>);
/// The columns, the blank's goal cell, and the goal cell of what stands on each cell. Under a partial goal the list goes on
/// with the class of each cell.
type StoredProblem = (u32, u32, Vec<u32>);
/// The metric's number, and in the heavy metric the number of the tile that belongs on each cell.
type StoredCosts = (u8, Vec<u32>);
type Body = (StoredProblem, String, u32, Vec<(u32, u64, u64)>, StoredIteration);

/// Where the search of one board had come to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Checkpoint {
    problem: StoredProblem,
    pub(super) metric: Metric,
    weights: Vec<u32>,
    /// The heuristic, the automaton, the split and the share.
    pub(crate) search: String,
    pub(crate) lower_bound: u32,
    pub(crate) iterations: Vec<Iteration>,
    pub(crate) iteration: SavedIteration,
    /// What the beams have come to.
    pub(crate) found: Found,
    /// The time that all this has taken.
    pub(crate) time: Duration,
}

fn config() -> impl bincode::config::Config {
    bincode::config::legacy().with_limit::<LARGEST>()
}

/// The value that takes up all these bytes.
fn whole<T: bincode::Decode<()>>(bytes: &[u8]) -> Option<T> {
    let (value, length) = bincode::decode_from_slice(bytes, config()).ok()?;
    (length == bytes.len()).then_some(value)
}

fn store_problem(problem: &Problem) -> StoredProblem {
    let (size, test) = (problem.size(), problem.goal_test());
    let classes =
        (0..size.cells()).filter(|_| !test.is_one_board()).map(|cell| test.class(cell) as u32);
    (
        size.columns() as u32,
        problem.blank_home() as u32,
        problem.homes().iter().copied().chain(classes).collect(),
    )
}

fn weights(problem: &Problem) -> Vec<u32> {
    let cells = if problem.metric() == Metric::Heavy { problem.size().cells() } else { 0 };
    (0..cells).map(|home| problem.costs().weight(home)).collect()
}

fn store_work(work: &Work) -> StoredWork {
    let moves = work.solution.as_ref().map(|moves| moves.iter().map(|&m| m as u8).collect());
    (work.counts.generated, work.counts.expanded, moves)
}

fn load_work((generated, expanded, moves): StoredWork) -> Option<Work> {
    let solution = match moves {
        Some(moves) => Some(
            moves.iter().map(|&m| Move::ALL.get(usize::from(m)).copied()).collect::<Option<_>>()?,
        ),
        None => None,
    };
    Some(Work { counts: Counts { generated, expanded }, solution })
}

fn store_subtree(subtree: &Subtree) -> StoredSubtree {
    let (stage, bytes) = match &subtree.stage {
        Stage::Fresh => (0, Vec::new()),
        Stage::Saved(bytes) => (1, bytes.clone()),
        Stage::Finished => (2, Vec::new()),
    };
    (store_work(&subtree.work), stage, bytes)
}

fn load_subtree((work, stage, bytes): StoredSubtree) -> Option<Subtree> {
    let stages = [Stage::Fresh, Stage::Saved(bytes), Stage::Finished];
    Some(Subtree { work: load_work(work)?, stage: stages.into_iter().nth(stage.into())? })
}

impl Checkpoint {
    pub(super) fn new(
        problem: &Problem,
        search: String,
        (so_far, found): (&Solution, &Found),
        iteration: SavedIteration,
        time: Duration,
    ) -> Self {
        Checkpoint {
            problem: store_problem(problem),
            metric: problem.metric(),
            weights: weights(problem),
            search,
            lower_bound: so_far.proved(),
            iterations: so_far.iterations.clone(),
            iteration,
            found: found.clone(),
            time,
        }
    }

    pub(super) fn is_for(&self, problem: &Problem) -> bool {
        self.problem == store_problem(problem)
            && (self.metric, &self.weights) == (problem.metric(), &weights(problem))
            && self.found.best.iter().all(|it| problem.is_solved_by(it))
    }

    /// Whether the heuristic of this name wrote it.
    pub fn has_heuristic(&self, name: &str) -> bool {
        self.search.starts_with(&format!("heuristic {name};"))
    }

    /// The file's bytes.
    pub fn encode(&self) -> Vec<u8> {
        let SavedIteration { bound, settled, work, open } = &self.iteration;
        let body: Body = (
            self.problem.clone(),
            self.search.clone(),
            self.lower_bound,
            self.iterations.iter().map(|i| (i.bound, i.generated, i.expanded)).collect(),
            (*bound, *settled as u64, store_work(work), open.iter().map(store_subtree).collect()),
        );
        let Found { best, beams, generated } = self.found.clone();
        let found = (
            store_work(&Work { counts: Counts { generated, expanded: 0 }, solution: best }),
            beams,
            self.time.as_micros() as u64,
        );
        let mut bytes = [&MAGIC[..], &VERSION.to_le_bytes()].concat();
        bincode::encode_into_std_write((body, found), &mut bytes, config())
            .expect("a Vec takes any bytes");
        if self.metric != Metric::SingleTile {
            bincode::encode_into_std_write(
                (self.metric as u8, &self.weights),
                &mut bytes,
                config(),
            )
            .expect("a Vec takes any bytes");
        }
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// Reads a file's bytes, or says what is wrong with them.
    pub fn decode(bytes: &[u8]) -> Result<Checkpoint, &'static str> {
        let (covered, checksum) = bytes.split_last_chunk().ok_or("it is cut short")?;
        let rest = covered.strip_prefix(MAGIC).ok_or("it is not a checkpoint")?;
        let (version, body) = rest.split_first_chunk().ok_or("it is cut short")?;
        if crc32fast::hash(covered) != u32::from_le_bytes(*checksum) {
            return Err("it fails its checksum");
        }
        let decoded = match u32::from_le_bytes(*version) {
            1 => whole(body).map(|body| (body, Default::default(), Default::default())),
            VERSION => {
                let single_tile =
                    whole(body).map(|(body, found)| (body, found, Default::default()));
                single_tile.or_else(|| whole(body))
            }
            _ => return Err("it was written by a newer release"),
        };
        decoded
            .and_then(|(body, found, costs)| Checkpoint::from_body(body, found, costs))
            .ok_or("it is malformed")
    }

    fn from_body(
        body: Body,
        (beam_work, beams, micros): (StoredWork, u32, u64),
        (metric, weights): StoredCosts,
    ) -> Option<Checkpoint> {
        let (problem, search, lower_bound, iterations, iteration) = body;
        let Work { counts, solution: best } = load_work(beam_work)?;
        let found =
            Found { best, beams: beams.min(1 << 20), generated: counts.generated.min(1 << 62) };
        let (bound, settled, work, open) = iteration;
        let open = open.into_iter().map(load_subtree).collect::<Option<_>>()?;
        let (settled, work) = (settled.try_into().ok()?, load_work(work)?);
        let iteration = SavedIteration { bound, settled, work, open };
        let counts = |(bound, generated, expanded)| Iteration {
            bound,
            generated,
            expanded,
            unfinished: false,
        };
        let iterations = iterations.into_iter().map(counts).collect();
        // No search has run for thirty years.
        let time = Duration::from_micros(micros.min(1 << 50));
        let metric = *METRICS
            .get(usize::from(metric))
            .filter(|&&it| it == Metric::Heavy || weights.is_empty())?;
        let longest = LONGEST_SOLUTION * weights.len().clamp(1, 1024) as u32;
        let checkpoint = Checkpoint {
            problem,
            metric,
            weights,
            search,
            lower_bound,
            iterations,
            iteration,
            found,
            time,
        };
        (lower_bound <= longest).then_some(checkpoint)
    }
}
