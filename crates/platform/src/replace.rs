//! Replacing a file so that a reader, or a crash, finds the old one or the new and nothing between.

use crate::files;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use tempfile::NamedTempFile;

/// How the name of a file that is still being written ends.
const PARTIAL: &str = ".partial";

/// Puts `bytes` at `path`: written beside it, synced, then renamed over it.
pub fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    files::check_file_size(bytes.len() as u64)?;
    let mut draft = Draft::beside(path)?;
    draft.file().write_all(bytes)?;
    draft.commit(path)
}

/// A file on its way to its name. Dropping it deletes it.
#[derive(Debug)]
pub struct Draft(NamedTempFile);

impl Draft {
    /// Creates `NAME.MACHINE-PROCESS-RANDOM.partial` beside `path`, as readable as the umask allows.
    pub fn beside(path: &Path) -> io::Result<Draft> {
        let mut prefix = path.file_name().ok_or(io::ErrorKind::IsADirectory)?.to_owned();
        prefix.push(format!(".{:08x}-{}-", files::machine(), std::process::id()));
        let create =
            |name: &Path| File::options().read(true).write(true).create_new(true).open(name);
        let mut builder = tempfile::Builder::new();
        builder.prefix(&prefix).suffix(PARTIAL).make_in(folder_of(path), create).map(Draft)
    }

    /// The open file.
    pub fn file(&mut self) -> &mut File {
        self.0.as_file_mut()
    }

    /// Syncs the contents, renames the file, and syncs the new name.
    pub fn commit(self, path: &Path) -> io::Result<()> {
        self.commit_with(path, |draft| files::patiently(|| fs::rename(draft, path)))
    }

    /// The same, where `old` holds the file at `path` open and locked. It stays so until the rename, unless the
    /// system cannot rename over an open file.
    pub fn commit_over(self, path: &Path, old: impl Sized) -> io::Result<()> {
        let _still_open = cfg!(unix).then_some(old);
        self.commit(path)
    }

    /// The same for a file that others may have mapped, and that can be made again. If the old one has to be
    /// [removed](remove_mapped) first, the name is free for a moment. The new one is read-only, since writing into a
    /// mapped file kills its readers.
    pub fn commit_mapped(self, path: &Path) -> io::Result<()> {
        self.commit_with(path, |draft| {
            files::patiently(|| match fs::rename(draft, path) {
                Err(error) if files::is_busy(&error) && path.is_file() => {
                    remove_mapped(path).and_then(|()| fs::rename(draft, path))
                }
                renamed => renamed,
            })
        })?;
        files::set_read_only(path, true);
        Ok(())
    }

    fn commit_with(
        self,
        path: &Path,
        rename: impl FnOnce(&Path) -> io::Result<()>,
    ) -> io::Result<()> {
        files::sync(self.0.as_file())?;
        let mut draft = self.0.into_temp_path();
        rename(&draft)?;
        draft.disable_cleanup(true);
        // Some systems cannot open or sync a folder. The rename is whole or absent either way.
        let _ = File::open(folder_of(path)).and_then(|folder| folder.sync_all());
        Ok(())
    }
}

/// Frees the name of a file that others may have mapped. Windows lets such a file be renamed, but not deleted or
/// replaced. So there it first gets a draft's name, under which it is cleared away once nobody uses it.
pub fn remove_mapped(path: &Path) -> io::Result<()> {
    if cfg!(unix) {
        return fs::remove_file(path);
    }
    let aside = Draft::beside(path)?.0.into_temp_path();
    files::patiently(|| fs::rename(path, &aside))?;
    // Windows does not delete a read-only file.
    files::set_read_only(&aside, false);
    Ok(())
}

/// Who began a draft.
pub struct Writer {
    /// See [`files::machine`].
    pub machine: u32,
    /// Its process id.
    pub process: u32,
}

impl Writer {
    /// If this is the name of a draft: the name that it was to get, and its writer.
    pub fn of(name: &str) -> Option<(&str, Writer)> {
        let (target, tag) = name.strip_suffix(PARTIAL)?.rsplit_once('.')?;
        let mut parts = tag.split('-');
        let machine = u32::from_str_radix(parts.next()?, 16).ok()?;
        Some((target, Writer { machine, process: parts.next()?.parse().ok()? }))
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mapping_outlasts_the_replacing_and_the_removal_of_its_file() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("table");
        let maps = ["old", "new"].map(|contents| {
            let mut draft = Draft::beside(&path).unwrap();
            draft.file().write_all(contents.as_bytes()).unwrap();
            draft.commit_mapped(&path).unwrap();
            assert!(path.metadata().unwrap().permissions().readonly());
            crate::pages::map(&File::open(&path).unwrap(), 0).unwrap()
        });
        remove_mapped(&path).unwrap();
        assert!(!path.exists());
        assert_eq!(maps.each_ref().map(|map| &map[..]), [b"old", b"new"]);
    }
}
