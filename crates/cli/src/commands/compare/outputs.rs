//! The files of a comparison other than its records: the figures, the report and the table.
//!
//! Invariant: without `--force`, a file is replaced only if it holds exactly what an earlier try of the same records
//! wrote. So each try lists the length and the checksum of what it writes, in a file beside the records.

use crate::output::Output;
use anyhow::{Context, Result, ensure};
use std::fs;
use std::path::{Path, PathBuf};
use tilepdb_formats::setting::name_of;
use tilepdb_platform::replace::replace_file;

const HEADER: &str =
    "# The outputs that pdb-solve compare --resume may replace: bytes and CRC-32\n";

pub struct Outputs {
    force: bool,
    /// Where the list is kept, and its lines so far.
    list: Option<PathBuf>,
    listed: String,
    places: Vec<Place>,
}

enum Place {
    Claimed(Output),
    /// A symbolic link with a name that we chose. The link is replaced, and its target is left alone.
    Link(PathBuf),
}

fn line_of(contents: &[u8]) -> String {
    format!("{} {:08x}\n", contents.len(), crc32fast::hash(contents))
}

impl Outputs {
    /// `records` is the file of `--records`, unless that is a stream.
    pub fn new(force: bool, records: Option<&Path>, resume: bool) -> Outputs {
        let goes_on =
            resume && records.is_some_and(|it| it.metadata().is_ok_and(|file| file.len() > 0));
        let list = records.map(|path| path.with_added_extension("outputs"));
        let stored = list
            .as_ref()
            .and_then(|path| fs::read_to_string(path).ok())
            .filter(|it| it.starts_with(HEADER));
        // A file of the user's that happens to have the name is not touched.
        let list = list.filter(|path| stored.is_some() || path.symlink_metadata().is_err());
        let listed = stored.filter(|_| goes_on).unwrap_or_else(|| HEADER.to_owned());
        Outputs { force, list, listed, places: Vec::new() }
    }

    /// Whether a file is as an earlier try left it.
    fn is_listed(&self, path: &Path) -> bool {
        let length =
            path.metadata().ok().filter(|it| it.is_file()).map(|it| format!("\n{} ", it.len()));
        length.is_some_and(|length| self.listed.contains(&length))
            && fs::read(path)
                .is_ok_and(|contents| self.listed.contains(&format!("\n{}", line_of(&contents))))
    }

    /// Locks the next output, which is standard output for `-`, and changes nothing in it.
    pub fn claim(&mut self, path: &Path) -> Result<()> {
        let replaces = self.force || self.is_listed(path);
        self.places.push(Place::Claimed(Output::create(Some(path), replaces)?));
        Ok(())
    }

    /// The same for a file whose name the user did not choose.
    pub fn claim_figure(&mut self, path: PathBuf) -> Result<()> {
        if !path.is_symlink() {
            return self.claim(&path);
        }
        ensure!(
            self.force,
            "{} exists as a symbolic link; {} replaces the link",
            path.display(),
            name_of("force")
        );
        self.places.push(Place::Link(path));
        Ok(())
    }

    /// Gives each output its contents, in the order in which they were claimed. One without any is removed.
    pub fn write(mut self, contents: Vec<Option<Vec<u8>>>) -> Result<()> {
        let is_file = |place: &Place| !matches!(place, Place::Claimed(Output::Stream(_)));
        let files = self.places.iter().zip(&contents).filter(|(place, _)| is_file(place));
        let lines =
            String::from_iter(files.flat_map(|(_, bytes)| bytes).map(|bytes| line_of(bytes)));
        if let Some(list) = self.list.filter(|_| !lines.is_empty()) {
            self.listed += &lines;
            replace_file(&list, self.listed.as_bytes())
                .with_context(|| format!("cannot write {}", list.display()))?;
        }
        for (place, contents) in self.places.into_iter().zip(contents) {
            let output = match place {
                Place::Claimed(output) => output,
                Place::Link(path) => {
                    fs::remove_file(&path)
                        .with_context(|| format!("cannot replace {}", path.display()))?;
                    Output::create(Some(&path), false)?
                }
            };
            match contents {
                Some(contents) => output.put(&contents).context("cannot write the results")?,
                None => output.remove()?,
            }
        }
        Ok(())
    }
}
