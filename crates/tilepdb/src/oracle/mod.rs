//! Services built on the solver: instance files, random boards and grading.

mod distance;
mod grade;
mod instances;
mod random;

pub use grade::{Grade, GradeStatus};
pub use instances::{Instance, Instances, ReadOptions, parse_board};
pub use random::RandomBoards;

pub(crate) mod internal {
    pub use super::distance::{at_distance, sampling_at_distance};
    pub use super::grade::grade;
}
