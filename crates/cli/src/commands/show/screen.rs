//! A solution as frames of text: one at a time under the keys on a terminal, else all in turn, or only the first and the last.

use super::Story;
use crate::terminal::Stdout;
use anyhow::Result;
use console::{Key, Term, style, truncate_str};
use std::io::{self, BufWriter, IsTerminal, Write};
use tilepdb::{Board, Metric, Notation};
use tilepdb_formats::moves::write;
use tilepdb_platform::signals;

const KEYS: &str = "Right: next   Left: back   Home, End   Q: quit";
/// The most cells of all the frames of a solution that is printed step by step.
const MOST_CELLS: usize = 5000;

/// The board after `done` moves.
struct Frame<'a> {
    story: &'a Story,
    board: Board,
    done: usize,
}

impl Frame<'_> {
    fn go_to(&mut self, wanted: usize) {
        let moves = &self.story.moves;
        while self.done < wanted.min(moves.len()) {
            self.board.slide(moves[self.done]);
            self.done += 1;
        }
        while self.done > wanted {
            self.done -= 1;
            self.board.slide(moves[self.done].opposite());
        }
    }

    /// The heading and the grid. Colour marks the tile that has just slid, and those at home.
    fn lines(&self) -> Vec<String> {
        let Story { moves, metric, notation, caption, .. } = self.story;
        let last = self.done.checked_sub(1).map(|index| moves[index]);
        let slid = last.and_then(|step| self.board.clone().slide(step.opposite()));
        let heading = match last.zip(slid) {
            Some((step, tile)) => {
                let way = ["up", "down", "left", "right"][step.opposite() as usize];
                let written = match notation {
                    Notation::Numbers => tile.to_string(),
                    &letters => write(&self.board, &[step], letters),
                };
                let (done, count) = (self.done, moves.len());
                let noun = if *metric == Metric::MultiTile { "step" } else { "move" };
                format!("{noun} {done} of {count}: {written} (tile {tile} slides {way})")
            }
            None => format!("start: {caption}"),
        };
        let (size, tiles) = (self.board.size(), self.board.tiles());
        let width = (size.cells() - 1).to_string().len();
        let cell = |(cell, &tile): (usize, &u32)| {
            let text =
                style(format!("{:>width$}", if tile == 0 { ".".into() } else { tile.to_string() }));
            match tile {
                0 => text.dim(),
                _ if slid == Some(tile) => text.bold().yellow(),
                _ if self.story.is_placed(tile, cell) => text.green(),
                _ => text,
            }
            .to_string()
        };
        let rule = "─".repeat((width + 1) * size.columns() + 1);
        let mut lines = vec![heading, format!("┌{rule}┐")];
        let cells = Vec::from_iter(tiles.iter().enumerate().map(cell));
        lines.extend(cells.chunks(size.columns()).map(|row| format!("│ {} │", row.join(" "))));
        lines.push(format!("└{rule}┘"));
        lines
    }
}

pub fn show(story: &Story) -> Result<()> {
    let mut frame = Frame { story, board: story.board.clone(), done: 0 };
    let term = Term::stdout();
    let fits = frame.lines().len() + 2 <= term.size().0.into();
    if term.is_term() && io::stdin().is_terminal() && fits && !story.moves.is_empty() {
        step(&mut frame, &term)?;
    } else if story.moves.len() * story.board.size().cells() > MOST_CELLS {
        let (start, moves) =
            (frame.lines().join("\n"), write(&story.board, &story.moves, story.notation));
        frame.go_to(usize::MAX);
        writeln!(Stdout, "{start}\n\nmoves: {moves}\n\n{}", frame.lines().join("\n"))?;
    } else {
        let mut out = BufWriter::new(Stdout);
        for done in 0..=story.moves.len() {
            frame.go_to(done);
            writeln!(out, "{}{}", if done > 0 { "\n" } else { "" }, frame.lines().join("\n"))?;
        }
        out.flush()?;
    }
    story.remark.iter().try_for_each(|remark| writeln!(Stdout, "{remark}"))?;
    Ok(())
}

fn step(frame: &mut Frame, term: &Term) -> Result<()> {
    // With the handlers in place, Ctrl-C ends the program with its usual status.
    signals::cancelled();
    loop {
        let mut lines = frame.lines();
        lines.push(style(KEYS).dim().to_string());
        // A line that wrapped could not be erased again.
        let width = usize::from(term.size().1);
        lines.iter().try_for_each(|line| term.write_line(&truncate_str(line, width, "")))?;
        let key = term.read_key();
        let wanted = match key {
            Ok(Key::ArrowRight | Key::ArrowDown | Key::Char(' ' | 'n')) => frame.done + 1,
            Ok(Key::Enter) if frame.done < frame.story.moves.len() => frame.done + 1,
            Ok(Key::ArrowLeft | Key::ArrowUp | Key::Backspace | Key::Char('p')) => {
                frame.done.saturating_sub(1)
            }
            Ok(Key::Home) => 0,
            Ok(Key::End) => usize::MAX,
            Ok(Key::Enter | Key::Escape | Key::Char('q' | 'Q' | '\u{4}')) | Err(_) => {
                term.clear_last_lines(1)?;
                return Ok(key.map(drop)?);
            }
            Ok(_) => frame.done,
        };
        frame.go_to(wanted);
        term.clear_last_lines(lines.len())?;
    }
}
