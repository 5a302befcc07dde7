//! What only the operating system knows about files and processes. Where it cannot say, each
//! answer is the cautious one.
#![allow(unsafe_code)]

use std::fs::File;
use std::io;
use std::path::Path;

/// Whether a file is known to be on this machine's own storage. Any other may vanish from under a
/// mapping when another machine replaces it, which kills the reader.
pub(crate) fn is_local(_file: &File) -> bool {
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
pub(crate) fn without_reading_ahead<T>(_file: &File, read: impl FnOnce() -> T) -> T {
    #[cfg(target_os = "linux")]
    let _only_a_hint = rustix::fs::fadvise(_file, 0, None, rustix::fs::Advice::Random);
    let result = read();
    #[cfg(target_os = "linux")]
    let _only_a_hint = rustix::fs::fadvise(_file, 0, None, rustix::fs::Advice::Normal);
    result
}

/// Asks for part of a file to be written to the disk now, without waiting for it.
pub(crate) fn start_writing_back(_file: &File, _offset: u64, _length: usize) {
    #[cfg(target_os = "linux")]
    // SAFETY: the descriptor is open, and the call touches no memory. It lets the disk work during
    // the copying, which shortens the final sync. That sync reports any failure.
    unsafe {
        let descriptor = std::os::fd::AsRawFd::as_raw_fd(_file);
        libc::sync_file_range(descriptor, _offset as _, _length as _, libc::SYNC_FILE_RANGE_WRITE);
    }
}

/// The bytes that this user may still write in a folder, if that is known.
pub(crate) fn free_bytes(_folder: &Path) -> Option<u64> {
    #[cfg(unix)]
    if let Some(disk) = rustix::fs::statvfs(_folder).ok().filter(|disk| disk.f_blocks > 0) {
        let blocks =
            if rustix::process::geteuid().is_root() { disk.f_bfree } else { disk.f_bavail };
        return Some(blocks.saturating_mul(disk.f_frsize));
    }
    None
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
pub(crate) fn machine() -> u32 {
    #[cfg(unix)]
    return crc32fast::hash(rustix::system::uname().nodename().to_bytes());
    #[cfg(not(unix))]
    0
}

/// Whether it is certain that no process on this machine has this number.
pub(crate) fn has_ended(_process: u32) -> bool {
    #[cfg(unix)]
    if let Some(process) = _process.try_into().ok().and_then(rustix::process::Pid::from_raw) {
        return rustix::process::test_kill_process(process) == Err(rustix::io::Errno::SRCH);
    }
    false
}

/// Whether `path` still names this open file.
pub(crate) fn is_at(_file: &File, path: &Path) -> bool {
    #[cfg(unix)]
    if let (Ok(open), Ok(named)) = (_file.metadata(), path.metadata()) {
        use std::os::unix::fs::MetadataExt;
        return (open.dev(), open.ino()) == (named.dev(), named.ino());
    }
    path.exists()
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    #[test]
    fn an_unknown_file_system_is_not_local() {
        assert!(!super::is_local(&std::fs::File::open("/proc/self/status").unwrap()));
    }
}
