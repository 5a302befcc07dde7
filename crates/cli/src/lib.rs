//! The programs `pdb-build` and `pdb-solve`.
//!
//! This crate is internal to `tilepdb` and changes without notice. Each program is a function that
//! returns its exit status, because the Python package runs them inside the interpreter.

mod build;
pub mod common;
mod solve;
mod study;
mod tools;

use clap::{CommandFactory, Parser, Subcommand};
use common::{Shared, manual::Manual, program};
use std::ffi::OsString;

/// Solve sliding-tile puzzles optimally
///
/// Reads boards from files, from --board or from standard input, in nearly any layout, and prints
/// one record for each, in input order. Without a command it solves them.
#[derive(Parser)]
#[command(name = "pdb-solve", bin_name = "pdb-solve", version, max_term_width = 100)]
#[command(args_conflicts_with_subcommands = true, after_help = solve::EXAMPLES)]
struct PdbSolve {
    #[command(subcommand)]
    command: Option<SolveCommand>,
    #[command(flatten)]
    solve: solve::Solve,
    #[command(flatten)]
    shared: Shared,
}

#[derive(Subcommand)]
#[allow(clippy::large_enum_variant, reason = "a program makes one")]
enum SolveCommand {
    #[command(flatten)]
    Solve(solve::Command),
    #[command(flatten)]
    Study(study::Command),
    #[command(flatten)]
    Tools(tools::Command),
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
#[allow(clippy::large_enum_variant, reason = "a program makes one")]
enum BuildCommand {
    #[command(flatten)]
    Build(build::Command),
    #[command(flatten)]
    Tune(study::Tune),
    #[command(flatten)]
    Manual(Manual),
}

/// Runs `pdb-solve` and returns its exit status. The first argument is the program's name.
pub fn pdb_solve(args: impl IntoIterator<Item = OsString>) -> u8 {
    program::run(args, |PdbSolve { command, solve, shared }| match command {
        None => solve.run(&shared),
        Some(SolveCommand::Solve(command)) => command.run(&shared),
        Some(SolveCommand::Study(command)) => command.run(&shared),
        Some(SolveCommand::Tools(command)) => command.run(&shared),
        Some(SolveCommand::Manual(manual)) => manual.run(PdbSolve::command()),
    })
}

/// Runs `pdb-build` and returns its exit status. The first argument is the program's name.
pub fn pdb_build(args: impl IntoIterator<Item = OsString>) -> u8 {
    program::run(args, |PdbBuild { command, build, shared }| match command {
        None => build.run(&shared),
        Some(BuildCommand::Build(command)) => command.run(&shared),
        Some(BuildCommand::Tune(command)) => command.run(&shared),
        Some(BuildCommand::Manual(manual)) => manual.run(PdbBuild::command()),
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
