//! Parses and checks the lines of a stored file on several threads. That takes as long as solving easy boards.

use crate::terminal::progress;
use anyhow::Result;
use std::io::{self, BufRead};
use tilepdb::{Batch, Options};
use tilepdb_formats::ParseError;
use tilepdb_formats::records::{Record, StoredLines, is_whole, read_line};
use tilepdb_platform::cpu::threads_that_fit;

/// The bytes of the lines that one thread takes at a time.
const BLOCK: usize = 1 << 17;

/// The record of a line and the groups of its fields, or `None` for a line that holds none.
pub type Parsed = Result<Option<(Record, u16)>, ParseError>;
/// Some lines end to end, and the length and the record of each.
type Block = (Vec<u8>, Vec<(usize, Parsed)>);

/// Gives `take` each line of a file in order, with its record. `first` is the file's first line.
pub fn parse_lines(
    mut file: impl BufRead + Send + 'static,
    (first, allows_estimates): (&[u8], bool),
    threads: usize,
    mut take: impl FnMut(&[u8], Parsed) -> Result<()>,
) -> Result<()> {
    let (mut line, mut has_ended) = (Vec::new(), false);
    let mut next_block = move || {
        let mut block = (Vec::with_capacity(BLOCK), Vec::new());
        while block.0.len() < BLOCK
            && !std::mem::replace(&mut has_ended, true)
            && read_line(&mut file, &mut line)?
        {
            has_ended = !is_whole(&line);
            block.0.extend_from_slice(&line);
            block.1.push((line.len(), Ok(None)));
        }
        Ok((!block.0.is_empty()).then_some(block))
    };
    let parse = |block: io::Result<Block>, _: &Options| -> Result<Block> {
        let ((bytes, mut lines), mut reader, mut end) = (block?, StoredLines::new(first)?, 0);
        reader.allows_estimates = allows_estimates;
        for (length, parsed) in &mut lines {
            let line = &bytes[end..end + *length];
            end += *length;
            // A power cut can leave zeros in place of the last writes. Sorting drops such lines.
            if !line.contains(&0) {
                *parsed = reader.parse(line);
            }
        }
        Ok((bytes, lines))
    };
    let emit = |blocks: Vec<Block>| {
        for (bytes, lines) in blocks {
            let mut rest = &bytes[..];
            for (length, parsed) in lines {
                take(rest.split_off(..length).unwrap_or_default(), parsed)?;
            }
        }
        Ok(())
    };
    let batch = Batch::new(threads_that_fit(threads))
        .heap_bytes(|_| BLOCK, |block: &Block| 4 * block.0.len());
    batch.run(
        std::iter::from_fn(move || next_block().transpose()),
        &progress::options(),
        parse,
        emit,
    )
}
