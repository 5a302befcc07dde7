//! Heuristics: their names, and their values.
//!
//! A name goes through three forms. A [`Spec`] is the parsed string. A [`Plan`] is that spec resolved
//! for one goal, and says which tables it needs. An `Estimator` is a plan with its tables open.
//!
//! To add a heuristic, write a file like `manhattan.rs`, and add its line to `named!` below.

mod auto;
mod classes;
mod custom;
mod estimator;
mod evaluator;
mod guide;
mod heavy;
mod in_moves;
mod labelled_pattern;
mod nearest;
mod partitions;
mod pattern_view;
mod plan;
mod pool;
mod resolve;
mod spec;
mod term;
mod two_bit;

pub(crate) use classes::ClassView;
pub use custom::{Heuristic, OwnHeuristic};
pub(crate) use estimator::Estimator;
pub(crate) use evaluator::{Batch, Child, Evaluator};
pub(crate) use guide::Guide;
pub(crate) use labelled_pattern::LabelledPattern;
pub(crate) use manhattan::Manhattan;
pub(crate) use partitions::Partitions;
pub use pattern_view::TableSet;
pub(crate) use pattern_view::{PatternView, values_at};
pub use plan::{PatternTable, Plan};
pub use pool::Pool;
pub(crate) use pool::Tilings;
pub use resolve::{labelled_name, partition_name};
pub use spec::Spec;
pub use term::{Classes, Partition, Storage, Term};

/// Makes a heuristic ready for one size and one goal cell of the blank, or says why it cannot be.
type Open = fn(&crate::position::Geometry) -> evaluator::Opened;

/// Declares each module, and lists its function `open` under its name.
macro_rules! named {
    ($($name:literal => $module:ident,)*) => {
        $(mod $module;)*
        const NAMED: &[(&str, Open)] = &[$(($name, $module::open)),*];
    };
}

// The heuristics that need no stored table, all of them admissible. A maximum evaluates its terms in this order, and stops
// at the first that prunes the node, so the cheapest come first.
named! {
    "none" => none,
    "misplaced" => misplaced,
    "manhattan" => manhattan,
    "walking-distance" => walking_distance,
    "linear-conflict" => linear_conflict,
}
