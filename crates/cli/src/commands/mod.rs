//! The commands of both programs, one module each.
//!
//! A command is `fn run(self, &Shared) -> anyhow::Result<Exit>`. It writes results through a
//! [`Writer`](tilepdb_formats::records::Writer) or [`Stdout`](crate::terminal::Stdout) and everything
//! else through [`note`](crate::terminal::note), never with `println!`, which panics on a closed pipe
//! and tears progress bars. An `Err` is printed by [`program::run`] and gives exit status 2.

mod build;
mod check;
mod compare;
mod each_board;
mod each_table;
mod estimate;
mod export;
mod generate;
mod grade;
mod info;
mod list;
mod manual;
mod merge;
mod remove;
mod show;
mod solve;
mod tune;
mod verify;

pub use compare::{ComparisonFiles, FileNames};

use crate::args::Shared;
use crate::program;
use crate::terminal::progress;
use clap::{CommandFactory, Parser, Subcommand};
use manual::Manual;
use std::ffi::OsString;

/// Solve sliding-tile puzzles optimally
///
/// Reads boards from files, from --board or from standard input, in nearly any layout, and prints
/// one record for each, in input order. Without a command it solves them.
#[derive(Parser)]
#[command(name = "pdb-solve", bin_name = "pdb-solve", version, max_term_width = 100)]
#[command(args_conflicts_with_subcommands = true, mut_args(solve::arranged))]
#[command(after_help = solve::EXAMPLES, after_long_help = solve::long_ending())]
struct PdbSolve {
    #[command(subcommand)]
    command: Option<SolveCommand>,
    #[command(flatten)]
    solve: solve::Solve,
    #[command(flatten)]
    shared: Shared,
}

#[derive(Subcommand)]
enum SolveCommand {
    /// Find a shortest solution for each board (the default command)
    #[command(mut_args(solve::arranged))]
    #[command(after_help = solve::EXAMPLES, after_long_help = solve::long_ending())]
    Solve(solve::Solve),
    /// Put the results of --shard together, and name any share that is missing
    #[command(after_help = merge::EXAMPLES)]
    Merge(merge::Merge),
    /// Solve the same boards with several heuristics, and print a row for each
    #[command(after_help = compare::EXAMPLES)]
    Compare(compare::Compare),
    /// Say whether each board is solvable and why, and how its file was read, with no search
    #[command(after_help = check::EXAMPLES)]
    Check(check::Check),
    /// Print the heuristic's value for each board, with no search
    #[command(after_help = estimate::EXAMPLES)]
    Estimate(estimate::Estimate),
    /// Make random solvable boards; a seed gives the same ones in every release
    #[command(after_help = generate::EXAMPLES)]
    Generate(generate::Generate),
    /// Say whether someone's solutions are legal, and which of their moves are wasted
    #[command(after_help = grade::EXAMPLES)]
    Grade(grade::Grade),
    /// Step through a board's solution in the terminal, or write it as an animated SVG
    #[command(after_help = show::EXAMPLES)]
    Show(show::Show),
    #[command(flatten)]
    Manual(Manual),
}

/// Build and manage the pattern databases that pdb-solve searches with
///
/// Without a command it builds the tables that are missing.
#[derive(Parser)]
#[command(name = "pdb-build", bin_name = "pdb-build", version, max_term_width = 100)]
#[command(args_conflicts_with_subcommands = true, after_help = build::EXAMPLES)]
struct PdbBuild {
    #[command(subcommand)]
    command: Option<BuildCommand>,
    #[command(flatten)]
    build: build::Build,
    #[command(flatten)]
    shared: Shared,
}

#[derive(Subcommand)]
enum BuildCommand {
    /// Build the tables that are missing or damaged (the default command)
    #[command(after_help = build::EXAMPLES)]
    Build(build::Build),
    /// List the stored tables, with their sizes
    ///
    /// Tiles are numbered by --goal wherever that goal can use the table. With --size, only the
    /// tables of that size are listed. Only headers are read: `verify` checks the values.
    #[command(
        after_help = "Examples:\n  pdb-build list\n  pdb-build list --goal first --format jsonl"
    )]
    List(list::List),
    /// Show a table's header, and draw its entries at each depth
    #[command(after_help = "Examples:\n  pdb-build info 7-8\n  pdb-build info 7-8 --format jsonl")]
    Info(info::Info),
    /// Prove the values right, not only the checksum
    ///
    /// Works out every distance again, by a search that shares no moves with the builder, and
    /// compares every entry. It takes many times as long as a build.
    #[command(after_help = "Examples:\n  pdb-build verify\n  pdb-build verify 6-6-3:classic")]
    Verify(verify::Verify),
    /// Delete the tables of a heuristic
    ///
    /// A table that another heuristic shares goes too, and is built again when it is next needed.
    /// Programs that have it open carry on.
    #[command(after_help = "Example:\n  pdb-build remove 6-6-3:classic")]
    Remove(remove::Remove),
    /// Write classic tables as plain byte arrays, for other programs
    ///
    /// Each pattern gives a .bin file, with one byte for each list of its tiles' cells in
    /// lexicographic order, and a .json file that describes it. Missing tables are built first.
    #[command(after_help = "Example:\n  pdb-build export 6-6-3:classic --goal first --output pdbs")]
    Export(export::Export),
    /// Search for the partition that needs the fewest nodes, within a budget of bytes and seconds
    #[command(after_help = tune::EXAMPLES)]
    Tune(tune::Tune),
    #[command(flatten)]
    Manual(Manual),
}

/// Runs `pdb-solve` and returns its exit status. The first argument is the program's name.
pub fn pdb_solve(args: impl IntoIterator<Item = OsString>) -> u8 {
    let args = Vec::from_iter(args);
    let words = args.iter().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
    program::run::<_, PdbBuild>(args, |PdbSolve { command, solve, shared }| {
        let shared = Shared { words, ..shared };
        progress::set_quiet(shared.quiet);
        match command.unwrap_or(SolveCommand::Solve(solve)) {
            SolveCommand::Solve(command) => command.run(&shared),
            SolveCommand::Merge(command) => {
                shared.refuse_partial("merge").and_then(|()| command.run(&shared))
            }
            SolveCommand::Compare(command) => command.run(&shared),
            SolveCommand::Check(command) => command.run(&shared),
            SolveCommand::Estimate(command) => command.run(&shared),
            SolveCommand::Generate(command) => {
                shared.refuse_partial("generate").and_then(|()| command.run(&shared))
            }
            SolveCommand::Grade(command) => command.run(&shared),
            SolveCommand::Show(command) => command.run(&shared),
            SolveCommand::Manual(manual) => manual.run(PdbSolve::command()),
        }
    })
}

/// Runs `pdb-build` and returns its exit status. The first argument is the program's name.
pub fn pdb_build(args: impl IntoIterator<Item = OsString>) -> u8 {
    program::run::<_, PdbSolve>(args, |PdbBuild { command, build, shared }| {
        progress::set_quiet(shared.quiet);
        match command.unwrap_or(BuildCommand::Build(build)) {
            BuildCommand::Build(command) => command.run(&shared),
            BuildCommand::List(command) => command.run(&shared),
            BuildCommand::Info(command) => command.run(&shared),
            BuildCommand::Verify(command) => command.run(&shared),
            BuildCommand::Remove(command) => command.run(&shared),
            BuildCommand::Export(command) => command.run(&shared),
            BuildCommand::Tune(command) => {
                shared.refuse_partial("tune").and_then(|()| command.run(&shared))
            }
            BuildCommand::Manual(manual) => manual.run(PdbBuild::command()),
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_argument_definitions_agree_with_each_other() {
        PdbSolve::command().debug_assert();
        PdbBuild::command().debug_assert();
    }
}
