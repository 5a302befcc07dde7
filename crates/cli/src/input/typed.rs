//! Boards that someone types at a terminal, who may also ask for help or want to leave.

use crate::terminal;
use std::collections::VecDeque;
use std::io::{self, BufRead, Read};

pub const GREETING: &str =
    "type one board a line, such as 8 6 7 2 5 4 3 0 1; help says more, and quit ends";

const HELP: &str = "\
Type a board row by row, with 0 for the blank: 8 6 7 2 5 4 3 0 1, or 4 1 2/5 0 3 if it is not square.
The goal is 1 2 ... 0, unless you first type a line such as  # goal: first
The answer's letters U, D, L and R give the way that the blank goes.
quit or Ctrl-D ends. pdb-solve --help lists the flags and the other commands.";

/// The lines of standard input, less those that are commands.
#[derive(Default)]
pub struct Typed {
    line: VecDeque<u8>,
    has_quit: bool,
}

impl Read for Typed {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        if self.line.is_empty() && !self.has_quit {
            let mut line = Vec::new();
            io::stdin().lock().read_until(b'\n', &mut line)?;
            match &line.trim_ascii().to_ascii_lowercase()[..] {
                b"quit" | b"exit" | b"q" => self.has_quit = true,
                b"help" | b"?" | b"h" | b"--help" => {
                    terminal::note(HELP);
                    self.line.push_back(b'\n');
                }
                _ => self.line.extend(line),
            }
        }
        self.line.read(bytes)
    }
}
