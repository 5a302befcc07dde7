//! A batch laid out field by field, as the vector kernels work on it.
//!
//! Invariant: up to the end of the last group, every lane holds a real node and a legal move of it.

use crate::kernel::Edge;
use std::ops::Range;
use tilepdb_platform::simd::{LANES, Lanes, Simd, Vector};

/// `FIELDS` columns of `ROOM` lanes. The last group of eight is for the lanes that follow the last survivor.
#[repr(C, align(64))]
pub struct Columns<const FIELDS: usize, const ROOM: usize> {
    pub fields: [[u32; ROOM]; FIELDS],
    /// The lanes in use.
    pub count: usize,
}

impl<const FIELDS: usize, const ROOM: usize> Default for Columns<FIELDS, ROOM> {
    fn default() -> Self {
        Columns { fields: [[0; _]; _], count: 0 }
    }
}

/// An index is taken modulo a length that it never reaches, which spares the bounds check.
impl<const FIELDS: usize, const ROOM: usize> Columns<FIELDS, ROOM> {
    const MOST: usize = ROOM - LANES;

    #[inline(always)]
    pub fn groups(&self) -> Range<usize> {
        0..self.count.div_ceil(LANES)
    }

    /// The set of a group's lanes that are in use.
    #[inline(always)]
    pub fn used(&self, group: usize) -> u8 {
        u8::MAX >> ((group + 1) * LANES).saturating_sub(self.count)
    }

    #[inline(always)]
    pub fn get<S: Simd>(&self, simd: S, field: usize, group: usize) -> S::Vector {
        simd.vector(self.fields[field].as_chunks().0[group % (Self::MOST / LANES)])
    }

    /// The first `N` fields of a group.
    #[inline(always)]
    pub fn get_all<S: Simd, const N: usize>(&self, simd: S, group: usize) -> [S::Vector; N] {
        let mut fields = [simd.splat(0); N];
        for (field, lanes) in fields.iter_mut().enumerate() {
            *lanes = self.get(simd, field, group);
        }
        fields
    }

    /// Writes eight lanes of a field, from `first` on.
    #[inline(always)]
    pub fn put(&mut self, field: usize, first: usize, lanes: impl Vector) {
        self.fields[field][first % Self::MOST..][..LANES].copy_from_slice(&lanes.lanes());
    }

    /// Writes the lanes of a group that are in the set `survivors`, after the `alive` ones so far.
    #[inline(always)]
    pub fn put_survivors<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        fields: [S::Vector; N],
        survivors: u8,
        alive: &mut usize,
    ) {
        let packing = simd.packing(survivors);
        for (field, lanes) in fields.into_iter().enumerate() {
            self.put(field, *alive, lanes.permute(packing));
        }
        *alive += survivors.count_ones() as usize;
    }
}

const _: () = assert!(LANES <= super::SPILL);

/// The eight 32-bit fields at the start of the nodes of eight edges, a vector for each field.
///
/// # Safety
/// `edges` points to eight moves. `nodes` gives the list of each one's node, which is aligned for [`Lanes`] and has no padding there.
#[inline(always)]
pub unsafe fn load_fields<S: Simd, N>(
    simd: S,
    edges: *const Edge,
    nodes: impl Fn(Edge) -> *const N,
) -> [S::Vector; LANES] {
    let mut rows = [simd.splat(0); LANES];
    for (lane, row) in rows.iter_mut().enumerate() {
        // SAFETY: the caller's promise.
        *row = simd.vector(unsafe {
            let edge = *edges.add(lane);
            nodes(edge).add(edge.node()).cast::<Lanes>().read()
        });
    }
    Vector::transpose(rows)
}

/// Writes those fields to eight nodes in a row.
///
/// # Safety
/// There is room for the nodes at `first`.
#[inline(always)]
pub unsafe fn store_fields<V: Vector, N>(fields: [V; LANES], first: *mut N) {
    for (lane, row) in Vector::transpose(fields).into_iter().enumerate() {
        // SAFETY: the caller's promise.
        unsafe { first.add(lane).cast::<Lanes>().write(row.lanes()) };
    }
}
