//! The flags that say where results go, and in what form.

use crate::terminal::note;
use clap::ValueEnum;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use std::path::{Path, PathBuf};
use std::sync::Once;
use tilepdb::Notation;
use tilepdb_formats::moves::NOTATIONS;
use tilepdb_formats::records::Format;

/// The values of `--format`. Every command has the first four.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Style {
    /// Aligned for reading
    Text,
    /// One JSON object a line
    Jsonl,
    /// Comma-separated values under a header
    Csv,
    /// Tab-separated values under a header
    Tsv,
    /// One JSON array
    Json,
    /// One number a board: the optimal length, -1 unsolvable, -2 limit, -3 invalid
    Length,
    /// A pipe table
    Markdown,
    /// A tabular that needs no package
    Latex,
}

/// The parser of `--format`, for a command that has these further styles.
pub fn styles(further: &[Style]) -> impl TypedValueParser<Value = Style> + use<> {
    let all = [Style::Text, Style::Jsonl, Style::Csv, Style::Tsv].iter().chain(further);
    PossibleValuesParser::new(all.filter_map(Style::to_possible_value))
        .try_map(|name| Style::from_str(&name, false))
}

/// The parser of `--moves`.
pub fn notations() -> impl TypedValueParser<Value = Notation> {
    let help = [
        "U, D, L, R: the way the blank goes",
        "U, D, L, R: the way the tile goes",
        "The number on each tile that slides",
    ];
    let values =
        NOTATIONS.iter().zip(help).map(|(it, help)| PossibleValue::new(it.to_string()).help(help));
    PossibleValuesParser::new(values).try_map(|name| name.parse())
}

impl Style {
    /// The style that a file's extension names, if any. It warns of one that promises another.
    pub fn of_path(path: &Path) -> Option<Style> {
        static WARNED: Once = Once::new();
        let extension = path.extension()?.to_str()?.to_ascii_lowercase();
        if ["xls", "xlsx", "htm", "html"].contains(&&*extension) {
            let warning =
                "will not be what its extension says; .csv, .tsv, .json and .jsonl choose a format";
            WARNED.call_once(|| note(format_args!("{} {warning}", path.display())));
        }
        match &*extension {
            "jsonl" | "ndjson" => Some(Style::Jsonl),
            "json" => Some(Style::Json),
            "tsv" => Some(Style::Tsv),
            "csv" => Some(Style::Csv),
            "md" | "markdown" => Some(Style::Markdown),
            "tex" => Some(Style::Latex),
            _ => None,
        }
    }

    /// The format of its records. The styles for people count as text.
    pub fn format(self) -> Format {
        match self {
            Style::Jsonl => Format::Jsonl,
            Style::Json => Format::Json,
            Style::Csv => Format::Csv,
            Style::Tsv => Format::Tsv,
            _ => Format::Text,
        }
    }
}

#[derive(clap::Args, Clone, Debug)]
pub struct OutputArgs {
    /// How to print the results [default: from the extension of --output, else text]
    #[arg(long, value_parser = styles(&[Style::Json]), help_heading = "Output")]
    format: Option<Style>,
    /// Write to this file in place of standard output
    #[arg(long, short, value_name = "FILE", help_heading = "Output")]
    output: Option<PathBuf>,
    /// Overwrite an output file that exists
    #[arg(long, help_heading = "Output")]
    pub force: bool,
}

impl OutputArgs {
    /// The output file, unless the results go to standard output.
    pub fn path(&self) -> Option<&Path> {
        self.output.as_deref().filter(|&path| path != "-")
    }

    /// `--format`, else what the extension of `--output` says, else text.
    pub fn style(&self) -> Style {
        self.format.or_else(|| Style::of_path(self.path()?)).unwrap_or(Style::Text)
    }
}
