//! The commands of `pdb-solve` that work on boards without solving a batch.

mod batch;
mod generate;
mod grade;
mod inspect;
mod show;

use crate::common::{Exit, Shared};

/// Flattened into `pdb-solve`.
#[derive(clap::Subcommand)]
#[allow(clippy::large_enum_variant, reason = "a program makes one")]
pub enum Command {
    /// Say whether each board is solvable and why, and how its file was read, with no search
    #[command(after_help = inspect::CHECK_EXAMPLES)]
    Check(inspect::Check),
    /// Print the heuristic's value for each board, with no search
    #[command(after_help = inspect::ESTIMATE_EXAMPLES)]
    Estimate(inspect::Estimate),
    /// Make random solvable boards from a seed, the same in every release
    #[command(after_help = generate::EXAMPLES)]
    Generate(generate::Generate),
    /// Say whether someone's solutions are legal, and which of their moves are wasted
    #[command(after_help = grade::EXAMPLES)]
    Grade(grade::Grade),
    /// Step through a board's solution in the terminal, or write it as an animated SVG
    #[command(after_help = show::EXAMPLES)]
    Show(show::Show),
}

impl Command {
    pub fn run(self, shared: &Shared) -> anyhow::Result<Exit> {
        match self {
            Command::Check(check) => check.run(shared),
            Command::Estimate(estimate) => estimate.run(shared),
            Command::Generate(generate) => generate.run(shared),
            Command::Grade(grade) => grade.run(shared),
            Command::Show(show) => show.run(shared),
        }
    }
}
