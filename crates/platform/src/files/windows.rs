//! Files and processes on Windows. `unix.rs` documents the functions.
#![allow(missing_docs)]

use std::ffi::OsStr;
use std::fs::{File, TryLockError};
use std::io;
use std::os::windows::ffi::OsStrExt;
use std::os::windows::io::AsRawHandle;
use std::path::{Component, Path, Prefix};
use std::ptr::null_mut;
use windows_sys::Win32::Foundation::{
    ERROR_ACCESS_DENIED, ERROR_LOCK_VIOLATION, ERROR_SHARING_VIOLATION,
};
use windows_sys::Win32::Storage::FileSystem::{
    FILE_TYPE_DISK, GetDiskFreeSpaceExW, GetDriveTypeW, GetFileType, GetVolumePathNameW,
    LOCKFILE_EXCLUSIVE_LOCK, LOCKFILE_FAIL_IMMEDIATELY, LockFileEx,
};
use windows_sys::Win32::System::IO::OVERLAPPED;
use windows_sys::Win32::System::WindowsProgramming::{DRIVE_FIXED, DRIVE_RAMDISK};

fn wide(path: &Path) -> Vec<u16> {
    path.as_os_str().encode_wide().chain([0]).collect()
}

pub fn is_local(_file: &File, path: &Path) -> bool {
    // A link may lead to another volume.
    let Ok(path) = path.canonicalize().map(|path| wide(&path)) else { return false };
    let mut volume = vec![0; path.len() + 1];
    // SAFETY: the path ends with a zero. The first call writes at most the given length, zero included.
    unsafe {
        GetVolumePathNameW(path.as_ptr(), volume.as_mut_ptr(), volume.len() as u32) != 0
            && matches!(GetDriveTypeW(volume.as_ptr()), DRIVE_FIXED | DRIVE_RAMDISK)
    }
}

pub fn free_bytes(folder: &Path) -> Option<u64> {
    // The name of a network share must end with a backslash.
    let (folder, mut free) = (wide(&folder.join("")), 0);
    // SAFETY: the path ends with a zero, and the figures that are not wanted may be null.
    let succeeded =
        unsafe { GetDiskFreeSpaceExW(folder.as_ptr(), &mut free, null_mut(), null_mut()) };
    (succeeded != 0).then_some(free)
}

/// Only trying takes every access control list into account.
pub fn can_write_in(folder: &Path) -> bool {
    tempfile::tempfile_in(folder).is_ok()
}

/// A new file inherits the rights of its folder.
pub fn let_all_write(_file: &File) {}

pub fn check_file_size(_bytes: u64) -> io::Result<()> {
    Ok(())
}

pub fn machine() -> u32 {
    crc32fast::hash(std::env::var_os("COMPUTERNAME").unwrap_or_default().as_encoded_bytes())
}

/// Locks work on every file system here, and they tell the same.
pub fn has_ended(_process: u32) -> bool {
    false
}

/// A locked range cannot be read by others, so this locks one byte far beyond the end.
pub fn try_lock(file: &File) -> Result<(), TryLockError> {
    let (mut place, flags) =
        (OVERLAPPED::default(), LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY);
    place.Anonymous.Anonymous.OffsetHigh = 1 << 30;
    // SAFETY: the handle is open and synchronous, so the call is done with `place` when it returns.
    if unsafe { LockFileEx(file.as_raw_handle(), flags, 0, 1, 0, &mut place) } != 0 {
        return Ok(());
    }
    match io::Error::last_os_error() {
        error if code(&error) == Some(ERROR_LOCK_VIOLATION) => Err(TryLockError::WouldBlock),
        error => Err(TryLockError::Error(error)),
    }
}

pub fn sync(file: &File) -> io::Result<()> {
    file.sync_data()
}

/// Whether a path names a device that passes a test. Making it absolute turns `NUL` into `\\.\NUL`.
fn is_device(path: &Path, test: impl Fn(&OsStr) -> bool) -> bool {
    let path = std::path::absolute(path).unwrap_or_default();
    let Some(Component::Prefix(prefix)) = path.components().next() else { return false };
    matches!(prefix.kind(), Prefix::DeviceNS(name) if test(name))
}

pub fn is_null_device(path: &Path) -> bool {
    is_device(path, |name| name.eq_ignore_ascii_case("nul"))
}

pub fn names_stream(path: &Path) -> bool {
    is_device(path, |name| !name.as_encoded_bytes().ends_with(b":"))
}

/// The metadata of a pipe is that of a file.
pub fn is_regular(file: &File) -> bool {
    // SAFETY: the handle is open.
    unsafe { GetFileType(file.as_raw_handle()) == FILE_TYPE_DISK }
}

fn code(error: &io::Error) -> Option<u32> {
    error.raw_os_error().map(i32::cast_unsigned)
}

pub fn is_busy(error: &io::Error) -> bool {
    matches!(code(error), Some(ERROR_ACCESS_DENIED | ERROR_SHARING_VIOLATION))
}
