//! The heuristics that are a sum over single tiles: none, misplaced tiles and Manhattan distance.

use super::Evaluator;
use crate::SearchError;
use crate::plain::position::{Position, Slide};

/// Always 0.
pub struct Zero;

impl Evaluator for Zero {
    type Note = ();

    #[inline(always)]
    fn value((): ()) -> u32 {
        0
    }

    fn start(&mut self, _: &Position, _: &[u8]) -> Result<(), SearchError> {
        Ok(())
    }

    #[inline(always)]
    fn probe(&mut self, (): (), _: &Position, _: Slide, _: u32) {}
}

/// The number of tiles that are not at home.
pub struct Misplaced;

impl Evaluator for Misplaced {
    type Note = u32;

    #[inline(always)]
    fn value(note: u32) -> u32 {
        note
    }

    fn start(&mut self, position: &Position, _: &[u8]) -> Result<u32, SearchError> {
        Ok(position.tiles().filter(|(cell, home)| cell != home).count() as u32)
    }

    #[inline(always)]
    fn probe(&mut self, parent: u32, _: &Position, slide: Slide, _: u32) -> u32 {
        parent + u32::from(slide.tile == slide.from) - u32::from(slide.tile == slide.to)
    }
}

/// The sum of the tiles' distances from home.
pub struct Manhattan;

impl Evaluator for Manhattan {
    type Note = u32;

    #[inline(always)]
    fn value(note: u32) -> u32 {
        note
    }

    fn start(&mut self, position: &Position, _: &[u8]) -> Result<u32, SearchError> {
        Ok(position.tiles().map(|(cell, home)| position.geometry.distance(cell, home)).sum())
    }

    #[inline(always)]
    fn probe(&mut self, parent: u32, position: &Position, slide: Slide, _: u32) -> u32 {
        parent.wrapping_add_signed(position.geometry.drift(slide))
    }
}
