//! What the commands of both programs share.
//!
//! A command is `fn run(self, &Shared) -> anyhow::Result<Exit>`. It writes results through
//! [`records::Writer`] or [`terminal::Stdout`] and everything else through [`terminal::note`], never
//! with `println!`, which panics on a closed pipe and tears progress bars. An `Err` is printed by
//! [`program::run`] and gives exit status 2.

mod flags;
pub mod input;
pub mod manual;
mod output;
pub mod pipeline;
pub mod program;
pub mod progress;
pub mod record;
pub mod records;
mod screen;
pub mod signals;
pub mod solver;
pub mod tally;
pub mod terminal;
pub mod units;

pub use flags::{OutputArgs, Shared};
pub use output::create_output;
pub use program::Exit;
