//! The table in each format. Invariant: a name or an id is only ever text, never markup.

use super::latex;
use crate::args::Style;
use crate::terminal::note;
use anyhow::Result;
use tilepdb::{Comparison, ComparisonRow};
use tilepdb_formats::align::{Column, padded};
use tilepdb_formats::records::Writer;
use tilepdb_formats::text::printable;

/// LaTeX and the formats for programs have no place for the notes, which then go to standard error.
pub fn table(style: Style, comparison: &Comparison, quiet: bool) -> Result<Vec<u8>> {
    let text = match style {
        Style::Markdown => markdown(
            &comparison.cells(false),
            comparison.notes().into_iter().chain(error_note(comparison)),
        ),
        Style::Latex => {
            comparison.notes().iter().skip(1).filter(|_| !quiet).for_each(note);
            latex::table(&comparison.cells(true), &comparison.caption())
        }
        Style::Text | Style::Length => format!("{comparison}\n"),
        Style::Jsonl | Style::Json | Style::Csv | Style::Tsv => {
            let names = ComparisonRow::default()
                .fields()
                .into_iter()
                .map(|(name, _)| Column::left(name))
                .collect::<Vec<_>>();
            let mut writer = Writer::new(Vec::new(), style.format(), &names);
            for row in comparison.rows() {
                writer.write(&Vec::from_iter(row.fields().into_iter().map(|(_, value)| value)))?;
            }
            writer.finish()?;
            comparison.notes().iter().filter(|_| !quiet).for_each(note);
            return Ok(writer.out);
        }
    };
    Ok(text.into_bytes())
}

/// The note that says that the rows disagree, if they do.
pub fn error_note(comparison: &Comparison) -> Option<String> {
    comparison.disagreement().map(|message| format!("Error: {}.", printable(&message)))
}

fn markdown(cells: &[Vec<String>], notes: impl Iterator<Item = String>) -> String {
    let escape = |text: &str| {
        let guard = |c: char| "\\`*_[]<>|&~$#".contains(c).then_some('\\').into_iter().chain([c]);
        String::from_iter(text.chars().flat_map(guard))
    };
    let escaped = cells.iter().map(|line| line.iter().map(|cell| escape(cell)).collect());
    let mut lines = padded(&Vec::from_iter(escaped));
    let rule = lines[0].iter().enumerate().map(|(column, title)| {
        let dashes = "-".repeat(title.chars().count() - 1);
        if column == 0 { format!(":{dashes}") } else { format!("{dashes}:") }
    });
    let rule = rule.collect();
    lines.insert(1, rule);
    let table = lines.iter().map(|line| format!("| {} |\n", line.join(" | ")));
    table.chain(notes.map(|note| format!("\n{}\n", escape(&note)))).collect()
}
