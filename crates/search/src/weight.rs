//! The weight of a weighted search, in fixed point so that every machine counts the same nodes.
//!
//! Invariant: it is at least 1 and never more than was asked for, so the promise holds.

/// A weight of 1.
pub const UNIT: u64 = 1 << 20;

/// A weight in fixed point, rounded down.
pub fn fixed_point(weight: f64) -> u64 {
    (weight * UNIT as f64) as u64
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Weight {
    scaled: u64,
    /// `UNIT / weight`, rounded up.
    inverse: u64,
}

impl Weight {
    pub const ONE: Weight = Weight { scaled: UNIT, inverse: UNIT };

    /// `None` unless `weight` is from 1 to 1000.
    pub fn new(weight: f64) -> Option<Weight> {
        (1.0..=1000.0).contains(&weight).then(|| {
            let scaled = fixed_point(weight);
            Weight { scaled, inverse: (UNIT * UNIT).div_ceil(scaled) }
        })
    }

    /// The product, rounded down.
    #[inline(always)]
    pub fn times(self, value: u32) -> u32 {
        (u64::from(value) * self.scaled / UNIT) as u32
    }

    /// The least value whose product reaches `product`.
    pub fn divide(self, product: u32) -> u32 {
        (u64::from(product) * UNIT).div_ceil(self.scaled) as u32
    }

    /// [`divide`](Weight::divide) or a little more, without a division.
    #[inline(always)]
    pub fn least_reaching(self, product: u32) -> u32 {
        (u64::from(product) * self.inverse).div_ceil(UNIT) as u32
    }
}
