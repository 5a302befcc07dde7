//! The table in each format. Invariant: a name or an id is only ever text, never markup.

use crate::common::records::{Column, Format, Value, Writer};
use crate::common::terminal;
use anyhow::{Context, Result};
use std::io::Write;
use std::path::Path;
use tilepdb::Comparison;
use tilepdb::comparing::Sheet;

const FIELDS: &str = "heuristic boards solved compared mean_h mean_length mean_generated \
    mean_expanded seconds table_bytes limited nodes_per_second ratio build_seconds search source";

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Style {
    /// Aligned for reading
    Text,
    /// One JSON object a row
    Jsonl,
    /// Comma-separated values under a header
    Csv,
    /// A pipe table
    Markdown,
    /// A tabular that needs no package
    Latex,
}

impl Style {
    pub fn of_path(path: &Path) -> Option<Style> {
        match (Format::of_path(path), path.extension()?.to_str()?.to_ascii_lowercase().as_str()) {
            (Some(Format::Jsonl), _) => Some(Style::Jsonl),
            (Some(Format::Csv), _) => Some(Style::Csv),
            (_, "md" | "markdown") => Some(Style::Markdown),
            (_, "tex") => Some(Style::Latex),
            _ => None,
        }
    }
}

/// Formats for programs have no place for the notes, which then go to standard error.
pub fn table(
    mut out: Box<dyn Write + Send>,
    style: Style,
    comparison: &Comparison,
    sheet: &Sheet,
    quiet: bool,
) -> Result<()> {
    let text = match style {
        Style::Text => format!("{sheet}\n"),
        Style::Markdown => markdown(sheet),
        Style::Latex => latex(sheet),
        Style::Jsonl | Style::Csv => {
            records(
                out,
                if style == Style::Csv { Format::Csv } else { Format::Jsonl },
                comparison,
            )?;
            sheet
                .notes
                .iter()
                .filter(|note| !quiet && !Sheet::is_error(note))
                .for_each(terminal::note);
            return Ok(());
        }
    };
    out.write_all(text.as_bytes()).context("cannot write the results")
}

fn records(out: Box<dyn Write + Send>, format: Format, comparison: &Comparison) -> Result<()> {
    let columns = Vec::from_iter(FIELDS.split(' ').map(Column::left));
    let mut writer = Writer::new(out, format, &columns);
    for (row, series) in comparison.rows().into_iter().zip(comparison.parts().1) {
        let values: [Value; 16] = [
            row.heuristic.into(),
            row.boards.into(),
            row.solved.into(),
            row.compared.into(),
            row.mean_h.into(),
            row.mean_length.into(),
            row.mean_generated.into(),
            row.mean_expanded.into(),
            row.seconds.into(),
            row.table_bytes.into(),
            row.limited.into(),
            row.nodes_per_second.into(),
            row.ratio.into(),
            row.build_seconds.into(),
            series.search.as_deref().into(),
            series.source.as_deref().into(),
        ];
        writer.write(&values)?;
    }
    writer.flush()
}

fn markdown(sheet: &Sheet) -> String {
    let escape = |text: &str| {
        let guard = |c: char| "\\`*_[]<>|&~$#".contains(c).then_some('\\').into_iter().chain([c]);
        String::from_iter(text.chars().flat_map(guard))
    };
    let mut lines = sheet.aligned(escape);
    let rule = lines[0].iter().enumerate().map(|(column, title)| {
        let dashes = "-".repeat(title.chars().count() - 1);
        if column == 0 { format!(":{dashes}") } else { format!("{dashes}:") }
    });
    let rule = rule.collect();
    lines.insert(1, rule);
    let table = lines.iter().map(|line| format!("| {} |\n", line.join(" | ")));
    table.chain(sheet.notes.iter().map(|note| format!("\n{}\n", escape(note)))).collect()
}

fn latex(sheet: &Sheet) -> String {
    let lines = sheet.aligned(latex_text);
    let line = |cells: &Vec<String>| format!("{} \\\\\n", cells.join(" & "));
    let (columns, head) = ("r".repeat(sheet.header.len() - 1), line(&lines[0]));
    let body = String::from_iter(lines[1..].iter().map(line));
    let notes = sheet.notes.iter().map(|note| format!("\n{{\\small {}}}\n", latex_text(note)));
    format!(
        "\\begin{{tabular}}{{l{columns}}}\n\\hline\n{head}\\hline\n{body}\\hline\n\\end{{tabular}}\n{}",
        String::from_iter(notes)
    )
}

fn latex_text(text: &str) -> String {
    let mut safe = String::new();
    for character in text.chars() {
        match character {
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => safe.extend(['\\', character]),
            '\\' => safe += "\\textbackslash{}",
            '^' => safe += "\\textasciicircum{}",
            '~' => safe += "\\textasciitilde{}",
            '<' => safe += "\\textless{}",
            '>' => safe += "\\textgreater{}",
            '|' => safe += "\\textbar{}",
            // After a line break these would be read as its options, and `--` as one dash.
            '[' | '*' => safe.extend(['{', character, '}']),
            '-' if safe.ends_with('-') => safe += "{}-",
            _ => safe.push(character),
        }
    }
    safe
}
