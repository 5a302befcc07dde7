//! The number of tiles that are not on their goal cell. In the heavy metric it is the sum of their numbers.

use super::evaluator::Opened;
use crate::position::Geometry;

pub fn open(geometry: &Geometry) -> Opened {
    super::nearest::open(geometry, 1)
}
