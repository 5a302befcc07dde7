//! A puzzle as text, and as the library takes it.

use serde_json::json;
use std::sync::Arc;
use tilepdb::{Board, Goal, Metric, Options, PartialGoal, Size, Solvability};
use tilepdb_formats::instances::{ReadOptions, parse_entry, parse_goal};
use tilepdb_formats::records::Record;
use tilepdb_formats::text::goal_name;
use wasm_bindgen::JsError;

const LARGEST_SIDE: usize = 32;

#[derive(Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Puzzle {
    board: Option<String>,
    goal: Option<String>,
    size: Option<String>,
    metric: Option<String>,
    only: Option<String>,
    alike: Option<String>,
}

pub struct Task {
    pub board: Board,
    pub goal: Board,
    pub metric: Metric,
    pub partial: PartialGoal,
    notes: Vec<String>,
}

/// An error with the name of the setting that it is about.
fn about<E: ToString>(setting: &str) -> impl Fn(E) -> JsError {
    move |why| JsError::new(&format!("{setting}: {}", why.to_string()))
}

impl Puzzle {
    fn size(&self) -> Result<Option<Size>, JsError> {
        self.size.as_deref().map(str::parse).transpose().map_err(about("size"))
    }

    /// As on the command line, its settings overrule what the board's text states.
    pub fn read(&self, defaults: &Puzzle) -> Result<Task, JsError> {
        let (stated, usual) = (self.size()?, defaults.size()?);
        let read = |text: &String| {
            let in_size = |size| {
                parse_entry(text, ReadOptions { size, ..Default::default() }, self.goal.clone())
            };
            // A board on one line that is not square may have the default size.
            in_size(stated).or_else(|why| in_size(stated.or(usual)).or(Err(why)))
        };
        let (entry, notes) = self.board.as_ref().map(read).transpose()?.unzip();
        let size = entry
            .as_ref()
            .map(|it| it.board.size())
            .or(stated)
            .or(usual)
            .unwrap_or(Size::new(4, 4)?);
        if size.rows().max(size.columns()) > LARGEST_SIDE {
            return Err(JsError::new(&format!(
                "a search takes boards of up to {LARGEST_SIDE}x{LARGEST_SIDE}, not {size}"
            )));
        }
        let goal = match &self.goal {
            Some(text) => Some(parse_goal(text, Some(size)).map_err(about("goal"))?),
            None => entry
                .as_ref()
                .and_then(|it| it.goal.clone())
                .or_else(|| parse_goal(defaults.goal.as_ref()?, Some(size)).ok()),
        };
        let goal = goal.unwrap_or_default().board(size).map_err(about("goal"))?;
        let metric = |puzzle: &Puzzle| {
            puzzle.metric.as_deref().map(str::parse).transpose().map_err(about("metric"))
        };
        let metric = metric(self)?
            .or(entry.as_ref().and_then(|it| it.metric))
            .or(metric(defaults)?)
            .unwrap_or_default();
        let partial =
            |puzzle: &Puzzle| PartialGoal::new(puzzle.only.as_deref(), puzzle.alike.as_deref());
        let partial = match entry.as_ref().filter(|it| !it.partial.is_whole()) {
            _ if self.only.is_some() || self.alike.is_some() => partial(self)?,
            Some(entry) => entry.partial.clone(),
            None => partial(defaults)?,
        };
        let board = entry.map_or_else(|| goal.clone(), |it| it.board);
        Ok(Task { board, goal, metric, partial, notes: notes.unwrap_or_default() })
    }
}

impl Task {
    pub fn options(&self) -> Options<'_> {
        Options::default().goal(&self.goal).metric(self.metric).partial(&self.partial)
    }

    pub fn record(&self) -> Record {
        Record {
            metric: self.metric,
            ..Record::of(self.board.clone(), Arc::new(self.goal.clone()))
        }
        .with_partial(&self.partial)
    }

    /// The goal with its last two tiles exchanged, if the board can reach that.
    fn swapped_goal(&self) -> Option<Goal> {
        let (mut tiles, blank) = (self.goal.tiles().to_vec(), self.goal.blank());
        let mut cells = (0..tiles.len()).rev().filter(|&cell| cell != blank);
        tiles.swap(cells.next()?, cells.next()?);
        let goal = Board::new(self.goal.size(), tiles).ok()?;
        Solvability::partial(&self.board, &goal, &self.partial)
            .ok()?
            .is_solvable()
            .then_some(Goal::Board(goal))
    }

    /// The type `Reading`.
    pub fn reading(&self) -> Result<serde_json::Value, JsError> {
        let Task { board, goal, metric, partial, notes } = self;
        let (size, why) = (board.size(), Solvability::partial(board, goal, partial)?);
        let problem = self.record().problem().expect("the goal suits the board");
        let other_goal =
            why.other_goal().or_else(|| self.swapped_goal()).filter(|_| !why.is_solvable());
        let mut puzzle = json!({"board": board.to_string(), "goal": goal_name(goal), "size": size.to_string(), "metric": metric.to_string()});
        for (name, text) in [("only", partial.only()), ("alike", partial.alike())] {
            text.into_iter().for_each(|text| puzzle[name] = text.into());
        }
        Ok(json!({
            "puzzle": puzzle,
            "rows": size.rows(),
            "columns": size.columns(),
            "board": board.tiles(),
            "goal": goal.tiles(),
            "classes": Vec::from_iter((0..size.cells()).map(|cell| problem.goal_test().class(cell))),
            "solved": problem.is_solved(),
            "solvable": why.is_solvable(),
            "reason": why.reason(),
            "otherGoal": other_goal.map(|goal| goal.to_string()),
            "notes": notes,
        }))
    }
}
