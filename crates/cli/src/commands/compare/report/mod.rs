//! `--report` and `--figures`: a comparison as one page, and its charts as files.
//!
//! Invariant: the page has no script and loads nothing, and text from the input is escaped.

mod charts;
mod figure;
mod html;

use super::print::error_note;
use crate::args::Shared;
use crate::output::Output;
use anyhow::Result;
use figure::Figure;
use html::{escape, key, section};
use tilepdb::{Board, Comparison, ComparisonRow, Instance, Status, Trial};
use tilepdb_formats::text::shell_word;
use tilepdb_formats::units::{counted, show_count};

/// The boards that the page lists one by one. `--records` has them all.
const MOST_BOARDS: usize = 200;

pub struct Report<'a> {
    comparison: &'a Comparison,
    boards: &'a [Instance],
    series: &'a [ComparisonRow],
    distances: Vec<Option<u32>>,
    figures: [Figure; 4],
}

/// The files of `--figures`, in the order in which [`Report::write_figures`] takes them.
pub fn file_names() -> impl Iterator<Item = String> {
    figure::NAMES.into_iter().flat_map(|name| [format!("{name}.svg"), format!("{name}.csv")])
}

fn summary(comparison: &Comparison) -> String {
    let lines = comparison.cells(false);
    let rows = lines[1..].iter().enumerate().map(|(row, cells)| {
        [key(row, &cells[0])].into_iter().chain(cells[1..].iter().map(|c| escape(c))).collect()
    });
    let table = html::table(lines[0].iter().map(|title| escape(title)).collect(), rows);
    let notes = comparison.notes().into_iter().map(|note| ("note", note));
    let notes = notes.chain(error_note(comparison).map(|note| ("error", note)));
    let notes = notes.map(|(class, note)| format!("<p class=\"{class}\">{}</p>\n", escape(&note)));
    format!("<section>{table}{}</section>\n", String::from_iter(notes))
}

impl<'a> Report<'a> {
    /// `series` are the rows of the comparison, and `boards` its boards with their goals.
    pub fn new(
        comparison: &'a Comparison,
        series: &'a [ComparisonRow],
        boards: &'a [Instance],
    ) -> Result<Self> {
        let distances = comparison.distances();
        Ok(Report {
            comparison,
            boards,
            series,
            figures: figure::all(series, &distances)?,
            distances,
        })
    }

    /// A figure without data gets no files, and loses any that an earlier run left.
    pub fn write_figures(&self, files: Vec<Output>) -> Result<()> {
        let mut files = files.into_iter();
        for figure in &self.figures {
            let Some((svg, data)) = files.next().zip(files.next()) else { break };
            if figure.rows.is_empty() {
                [svg, data].into_iter().try_for_each(Output::remove)?;
            } else {
                svg.put(figure.svg(self.series).as_bytes())?;
                figure.write_data(data.begun()?, self.series, self.boards)?;
            }
        }
        Ok(())
    }

    pub fn page(&self, shared: &Shared) -> String {
        let mut sizes =
            Vec::from_iter(self.boards.iter().map(|case| case.board.size().to_string()));
        sizes.sort_unstable();
        sizes.dedup();
        let (rows, count) =
            (counted(self.series.len(), "row"), counted(self.boards.len(), "board"));
        let subject = format!("{rows} on {count} of size {}", sizes.join(", "));
        let [nodes, times, tables, values] = self.figures.each_ref().map(|it| self.section(it));
        let parts = [
            summary(self.comparison),
            format!("<div class=\"pair\">{nodes}{times}{tables}{}</div>", self.partitions()),
            values,
            self.boards(),
            provenance(shared),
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

    fn section(&self, Figure { title, text, rows, charts, has_panels, .. }: &Figure) -> String {
        let keys = rows.iter().map(|(row, _)| key(*row, &self.series[*row].label));
        if *has_panels || rows.is_empty() {
            let panels = keys.zip(charts).map(|(key, svg)| html::figure(&key, svg));
            return gallery(title, text, "panels", &String::from_iter(panels));
        }
        let (chart, legend) = (&charts[0], String::from_iter(keys));
        section(title, text, &format!("{chart}<div class=\"legend\">{legend}</div>"))
    }

    /// Each row's partitions, on the goal of the first board.
    fn partitions(&self) -> String {
        let (Instance { board, goal, .. }, mut figures) = (&self.boards[0], String::new());
        let Some(goal) = goal.as_ref().and_then(|goal| goal.board(board.size()).ok()) else {
            return figures;
        };
        let mut drawn = std::collections::HashSet::new();
        for (row, series) in self.series.iter().enumerate() {
            for partition in series.partitions.iter().filter(|&it| drawn.insert(it)) {
                figures +=
                    &html::figure(&key(row, &series.label), &partition_drawing(&goal, partition));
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
        let keys = self.series.iter().enumerate().map(|(row, series)| key(row, &series.label));
        let header = ["board", "length"].map(str::to_owned).into_iter().chain(keys).collect();
        let table = html::table(header, order.iter().take(MOST_BOARDS).map(line));
        let which = match order.len() {
            ..=MOST_BOARDS => "Nodes for each board, hardest first".to_owned(),
            _ => format!("Nodes for the {MOST_BOARDS} hardest boards"),
        };
        format!("<section><details><summary>{which}</summary>{table}</details></section>\n")
    }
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
                let colour = html::css_colour(pattern, 0.35);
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
fn provenance(shared: &Shared) -> String {
    // Under Python the process's arguments begin with the interpreter's own.
    let words = Vec::from_iter(std::env::args_os().map(|word| word.to_string_lossy().into_owned()));
    let program = words.iter().position(|word| word.contains("pdb-solve")).unwrap_or(0);
    let arguments =
        Vec::from_iter(words.iter().skip(program + 1).map(|word| shell_word(word))).join(" ");

    format!(
        "<section><h2>How this was made</h2><dl>\n\
         <dt>Command</dt><dd><code>pdb-solve {}</code></dd>\n<dt>Version</dt><dd>tilepdb {}</dd>\n\
         <dt>CPU</dt><dd>{}, {}</dd>\n</dl></section>\n",
        escape(&arguments),
        env!("CARGO_PKG_VERSION"),
        escape(&tilepdb_platform::cpu::describe()),
        counted(shared.threads(), "thread")
    )
}
