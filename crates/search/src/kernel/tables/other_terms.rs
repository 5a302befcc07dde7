//! What a heuristic has beside the regular look-ups of its tables: the other terms of a maximum, and dual
//! look-ups. They are evaluated only for the children that the tables have kept.
//!
//! A node's row is their state. Its sums remain those of the tables.

use super::node::ScalarNode;
use crate::Result;
use crate::heuristic::{Child, Estimator};
use crate::kernel::evaluation::Evaluation;
use crate::kernel::{Edge, Node};
use crate::position::Position;
use tilepdb_puzzle::Move;

/// Working memory for one batch.
#[derive(Default)]
pub struct OtherTerms<const N: usize> {
    /// The board of each child's parent.
    boards: Vec<[u16; N]>,
    evaluation: Evaluation,
}

impl<const N: usize> OtherTerms<N> {
    /// Moves the edges whose children stay within the bound to the front, and returns their number. It pushes the
    /// rows of those children.
    #[inline(never)]
    pub fn retain<const V: usize, const P: usize>(
        &mut self,
        estimator: &Estimator,
        (nodes, rows): (&[ScalarNode<N, V, P>], &mut Vec<u32>),
        edges: &mut [(Edge, u32)],
        bound: u16,
    ) -> Result<usize> {
        let (geometry, words) = (&*estimator.geometry, estimator.state_words());
        self.boards.resize(self.boards.len().max(edges.len()), [0; N]);
        for (homes, (edge, _)) in self.boards.iter_mut().zip(&*edges) {
            let parent = &nodes[edge.node()];
            homes.iter_mut().zip(parent.tiles).for_each(|(home, tile)| *home = tile.into());
            homes[parent.blank()] = geometry.blank_home as u16;
        }
        let children = edges.iter().zip(&self.boards).map(|((edge, _), homes)| {
            let (head, homes) = (nodes[edge.node()].head, &homes[..geometry.size.cells()]);
            let parent = Position { geometry, blank: head.blank.into(), homes };
            Child {
                parent,
                before: &rows[edge.node() * words..][..words],
                slide: parent.slide(Move::ALL[edge.direction()]),
                enough: bound.saturating_sub(head.depth).into(),
            }
        });
        self.evaluation.run(estimator, children)?;
        for (kept, &(place, _)) in self.evaluation.survivors.iter().enumerate() {
            edges[kept] = edges[place];
            self.evaluation.push_state(place, rows);
        }
        Ok(self.evaluation.survivors.len())
    }
}
