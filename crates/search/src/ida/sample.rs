//! The size of an iteration, estimated from a sample of its tree (Knuth, 1975; Chen, 1992).
//!
//! The tree is walked level by level. Each node has a weight: the number of nodes that it stands for.
//! When a level is too wide, each node is kept with a probability that follows its weight times a guess
//! at its subtree, and its weight is divided by that probability. So the sum of the weights is unbiased
//! under any heuristic, and only its variance depends on the guess.
//!
//! Only the four basic operations are used on floats, so the result is the same on every processor.

use super::tree::Tree;
use crate::Result;
use crate::kernel::{EdgeLists, Kernel, LARGEST_BOUND, Lists, Node, scale_of};
use tilepdb_puzzle::Move;
use tilepdb_puzzle::random::Rng;

/// About how much a subtree grows with each move of slack under the bound.
const GROWTH: f64 = 2.55;
/// The width of the samples that decide what to do. They take about a millisecond.
pub const ROUGH_WIDTH: usize = 256;
/// The walk ends once it has counted so many nodes, which no search could generate.
pub const ENDLESS: f64 = 1e19;

/// What to sample.
#[derive(Clone, Copy)]
pub struct Sampling {
    pub bound: u32,
    /// The most nodes that are kept at each level.
    pub width: usize,
    /// The number of paths to draw. They need a kernel whose edges are single steps.
    pub paths: usize,
    pub seed: u64,
}

pub struct Sample {
    /// The estimate of the nodes that the iteration generates below the tree's stack.
    pub generated: f64,
    /// The moves to nodes drawn evenly from those within the bound. They start at the tree's stack.
    pub paths: Vec<Vec<Move>>,
}

/// A node that was kept.
#[derive(Clone, Copy)]
struct Kept {
    weight: f64,
    /// The number of its parent among all that were kept, unless that is a node of the tree.
    parent: Option<usize>,
    step: Move,
}

/// Samples what lies below the edges on the stack of a tree.
pub fn sample<K: Kernel>(tree: &Tree<K>, sampling: Sampling) -> Result<Sample> {
    let (kernel, edge_lists, bound) = (
        &tree.shared.kernel,
        &tree.shared.edge_lists,
        sampling.bound.min(LARGEST_BOUND * tree.shared.kernel.unit()),
    );
    let width = (sampling.width / scale_of(kernel.size())).max(16);
    let mut rng = Rng::new(sampling.seed, bound.into());
    let (mut level, mut next, mut edges) = (Lists::default(), Lists::default(), Vec::new());
    let (mut generated, mut all, mut first) = (0.0, Vec::<Kept>::new(), None);
    let stride = tree.stack().len().div_ceil(8 * width).max(1);
    for edge in tree.stack().iter().skip(rng.below(stride)).step_by(stride) {
        edges.push(edge.of_node(level.push_copy(kernel, &tree.lists, edge.node())));
    }
    let shrinkage =
        Vec::from_iter(std::iter::successors(Some(1.0), |it| Some(it / GROWTH)).take(64));
    let guess = |node: &K::Node| {
        let left = bound.saturating_sub(node.cost()) / kernel.unit();
        let slack = |sum: u16| left.saturating_sub(sum.into());
        // Kernels differ in their room for views, so those that are not in use must not count.
        let shrunk =
            node.sums().filter(|&sum| sum > 0).map(|sum| shrinkage[slack(sum).min(63) as usize]);
        1.0 / shrunk.sum::<f64>().max(shrinkage[63])
    };
    while !edges.is_empty() && generated < ENDLESS {
        let weight_of = |all: &[Kept], node| {
            first.map_or(stride as f64, |first: usize| all[first + node as usize].weight)
        };
        generated += edges.iter().map(|edge| weight_of(&all, edge.node() as u32)).sum::<f64>();
        let (parents, start) = (level.nodes.len(), all.len());
        level.expand_all(kernel, &edges, bound)?;
        let children = &level.nodes[parents..];
        let importance =
            Vec::from_iter(children.iter().map(|it| weight_of(&all, it.head().parent) * guess(it)));
        let quota = if children.len() > width {
            importance.iter().sum::<f64>() / width as f64
        } else {
            0.0
        };
        let mut due = fraction(&mut rng);
        next.clear();
        edges.clear();
        for ((number, child), importance) in (parents..).zip(children).zip(importance) {
            let chance = (importance / quota).min(1.0);
            due += chance;
            if due >= 1.0 {
                due -= 1.0;
                let parent = child.head().parent;
                let direction = EdgeLists::direction(
                    kernel.size().columns(),
                    level.nodes[parent as usize].blank(),
                    child.blank(),
                );
                let (weight, step) = (weight_of(&all, parent) / chance, Move::ALL[direction]);
                all.push(Kept { weight, parent: first.map(|first| first + parent as usize), step });
                edge_lists.push(
                    EdgeLists::key(child),
                    next.push_copy(kernel, &level, number),
                    &mut edges,
                );
            }
        }
        first = Some(start);
        std::mem::swap(&mut level, &mut next);
    }
    Ok(Sample { generated: generated.min(ENDLESS), paths: draw(&all, sampling.paths, &mut rng) })
}

/// A uniform number from 0 up to 1.
fn fraction(rng: &mut Rng) -> f64 {
    rng.below(1 << 30) as f64 / f64::from(1 << 30)
}

/// The paths to about `count` nodes, drawn in proportion to their weights.
fn draw(all: &[Kept], count: usize, rng: &mut Rng) -> Vec<Vec<Move>> {
    let (total, mut due, mut paths) =
        (all.iter().map(|it| it.weight).sum::<f64>(), fraction(rng), Vec::new());
    for node in all {
        due += node.weight * count as f64 / total;
        while due >= 1.0 {
            due -= 1.0;
            let ancestors = std::iter::successors(Some(node), |node| Some(&all[node.parent?]));
            paths.push(Vec::from_iter(ancestors.map(|node| node.step)).into_iter().rev().collect());
        }
    }
    paths
}
