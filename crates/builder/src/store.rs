//! Getting tables and automata: from those already open, from the folder, or by building them.
//!
//! Invariant: what is built for the folder is built under its lock, after looking once more
//! whether someone else has stored it, so programs that want the same file build it once.

use crate::build_lock::BuildLock;
use crate::cost::buildable;
use crate::memory::{TINY_BYTES, need};
use crate::retrograde::build_on;
use crate::{BuildControl, BuildError, Result, build_automaton, cost, labelled, shared};
use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use tilepdb_puzzle::Size;
use tilepdb_table::{Automaton, Contents, Folder, Index, Indexes, Subject, Table, TableKey};

/// Builds a pattern table in memory, on the current rayon pool.
pub fn build_table(key: &TableKey, control: BuildControl) -> Result<Table> {
    need(Subject::Table(*key), buildable(Subject::Table(*key))?).check()?;
    build_on(key, Arc::new(Index::new(key)), &mut control.start(key))
}

/// Which missing tables may be built.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Policy {
    /// None.
    Never,
    /// Those that take seconds.
    Quick,
    /// All that fit the machine.
    Any,
}

/// A source of tables, which keeps those that it has opened.
///
/// Its work runs on the current rayon pool. A pool's thread cannot safely wait for a build in its
/// own process, so callers inside a pool should take turns, or each builds a copy of its own.
#[derive(Debug, Default)]
pub struct TableStore {
    folder: Option<Folder>,
    indexes: Indexes,
    open: Mutex<HashMap<Subject, Contents>>,
    build_times: Mutex<HashMap<Subject, Duration>>,
    tidied: AtomicBool,
}

impl TableStore {
    /// A store from this folder, which is created when something is first stored. Without a
    /// folder that can be written, tiny tables and automata are built in memory.
    pub fn new(folder: Option<PathBuf>) -> TableStore {
        TableStore { folder: folder.map(Folder::new), ..TableStore::default() }
    }

    /// Its folder.
    pub fn folder(&self) -> Option<&Folder> {
        self.folder.as_ref()
    }

    /// The table of this key. A damaged file is refused, whatever the policy.
    pub fn table(
        &self,
        key: &TableKey,
        policy: Policy,
        control: BuildControl,
    ) -> Result<Arc<Table>> {
        match self.get(Subject::Table(*key), policy, control)? {
            Contents::Table(table) => Ok(table),
            _ => unreachable!("contents are filed under their subject"),
        }
    }

    /// The automaton for paths of up to `depth` moves on boards of this size. The policy only
    /// decides whether a missing one is stored after it is built.
    pub fn automaton(
        &self,
        size: Size,
        depth: usize,
        policy: Policy,
        control: BuildControl,
    ) -> Result<Arc<Automaton>> {
        match self.get(Subject::Automaton(size, depth), policy, control)? {
            Contents::Automaton(automaton) => Ok(automaton),
            _ => unreachable!("contents are filed under their subject"),
        }
    }

    fn opened(&self) -> MutexGuard<'_, HashMap<Subject, Contents>> {
        self.open.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The contents of any subject. A damaged file is refused, whatever the policy.
    pub fn get(&self, subject: Subject, policy: Policy, control: BuildControl) -> Result<Contents> {
        if let Some(contents) = self.opened().get(&subject) {
            return Ok(contents.clone());
        }
        control.check()?;
        let open =
            self.folder().and_then(|folder| shared::find(&folder.path_of(&subject), subject));
        let found = if open.is_some() { open } else { self.find(subject)? };
        let contents = found.map_or_else(|| self.provide(subject, policy, control), Ok)?;
        let contents = shared::offer(subject, contents);
        Ok(self.opened().entry(subject).or_insert(contents).clone())
    }

    /// How long this store took to build a table, if it did.
    pub fn build_time(&self, subject: &Subject) -> Option<Duration> {
        self.build_times.lock().unwrap_or_else(PoisonError::into_inner).get(subject).copied()
    }

    /// Opens and checks what the folder holds for a subject, without keeping it.
    pub fn find(&self, subject: Subject) -> Result<Option<Contents>> {
        let Some(folder) = &self.folder else { return Ok(None) };
        if !self.tidied.swap(true, Ordering::Relaxed) {
            folder.clear_remains();
        }
        match folder.open(&subject, &self.indexes) {
            // A folder that cannot be entered, such as another user's home, holds nothing for us.
            Err(error) if !error.is_damage() && error.path.symlink_metadata().is_err() => Ok(None),
            found => Ok(found?),
        }
    }

    /// Builds what is missing, if the policy allows.
    fn provide(&self, subject: Subject, policy: Policy, control: BuildControl) -> Result<Contents> {
        let mut may_stay_in_memory = true;
        if !matches!(subject, Subject::Automaton(..)) {
            let cost = buildable(subject)?;
            if policy == Policy::Never || policy == Policy::Quick && !cost.quick {
                let folder = self.folder_for(subject)?.path().to_owned();
                return Err(BuildError::Missing { subject, bytes: cost.file_bytes, folder });
            }
            may_stay_in_memory = cost.memory_bytes <= TINY_BYTES;
        }
        if policy == Policy::Never {
            return self.build(subject, None, control);
        }
        match self.store_unless(subject, || self.find(subject), control) {
            Err(BuildError::NoFolder(_) | BuildError::Store { .. } | BuildError::Disk { .. })
                if may_stay_in_memory =>
            {
                self.build(subject, None, control)
            }
            stored => Ok(stored?.0),
        }
    }

    /// Sees that the folder has a sound file for a subject, by building it if it is missing or
    /// damaged, or in any case if `force` is set. Says whether it was built, and does not keep it.
    pub fn store(
        &self,
        subject: Subject,
        force: bool,
        control: BuildControl,
    ) -> Result<(Contents, bool)> {
        let sound = || match if force { Ok(None) } else { self.find(subject) } {
            Err(error) if error.needs_build() => Ok(None),
            found => found,
        };
        match sound()? {
            Some(contents) => Ok((contents, false)),
            None => self.store_unless(subject, sound, control),
        }
    }

    fn store_unless(
        &self,
        subject: Subject,
        stored: impl Fn() -> Result<Option<Contents>>,
        control: BuildControl,
    ) -> Result<(Contents, bool)> {
        let folder = self.folder_for(subject)?;
        let lock = BuildLock::wait(folder, subject, control)?;
        if let Some(contents) = stored()? {
            return Ok((contents, false));
        }
        self.check_room(&[subject])?;
        let path = lock.is_some().then(|| folder.path_of(&subject));
        Ok((self.build(subject, path.as_deref(), control)?, true))
    }

    /// Refuses at once unless each of these fits in memory, and all of them on the disk.
    pub fn check_room(&self, subjects: &[Subject]) -> Result<()> {
        let mut files = Vec::new();
        for &subject in subjects {
            let cost = buildable(subject)?;
            files.extend((cost.file_bytes > 0).then_some((subject, cost.file_bytes)));
            need(subject, cost).check()?;
        }
        let Some(&(largest, bytes)) = files.iter().max_by_key(|file| file.1) else { return Ok(()) };
        let (folder, needed) = (self.folder_for(largest)?, files.iter().map(|file| file.1).sum());
        if let Some(free) = folder.free_bytes().filter(|&free| free < needed) {
            let what = match files.len() {
                1 => format!("the {largest}"),
                count => format!("building {count} tables"),
            };
            return Err(BuildError::Disk { what, needed, folder: folder.path().to_owned(), free });
        }
        let fits = tilepdb_platform::files::check_file_size(bytes);
        let folder = folder.path().to_owned();
        fits.map_err(|error| BuildError::Store { subject: largest, folder, error })
    }

    fn folder_for(&self, subject: Subject) -> Result<&Folder> {
        self.folder().ok_or(BuildError::NoFolder(subject))
    }

    /// Builds something, and saves it if it is given a path.
    fn build(
        &self,
        subject: Subject,
        path: Option<&Path>,
        control: BuildControl,
    ) -> Result<Contents> {
        let unsaved = |error: io::Error| match control.check() {
            Err(cancelled) => cancelled,
            Ok(()) => {
                let folder = path.and_then(Path::parent).map(Path::to_owned).unwrap_or_default();
                BuildError::Store { subject, folder, error }
            }
        };
        need(subject, cost(subject)).check()?;
        let (started, mut task) = (Instant::now(), control.start(subject));
        let stop = &|| control.check().is_err();
        let contents = match subject {
            Subject::Table(key) => {
                let mut table = build_on(&key, self.indexes.get(&key), &mut task)?;
                path.map(|path| table.save(path, stop)).transpose().map_err(unsaved)?;
                Contents::Table(Arc::new(table))
            }
            Subject::Labelled(key) => {
                let mut table = labelled::build_on(&key, &self.indexes, &mut task)?;
                path.map(|path| table.save(path, stop)).transpose().map_err(unsaved)?;
                Contents::Labelled(Arc::new(table))
            }
            Subject::Automaton(size, depth) => {
                let automaton = build_automaton(size, depth);
                path.map(|path| automaton.save(size, depth, path)).transpose().map_err(unsaved)?;
                Contents::Automaton(Arc::new(automaton))
            }
        };
        let mut times = self.build_times.lock().unwrap_or_else(PoisonError::into_inner);
        times.insert(subject, started.elapsed());
        Ok(contents)
    }
}
