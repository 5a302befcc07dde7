//! Memory that comes straight from the system: zeroed pages, and mapped files. Tables are read
//! at random, so both ask for huge pages, which spare most of the misses in the TLB.
#![allow(unsafe_code)]

pub use memmap2::Mmap;
use memmap2::MmapMut;
use std::fs::File;
use std::io;
use std::ops::{Deref, DerefMut, Range};
use std::sync::atomic::AtomicU16;

/// The size of a huge page on the common systems.
pub const HUGE_PAGE: usize = 2 << 20;

/// Zeroed bytes that start on a page. Unlike a `Vec`, failing to get them is an error.
#[derive(Debug)]
pub struct Pages {
    map: MmapMut,
    used: Range<usize>,
}

impl Pages {
    /// Reserves `length` bytes; the system supplies each page when it is first touched.
    pub fn zeroed(length: usize) -> io::Result<Pages> {
        if length < HUGE_PAGE / 2 {
            return Ok(Pages { map: MmapMut::map_anon(length.max(1))?, used: 0..length });
        }
        let padded = (length / HUGE_PAGE + 2).checked_mul(HUGE_PAGE);
        let map = MmapMut::map_anon(padded.ok_or(io::ErrorKind::OutOfMemory)?)?;
        #[cfg(target_os = "linux")]
        let _only_a_hint = map.advise(memmap2::Advice::HugePage);
        let start = map.as_ptr().addr().wrapping_neg() % HUGE_PAGE;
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

/// Maps a whole file for reading.
pub fn map(file: &File) -> io::Result<Mmap> {
    // SAFETY: a mapping is sound while nobody changes the file. Tables are only ever replaced by
    // renaming, which leaves the mapped file as it was. Mapping lets every process on a machine
    // share one copy, and opens a table without reading it into fresh memory.
    let map = unsafe { Mmap::map(file) }?;
    #[cfg(target_os = "linux")]
    let _only_a_hint = map.advise(memmap2::Advice::HugePage);
    Ok(map)
}
