//! The lock that lets one program build a file while the others wait for it.
//!
//! It only saves work: files are renamed into place whole, so without it they are still right.
//! The holder deletes the lock's file, so whoever gets a lock checks that it still has its name.

use crate::files;
use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

/// How the name of a lock's file ends.
pub const LOCK: &str = ".lock";

/// The right to build one file, until it is dropped or the process ends.
#[derive(Debug)]
pub struct Lock {
    path: PathBuf,
    file: File,
    enforced: bool,
}

impl Lock {
    /// Takes the lock of the file at `guarded`, unless someone holds it.
    pub fn try_take(guarded: &Path) -> io::Result<Option<Lock>> {
        let path = guarded.with_added_extension(&LOCK[1..]);
        let create =
            || File::options().read(true).write(true).create(true).truncate(false).open(&path);
        // On NFS an exclusive lock needs a descriptor for writing, which the other users of the folder must get too.
        let new = File::create_new(&path).inspect(files::let_all_write);
        let file = match new.or_else(|_| files::patiently(create)) {
            // The lock of an earlier release may be open to another user only for reading.
            Err(error) if error.kind() == ErrorKind::PermissionDenied => {
                File::open(&path).or(Err(error))
            }
            opened => opened,
        }?;
        let enforced = match file.try_lock() {
            Ok(()) if files::is_at(&file, &path) => true,
            Ok(()) | Err(TryLockError::WouldBlock) => return Ok(None),
            // A descriptor for reading can still show that there is a holder.
            Err(TryLockError::Error(_)) => match file.try_lock_shared() {
                Err(TryLockError::WouldBlock) => return Ok(None),
                _ => false,
            },
        };
        Ok(Some(Lock { path, file, enforced }))
    }

    /// False on a file system without locks, where others may be building the same file.
    pub fn is_enforced(&self) -> bool {
        self.enforced
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
        // Closing is not enough when a forked child has a copy of the descriptor.
        let _ = self.file.unlock();
    }
}
