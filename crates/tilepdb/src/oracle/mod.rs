//! Services built on the solver: instance files, random boards and grading.

pub(crate) mod internal {}
