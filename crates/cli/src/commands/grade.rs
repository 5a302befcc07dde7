//! `pdb-solve grade`: someone's solutions, against the true distances.

use super::each_board::{EachBoard, answered};
use crate::args::{HeuristicArgs, LimitArgs, OutputArgs, Shared, SolutionArgs};
use crate::input::{InputArgs, located};
use crate::program::Exit;
use crate::terminal::{note, progress};
use anyhow::{Result, ensure};
use tilepdb::{Error, Progress, Solvability};
use tilepdb_formats::align::Column;
use tilepdb_formats::records::{Record, group};

pub const EXAMPLES: &str = "\
Examples:
  pdb-solve grade --board '1 2 3/4 0 6/7 5 8' --solution LRDR
  pdb-solve grade --board '1 2 3/4 0 6/7 5 8' --solution '5 8'
  pdb-solve grade homework.csv --moves tile --time-limit 10
  pdb-solve grade answers.jsonl --keep model --format csv

A file gives each board's moves in a column or key called solution, moves, answer or response,
or in the one that --solutions names. They may be marked in a longer text, as by Answer: or a code
fence. An answer such as 'unsolvable' is correct if the board is. An illegal or an incomplete
solution is an answer, and leaves the exit status at 0.

Without a limit, the searches for a board of over 25 cells end after 20 million nodes.";

#[derive(clap::Args)]
pub struct Grade {
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    solution: SolutionArgs,
    #[command(flatten)]
    heuristic: HeuristicArgs,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    output: OutputArgs,
}

const SHOWN: &[Column] = &[
    Column::left("correct"),
    Column::right("length"),
    Column::right("optimal_length"),
    Column::right("excess"),
    Column::right("remaining"),
    Column::left("wasted").width(11),
];

impl Grade {
    pub fn run(self, shared: &Shared) -> Result<Exit> {
        let Grade { input, solution, heuristic, limits, output } = &self;
        solution.check()?;
        let only_boards = input.files.is_empty() && !input.boards.is_empty();
        ensure!(
            !only_boards || solution.solution.is_some(),
            "--board needs its moves: give --solution"
        );
        let solver = limits.apply(heuristic.builder(shared)).open()?;
        let mut boards = input.open(shared, Some(group::GRADE))?;
        boards.read_solutions(solution);
        let each = EachBoard { input: boards, output, group: group::GRADE, shown: SHOWN };
        let field = solution.solutions.as_deref().unwrap_or("solution or moves");
        let graded = each.run(shared, |mut job, options| {
            let notation = solution.apply(&mut job, input.moves);
            let is_unread = std::cell::Cell::new(false);
            let record = answered(job, notation, |job, board, goal| {
                // An unsolvable board needs no field for its solution.
                if job.solution.is_none()
                    && Solvability::partial(board, goal, &job.partial())?.is_solvable()
                {
                    is_unread.set(true);
                    return Err(Error::Input(format!("no solution is given in a field {field}")));
                }
                let moves = job.solution.as_deref().unwrap_or_default();
                let report = |report: Progress| match report {
                    Progress::Warning(words) => note(located(job, words)),
                    other => progress::report(other),
                };
                let graded = solver.grade_with(
                    board,
                    moves,
                    notation,
                    &options.goal(goal).progress(&report),
                );
                is_unread.set(matches!(graded, Err(Error::Input(_))));
                graded
            })?;
            // A record without a verdict keeps all that is needed to grade it again.
            let notation = record.notation.or(record.solution.as_ref().map(|_| notation));
            Ok(Record {
                notation,
                correct: record.correct.or(is_unread.get().then_some(false)),
                ..record
            })
        });
        Ok(graded?.0)
    }
}
