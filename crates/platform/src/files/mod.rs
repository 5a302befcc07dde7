//! What only the operating system knows about files and processes. Where it cannot say, each
//! answer is the cautious one.
//!
//! `unix.rs` and `windows.rs` have the same functions, and the first documents them.
#![allow(unsafe_code)]

#[cfg(unix)]
mod unix;
#[cfg(unix)]
use unix as system;
#[cfg(windows)]
mod windows;
#[cfg(windows)]
use windows as system;

pub use system::{
    check_file_size, free_bytes, has_ended, is_local, is_null_device, machine, sync, try_lock,
};
pub(crate) use system::{is_busy, let_all_write};

use same_file::Handle;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// Reads from a file without the system reading ahead. Reading ahead of a header would go on to
/// cache the whole payload in small pages, where the mapping asks for huge ones.
pub fn without_reading_ahead<T>(_file: &File, read: impl FnOnce() -> T) -> T {
    #[cfg(target_os = "linux")]
    let _only_a_hint = rustix::fs::fadvise(_file, 0, None, rustix::fs::Advice::Random);
    let result = read();
    #[cfg(target_os = "linux")]
    let _only_a_hint = rustix::fs::fadvise(_file, 0, None, rustix::fs::Advice::Normal);
    result
}

/// Asks for part of a file to be written to the disk now, without waiting for it.
pub fn start_writing_back(_file: &File, _offset: u64, _length: usize) {
    #[cfg(target_os = "linux")]
    // SAFETY: the descriptor is open, and the call touches no memory. It lets the disk work during
    // the copying, which shortens the final sync. That sync reports any failure.
    unsafe {
        let descriptor = std::os::fd::AsRawFd::as_raw_fd(_file);
        libc::sync_file_range(descriptor, _offset as _, _length as _, libc::SYNC_FILE_RANGE_WRITE);
    }
}

/// Whether this process may make files in a folder, which need not exist yet.
pub fn can_write_in(folder: &Path) -> bool {
    let folder = std::path::absolute(folder).unwrap_or_default();
    folder.ancestors().find(|path| path.exists()).is_some_and(system::can_write_in)
}

/// Takes away the right to write into a file, or gives it back, where this user may.
pub fn set_read_only(path: &Path, is_read_only: bool) {
    let permissions = path.metadata().map(|file| file.permissions());
    if let Some(mut permissions) = permissions.ok().filter(|it| it.readonly() != is_read_only) {
        permissions.set_readonly(is_read_only);
        let _ = std::fs::set_permissions(path, permissions);
    }
}

/// Opens or creates a file to read it, to shorten it and to write at its end. Seek there before each write:
/// Windows cannot shorten a file that is open for appending, so there it is not.
pub fn open_to_append(path: &Path) -> io::Result<File> {
    File::options()
        .read(true)
        .write(true)
        .append(cfg!(unix))
        .create(true)
        .truncate(false)
        .open(path)
}

/// Tries again for a moment where Windows denies access. It does so while a virus scanner has a new file
/// open, and while a deleted file is still open.
pub(crate) fn patiently<T>(mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    for pause in (0..8).map(|doublings| Duration::from_millis(1 << doublings)) {
        match attempt() {
            Err(error) if is_busy(&error) => std::thread::sleep(pause),
            result => return result,
        }
    }
    attempt()
}

/// Whether `path` still names this open file.
pub fn is_at(file: &File, path: &Path) -> bool {
    let open = file.try_clone().and_then(Handle::from_file);
    open.is_ok_and(|open| Handle::from_path(path).is_ok_and(|named| named == open))
}

/// Whether `input`, where `-` is standard input, is a regular file that a program changes by writing to
/// standard error, or to `output`, or without that to standard output.
pub fn is_written(input: &Path, output: Option<&Path>) -> bool {
    // Opening a named pipe to compare it would wait for its writer.
    let open = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok())?;
    let input = if input == "-" { Handle::stdin().ok() } else { open(input) };
    let input = input.filter(|it| system::is_regular(it.as_file()));
    let outputs = [output.map_or_else(|| Handle::stdout().ok(), open), Handle::stderr().ok()];
    input.is_some() && outputs.contains(&input)
}

/// Whether a path is a pipe, a device or a standard stream. Behind the last there may be a regular
/// file that the shell holds open, and that must not be replaced.
pub fn is_stream(path: &Path) -> bool {
    system::names_stream(path) || path.metadata().is_ok_and(|file| !file.is_file())
}

/// Whether standard output is known to be a regular file.
pub fn stdout_is_file() -> bool {
    Handle::stdout().is_ok_and(|out| system::is_regular(out.as_file()))
}

/// The folder in which this user's programs keep what they can make again.
pub fn cache_folder() -> Option<PathBuf> {
    use etcetera::base_strategy::{BaseStrategy, choose_native_strategy};
    choose_native_strategy().ok().map(|folders| folders.cache_dir())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[cfg(target_os = "linux")]
    fn an_unknown_file_system_is_not_local() {
        let path = Path::new("/proc/self/status");
        assert!(!is_local(&File::open(path).unwrap(), path));
    }

    #[test]
    #[cfg(any(windows, target_os = "macos"))]
    fn the_temporary_folder_is_local() {
        let file = tempfile::NamedTempFile::new().unwrap();
        assert!(is_local(file.as_file(), file.path()));
    }

    #[test]
    fn a_locked_file_can_be_read_and_shortened_but_not_locked_again() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("results");
        std::fs::write(&path, "whole\ntorn").unwrap();
        let [first, second] = [(); 2].map(|()| open_to_append(&path).unwrap());
        try_lock(&first).unwrap();
        assert!(matches!(try_lock(&second), Err(std::fs::TryLockError::WouldBlock)));
        first.set_len(6).unwrap();
        assert_eq!(std::fs::read_to_string(&path).unwrap(), "whole\n");
    }

    #[test]
    fn the_null_device_is_a_stream() {
        let null = Path::new(if cfg!(windows) { "nul" } else { "/dev/null" });
        assert!(is_null_device(null) && is_stream(null) && !is_stream(Path::new("null.csv")));
    }
}
