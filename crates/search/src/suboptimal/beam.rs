//! Beam search: at each depth it keeps only the boards of the lowest rank.
//!
//! A level is cut into parts of a fixed size, so the result is the same on any number of threads. A
//! child is made twice, once to be ranked and again if it is kept, which halves the memory.

use crate::error::Halt;
use crate::hash::hash;
use crate::kernel::{Edge, EdgeLists, Kernel, LARGEST_BOUND, Lists, Node};
use crate::meter::Meter;
use crate::{Counts, Result, Stop};
use std::sync::{Mutex, PoisonError};
use tilepdb_platform::cpu::prefetch;
use tilepdb_puzzle::{Move, Problem};

/// The nodes of one part of a level.
const PART: usize = 512;

/// What one beam is to do.
#[derive(Clone, Copy)]
pub struct Request {
    /// The boards that are kept at each depth.
    pub width: usize,
    /// The longest solution that is wanted.
    pub longest: u32,
    /// Whether the ranking is admissible, so that `longest` can prune.
    pub is_admissible: bool,
    /// Chooses between boards of equal rank.
    pub seed: u64,
    /// The bound that progress reports name.
    pub lower_bound: u32,
}

/// A kernel as a beam uses it, whatever its type.
pub trait Beam: Send + Sync {
    /// About the most memory that each unit of width takes, over so many levels.
    fn bytes_per_board(&self, levels: u32) -> u64;

    /// The moves to the goal or, if the beam stalls, dies out or is stopped, to its best board.
    fn beam(
        &self,
        problem: &Problem,
        request: Request,
        meter: &mut Meter,
    ) -> Result<(Vec<Move>, Option<Stop>)>;
}

/// A child that may be kept. Its code is 4 times its parent's number in the level, plus its direction.
#[derive(Clone, Copy)]
struct Child {
    hash: u64,
    rank: u32,
    code: u32,
}

#[derive_where::derive_where(Default)]
struct Part<K: Kernel> {
    nodes: Lists<K>,
    children: Vec<Child>,
    generated: u64,
    /// The code of a child that is the goal.
    goal: Option<u32>,
}

struct Search<'a, K: Kernel> {
    kernel: &'a K,
    edge_lists: EdgeLists,
    request: Request,
    /// Working lists, one for each thread.
    spare: Mutex<Vec<Lists<K>>>,
}

impl<K: Kernel> Beam for K {
    fn bytes_per_board(&self, levels: u32) -> u64 {
        // Two levels with up to three children each, the table of duplicates, and the trail.
        let level = size_of::<K::Node>() + 4 * self.row_words() + 3 * size_of::<Child>();
        (2 * level + 3 * 8 + 16 * 4 + 8) as u64 + u64::from(levels) / 2
    }

    fn beam(
        &self,
        problem: &Problem,
        request: Request,
        meter: &mut Meter,
    ) -> Result<(Vec<Move>, Option<Stop>)> {
        let (edge_lists, spare) = (EdgeLists::new(self.size()), Mutex::default());
        let (search, mut trail) =
            (Search { kernel: self, edge_lists, request, spare }, Trail::default());
        let stop = crate::error::stopped(search.levels(problem, &mut trail, meter))?.err();
        Ok((trail.moves(), stop))
    }
}

impl<K: Kernel> Search<'_, K> {
    fn levels(&self, problem: &Problem, trail: &mut Trail, meter: &mut Meter) -> Result<(), Halt> {
        let Request { width, longest, seed, lower_bound, .. } = self.request;
        let (mut level, mut next, mut work) = (vec![Part::default()], Vec::new(), Lists::default());
        self.kernel.push_root(problem, &mut work)?;
        let mut lowest = work.nodes[0].rank();
        self.rank_children(&mut level[0], &mut work, [(0, 0)].into_iter(), 0, self.bound(0))?;
        let (mut filter, mut kept) = (Filter::new(width, seed), vec![0]);
        // A beam that has found no better board for so many levels has stalled.
        let patience = 100 + problem.size().cells();
        for depth in 1..=longest {
            let generated = level.iter().map(|part| part.generated).sum::<u64>();
            let left = meter.allowance(lower_bound).map(|_| meter.nodes_left())?;
            meter.total += Counts { generated: generated.min(left), expanded: kept.len() as u64 };
            if generated > left {
                return Err(Stop::Nodes.into());
            }
            if let Some(code) = level.iter().find_map(|part| part.goal) {
                trail.best = Some((trail.levels.len(), code));
                break;
            }
            let Some(best) = filter.select(&mut level, &mut kept) else { break };
            if best.rank < lowest {
                (lowest, trail.best) = (best.rank, Some((trail.levels.len(), best.code)));
            }
            if trail.levels.len() > trail.best.map_or(0, |best| best.0) + patience {
                break;
            }
            trail.push(&kept);
            next.resize_with(kept.len().div_ceil(PART), Part::default);
            meter.control.for_each(&mut next, |place, part| {
                meter.control.check()?;
                Ok::<_, Halt>(self.fill(part, &level, &kept, place * PART, depth)?)
            })?;
            std::mem::swap(&mut level, &mut next);
        }
        Ok(())
    }

    /// The bound for a kernel that takes the nodes of this depth for roots.
    fn bound(&self, depth: u32) -> u32 {
        let Request { longest, is_admissible, .. } = self.request;
        if is_admissible { (longest - depth).min(LARGEST_BOUND) } else { u32::MAX / 2 }
    }

    /// Makes the kept children from number `first` on into the nodes of a part, and ranks their children.
    fn fill(
        &self,
        part: &mut Part<K>,
        level: &[Part<K>],
        kept: &[u32],
        first: usize,
        depth: u32,
    ) -> Result<()> {
        let spare = || self.spare.lock().unwrap_or_else(PoisonError::into_inner);
        let (mut work, mut edges) = (spare().pop().unwrap_or_default(), Vec::new());
        let codes = &kept[first..kept.len().min(first + PART)];
        work.clear();
        for siblings in codes.chunk_by(|a, b| a / 4 == b / 4) {
            let parent = siblings[0] as usize / 4;
            let copy = work.push_copy(self.kernel, &level[parent / PART].nodes, parent % PART);
            work.nodes[copy].head_mut().depth = 0;
            let moves = siblings.iter().fold(0, |moves, code| moves | 1 << (code % 4));
            self.edge_lists.push((work.nodes[copy].blank() as u32) << 4 | moves, copy, &mut edges);
        }
        let (parents, bound) = (work.nodes.len(), self.bound(depth - 1));
        work.expand_all(self.kernel, &edges, bound)?;
        let nodes = (parents..work.nodes.len()).zip(codes.iter().map(|code| 1 << ((code % 4) ^ 1)));
        self.rank_children(part, &mut work, nodes, first, bound)?;
        spare().push(work);
        Ok(())
    }

    /// Puts the last nodes of `work` into a part, each given with its move back, and lists their children.
    ///
    /// The automaton is not asked, since the path that it prefers may have left the beam.
    fn rank_children(
        &self,
        part: &mut Part<K>,
        work: &mut Lists<K>,
        nodes: impl Iterator<Item = (usize, u32)>,
        first: usize,
        bound: u32,
    ) -> Result<()> {
        let (mut edges, end) = (Vec::<Edge>::with_capacity(3 * PART + 4), work.nodes.len());
        part.nodes.clear();
        for (node, back) in nodes {
            part.nodes.push_copy(self.kernel, work, node);
            self.edge_lists.push(
                (work.nodes[node].blank() as u32) << 4 | 15 ^ back,
                node,
                &mut edges,
            );
        }
        work.expand_all(self.kernel, &edges, bound)?;
        let (start, columns) = (end - part.nodes.nodes.len(), self.kernel.size().columns());
        (part.generated, part.goal) = (edges.len() as u64, None);
        part.children.clear();
        part.children.reserve_exact(work.nodes.len() - end);
        for (number, child) in work.nodes.iter().enumerate().skip(end) {
            let parent = child.head().parent as usize;
            let direction =
                EdgeLists::direction(columns, work.nodes[parent].blank(), child.blank());
            let code = (4 * (first + parent - start) + direction) as u32;
            part.goal = part.goal.or(child.is_goal().then_some(code));
            part.children.push(Child {
                hash: self.kernel.hash(work, number),
                rank: child.rank(),
                code,
            });
        }
        Ok(())
    }
}

/// Chooses the children to keep.
struct Filter {
    width: usize,
    seed: u64,
    /// A part of the hash of the boards met lately. A later board takes the place of an earlier one.
    seen: Vec<u32>,
    keys: Vec<u64>,
}

impl Filter {
    fn new(width: usize, seed: u64) -> Filter {
        let seen = vec![0; (8 * width).next_power_of_two().max(1 << 12)];
        Filter { width, seed: hash([seed]), seen, keys: Vec::new() }
    }

    /// Lists the codes of the best children that are new, in their order, and returns the very best.
    fn select<K: Kernel>(&mut self, level: &mut [Part<K>], kept: &mut Vec<u32>) -> Option<Child> {
        let Filter { width, seed, seen, keys } = self;
        let last = seen.len() - 1;
        let slot = |child: &Child| (child.hash >> 32) as usize & last;
        let key = |child: &Child| u64::from(child.rank) << 32 | (child.hash ^ *seed) & 0xffff_ffff;
        keys.clear();
        for Part { children, .. } in level.iter_mut() {
            children.iter().for_each(|child| prefetch(&seen[slot(child)]));
            children.retain(|it| {
                std::mem::replace(&mut seen[slot(it)], it.hash as u32) != it.hash as u32
            });
            keys.extend(children.iter().map(key));
        }
        let worst =
            if keys.len() > *width { *keys.select_nth_unstable(*width - 1).1 } else { u64::MAX };
        let children = || level.iter().flat_map(|part| &part.children);
        kept.clear();
        kept.extend(
            children().filter(|child| key(child) <= worst).map(|child| child.code).take(*width),
        );
        children().min_by_key(|child| child.rank).copied()
    }
}

/// What is needed to find the way back from the best board.
#[derive(Default)]
struct Trail {
    /// For each depth, the codes of the kept children as a set of bits.
    levels: Vec<Vec<u64>>,
    /// The depth of the best board's parent, and the board's code.
    best: Option<(usize, u32)>,
}

impl Trail {
    fn push(&mut self, codes: &[u32]) {
        let mut bits = vec![0u64; codes.last().map_or(0, |&last| last as usize / 64 + 1)];
        codes.iter().for_each(|&code| bits[code as usize / 64] |= 1 << (code % 64));
        self.levels.push(bits);
    }

    fn moves(&self) -> Vec<Move> {
        let Some((depth, mut code)) = self.best else { return Vec::new() };
        let mut moves = vec![Move::ALL[code as usize % 4]];
        for bits in self.levels[..depth].iter().rev() {
            let codes = (0..).step_by(64).zip(bits).flat_map(|(base, &word)| {
                tilepdb_table::grid::cells_of(word).map(move |bit| base + bit as u32)
            });
            code = { codes }.nth(code as usize / 4).expect("each node of a level was a kept child");
            moves.push(Move::ALL[code as usize % 4]);
        }
        moves.reverse();
        moves
    }
}
