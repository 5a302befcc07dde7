//! The table, the figures and the report of a comparison, for the command and for the Python package.

use super::outputs::Outputs;
use super::print;
use super::report::{self, Origin, Report};
use crate::args::Style;
use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};
use tilepdb::Comparison;

/// Where the results of a comparison go.
pub struct FileNames {
    /// The file of the table, whose extension chooses its format.
    pub table: Option<PathBuf>,
    /// The folder of the charts.
    pub figures: Option<PathBuf>,
    /// The file of the page.
    pub report: Option<PathBuf>,
    /// Whether to replace files that exist.
    pub force: bool,
}

impl FileNames {
    fn figure_paths(&self) -> impl Iterator<Item = PathBuf> {
        self.figures.iter().flat_map(|folder| report::file_names().map(|name| folder.join(name)))
    }

    pub(super) fn paths(&self) -> Vec<PathBuf> {
        self.figure_paths().chain(self.report.clone()).chain(self.table.clone()).collect()
    }
}

/// Fails if an output is also an input or another output.
pub(super) fn check_distinct(inputs: &[PathBuf], outputs: &[PathBuf]) -> Result<()> {
    let real = |path: &PathBuf| {
        path.canonicalize().or_else(|_| std::path::absolute(path)).unwrap_or_else(|_| path.clone())
    };
    let mut taken = Vec::from_iter(inputs.iter().map(real));
    for path in outputs {
        let name = if path == Path::new("-") { Path::new("standard output") } else { path };
        ensure!(!taken.contains(&real(path)), "{} is used for two things", name.display());
        taken.push(real(path));
    }
    Ok(())
}

/// The files of the table, the figures and the report, locked and as yet unchanged.
pub struct ComparisonFiles {
    names: FileNames,
    outputs: Outputs,
}

impl ComparisonFiles {
    /// Fails if they cannot be written, so call it before the first search.
    pub fn claim(names: FileNames) -> Result<ComparisonFiles> {
        check_distinct(&[], &names.paths())?;
        ComparisonFiles::claim_beside(names, None, false)
    }

    /// The same for a run with a file of records, which may go on from its earlier tries.
    pub(super) fn claim_beside(
        names: FileNames,
        records: Option<&Path>,
        resume: bool,
    ) -> Result<ComparisonFiles> {
        let mut outputs = Outputs::new(names.force, records, resume);
        if let Some(folder) = &names.figures {
            std::fs::create_dir_all(folder)
                .with_context(|| format!("cannot make {}", folder.display()))?;
        }
        names.figure_paths().try_for_each(|path| outputs.claim_figure(path))?;
        names.report.iter().chain(&names.table).try_for_each(|path| outputs.claim(path))?;
        Ok(ComparisonFiles { names, outputs })
    }

    /// Writes a comparison that was run on so many threads.
    pub fn write(self, comparison: &Comparison, threads: usize) -> Result<()> {
        let style = self.names.table.as_deref().and_then(Style::of_path).unwrap_or(Style::Text);
        self.write_as(comparison, &Origin { paths: Vec::new(), words: None, threads }, style, true)
    }

    pub(super) fn write_as(
        self,
        comparison: &Comparison,
        origin: &Origin,
        style: Style,
        quiet: bool,
    ) -> Result<()> {
        let (FileNames { table, figures, report: page, .. }, mut contents) =
            (&self.names, Vec::new());
        if figures.is_some() || page.is_some() {
            let report = Report::new(comparison, origin)?;
            contents.extend(
                figures.as_ref().map(|_| report.figure_files()).transpose()?.into_iter().flatten(),
            );
            contents.extend(page.as_ref().map(|_| Some(report.page(origin).into_bytes())));
        }
        contents.extend(
            table.as_ref().map(|_| print::table(style, comparison, quiet).map(Some)).transpose()?,
        );
        self.outputs.write(contents)
    }
}
