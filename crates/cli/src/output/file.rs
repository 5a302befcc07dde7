//! The one owner of an output file. It holds the lock, replaces nothing until there is something to put
//! in its place, and notices when another program has deleted or changed the file.

use super::tally::Tally;
use anyhow::{Context, Result, anyhow, bail, ensure};
use std::fs::{self, File, TryLockError};
use std::io::{self, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};
use tempfile::SpooledTempFile;
use tilepdb_formats::records::JsonArray;
use tilepdb_platform::files::{self, is_at};
use tilepdb_platform::replace::Draft;

/// While nothing is written, the file is looked at this often.
const CHECK_EVERY: Duration = Duration::from_secs(1);
/// New contents that wait stay in memory up to this size, and then go to a temporary file.
const HELD_IN_MEMORY: usize = 1 << 20;

/// An output file, locked.
pub struct OutputFile {
    /// The name as the user gave it, and the file behind any links.
    pub name: String,
    pub path: PathBuf,
    file: Arc<File>,
    /// Whether this run made the file, and removes it unless it [begins](OutputFile::begin).
    is_new: bool,
    /// Whether earlier work is to be replaced.
    replaces_work: bool,
    /// The new contents, until the run begins to replace the old.
    held: Option<SpooledTempFile>,
    /// The length and the checksum of the contents that this run knows of.
    length: u64,
    checksum: crc32fast::Hasher,
    checked: Instant,
    /// What another program did to the file, once that is known.
    fault: Option<String>,
}

/// Reads the file from some offset, whatever else is read or written meanwhile.
pub struct Reader(Arc<File>, u64);

impl Read for Reader {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.0.seek(SeekFrom::Start(self.1))?;
        self.0.read(bytes).inspect(|&length| self.1 += length as u64)
    }
}

impl OutputFile {
    /// Opens or creates the file, and changes nothing in it.
    pub fn claim(name: &Path) -> Result<OutputFile> {
        let (cannot, is_new) = (|| format!("cannot write {}", name.display()), !name.exists());
        let file = files::open_to_append(name).with_context(cannot)?;
        // A file system without locks is still usable.
        let is_locked = matches!(files::try_lock(&file), Err(TryLockError::WouldBlock));
        // Another run may have replaced the file between our opening and our locking it.
        ensure!(!is_locked && is_at(&file, name), "{} is in use by another run", name.display());
        Ok(OutputFile {
            name: name.display().to_string(),
            path: name.canonicalize().with_context(cannot)?,
            file: Arc::new(file),
            is_new,
            replaces_work: false,
            held: Some(SpooledTempFile::new(HELD_IN_MEMORY)),
            length: 0,
            checksum: crc32fast::Hasher::new(),
            checked: Instant::now(),
            fault: None,
        })
    }

    /// Refuses to replace earlier work unless `force` is set. There may be some `beside` the file.
    pub fn allow_replacing(&mut self, force: bool, beside: bool, advice: &str) -> Result<()> {
        let has_contents = self.file.metadata()?.len() > 0;
        self.replaces_work = beside || has_contents;
        let state = if has_contents { "exists" } else { "has checkpoints beside it" };
        ensure!(
            force || !self.replaces_work,
            "{} {state}; {} overwrites it{advice}",
            self.name,
            tilepdb_formats::setting::name_of("force")
        );
        Ok(())
    }

    pub fn has_begun(&self) -> bool {
        self.held.is_none()
    }

    /// Whether to overwrite the old contents now. Invalid and unsolvable boards alone do not replace earlier results.
    pub fn is_due(&self, tally: &Tally) -> bool {
        tally.has_results() || tally.records() > 0 && !self.replaces_work
    }

    /// Fails if every board of a finished run was invalid, so that such a run does not replace the file's old contents.
    pub fn refuse_if_nothing_ran(&self, tally: &Tally) -> Result<()> {
        let nothing_ran = !self.has_begun() && tally.is_all_invalid();
        ensure!(!nothing_ran, "no board could be run, so {} is left as it was", self.name);
        Ok(())
    }

    /// Replaces the old contents by what has been written so far. From now on, writing goes to the file.
    pub fn begin(&mut self) -> Result<()> {
        let Some(mut held) = self.held.take() else { return Ok(()) };
        self.is_new = false;
        if self.replaces_work {
            self.file.set_len(0).with_context(|| self.cannot_write())?;
        }
        held.rewind()
            .and_then(|()| io::copy(&mut held, &mut self.at_end()?))
            .with_context(|| self.cannot_write())?;
        self.check()
    }

    /// Deletes the file, with its old contents.
    pub fn remove(self) -> Result<()> {
        let (path, cannot) = (self.path.clone(), format!("cannot remove {}", self.name));
        drop(self);
        fs::remove_file(path)
            .or_else(|it| if it.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(it) })
            .context(cannot)
    }

    /// Takes the next bytes of the old contents for this run's own, without writing them.
    pub fn adopt(&mut self, bytes: &[u8]) {
        self.length += bytes.len() as u64;
        self.checksum.update(bytes);
    }

    /// Goes on after the adopted bytes. The `torn` bytes after them, which end the file, are cut off.
    pub fn go_on(&mut self, torn: u64) -> Result<()> {
        let is_unchanged = self.file.metadata()?.len() == self.length + torn;
        ensure!(is_unchanged, "{} is in use by another run", self.name);
        // A file that is still empty is treated as any new one.
        if self.length + torn > 0 {
            self.held = None;
            self.file.set_len(self.length).with_context(|| self.cannot_write())?;
        }
        Ok(())
    }

    pub fn length(&self) -> u64 {
        self.length
    }

    pub fn reader(&self, offset: u64) -> BufReader<Reader> {
        BufReader::new(Reader(self.file.clone(), offset))
    }

    fn at_end(&self) -> io::Result<&File> {
        (&*self.file).seek(SeekFrom::End(0)).map(|_| &*self.file)
    }

    fn cannot_write(&self) -> String {
        format!("cannot write {}", self.name)
    }

    /// Appends whole lines, or none of them. Calls with no bytes give the file its chance to be checked.
    pub fn append(&mut self, bytes: &[u8]) -> Result<()> {
        if let Some(held) = &mut self.held {
            held.write_all(bytes).context("cannot write a temporary file")?;
        } else if let Err(error) = self.at_end().and_then(|mut file| file.write_all(bytes)) {
            // On a full disk, what is left is then whole lines, which need no more room.
            let own = self.length..self.length + bytes.len() as u64;
            if self.file.metadata().is_ok_and(|file| own.contains(&file.len())) {
                let _ = self.file.set_len(self.length);
            }
            return Err(error).with_context(|| self.cannot_write());
        }
        self.adopt(bytes);
        if bytes.is_empty() && self.checked.elapsed() < CHECK_EVERY { Ok(()) } else { self.check() }
    }

    pub fn sync(&self) -> Result<()> {
        files::sync(&self.file).with_context(|| self.cannot_write())
    }

    /// Fails unless the file still has its name, and the length that this run gave it. Locks do not show
    /// that: some network file systems keep them within one machine.
    pub fn check(&mut self) -> Result<()> {
        self.checked = Instant::now();
        if self.fault.is_none() && self.has_begun() {
            if !is_at(&self.file, &self.path) {
                let fate = match self.rescue() {
                    Ok(copy) => format!("what this run had written is now in {}", copy.display()),
                    Err(error) => format!("what this run had written cannot be saved: {error}"),
                };
                self.fault = Some(format!(
                    "{} was deleted, moved or replaced during the run; {fate}",
                    self.name
                ));
            } else if self.file.metadata()?.len() != self.length {
                self.fault = Some(self.changed());
            }
        }
        self.fault.clone().map_or(Ok(()), |fault| Err(anyhow!(fault)))
    }

    pub fn changed(&self) -> String {
        format!("another program has changed {}, so this run leaves it as it is", self.name)
    }

    /// Copies the open file to a new name: beside the old one, or else in the temporary folder.
    fn rescue(&self) -> io::Result<PathBuf> {
        let mut name = self.path.file_name().unwrap_or_default().to_owned();
        name.push(".rescued-");
        let folder = self.path.parent().filter(|folder| folder.is_dir());
        let mut copy =
            tempfile::NamedTempFile::with_prefix_in(name, folder.unwrap_or(&std::env::temp_dir()))?;
        io::copy(&mut self.reader(0), &mut copy)?;
        Ok(copy.keep()?.1)
    }

    /// Replaces the file, by a synced rename, with some of its pieces. Each is an offset and a length.
    /// With `array`, their lines become its items.
    pub fn rearrange(
        mut self,
        pieces: impl Iterator<Item = (u64, u64)>,
        array: Option<JsonArray>,
    ) -> Result<()> {
        let draft = self.copy_of(pieces, array);
        // The offsets are valid only if no other program has written to the file.
        self.check()?;
        if self.stored_checksum()? != self.checksum.clone().finalize() {
            bail!(self.changed());
        }
        self.check()?;
        // Until the rename reaches the disk the old file stands, with the same records.
        let (name, path) = (self.name.clone(), self.path.clone());
        let renamed = draft.and_then(|draft| draft.commit_over(&path, self));
        renamed.with_context(|| format!("{name} holds every record, but cannot be sorted"))
    }

    fn copy_of(
        &self,
        pieces: impl Iterator<Item = (u64, u64)>,
        mut array: Option<JsonArray>,
    ) -> io::Result<Draft> {
        let mut draft = Draft::beside(&self.path)?;
        // Some file systems have no permissions to keep.
        let _ = draft.file().set_permissions(self.file.metadata()?.permissions());
        let mut to = BufWriter::new(draft.file());
        for (offset, bytes) in pieces {
            let mut lines = vec![0; bytes as usize];
            Reader(self.file.clone(), offset).read_exact(&mut lines)?;
            to.write_all(&match &mut array {
                Some(array) => array.items(&lines),
                None => lines,
            })?;
        }
        array.iter().try_for_each(|array| to.write_all(array.end()))?;
        files::sync(to.into_inner()?)?;
        Ok(draft)
    }

    fn stored_checksum(&self) -> io::Result<u32> {
        let (mut reader, mut block) = (self.reader(0), vec![0; 1 << 18]);
        let mut checksum = crc32fast::Hasher::new();
        while let length @ 1.. = reader.read(&mut block)? {
            checksum.update(&block[..length]);
        }
        Ok(checksum.finalize())
    }
}

impl Drop for OutputFile {
    fn drop(&mut self) {
        let is_empty = || self.file.metadata().is_ok_and(|file| file.len() == 0);
        if self.is_new && is_empty() && is_at(&self.file, &self.path) {
            // An empty file that stays does no harm: the next run may overwrite it.
            let _ = fs::remove_file(&self.path);
        }
    }
}
