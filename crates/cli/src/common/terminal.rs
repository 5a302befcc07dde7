//! The standard streams. Whatever is written here goes above the progress bars, never through them.

use indicatif::MultiProgress;
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::LazyLock;
use tilepdb_notation::text::printable;

/// Every bar of the process. It draws only where standard error is a terminal.
pub(super) static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// Writes a line to standard error, with no control character but line breaks: messages quote
/// the input.
pub fn note(message: impl Display) {
    let line: String = message.to_string().split('\n').map(|line| printable(line) + "\n").collect();
    // There is nowhere to report that standard error is closed.
    let _ = BARS.suspend(|| io::stderr().write_all(line.as_bytes()));
}

/// Standard output, unbuffered. Give it whole lines.
pub struct Stdout;

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        static SHARES_SCREEN: LazyLock<bool> = LazyLock::new(|| io::stdout().is_terminal());
        let write = || {
            let mut out = io::stdout().lock();
            out.write_all(bytes).and_then(|()| out.flush()).map(|()| bytes.len())
        };
        if *SHARES_SCREEN { BARS.suspend(write) } else { write() }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
