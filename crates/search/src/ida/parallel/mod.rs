//! The iterations below a frozen frontier: on every idle core, resumable and divisible.
//!
//! A [`WorkSplit`] divides each iteration into numbered subtrees. Whatever order they run in, the
//! result is that of running them one by one: the lowest-numbered subtree with a solution wins, and
//! later ones are not counted. So neither threads nor interruptions change the moves or the counts.

mod checkpoint;
mod checkpointer;
mod queue;
mod split;
mod threads;

pub use checkpoint::Checkpoint;
pub use checkpointer::{Checkpointer, misfit};
pub use queue::{SavedIteration, WorkQueue};
pub use split::{Split, Step, SubtreeSearch, WorkSplit, identity, with_share};
pub use threads::{Outlook, ParallelIteration};
