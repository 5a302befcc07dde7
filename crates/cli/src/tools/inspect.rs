//! `check` and `estimate`: what can be said of a board with no search.

use super::batch::{Batch, Finding};
use crate::common::input::{InputArgs, Task};
use crate::common::records::{Column, Value};
use crate::common::solver::HeuristicArgs;
use crate::common::{Exit, OutputArgs, Shared};
use anyhow::Result;
use std::sync::atomic::{AtomicBool, Ordering};
use tilepdb::internal;
use tilepdb_puzzle::{Problem, solvability};

pub const CHECK_EXAMPLES: &str = "\
Examples:
  pdb-solve check boards.txt
  pdb-solve check --board '1 2 3/5 4 0'
  pdb-solve check korf100.txt --goal first --format csv

It takes boards of up to 1000x1000, and needs no tables.";

pub const ESTIMATE_EXAMPLES: &str = "\
Examples:
  pdb-solve estimate boards.txt
  pdb-solve estimate boards.txt --heuristic linear-conflict --format csv";

#[derive(clap::Args)]
pub struct Check {
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    output: OutputArgs,
}

#[derive(clap::Args)]
pub struct Estimate {
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    heuristic: HeuristicArgs,
    #[command(flatten)]
    output: OutputArgs,
}

const EXPECTED: (Column, bool) = (Column::right("expected"), false);

impl Check {
    pub fn run(self, shared: &Shared) -> Result<Exit> {
        let Check { input, output } = &self;
        Batch { input, output, columns: &[EXPECTED], describes: true }.run(shared, |task, _| {
            let problem = Problem::new(&task.board, &task.goal)?;
            let solvable = solvability::is_solvable(&problem);
            let message = match solvable {
                true => solvability::reason(&problem),
                false => solvability::explain_unsolvable(&task.board, &problem),
            };
            Ok(finding(task, solvable.then(|| problem.round_up(0)), Some(message), Vec::new()))
        })
    }
}

impl Estimate {
    pub fn run(self, shared: &Shared) -> Result<Exit> {
        let Estimate { input, heuristic, output } = &self;
        let solver = heuristic.builder(shared).open()?;
        let columns =
            &[(Column::left("heuristic"), true), (Column::right("h").width(3), true), EXPECTED];
        let (tried, suited) = (AtomicBool::new(false), AtomicBool::new(false));
        let exit =
            Batch { input, output, columns, describes: false }.run(shared, |task, run| {
                tried.store(true, Ordering::Relaxed);
                let estimate = internal::estimate(&solver, &task.board, run)?;
                suited.store(true, Ordering::Relaxed);
                let values = vec![estimate.heuristic.into(), estimate.h.into()];
                Ok(finding(task, estimate.lower_bound, estimate.message, values))
            })?;
        // A named heuristic that suits no board at all is a mistake in the command.
        let misused = heuristic.heuristic != "auto" && tried.into_inner() && !suited.into_inner();
        Ok(if misused { Exit::Failure } else { exit })
    }
}

/// `least` is a lower bound with the parity of the board's solutions, if it has any. That is often
/// enough to disprove a claimed length.
fn finding(
    task: &Task,
    least: Option<u32>,
    message: Option<String>,
    mut values: Vec<Value<'static>>,
) -> Finding {
    let objection = task.expected.and_then(|expected| {
        let truth = match least {
            None => "there is no solution".to_owned(),
            Some(least) if least % 2 != expected % 2 => {
                format!("every solution's length is {}", ["even", "odd"][least as usize % 2])
            }
            Some(least) if least > expected => format!("at least {least} are needed"),
            Some(_) => return None,
        };
        let reason = message.as_ref().map_or(String::new(), |reason| format!(": {reason}"));
        Some(format!("the input expected {expected} moves, but {truth}{reason}"))
    });
    values.push(task.expected.into());
    let status = if least.is_some() { "solvable" } else { "unsolvable" }.into();
    Finding { status, values, answered: objection.is_none(), message: objection.or(message) }
}
