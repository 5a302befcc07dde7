//! The library as a WebAssembly module, for browsers and Node. `types.d.ts` describes the objects that it takes and gives.

mod puzzle;
mod stages;
mod watcher;

use puzzle::{Puzzle, Task};
use serde::de::DeserializeOwned;
use stages::{Settings, Solvers};
use std::cell::RefCell;
use tilepdb::{Answer, Goal, Notation, RandomBoards};
use tilepdb_formats::moves::{self, Written};
use tilepdb_formats::records::{Fields, Format, Record, group, push_line};
use wasm_bindgen::prelude::*;
use watcher::Watcher;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = include_str!("types.d.ts");

/// The error is thrown as an `Error` with its message.
type Result<T> = std::result::Result<T, JsError>;

/// An object of the caller's, or the default for none.
fn from_js<T: DeserializeOwned + Default>(object: Option<js_sys::Object>) -> Result<T> {
    let Some(object) = object else { return Ok(T::default()) };
    let text = js_sys::JSON::stringify(&object).ok().and_then(|text| text.as_string());
    Ok(serde_json::from_str(&text.unwrap_or_default())?)
}

fn to_js(value: &serde_json::Value) -> JsValue {
    js_sys::JSON::parse(&value.to_string()).expect("it is JSON")
}

/// The fields that a command would write, and the verdict.
fn fields(record: &Record, groups: u16) -> serde_json::Value {
    let (fields, mut line) = (Fields::of(groups), Vec::new());
    push_line(&mut line, Format::Jsonl, &fields.columns(), &fields.values(record));
    let mut object: serde_json::Value = serde_json::from_slice(&line).expect("it is JSON");
    let verdict = record.verdict().or(record.message.clone()).unwrap_or_default();
    object["verdict"] = format!("{}: {verdict}", record.status.name()).into();
    object
}

/// Reads a puzzle, or throws the reader's message. What neither its settings nor its board's text state is taken from
/// `defaults`. With no board, it is the goal.
#[wasm_bindgen(js_name = readPuzzle, unchecked_return_type = "Reading")]
pub fn read_puzzle(
    #[wasm_bindgen(unchecked_param_type = "Puzzle")] puzzle: js_sys::Object,
    #[wasm_bindgen(unchecked_optional_param_type = "Puzzle")] defaults: Option<js_sys::Object>,
) -> Result<JsValue> {
    Ok(to_js(&from_js::<Puzzle>(Some(puzzle))?.read(&from_js(defaults)?)?.reading()?))
}

/// The first board of `pdb-solve generate` for a puzzle's size and goal: a uniform one, or the end of a walk.
#[wasm_bindgen(js_name = randomBoard)]
pub fn random_board(
    #[wasm_bindgen(unchecked_param_type = "Puzzle")] puzzle: js_sys::Object,
    seed: u32,
    walk: Option<u16>,
) -> Result<String> {
    let Task { goal, .. } = task(puzzle)?;
    let random = RandomBoards::new(goal.size(), &Goal::Board(goal), seed.into())?;
    Ok(walk
        .map_or_else(|| Ok(random.uniform(0)), |moves| random.walk(0, moves.into()))?
        .to_string())
}

/// The blank's moves from a puzzle's board, in the notation `blank`, `tile` or `numbers`.
#[wasm_bindgen(js_name = writeMoves)]
pub fn write_moves(
    #[wasm_bindgen(unchecked_param_type = "Puzzle")] puzzle: js_sys::Object,
    letters: &str,
    notation: &str,
    run_lengths: bool,
) -> Result<String> {
    let (board, notation) = (task(puzzle)?.board, notation.parse()?);
    let played = letters.parse::<Written>()?.play(&board, Notation::Blank);
    let text = moves::write(&board, &played.moves, notation);
    played.whole().map_err(|why| JsError::new(&why))?;
    Ok(if run_lengths && notation != Notation::Numbers {
        moves::with_run_lengths(&text)
    } else {
        text
    })
}

fn task(puzzle: js_sys::Object) -> Result<Task> {
    from_js::<Puzzle>(Some(puzzle))?.read(&Puzzle::default())
}

/// Keeps the tables that it builds, for as long as it lives.
#[wasm_bindgen]
#[derive(Default)]
pub struct Solver(RefCell<Solvers>);

#[wasm_bindgen]
impl Solver {
    /// A solver with no tables yet.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Solver {
        Solver::default()
    }

    /// Solves a puzzle on the calling thread.
    #[wasm_bindgen(unchecked_return_type = "Answer")]
    pub fn solve(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Puzzle")] puzzle: js_sys::Object,
        #[wasm_bindgen(unchecked_optional_param_type = "Settings")] settings: Option<
            js_sys::Object,
        >,
        #[wasm_bindgen(unchecked_optional_param_type = "Watcher")] watcher: Option<js_sys::Object>,
    ) -> Result<JsValue> {
        let (task, settings) = (task(puzzle)?, from_js::<Settings>(settings)?);
        let record = self.0.try_borrow_mut()?.solve(&task, &settings, &Watcher::new(watcher))?;
        Ok(to_js(&fields(&record, group::SOLVE)))
    }

    /// Grades the blank's moves from a puzzle's board. By default it uses the large tables only if they are built.
    #[wasm_bindgen(unchecked_return_type = "Grade")]
    pub fn grade(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Puzzle")] puzzle: js_sys::Object,
        moves: &str,
        #[wasm_bindgen(unchecked_optional_param_type = "Settings")] settings: Option<
            js_sys::Object,
        >,
        #[wasm_bindgen(unchecked_optional_param_type = "Watcher")] watcher: Option<js_sys::Object>,
    ) -> Result<JsValue> {
        let (task, settings) = (task(puzzle)?, from_js::<Settings>(settings)?);
        let grade =
            self.0.try_borrow_mut()?.grade(&task, moves, &settings, &Watcher::new(watcher))?;
        let mut record = task.record();
        grade.fill(&mut record, Notation::Blank);
        Ok(to_js(&fields(&record, group::GRADE)))
    }
}
