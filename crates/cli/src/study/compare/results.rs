//! Rows from another program's records, in JSON Lines, CSV or TSV.
//!
//! Invariant: a record counts for a board only if its tiles are that board's, and its size and goal
//! too where it states them. Ids and order mean nothing.

use crate::common::terminal;
use crate::common::units::{parse_count, show_plural};
use anyhow::{Context, Result, anyhow, bail, ensure};
use serde_json::Value;
use std::collections::HashMap;
use std::path::Path;
use tilepdb::comparing::{Case, Series, Trial};
use tilepdb::{Board, Size, Status};
use tilepdb_notation::moves::{Notation, Written};
use tilepdb_notation::text::from_csv_safe;
use tilepdb_notation::{ReadOptions, parse_board, parse_goal};

/// The fields of one record that have a value, as text.
#[derive(Default)]
struct Fields(HashMap<String, String>);

/// One row for each heuristic and search that the file names.
pub fn read(path: &Path, cases: &[Case]) -> Result<Vec<Series>> {
    let file = path.display().to_string();
    let text = std::fs::read_to_string(path).with_context(|| format!("cannot read {file}"))?;
    let records = records(text.trim_start_matches('\u{feff}'))
        .map_err(|(line, cause)| anyhow!("{file}, line {line}: {cause}"))?;
    let mut join = Join::new(file.clone(), cases);
    let mut strays = 0;
    for (line, fields) in &records {
        let used = join.add(fields).with_context(|| format!("{file}, line {line}"))?;
        strays += u64::from(!used);
    }
    ensure!(!join.rows.is_empty(), "{file}: no record has the board and goal of an input board");
    if strays > 0 {
        let strays = show_plural(strays, "record");
        terminal::note(format_args!("{file}: left out {strays} of other boards or goals"));
    }
    Ok(join.rows)
}

/// The records with their lines, or the line that is not one and why.
fn records(text: &str) -> Result<Vec<(usize, Fields)>, (usize, String)> {
    let (mut records, mut goal, mut header) = (Vec::new(), None, None);
    for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()) {
        if let Some(comment) = line.strip_prefix('#') {
            goal = comment.trim().strip_prefix("goal:").map(str::trim).or(goal);
            continue;
        }
        let mut fields = Fields::default();
        fields.set("goal", goal.unwrap_or_default());
        if header.is_none() && line.trim_start().starts_with(['{', '[']) {
            let object: serde_json::Map<_, _> = serde_json::from_str(line)
                .map_err(|_| (number, "not one whole JSON object".to_owned()))?;
            for (name, value) in object {
                match value {
                    Value::Null => {}
                    Value::String(text) => fields.set(&name, &text),
                    other => fields.set(&name, &other.to_string()),
                }
            }
        } else if let Some((delimiter, names)) = &header {
            let (names, cells): (&Vec<String>, _) = (names, cells(line, *delimiter));
            if cells.len() != names.len() {
                return Err((number, format!("{} fields, not {}", cells.len(), names.len())));
            }
            names.iter().zip(&cells).for_each(|(name, cell)| fields.set(name, from_csv_safe(cell)));
        } else {
            let delimiter = if line.contains('\t') { b'\t' } else { b',' };
            header = Some((delimiter, cells(line, delimiter)));
            continue;
        }
        records.push((number, fields));
    }
    Ok(records)
}

fn cells(line: &str, delimiter: u8) -> Vec<String> {
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).delimiter(delimiter).buffer_capacity(512);
    let row = builder.from_reader(line.as_bytes()).into_records().flatten().next();
    row.iter().flatten().map(str::to_owned).collect()
}

impl Fields {
    fn set(&mut self, name: &str, value: &str) {
        if !value.trim().is_empty() {
            self.0.insert(name.trim().to_lowercase(), value.trim().to_owned());
        }
    }

    fn text(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    fn count<T: TryFrom<u64>>(&self, name: &str) -> Result<Option<T>> {
        let parse = |text: &str| {
            let count = parse_count(text).ok().and_then(|count| count.try_into().ok());
            count.with_context(|| format!("the field {name} is not a count: {text:?}"))
        };
        self.text(name).map(parse).transpose()
    }

    fn trial(&self) -> Result<Trial> {
        let length = self.count("length")?;
        let status = match (self.text("status"), length) {
            (None | Some("optimal"), Some(_)) => Some(Status::Optimal),
            (Some("solved"), Some(_)) => Some(Status::Solved),
            (Some("unsolvable"), None) => Some(Status::Unsolvable),
            (Some("limit"), None) => Some(Status::Limit),
            (None | Some("solvable"), None) => None,
            (Some(status @ ("optimal" | "solved")), None) => bail!("{status}, but with no length"),
            (Some(status), _) => bail!(
                "the status must be optimal or solved with a length, and limit or unsolvable \
                 without one, not {status:?}"
            ),
        };
        let seconds = self.text("seconds").map(|text| {
            let seconds = text.parse().ok().filter(|seconds| (0.0..1e12).contains(seconds));
            seconds.with_context(|| format!("the field seconds is not a time: {text:?}"))
        });
        Ok(Trial {
            status,
            length,
            lower_bound: self.count("lower_bound")?,
            h: self.count("h")?,
            generated: self.count("generated")?,
            expanded: self.count("expanded")?,
            seconds: seconds.transpose()?,
        })
    }

    /// Replays the moves, if the record says how they are written.
    fn check_moves(&self, case: &Case, length: Option<u32>) -> Result<()> {
        let named = |notation: &Notation| Some(notation.name()) == self.text("notation");
        let notation = Notation::ALL.into_iter().find(named);
        let (Some(moves), Some(notation), Some(length)) = (self.text("moves"), notation, length)
        else {
            return Ok(());
        };
        let played = moves.parse::<Written>()?.play(&case.board, notation);
        let solves = played.illegal.is_none() && played.end == *case.goal;
        let is_whole = solves && played.moves.len() == length as usize;
        ensure!(is_whole, "its moves are not a solution of {length} moves");
        Ok(())
    }
}

struct Join<'a> {
    file: String,
    cases: &'a [Case],
    places: HashMap<&'a Board, Vec<usize>>,
    /// A board on one line may have any of these shapes.
    sizes: Vec<Size>,
    rows: Vec<Series>,
}

impl<'a> Join<'a> {
    fn new(file: String, cases: &'a [Case]) -> Join<'a> {
        let mut places = HashMap::<_, Vec<_>>::new();
        for (place, case) in cases.iter().enumerate() {
            places.entry(&case.board).or_default().push(place);
        }
        let mut sizes = Vec::from_iter(cases.iter().map(|case| case.board.size()));
        sizes.sort_unstable();
        sizes.dedup();
        Join { file, cases, places, sizes, rows: Vec::new() }
    }

    /// The places of the boards that a record is about.
    fn find(&self, fields: &Fields) -> Result<Vec<usize>> {
        let text = fields.text("board").context("there is no field named board")?;
        let stated: Option<Size> = fields.text("size").map(str::parse).transpose()?;
        let parse = |size| parse_board(text, ReadOptions { size, positions: false });
        let sizes = stated.as_ref().map_or(&self.sizes[..], std::slice::from_ref);
        let boards = Vec::from_iter(sizes.iter().filter_map(|&size| parse(Some(size)).ok()));
        if boards.is_empty() {
            parse(stated).context("the field board is wrong")?;
        }
        let mut found = Vec::new();
        for board in boards {
            let goal = fields.text("goal").map(|text| -> Result<Board> {
                Ok(parse_goal(text, Some(board.size()))?.board(board.size())?)
            });
            let goal = goal.transpose().context("the field goal is wrong")?;
            let has_goal = |&&place: &&usize| goal.iter().all(|g| *g == *self.cases[place].goal);
            found.extend(self.places.get(&board).into_iter().flatten().filter(has_goal));
        }
        let is_one_task = found
            .windows(2)
            .all(|pair: &[usize]| self.cases[pair[0]].goal == self.cases[pair[1]].goal);
        ensure!(is_one_task, "the input has this board with several sizes or goals; state them");
        Ok(found)
    }

    /// Whether the record is about a board of the comparison.
    fn add(&mut self, fields: &Fields) -> Result<bool> {
        if fields.text("status") == Some("invalid") {
            return Ok(false);
        }
        let (places, trial) = (self.find(fields)?, fields.trial()?);
        let Some(&first) = places.first() else { return Ok(false) };
        fields.check_moves(&self.cases[first], trial.length)?;
        let heuristic = fields.text("heuristic").unwrap_or(&self.file).to_owned();
        let search = fields.text("search").map(str::to_owned);
        let is_its = |row: &Series| row.heuristic == heuristic && row.search == search;
        let row = self.rows.iter().position(is_its).unwrap_or_else(|| {
            let (source, trials) = (self.file.clone(), vec![Trial::default(); self.cases.len()]);
            let source = Some(source);
            self.rows.push(Series { heuristic, search, source, trials, ..Series::default() });
            self.rows.len() - 1
        });
        let row = &mut self.rows[row];
        row.searched |= trial.status.is_some_and(|status| status != Status::Unsolvable);
        let earlier = row.trials[first];
        for (one, other) in [(earlier, trial), (trial, earlier)] {
            let denial = one.length.and_then(|length| Some((length, other.denies(length)?)));
            if let Some((length, denial)) = denial {
                bail!("one record solves this board in {length} moves, and another {denial}");
            }
        }
        if earlier.length.is_none() {
            places.iter().for_each(|&place| row.trials[place] = trial);
        }
        Ok(true)
    }
}
