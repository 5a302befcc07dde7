//! Files and processes on Linux, macOS and other Unix systems.

use rustix::process::{self, Pid, Resource};
use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;

/// Whether a file is known to be on this machine's own storage. Any other may vanish from under a
/// mapping when another machine replaces it, which kills the reader.
pub fn is_local(_file: &File, _path: &Path) -> bool {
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
    #[cfg(target_os = "macos")]
    if let Ok(system) = rustix::fs::fstatfs(_file) {
        // A FUSE file system may call itself local, so the flag for that is no proof.
        let name = system.f_fstypename.map(|letter| letter as u8);
        return name.starts_with(b"apfs\0") || name.starts_with(b"hfs\0");
    }
    false
}

/// The bytes that this user may still write in a folder, if that is known.
pub fn free_bytes(folder: &Path) -> Option<u64> {
    let disk = rustix::fs::statvfs(folder).ok().filter(|disk| disk.f_blocks > 0)?;
    let blocks = if process::geteuid().is_root() { disk.f_bfree } else { disk.f_bavail };
    Some(blocks.saturating_mul(disk.f_frsize))
}

pub fn can_write_in(folder: &Path) -> bool {
    rustix::fs::access(folder, rustix::fs::Access::WRITE_OK).is_ok()
}

/// Lets every user who can reach an empty file of ours open it for writing, whatever the umask.
pub fn let_all_write(file: &File) {
    let _ = file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
}

/// Refuses a file longer than this process may write, since trying would end the process.
pub fn check_file_size(bytes: u64) -> io::Result<()> {
    let Some(limit) = process::getrlimit(Resource::Fsize).current.filter(|&limit| limit < bytes)
    else {
        return Ok(());
    };
    let reason = format!("it needs {bytes} bytes, and `ulimit -f` allows a file only {limit}");
    Err(io::Error::new(io::ErrorKind::FileTooLarge, reason))
}

/// A number that tells this machine from others that share a folder.
pub fn machine() -> u32 {
    crc32fast::hash(rustix::system::uname().nodename().to_bytes())
}

/// Whether it is certain that no process on this machine has this number.
pub fn has_ended(process: u32) -> bool {
    let process = process.try_into().ok().and_then(Pid::from_raw);
    process.is_some_and(|it| process::test_kill_process(it) == Err(rustix::io::Errno::SRCH))
}

/// Takes a lock that lasts until the file is closed, and that does not keep others from reading it.
pub fn try_lock(file: &File) -> Result<(), TryLockError> {
    file.try_lock()
}

/// Waits until the file's contents and length are on the disk.
pub fn sync(file: &File) -> io::Result<()> {
    match file.sync_data() {
        // On macOS that asks for `F_FULLFSYNC`, which not every file system has.
        Err(_) if cfg!(target_os = "macos") => Ok(rustix::fs::fsync(file)?),
        synced => synced,
    }
}

/// Whether a path names the device that discards what is written to it.
pub fn is_null_device(path: &Path) -> bool {
    path == "/dev/null"
}

/// Whether the name alone shows a stream.
pub fn names_stream(path: &Path) -> bool {
    path == "/dev/stdout" || path == "/dev/stderr" || path.starts_with("/dev/fd")
}

pub fn is_regular(file: &File) -> bool {
    file.metadata().is_ok_and(|file| file.is_file())
}

/// Whether an error may mean no more than that some program has the file open.
pub fn is_busy(_: &io::Error) -> bool {
    false
}
