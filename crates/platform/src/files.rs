//! What only the operating system knows about files and processes. Where it cannot say, each
//! answer is the cautious one.
#![allow(unsafe_code)]

use same_file::Handle;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

/// Whether a file is known to be on this machine's own storage. Any other may vanish from under a
/// mapping when another machine replaces it, which kills the reader.
pub fn is_local(_file: &File) -> bool {
    #[cfg(target_os = "linux")]
    if let Ok(system) = rustix::fs::fstatfs(_file) {
        const LOCAL: [u32; 11] = [
            0x0000_ef53, // ext2, ext3 and ext4
            0x5846_5342, // XFS
            0x9123_683e, // Btrfs
            0x2fc1_2fc1, // ZFS
            0xf2f5_2010, // F2FS
            0xca45_1a4e, // bcachefs
            0x0102_1994, // tmpfs
            0x8584_58f6, // ramfs
            0x794c_7630, // overlayfs
            0x7371_7368, // SquashFS
            0xe0f5_e1e2, // EROFS
        ];
        return LOCAL.contains(&(system.f_type as u32));
    }
    false
}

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

/// The bytes that this user may still write in a folder, if that is known.
pub fn free_bytes(_folder: &Path) -> Option<u64> {
    #[cfg(unix)]
    if let Some(disk) = rustix::fs::statvfs(_folder).ok().filter(|disk| disk.f_blocks > 0) {
        let blocks =
            if rustix::process::geteuid().is_root() { disk.f_bfree } else { disk.f_bavail };
        return Some(blocks.saturating_mul(disk.f_frsize));
    }
    None
}

/// Whether this process may make files in a folder, which need not exist yet.
pub fn can_write_in(folder: &Path) -> bool {
    let folder = std::path::absolute(folder).unwrap_or_default();
    let Some(nearest) = folder.ancestors().find(|path| path.exists()) else { return false };
    #[cfg(unix)]
    return rustix::fs::access(nearest, rustix::fs::Access::WRITE_OK).is_ok();
    #[cfg(not(unix))]
    nearest.is_dir()
}

/// Refuses a file longer than this process may write, since trying would end the process.
pub fn check_file_size(_bytes: u64) -> io::Result<()> {
    #[cfg(unix)]
    if let Some(limit) = rustix::process::getrlimit(rustix::process::Resource::Fsize).current
        && limit < _bytes
    {
        let reason = format!("it needs {_bytes} bytes, and `ulimit -f` allows a file only {limit}");
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, reason));
    }
    Ok(())
}

/// A number that tells this machine from others that share a folder.
pub fn machine() -> u32 {
    #[cfg(unix)]
    return crc32fast::hash(rustix::system::uname().nodename().to_bytes());
    #[cfg(not(unix))]
    0
}

/// Whether it is certain that no process on this machine has this number.
pub fn has_ended(_process: u32) -> bool {
    #[cfg(unix)]
    if let Some(process) = _process.try_into().ok().and_then(rustix::process::Pid::from_raw) {
        return rustix::process::test_kill_process(process) == Err(rustix::io::Errno::SRCH);
    }
    false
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
    let input = input.filter(|it| it.as_file().metadata().is_ok_and(|file| file.is_file()));
    let outputs = [output.map_or_else(|| Handle::stdout().ok(), open), Handle::stderr().ok()];
    input.is_some() && outputs.contains(&input)
}

/// Whether a path is a pipe, a device or a standard stream. Behind the last there may be a regular
/// file that the shell holds open, and that must not be replaced.
pub fn is_stream(path: &Path) -> bool {
    let is_descriptor =
        path == "/dev/stdout" || path == "/dev/stderr" || path.starts_with("/dev/fd");
    is_descriptor || path.metadata().is_ok_and(|file| !file.is_file())
}

/// Whether a path names the device that discards what is written to it.
pub fn is_null_device(path: &Path) -> bool {
    path == "/dev/null"
}

/// Whether standard output is known to be a regular file.
pub fn stdout_is_file() -> bool {
    Path::new("/dev/stdout").is_file()
}

/// The folder in which this user's programs keep what they can make again.
pub fn cache_folder() -> Option<PathBuf> {
    use etcetera::base_strategy::{BaseStrategy, choose_native_strategy};
    choose_native_strategy().ok().map(|folders| folders.cache_dir())
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    #[test]
    fn an_unknown_file_system_is_not_local() {
        assert!(!super::is_local(&std::fs::File::open("/proc/self/status").unwrap()));
    }
}
