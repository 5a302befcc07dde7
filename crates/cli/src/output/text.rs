//! The text format: a row for each board of a batch, or a card for a lone board.
//!
//! A row stands by itself, because an output file takes rows as they finish and sorts them later.

use crate::input::located;
use std::sync::Arc;
use tilepdb::{Board, Metric, Notation, PartialGoal};
use tilepdb_formats::align::{self, Column};
use tilepdb_formats::answer;
use tilepdb_formats::records::{Forecast, Format, Kept, Record, Status, group, header_line};
use tilepdb_formats::text::{goal_and_metric, printable};
use tilepdb_formats::units::{counted, show_count, show_rough, show_seconds};

/// A longer name sticks out, and does not widen every later row.
const WIDEST_NAME: usize = 40;
/// A wider row would wrap on a usual terminal.
const WIDEST_ROW: usize = 100;
/// The wasted moves that a row lists by number. The line under it marks them all.
const MOST_NUMBERS: usize = 1000;
/// A larger board would not fit a terminal beside its goal.
const LARGEST_DRAWN: usize = 10;

type Task = (Arc<Board>, PartialGoal, Metric);

/// Names the goal and the metric: above a table, and again under each row that has others.
#[derive(Default)]
pub struct Title {
    /// The sentence of the first valid board.
    first: Option<String>,
    /// The latest task, and its sentence.
    latest: Option<(Task, String)>,
}

impl Title {
    fn sentence(&mut self, record: &Record) -> Option<&str> {
        let task = (record.goal.clone()?, record.partial(), record.metric);
        let known = self.latest.take().filter(|latest| latest.0 == task).map(|latest| latest.1);
        let sentence = known.unwrap_or_else(|| goal_and_metric([&*task.0], &task.1, task.2));
        Some(&self.latest.insert((task, sentence)).1)
    }

    /// Takes its sentence from this record, unless it has one.
    pub fn fit(&mut self, record: &Record) {
        if self.first.is_none() {
            self.first = self.sentence(record).map(str::to_owned);
        }
    }

    /// The line above the table. After this, a title that has no sentence gets none.
    pub fn line(&mut self) -> String {
        let sentence = self.first.get_or_insert_default();
        if sentence.is_empty() { String::new() } else { format!("{sentence}\n") }
    }

    /// The sentence of a record, if that is not the title's.
    pub fn exception(&mut self, record: &Record) -> Option<String> {
        self.sentence(record)?;
        let own = self.latest.as_ref().map(|latest| &latest.1);
        own.filter(|_| own != self.first.as_ref()).cloned()
    }
}

/// The columns of a batch.
pub struct Table {
    title: Title,
    /// Whether an id needs its file before it.
    several_files: bool,
    columns: Vec<Column>,
}

impl Table {
    /// With `bounds`, lengths may be above their lower bounds.
    pub fn new(several_files: bool, bounds: bool, groups: u16, kept: &[&'static str]) -> Table {
        let columns = [
            Some(Column::left("id").width(7)),
            Some(Column::left("status").width(10)),
            Some(Column::right("length")),
            bounds.then_some(Column::right("lower_bound")),
            Some(Column::right("h").width(4)),
            Some(Column::right("generated").width(15)),
            Some(Column::right("seconds").width(9)),
            (groups & group::BEST_MOVES != 0).then_some(Column::left("best_moves")),
        ];
        let kept = kept.iter().map(|&name| Column::left(name).width(10));
        let columns = columns.into_iter().flatten().chain(kept).chain([Column::left("moves")]);
        Table { title: Title::default(), several_files, columns: columns.collect() }
    }

    fn name(&self, record: &Record) -> String {
        let id = printable(&record.id);
        match record.file.as_deref().filter(|_| self.several_files) {
            Some(file) => format!("{} {id}", printable(file)),
            None => id.to_string(),
        }
    }

    pub fn fit(&mut self, record: &Record) {
        let name = self.name(record);
        self.columns[0].fit(&name, WIDEST_NAME);
        self.title.fit(record);
    }

    pub fn header(&mut self) -> Vec<u8> {
        [self.title.line().into_bytes(), header_line(Format::Text, &self.columns)].concat()
    }

    pub fn row(&mut self, record: &Record, groups: u16) -> String {
        let at_least = || record.lower_bound.map(|bound| format!(">={bound}"));
        let cell = |column: &Column| match column.name {
            "id" => Some(self.name(record)),
            "status" => Some(record.status.name().to_owned()),
            "length" => record.length.map(|length| length.to_string()).or_else(at_least),
            "lower_bound" => record.lower_bound.map(|bound| bound.to_string()),
            "h" => record.h.map(|h| h.to_string()),
            "generated" => record.generated.map(show_count),
            "seconds" => record.seconds.map(|seconds| format!("{seconds:.4}")),
            "best_moves" => record.best_moves.as_ref().map(|moves| moves.join(" ")),
            "moves" => Some(String::new()),
            name => Some(Kept::value_of(&record.kept, name).text()),
        };
        let mut cells = Vec::from_iter(
            self.columns.iter().map(|it| cell(it).unwrap_or_else(|| "-".to_owned())),
        );
        let without = align::line(&self.columns, &cells);
        let last = match (solution(record), explanation(record)) {
            (Some(moves), Some(why)) => format!("{moves}  ({why})"),
            (moves, why) => moves.cloned().or(why).unwrap_or_default(),
        };
        cells.last_mut().into_iter().for_each(|cell| cell.clone_from(&last));
        // What does not fit goes under the row, in one piece so that it can be copied.
        let (row, below) = match align::line(&self.columns, cells) {
            row if row.chars().count() <= WIDEST_ROW + 1 || last.is_empty() => (row, None),
            _ => (without, Some(last)),
        };
        let reached = record.reached.as_ref().map(|board| format!("reached: {board}"));
        let below = below
            .into_iter()
            .chain(reached)
            .chain(self.title.exception(record))
            .chain(details(record, groups));
        row + &String::from_iter(below.map(|line| format!("    {line}\n")))
    }
}

/// Its solution, or else the one that its search held when it was stopped.
fn solution(record: &Record) -> Option<&String> {
    record.moves.as_ref().or(record.upper_bound_moves.as_ref())
}

/// The line under a graded solution that wastes steps.
pub fn marked_solution(record: &Record) -> Option<String> {
    let wasted = record.wasted.as_ref().filter(|wasted| !wasted.is_empty())?;
    let written = answer::read(record.solution.as_ref()?).ok()?;
    Some(format!("    wasted in brackets: {}\n", written.with_brackets(wasted)))
}

/// `move 1` or `moves 1 5`, so that the numbers are not taken for a count.
pub fn numbered_moves(numbers: &[u32]) -> String {
    let (shown, rest) = numbers.split_at(numbers.len().min(MOST_NUMBERS));
    let listed = String::from_iter(shown.iter().map(|number| format!(" {number}")));
    let more = if rest.is_empty() {
        String::new()
    } else {
        format!(" and {} more", show_count(rest.len() as u64))
    };
    ["none", "move", "moves"][numbers.len().min(2)].to_owned() + &listed + &more
}

/// The record's message; for a line that is no board, with its place.
pub fn explanation(record: &Record) -> Option<String> {
    let message = record.message.as_ref()?;
    let message =
        if record.status == Status::Invalid { located(record, message) } else { message.clone() };
    Some(printable(&message).to_string())
}

/// The lines that `--all` and `--iterations` add.
fn details(record: &Record, groups: u16) -> Vec<String> {
    let mut lines = Vec::new();
    if let Some(solutions) = &record.solutions {
        let count = counted(solutions.len(), "shortest solution");
        lines.push(match record.more_solutions == Some(true) {
            true => format!("the first {count}; there are more, which --max-solutions lists:"),
            false => format!("{count}:"),
        });
        lines.extend(solutions.iter().map(|moves| format!("  {moves}")));
    }
    if groups & group::ITERATIONS != 0 && !record.iterations.is_empty() {
        let columns = [
            Column::right("bound"),
            Column::right("generated").width(17),
            Column::right("expanded").width(17),
            Column::left(""),
        ];
        let rows = record.iterations.iter().map(|it| {
            let mark = if it.unfinished { "unfinished" } else { "" };
            [
                it.bound.to_string(),
                show_count(it.generated),
                show_count(it.expanded),
                mark.to_owned(),
            ]
        });
        let rows = [columns.map(|column| column.name.to_owned())].into_iter().chain(rows);
        lines.extend(rows.map(|cells| align::line(&columns, cells).trim_end().to_owned()));
    }
    lines
}

/// The lines that `--forecast` adds under a row.
pub fn forecast(iterations: &[Forecast]) -> String {
    let columns = [
        Column::right("bound").width(9),
        Column::right("generated"),
        Column::right("time").width(12),
        Column::right("in all").width(12),
    ];
    let rows = iterations.iter().scan(0.0, |total, it| {
        *total += it.seconds;
        Some([
            it.bound.to_string(),
            show_rough(it.generated as f64),
            show_seconds(it.seconds),
            show_seconds(*total),
        ])
    });
    let header = (!iterations.is_empty()).then(|| columns.map(|column| column.name.to_owned()));
    header.into_iter().chain(rows).map(|cells| align::line(&columns, cells)).collect()
}

/// A lone board beside its goal, or beside the board where the solution of a partial goal ends, and its answer in words.
pub fn card(record: &Record, groups: u16) -> String {
    let mut lines = Vec::new();
    let partial = record.partial();
    let end = if partial.is_whole() { record.goal.as_deref() } else { record.reached.as_ref() };
    let drawn = record
        .board
        .as_ref()
        .zip(end)
        .filter(|(it, _)| it.size().rows().max(it.size().columns()) <= LARGEST_DRAWN);
    if let Some((board, end)) = drawn {
        for (row, (from, to)) in draw(board).zip(draw(end)).enumerate() {
            let arrow = if row == (board.size().rows() - 1) / 2 { "->" } else { "  " };
            lines.push(format!("{from}    {arrow}   {to}"));
        }
        lines.push(String::new());
    }
    if drawn.is_none() || !partial.is_whole() {
        lines.extend(
            record.goal.as_deref().map(|goal| goal_and_metric([goal], &partial, record.metric)),
        );
    }
    let status = record.status.name();
    let mut sentences = record.verdict().into_iter().chain(explanation(record));
    lines.push(format!("{status}: {}", sentences.next().unwrap_or_default()));
    lines.extend(sentences);
    if let Some(moves) = solution(record).filter(|moves| !moves.is_empty()) {
        let meaning = match record.notation.unwrap_or_default() {
            Notation::Blank => "the blank goes",
            Notation::Tile => "the tiles go",
            _ => "slide the tiles",
        };
        lines.push(format!("{meaning}: {moves}"));
        lines.extend(
            record.best_moves.iter().map(|best| format!("best first moves: {}", best.join(" "))),
        );
    }
    lines.extend(
        record
            .reached
            .as_ref()
            .filter(|_| drawn.is_none())
            .map(|board| format!("reached: {board}")),
    );
    let kept = |name| format!("{}: {}", printable(name), Kept::value_of(&record.kept, name).text());
    lines.extend(record.kept.iter().map(|it| kept(it.name)));
    lines.extend(details(record, groups));
    if let (Some(search), Some(heuristic)) = (&record.search, &record.heuristic)
        && let (Some(h), Some(generated), Some(seconds)) =
            (record.h, record.generated, record.seconds)
    {
        let (nodes, time) = (counted(generated, "node"), show_seconds(seconds));
        let expanded = show_count(record.expanded.unwrap_or(0));
        lines.push(format!("search: {search} with {heuristic} (h = {h}), {nodes} generated and {expanded} expanded in {time}"));
    }
    lines.join("\n") + "\n"
}

fn draw(board: &Board) -> impl Iterator<Item = String> {
    let width = (board.size().cells() - 1).to_string().len() + 1;
    board.tiles().chunks(board.size().columns()).map(move |row| {
        let cell = |&tile: &u32| if tile == 0 { ".".to_owned() } else { tile.to_string() };
        row.iter().map(|tile| format!("{:>width$}", cell(tile))).collect()
    })
}
