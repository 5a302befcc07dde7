//! `--report` and `--figures`: a comparison as one page, and its charts as files.
//!
//! Invariant: the page has no script and loads nothing, text from the input is escaped, and no folder
//! of the user's is named.

mod charts;
mod figure;
mod html;
mod look;

use super::print::error_note;
use anyhow::Result;
use figure::Figure;
use html::{escape, key, section};
use look::Looks;
use std::path::Path;
use tilepdb::{Board, Comparison, ComparisonRow, Instance, Status, Trial};
use tilepdb_formats::text::{printable, shell_word};
use tilepdb_formats::units::{counted, show_count};

/// The boards that the page lists one by one. `--records` has them all.
const MOST_BOARDS: usize = 200;

pub struct Report<'a> {
    comparison: &'a Comparison,
    boards: Vec<Instance>,
    series: Vec<ComparisonRow>,
    names: OwnNames,
    looks: Looks,
    distances: Vec<Option<u32>>,
    figures: [Figure; 5],
}

/// How a comparison was run.
pub struct Origin<'a> {
    /// Every file and folder that the command names.
    pub paths: Vec<&'a Path>,
    /// The arguments of `pdb-solve`, unless it was run from Python.
    pub words: Option<&'a [String]>,
    pub threads: usize,
}

/// Each path of the command with its last component, the longest first.
struct OwnNames(Vec<(String, String)>);

impl OwnNames {
    fn of<'a>(paths: impl Iterator<Item = &'a Path>) -> OwnNames {
        let text = |path: &Path| printable(&path.to_string_lossy()).into_owned();
        let pair = |path: &Path| Some((text(path), text(path.components().next_back()?.as_ref())));
        let mut pairs = Vec::from_iter(paths.filter_map(pair).filter(|(path, name)| path != name));
        pairs.sort_by_key(|(path, _)| std::cmp::Reverse(path.len()));
        OwnNames(pairs)
    }

    /// Some text with the files' own names in place of their paths.
    fn within(&self, text: &str) -> String {
        self.0
            .iter()
            .fold(printable(text).into_owned(), |text, (path, name)| text.replace(path, name))
    }
}

/// The files of `--figures`, in the order in which [`Report::figure_files`] gives them.
pub fn file_names() -> impl Iterator<Item = String> {
    figure::NAMES.into_iter().flat_map(|name| [format!("{name}.svg"), format!("{name}.csv")])
}

fn summary(comparison: &Comparison, names: &OwnNames, looks: &Looks) -> String {
    let lines = comparison.cells(false);
    let rows = lines[1..].iter().enumerate().map(|(row, cells)| {
        [key(&looks.key(row))].into_iter().chain(cells[1..].iter().map(|c| escape(c))).collect()
    });
    let table = html::table(lines[0].iter().map(|title| escape(title)).collect(), rows);
    let notes = comparison.notes().into_iter().map(|note| ("note", note));
    let notes = notes.chain(error_note(comparison).map(|note| ("error", note)));
    let notes = notes.map(|(class, note)| {
        format!("<p class=\"{class}\">{}</p>\n", escape(&names.within(&note)))
    });
    format!("<section>{table}{}</section>\n", String::from_iter(notes))
}

impl<'a> Report<'a> {
    pub fn new(comparison: &'a Comparison, origin: &Origin) -> Result<Self> {
        let (series, mut boards, names) = (
            comparison.rows(),
            comparison.boards().to_vec(),
            OwnNames::of(origin.paths.iter().copied()),
        );
        let looks = Looks::new(&series, |name| names.within(name));
        // With several files, an id begins with its file's path.
        for board in boards.iter_mut().filter(|board| board.id.contains(std::path::is_separator)) {
            board.id = names.within(&board.id);
        }
        let distances = comparison.distances();
        let figures = figure::all(&series, &looks, &distances)?;
        Ok(Report { comparison, boards, series, names, looks, figures, distances })
    }

    /// The contents of each figure's files. One without data has none.
    pub fn figure_files(&self) -> Result<Vec<Option<Vec<u8>>>> {
        let mut files = Vec::new();
        for figure in &self.figures {
            let (has_data, mut data) = (!figure.rows.is_empty(), Vec::new());
            figure.write_data(&mut data, &self.looks, &self.boards)?;
            files.extend([has_data.then(|| figure.svg().into_bytes()), has_data.then_some(data)]);
        }
        Ok(files)
    }

    pub fn page(&self, origin: &Origin) -> String {
        let mut sizes =
            Vec::from_iter(self.boards.iter().map(|case| case.board.size().to_string()));
        sizes.sort_unstable();
        sizes.dedup();
        let (rows, count) =
            (counted(self.series.len(), "row"), counted(self.boards.len(), "board"));
        let subject = format!("{rows} on {count} of size {}", sizes.join(", "));
        let [lengths, nodes, times, tables, values] = self.figures.each_ref().map(figure_section);
        let parts = [
            summary(self.comparison, &self.names, &self.looks),
            format!(
                "<div class=\"pair\">{lengths}{nodes}{times}{tables}{}</div>",
                self.partitions()
            ),
            values,
            self.boards(),
            provenance(origin, &self.names),
        ];
        format!(
            "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta http-equiv=\"Content-Security-Policy\" \
         content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
         <title>{subject}</title>\n<style>\n{}</style></head>\n<body><main>\n\
         <header><h1>Heuristics compared</h1><p>{subject}</p></header>\n{}</main></body></html>\n",
            include_str!("style.css"),
            parts.concat()
        )
    }

    /// Each row's partitions, on the goal of the first board.
    fn partitions(&self) -> String {
        let (Instance { board, goal, .. }, mut figures) = (&self.boards[0], String::new());
        let Ok(goal) = goal.clone().unwrap_or_default().board(board.size()) else { return figures };
        let mut drawn = std::collections::HashSet::new();
        for (row, series) in self.series.iter().enumerate() {
            for partition in series.partitions.iter().filter(|&it| drawn.insert(it)) {
                figures += &html::figure(
                    &key(&self.looks.heuristic_key(row)),
                    &partition_drawing(&goal, partition),
                );
            }
        }
        let text = "The goal, with a colour for each pattern. A grey tile is in none.";
        gallery("Partitions", text, "boards", &figures)
    }

    /// The boards that met a limit, then those with the most nodes.
    fn boards(&self) -> String {
        let hardness = |board: usize| {
            let trials = self.series.iter().map(|series| &series.trials[board]);
            trials.map(|trial| (trial.status == Some(Status::Limit), trial.generated)).max()
        };
        let mut order = Vec::from_iter(0..self.boards.len());
        order.sort_by_cached_key(|&board| std::cmp::Reverse(hardness(board)));
        let outcome = |trial: &Trial| match (trial.status, trial.generated, trial.h) {
            (Some(status @ (Status::Limit | Status::Unsolvable)), ..) => status.to_string(),
            (_, Some(nodes), _) => show_count(nodes),
            (.., Some(h)) => format!("h = {h}"),
            _ => "-".to_owned(),
        };
        let line = |&board: &usize| {
            let distance = self.distances[board].map_or("-".to_owned(), |d| d.to_string());
            let outcomes = self.series.iter().map(|series| outcome(&series.trials[board]));
            [escape(&self.boards[board].id), distance].into_iter().chain(outcomes).collect()
        };
        let keys = (0..self.series.len()).map(|row| key(&self.looks.key(row)));
        let header = ["board", "length"].map(str::to_owned).into_iter().chain(keys).collect();
        let table = html::table(header, order.iter().take(MOST_BOARDS).map(line));
        let which = match order.len() {
            ..=MOST_BOARDS => "Nodes for each board, hardest first".to_owned(),
            _ => format!("Nodes for the {MOST_BOARDS} hardest boards"),
        };
        format!("<section><details><summary>{which}</summary>{table}</details></section>\n")
    }
}

fn figure_section(Figure { title, text, keys, charts, has_panels, .. }: &Figure) -> String {
    if *has_panels || keys.is_empty() {
        let panels = keys.iter().map(key).zip(charts).map(|(key, svg)| html::figure(&key, svg));
        return gallery(title, text, "panels", &String::from_iter(panels));
    }
    let (chart, legend) = (&charts[0], String::from_iter(keys.iter().map(key)));
    section(title, text, &format!("{chart}<div class=\"legend\">{legend}</div>"))
}

fn gallery(title: &str, text: &str, class: &str, figures: &str) -> String {
    if figures.is_empty() {
        return String::new();
    }
    section(title, text, &format!("<div class=\"{class}\">{figures}</div>"))
}

fn partition_drawing(goal: &Board, patterns: &[Vec<u32>]) -> String {
    let cells = goal.tiles().iter().map(|tile| {
        match patterns.iter().position(|pattern| pattern.contains(tile)) {
            _ if *tile == 0 => "<span class=\"blank\"></span>".to_owned(),
            Some(pattern) => {
                let colour = html::css_colour(look::colour(pattern), 0.35);
                format!("<span style=\"background:{colour}\">{tile}</span>")
            }
            None => format!("<span>{tile}</span>"),
        }
    });
    let (columns, cells) = (goal.size().columns(), String::from_iter(cells));
    format!(
        "<div class=\"board\" style=\"grid-template-columns:repeat({columns},auto)\">{cells}</div>"
    )
}

/// The command, the version and the machine.
fn provenance(origin: &Origin, names: &OwnNames) -> String {
    let word = |word: &String| format!(" {}", shell_word(&names.within(word)));
    let command = origin.words.map_or("tilepdb.compare".to_owned(), |words| {
        "pdb-solve".to_owned() + &String::from_iter(words.iter().map(word))
    });
    format!(
        "<section><h2>How this was made</h2><dl>\n\
         <dt>Command</dt><dd><code>{}</code></dd>\n<dt>Version</dt><dd>tilepdb {}</dd>\n\
         <dt>CPU</dt><dd>{}, {}</dd>\n</dl></section>\n",
        escape(&command),
        env!("CARGO_PKG_VERSION"),
        escape(&tilepdb_platform::cpu::describe()),
        counted(origin.threads, "thread")
    )
}
