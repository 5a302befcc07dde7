//! The memory of a search that remembers its boards.

use crate::Stop;

/// What the allocator keeps beside each block.
const BLOCK_OVERHEAD: usize = 16;

/// The bytes that a search holds, against its limit.
pub struct Budget {
    limit: u64,
    held: u64,
    pub peak: u64,
}

impl Budget {
    pub fn new(limit: u64) -> Budget {
        Budget { limit, held: 0, peak: 0 }
    }

    pub fn take(&mut self, bytes: usize) -> Result<(), Stop> {
        let held = self.held + (bytes + BLOCK_OVERHEAD) as u64;
        if held > self.limit {
            return Err(Stop::Memory);
        }
        (self.held, self.peak) = (held, self.peak.max(held));
        Ok(())
    }

    pub fn give_back(&mut self, bytes: usize) {
        self.held -= (bytes + BLOCK_OVERHEAD) as u64;
    }

    /// An empty vector with room for so many items.
    pub fn vector<T>(&mut self, items: usize) -> Result<Vec<T>, Stop> {
        self.take(items * size_of::<T>())?;
        let mut vector = Vec::new();
        vector.try_reserve_exact(items).map_err(|_| Stop::Memory)?;
        Ok(vector)
    }

    /// Pushes an item. An outgrown block stays charged: the allocator may not find a use for it.
    pub fn push<T>(&mut self, vector: &mut Vec<T>, item: T) -> Result<(), Stop> {
        if vector.len() == vector.capacity() {
            let more = vector.len().max(4);
            self.take((vector.len() + more) * size_of::<T>())?;
            vector.try_reserve_exact(more).map_err(|_| Stop::Memory)?;
        }
        vector.push(item);
        Ok(())
    }
}
