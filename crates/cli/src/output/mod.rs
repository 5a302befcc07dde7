//! Where results go. Every regular file of results is written through a [`file::OutputFile`]. The records of `solve`
//! and `merge` go through [`sink`] to a [`journal`], which can be resumed.

pub mod file;
pub mod journal;
pub mod printer;
pub mod sink;
pub mod tally;
pub mod text;

use crate::terminal::Stdout;
use anyhow::{Context, Result};
use file::OutputFile;
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use tilepdb_platform::files::is_stream;

/// A place to write to, unbuffered.
pub enum Output {
    /// Standard output, a pipe or a device.
    Stream(Box<dyn Write + Send>),
    /// What is written to it is held back until it [begins](OutputFile::begin).
    File(OutputFile),
}

impl Output {
    /// Standard output for no path or `-`. A file is locked, and not yet changed.
    pub fn claim(path: Option<&Path>) -> Result<Output> {
        match path.filter(|&path| path != "-") {
            None => Ok(Output::Stream(Box::new(Stdout))),
            Some(path) if is_stream(path) => {
                let stream = File::options().append(true).open(path);
                let stream = stream.with_context(|| format!("cannot write {}", path.display()))?;
                Ok(Output::Stream(Box::new(stream)))
            }
            Some(path) => OutputFile::claim(path).map(Output::File),
        }
    }

    /// The same, but it refuses a file with something in it unless `force` is set.
    pub fn create(path: Option<&Path>, force: bool) -> Result<Output> {
        let mut output = Output::claim(path)?;
        if let Output::File(file) = &mut output {
            file.allow_replacing(force, false, "")?;
        }
        Ok(output)
    }

    /// For a command that now has something to write: a file's old contents go.
    pub fn begun(mut self) -> Result<Output> {
        if let Output::File(file) = &mut self {
            file.begin()?;
        }
        Ok(self)
    }

    /// For a command that turns out to have nothing to write: a file goes, with its old contents.
    pub fn remove(self) -> Result<()> {
        if let Output::File(file) = self { file.remove() } else { Ok(()) }
    }

    /// Writes the whole contents.
    pub fn put(mut self, contents: &[u8]) -> Result<()> {
        self.write_all(contents)?;
        self.begun().map(drop)
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Output::Stream(stream) => stream.write(bytes),
            Output::File(file) => match file.append(bytes) {
                Ok(()) => Ok(bytes.len()),
                Err(error) => Err(io::Error::other(format!("{error:#}"))),
            },
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        match self {
            Output::Stream(stream) => stream.flush(),
            Output::File(_) => self.write(&[]).map(drop),
        }
    }
}
