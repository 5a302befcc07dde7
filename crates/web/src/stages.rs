//! The searches of one call. By default small tables serve first, and those of `auto` are built only for a board that needs them.
//!
//! Invariant: the answer has the shortest solution and the highest lower bound of all the stages.

use crate::puzzle::Task;
use crate::watcher::{Watcher, clock};
use serde_json::json;
use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};
use tilepdb::{
    Answer, Board, Error, Grade, MemoryTables, Metric, Notation, Options, Progress, Search, Solver,
};
use tilepdb_formats::moves;
use tilepdb_formats::records::{Record, Status, group};

/// Up to so many cells the tables of `auto` are small.
const TINY_BOARD: usize = 10;
/// Up to so many, any board is soon solved in the fewest moves.
const SMALL_BOARD: usize = 16;
/// Up to so many, a proof is in reach.
const PROVABLE_BOARD: usize = 25;
/// The nodes that the small tables get before the large ones are built: about a second.
const TRIAL_NODES: u64 = 10_000_000;
/// A first solution of a larger board, which waits for no table and no automaton.
const FIRST_SEARCH: (&str, u64) = ("astar:weight=4", 200_000);
const MEMORY_LIMIT: u64 = 300_000_000;
/// Each open solver holds the lists of its kernels.
const MOST_SOLVERS: usize = 16;

#[derive(Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Settings {
    heuristic: Option<String>,
    search: Option<String>,
    node_limit: Option<u64>,
    memory_limit: Option<u64>,
    small_tables: bool,
}

/// What a solver is opened with.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Stage {
    heuristic: String,
    search: String,
    node_limit: Option<u64>,
    memory_limit: u64,
    may_build: bool,
}

/// A heuristic's text for the tiles whose goal cells have equal labels, counted from the corner nearest to the blank's.
fn tile_sets(goal: &Board, label: impl Fn(usize, usize) -> usize) -> String {
    let (rows, columns) = (goal.size().rows(), goal.size().columns());
    let from_blank = |place: usize, blank: usize, count: usize| {
        if 2 * blank < count { place } else { count - 1 - place }
    };
    let label = |cell: usize| {
        label(
            from_blank(cell / columns, goal.blank() / columns, rows),
            from_blank(cell % columns, goal.blank() % columns, columns),
        )
    };
    let mut cells = Vec::from_iter((0..rows * columns).filter(|&cell| cell != goal.blank()));
    cells.sort_by_key(|&cell| label(cell));
    let sets = cells.chunk_by(|&a, &b| label(a) == label(b));
    let list = |set: &[usize]| {
        Vec::from_iter(set.iter().map(|&cell| goal.tiles()[cell].to_string())).join(",")
    };
    Vec::from_iter(sets.map(list)).join("/")
}

/// A heuristic whose tables build in about a second.
fn small_heuristic(Task { goal, metric, partial, .. }: &Task) -> String {
    const PATTERNS: [&[u8; 4]; 4] = [b"aaab", b"aabb", b"aabb", b"cccb"];
    const CLASSES: [&[u8; 4]; 4] = [b"aaab", b"aabb", b"ccbb", b"ccdd"];
    let (rows, columns) = (goal.size().rows(), goal.size().columns());
    let of_4x4 = |labels: [&[u8; 4]; 4]| tile_sets(goal, |row, column| labels[row][column].into());
    let in_runs = |length| {
        tile_sets(goal, |row, column| if rows < columns { column * rows + row } else { row * columns + column } / length)
    };
    match metric {
        _ if rows * columns <= TINY_BOARD || rows.min(columns) == 1 => "auto".to_owned(),
        _ if !partial.is_whole() => "manhattan".to_owned(),
        Metric::MultiTile if (rows, columns) == (4, 4) => {
            format!("classes={}:compressed", of_4x4(CLASSES))
        }
        Metric::MultiTile if rows * columns > SMALL_BOARD => "manhattan".to_owned(),
        Metric::MultiTile => {
            format!("classes={}", in_runs(if rows * columns > 12 { 6 } else { 3 }))
        }
        _ if rows * columns > SMALL_BOARD => "linear-conflict".to_owned(),
        Metric::SingleTile if (rows, columns) == (4, 4) => format!("tiles={}", of_4x4(PATTERNS)),
        Metric::SingleTile => format!("tiles={}", in_runs(6)),
        _ => format!("tiles={}", in_runs(4)),
    }
}

/// The solvers that have been used, and the tables that they share.
#[derive(Default)]
pub struct Solvers {
    tables: MemoryTables,
    open: HashMap<Stage, Solver>,
    /// Whether a build of large tables has failed.
    lacks_memory: bool,
}

impl Solvers {
    fn solver(&mut self, stage: &Stage) -> Result<&Solver, Error> {
        if !self.open.contains_key(stage) {
            let settings = Solver::builder()
                .tables_in_memory(&self.tables)
                .clock(clock)
                .build_missing(stage.may_build);
            let settings = settings
                .heuristic(&stage.heuristic)
                .search(&stage.search)
                .memory_limit(stage.memory_limit);
            let solver = stage
                .node_limit
                .into_iter()
                .fold(settings, |it, nodes| it.node_limit(nodes))
                .open()?;
            if self.open.len() == MOST_SOLVERS {
                self.open.clear();
            }
            self.open.insert(stage.clone(), solver);
        }
        Ok(&self.open[stage])
    }

    /// Opens the tables of a stage's heuristic, and no others. The anytime search would also build those of `7-8`.
    fn prepare(
        &mut self,
        stage: &Stage,
        may_build: bool,
        task: &Task,
        options: &Options,
    ) -> Result<(), Error> {
        self.solver(&Stage { may_build, ..stage.clone() })?
            .estimate_with(&task.goal, options)
            .map(drop)
    }

    /// The stage that the settings name, or else that of the largest tables that need no long build.
    fn first_stage(&mut self, task: &Task, settings: &Settings, search: &str) -> Stage {
        let mut stage = Stage {
            heuristic: settings.heuristic.clone().unwrap_or("auto".to_owned()),
            search: settings.search.clone().unwrap_or(search.to_owned()),
            node_limit: settings.node_limit,
            memory_limit: settings.memory_limit.unwrap_or(MEMORY_LIMIT),
            may_build: false,
        };
        if settings.heuristic.is_none()
            && stage.search.parse().is_ok_and(Search::takes_heuristic)
            && matches!(self.prepare(&stage, false, task, &task.options()), Err(Error::Tables(_)))
        {
            stage.heuristic = small_heuristic(task);
        }
        stage
    }

    pub fn grade(
        &mut self,
        task: &Task,
        moves: &str,
        settings: &Settings,
        watcher: &Watcher,
    ) -> Result<Grade, Error> {
        let (stage, is_cancelled) =
            (self.first_stage(task, settings, "ida"), || watcher.is_cancelled());
        let options = task.options().cancel(&is_cancelled);
        self.prepare(&stage, true, task, &options)?;
        self.solver(&stage)?.grade_with(&task.board, moves, Notation::Blank, &options)
    }

    pub fn solve(
        &mut self,
        task: &Task,
        settings: &Settings,
        watcher: &Watcher,
    ) -> Result<Record, Error> {
        let best = Best {
            task,
            search: settings.search.as_ref(),
            watcher,
            record: Mutex::new(Record { status: Status::Limit, ..task.record() }),
        };
        let (is_cancelled, report) =
            (|| watcher.is_cancelled(), |progress: Progress| best.note(progress));
        match self.run_stages(
            settings,
            &best,
            &task.options().cancel(&is_cancelled).progress(&report),
        ) {
            Ok(()) | Err(Error::Cancelled) => {
                Ok(best.record.into_inner().unwrap_or_else(PoisonError::into_inner))
            }
            Err(error) => Err(error),
        }
    }

    fn run_stages(
        &mut self,
        settings: &Settings,
        best: &Best,
        options: &Options,
    ) -> Result<(), Error> {
        let (task, cells) = (best.task, best.task.board.size().cells());
        let first =
            self.first_stage(task, settings, if cells > SMALL_BOARD { "anytime" } else { "ida" });
        let within = |nodes: u64| Some(settings.node_limit.map_or(nodes, |limit| limit.min(nodes)));
        if first.search == "anytime" && settings.heuristic.is_none() && cells > SMALL_BOARD {
            let (heuristic, search) = (small_heuristic(task), FIRST_SEARCH.0.to_owned());
            if cells <= 36
                && self.run(
                    &Stage { heuristic, search, node_limit: within(FIRST_SEARCH.1), ..first },
                    best,
                    options,
                )?
            {
                return Ok(());
            }
        }
        let large = Stage { heuristic: "auto".to_owned(), ..first.clone() };
        let may_grow = settings.heuristic.is_none()
            && first != large
            && !settings.small_tables
            && !self.lacks_memory;
        if may_grow
            && (cells <= PROVABLE_BOARD || !task.partial.is_whole())
            && within(TRIAL_NODES) != settings.node_limit
        {
            // A heuristic without tables, whose name lists no tiles, gets a quarter of the nodes.
            let nodes = if first.heuristic.contains('=') { TRIAL_NODES } else { TRIAL_NODES / 4 };
            if self.run(&Stage { node_limit: Some(nodes), ..first.clone() }, best, options)? {
                return Ok(());
            }
            match self.prepare(&large, true, task, options) {
                Err(Error::Tables(_)) => {
                    self.lacks_memory = true;
                    best.watcher.report(&json!({"kind": "memory"}));
                }
                built => return built.and_then(|()| self.run(&large, best, options)).map(drop),
            }
        }
        self.run(&first, best, options).map(drop)
    }

    /// Returns whether nothing is left to find, or the search that the user named has ended without meeting a limit.
    fn run(&mut self, stage: &Stage, best: &Best, options: &Options) -> Result<bool, Error> {
        let mut record = best.task.record();
        let may_build = stage.search != "anytime";
        if !may_build {
            self.prepare(stage, true, best.task, options)?;
        }
        let solver = self.solver(&Stage { may_build, ..stage.clone() })?;
        let solution = solver.solve_with(&best.task.board, options)?;
        let has_ended = solution.stop.is_none() && best.search == Some(&stage.search);
        solution.fill(&mut record, Notation::Blank);
        Ok(best.offer(record) || has_ended)
    }
}

/// The answer so far.
struct Best<'a> {
    task: &'a Task,
    /// The search that the user named.
    search: Option<&'a String>,
    watcher: &'a Watcher,
    record: Mutex<Record>,
}

impl Best<'_> {
    fn note(&self, progress: Progress) {
        let mut record = self.task.record();
        match progress {
            Progress::Task { name, done, .. } => {
                self.watcher.report(&json!({"kind": "building", "name": name, "done": done}))
            }
            Progress::Search { generated, .. } => {
                self.watcher.report(&json!({"kind": "searching", "generated": generated}))
            }
            Progress::Best { moves, length, lower_bound, .. } => {
                let moves = Some(moves::write(&self.task.board, moves, Notation::Blank));
                self.offer(Record {
                    status: Status::Solved,
                    moves,
                    length: Some(length),
                    lower_bound: Some(lower_bound),
                    ..record
                });
            }
            Progress::Interrupted(solution) => {
                solution.clone().fill(&mut record, Notation::Blank);
                self.offer(record);
            }
            _ => {}
        }
    }

    /// Takes the result of a stage, or its state. Returns whether nothing is left to find.
    fn offer(&self, mut new: Record) -> bool {
        let mut best = self.record.lock().unwrap_or_else(PoisonError::into_inner);
        let before = (best.length, best.lower_bound);
        if best.length.is_some_and(|known| new.length.is_none_or(|length| length > known)) {
            (new.length, new.moves, new.reached) =
                (best.length, best.moves.take(), best.reached.take());
        }
        new.lower_bound = new.lower_bound.max(best.lower_bound);
        if new.length.is_some() {
            new.status =
                if new.length == new.lower_bound { Status::Optimal } else { Status::Solved };
            new.notation = Some(Notation::Blank);
        }
        *best = new;
        if best.status == Status::Solved && before != (best.length, best.lower_bound) {
            self.watcher
                .report(&json!({"kind": "best", "answer": crate::fields(&best, group::SOLVE)}));
        }
        matches!(best.status, Status::Optimal | Status::Unsolvable)
    }
}
