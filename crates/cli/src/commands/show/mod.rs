//! `pdb-solve show`: one board and its solution, in the terminal or as an animated picture.

mod screen;
mod svg;

use crate::args::{SearchArgs, Shared, SolutionArgs};
use crate::input::{InputArgs, located};
use crate::output::Output;
use crate::program::Exit;
use crate::terminal;
use crate::terminal::progress::{self, Bar};
use anyhow::{Context, Result, bail, ensure};
use std::path::PathBuf;
use tilepdb::{Board, Metric, Move, Notation, PartialGoal, Progress, Solvability, Status};
use tilepdb_formats::answer;
use tilepdb_formats::moves::{Written, length_from};
use tilepdb_formats::records::Record;
use tilepdb_formats::units::show_length;

pub const EXAMPLES: &str = "\
Examples:
  pdb-solve show --board '8 6 7/2 5 4/3 0 1'
  pdb-solve show --board '1 2 3/4 0 6/7 5 8' --solution LRDR
  pdb-solve show --board '8 6 7/2 5 4/3 0 1' --output hardest.svg

Without --solution the board is solved first. On a terminal, Right or Space steps on, Left steps
back, Home and End jump, and Q ends. Elsewhere a short solution is printed step by step, and a long
one as its moves between the first board and the last.";

const LARGEST_SIDE: usize = 32;

#[derive(clap::Args)]
#[command(mut_arg("keep", |keep| keep.hide(true)))]
pub struct Show {
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    solution: SolutionArgs,
    #[command(flatten)]
    search: SearchArgs,

    /// Write an animated SVG to this file, or with - to standard output
    #[arg(long, short, value_name = "FILE.svg")]
    output: Option<PathBuf>,

    /// The moves a second in the SVG [default: 2.2, and up to 50 for a long solution]
    #[arg(long, value_name = "N", requires = "output", value_parser = parse_speed)]
    speed: Option<f64>,

    /// Overwrite the output file if it exists
    #[arg(long)]
    force: bool,
}

fn parse_speed(text: &str) -> Result<f64, String> {
    let speed = text.parse().ok().filter(|speed| (0.01..=10_000.0).contains(speed));
    speed.ok_or_else(|| "it must be a number from 0.01 to 10000".to_owned())
}

/// What there is to show. Invariant: every move can be made.
pub struct Story {
    board: Board,
    /// The class of each cell, and by tile that of its home. The tiles of a class may end on each other's cells.
    classes: [Vec<usize>; 2],
    moves: Vec<Move>,
    metric: Metric,
    /// The user's way to write them.
    notation: Notation,
    /// What the moves come to, in a few words, and any explanation.
    caption: String,
    remark: Option<String>,
}

impl Story {
    /// Whether a tile stands where the goal wants it. One that may end anywhere never does.
    fn is_placed(&self, tile: u32, cell: usize) -> bool {
        let [of_cell, of_tile] = &self.classes;
        of_cell[cell] == of_tile[tile as usize] && of_cell[cell] != of_tile[0]
    }
}

impl Show {
    pub fn run(self, shared: &Shared) -> Result<Exit> {
        self.solution.check()?;
        let mut job = self.only_job(shared)?;
        let notation = self.solution.apply(&mut job, self.input.moves);
        if let (Some(field), Some(_), None) = (&self.solution.solutions, &job.board, &job.solution)
        {
            bail!(located(&job, &format!("no solution is given in a field {field}")));
        }
        let (board, goal) = job
            .task()
            .with_context(|| located(&job, job.message.as_deref().unwrap_or_default()))?;
        let size = board.size();
        ensure!(
            size.rows().max(size.columns()) <= LARGEST_SIDE,
            "show draws boards of up to {LARGEST_SIDE}x{LARGEST_SIDE}, and this one is {size}"
        );
        // An empty field in a file stands for a solution that was not found.
        let written: Written = answer::read_or_denial(job.solution.as_deref().unwrap_or_default())
            .context("in the solution")?
            .unwrap_or(Written::Directions(Vec::new()));
        let file = self
            .output
            .as_deref()
            .map(|path| Output::create(Some(path), self.force))
            .transpose()?;
        Solvability::partial(board, goal, &job.partial())?;
        let problem = job.problem().context("the goal does not suit the board")?;
        let of_cell = Vec::from_iter((0..size.cells()).map(|cell| problem.goal_test().class(cell)));
        let mut of_tile = of_cell.clone();
        goal.tiles()
            .iter()
            .zip(&of_cell)
            .for_each(|(&tile, &class)| of_tile[tile as usize] = class);
        let (moves, caption, remark) = Default::default();
        let mut story = Story {
            board: board.clone(),
            classes: [of_cell, of_tile],
            moves,
            metric: job.metric,
            notation,
            caption,
            remark,
        };
        let exit = match written.is_empty() {
            true => self.solve(&mut story, (goal, &job.partial()), shared)?,
            false => Show::play(&mut story, &written, |moves| problem.is_solved_by(moves)),
        };
        match file {
            Some(file) => {
                file.put(svg::draw(&story, self.speed)?.as_bytes())?;
                story.remark.iter().for_each(terminal::note);
            }
            None => screen::show(&story)?,
        }
        Ok(exit)
    }

    fn only_job(&self, shared: &Shared) -> Result<Record> {
        let mut input = self.input.open(shared, None)?;
        input.read_solutions(&self.solution);
        if let Some(path) = &self.output {
            let is_svg = path.extension().is_none_or(|ending| ending.eq_ignore_ascii_case("svg"));
            let renamed = path.with_extension("svg");
            ensure!(is_svg, "the picture is an SVG: name it {}", renamed.display());
        }
        input.refuse_as_output(self.output.as_deref())?;
        let mut jobs = input.jobs();
        let (first, second) = (jobs.next(), jobs.next());
        input.verdict()?;
        ensure!(second.is_none(), "show takes one board, and the input has more");
        first.context("there is no board to show")
    }

    /// Gives the story someone's solution.
    fn play(story: &mut Story, written: &Written, is_solution: impl Fn(&[Move]) -> bool) -> Exit {
        let Story { board, metric, notation, .. } = &*story;
        let played = written.play(board, *notation);
        let count = show_length(length_from(*metric, board, &played.moves), *metric);
        let (caption, fault) = match played.illegal {
            Some(why) => {
                let number = played.moves.len() + 1;
                (format!("illegal at move {number}"), Some(format!("move {number}: {why}")))
            }
            None if is_solution(&played.moves) => (count, None),
            None => {
                (format!("{count}, incomplete"), Some("it does not end at the goal".to_owned()))
            }
        };
        story.remark =
            fault.map(|fault| match written.other_notation(board, *notation, is_solution) {
                Some(hint) => format!("{fault}; {hint}"),
                None => fault,
            });
        (story.moves, story.notation, story.caption) =
            (played.moves, written.notation(story.notation), caption);
        if story.remark.is_some() { Exit::Partial } else { Exit::Success }
    }

    /// Gives the story the solver's solution.
    fn solve(
        &self,
        story: &mut Story,
        (goal, partial): (&Board, &PartialGoal),
        shared: &Shared,
    ) -> Result<Exit> {
        let metric = story.metric;
        let (solver, bar) =
            (self.search.solver(shared)?, std::sync::Mutex::new(Bar::new("solving")));
        let report = |report: Progress| match (report, bar.lock()) {
            (Progress::Search { bound, done, upper_bound, .. }, Ok(mut bar)) => {
                let best = upper_bound.map_or(String::new(), |length| format!(", best {length}"));
                bar.show(done, format!("bound {bound}{best}"));
            }
            _ => progress::report(report),
        };
        let solution = solver.solve_with(
            &story.board,
            &progress::options().goal(goal).partial(partial).metric(metric).progress(&report),
        )?;
        story.caption = match solution
            .length()
            .or(solution.upper_bound)
            .map(|length| show_length(length, metric))
        {
            Some(count) if solution.status == Status::Optimal => format!("{count}, optimal"),
            Some(count) => count,
            None if solution.status == Status::Unsolvable => "unsolvable".to_owned(),
            None => "no solution found".to_owned(),
        };
        story.moves = solution.moves.or(solution.upper_bound_moves).unwrap_or_default();
        story.remark = solution.message;
        Ok(if solution.status == Status::Limit { Exit::Partial } else { Exit::Success })
    }
}
