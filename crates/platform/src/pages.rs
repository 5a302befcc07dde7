//! Memory that comes straight from the system: zeroed pages, and mapped files. Tables are read
//! at random, so both ask for huge pages, which spare most of the misses in the TLB.
#![allow(unsafe_code)]

use std::io;
use std::ops::{Deref, DerefMut, Range};
use std::sync::atomic::AtomicU16;

/// The size of a huge page on the common systems.
pub const HUGE_PAGE: usize = 2 << 20;
const SMALL_PAGE: usize = 4 << 10;

#[cfg(feature = "system")]
type Memory = memmap2::MmapMut;
#[cfg(not(feature = "system"))]
type Memory = Vec<u8>;

/// Zeroed bytes that start on a page. Unlike a `Vec`, failing to get them is an error.
#[derive(Debug)]
pub struct Pages {
    map: Memory,
    used: Range<usize>,
}

impl Pages {
    /// Reserves `length` bytes; the system supplies each page when it is first touched.
    pub fn zeroed(length: usize) -> io::Result<Pages> {
        let page = if length < HUGE_PAGE / 2 { SMALL_PAGE } else { HUGE_PAGE };
        let map =
            reserve((length / page + 2).checked_mul(page).ok_or(io::ErrorKind::OutOfMemory)?)?;
        let start = map.as_ptr().addr().wrapping_neg() % page;
        Ok(Pages { map, used: start..start + length })
    }

    /// The bytes as 16-bit numbers that several threads may change.
    pub fn as_atomics(&mut self) -> &[AtomicU16] {
        let numbers: &mut [u16] = bytemuck::cast_slice_mut(self);
        // SAFETY: the pages are aligned, the two types have the same size and the same valid values, and
        // the borrow is exclusive for as long as the result lives.
        unsafe { std::slice::from_raw_parts(numbers.as_mut_ptr().cast(), numbers.len()) }
    }

    /// Keeps only the first `length` bytes.
    pub fn truncate(&mut self, length: usize) {
        self.used.end = self.used.start + length.min(self.used.len());
    }
}

impl Deref for Pages {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        &self.map[self.used.clone()]
    }
}

impl DerefMut for Pages {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.map[self.used.clone()]
    }
}

#[cfg(feature = "system")]
fn reserve(length: usize) -> io::Result<Memory> {
    let map = Memory::map_anon(length)?;
    #[cfg(target_os = "linux")]
    let _only_a_hint = (length >= 2 * HUGE_PAGE).then(|| map.advise(memmap2::Advice::HugePage));
    Ok(map)
}

#[cfg(not(feature = "system"))]
fn reserve(length: usize) -> io::Result<Memory> {
    let mut memory = Vec::new();
    memory.try_reserve_exact(length)?;
    memory.resize(length, 0);
    Ok(memory)
}

/// Bytes that no longer change.
#[derive(Debug)]
pub enum Bytes {
    /// The process's own memory.
    Owned(Pages),
    /// A whole file, and the number of its bytes that are skipped.
    #[cfg(feature = "system")]
    Mapped(memmap2::Mmap, usize),
}

impl Deref for Bytes {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        match self {
            Bytes::Owned(pages) => pages,
            #[cfg(feature = "system")]
            Bytes::Mapped(file, skipped) => &file[*skipped..],
        }
    }
}

/// Maps a file for reading, without its first `skipped` bytes.
#[cfg(feature = "system")]
pub fn map(file: &std::fs::File, skipped: usize) -> io::Result<Bytes> {
    // SAFETY: a mapping is sound while nobody changes the file. Tables are only ever replaced by
    // renaming, which leaves the mapped file as it was. Mapping lets every process on a machine
    // share one copy, and opens a table without reading it into fresh memory.
    let map = unsafe { memmap2::Mmap::map(file) }?;
    #[cfg(target_os = "linux")]
    let _only_a_hint = map.advise(memmap2::Advice::HugePage);
    let skipped = skipped.min(map.len());
    Ok(Bytes::Mapped(map, skipped))
}
