//! Progress bars on standard error. A bar leaves nothing behind on the screen.

use super::{screen, units};
use indicatif::{ProgressBar, ProgressStyle};
use std::collections::HashMap;
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// Work that ends sooner than this never shows a bar, which would only flicker.
const DELAY: Duration = Duration::from_millis(200);
const STEPS: u64 = 1000;

/// The source of a command's bars.
pub struct Progress {
    visible: bool,
    builds: Mutex<HashMap<String, Bar>>,
}

impl Progress {
    pub(super) fn new(quiet: bool) -> Progress {
        Progress { visible: !quiet && screen::visible(), builds: Mutex::default() }
    }

    /// Whether anybody sees the bars.
    pub fn visible(&self) -> bool {
        self.visible
    }

    /// A new bar, which goes when it is dropped.
    pub fn bar(&self, label: impl Into<String>) -> Bar {
        Bar { label: label.into(), visible: self.visible, started: Instant::now(), drawn: None }
    }

    /// Shows one report of a table's build; the arguments are the fields of `BuildProgress`.
    pub fn building(&self, name: &str, depth: impl std::fmt::Display, done: f64, finished: bool) {
        let Ok(mut builds) = self.builds.lock() else { return };
        if finished {
            builds.remove(name);
            return;
        }
        let bar =
            builds.entry(name.to_owned()).or_insert_with(|| self.bar(format!("building {name}")));
        let left = time_left(bar.elapsed(), done);
        bar.show(Some(done), format!("depth {depth}{left}"));
    }
}

/// One line of progress: a label, how much is done where that is known, and a few words.
pub struct Bar {
    label: String,
    visible: bool,
    started: Instant,
    drawn: Option<(ProgressBar, bool)>,
}

impl Bar {
    /// The time since the bar was made.
    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// Sets the share done, from 0 to 1, and the words after it.
    pub fn show(&mut self, done: Option<f64>, words: String) {
        if !self.visible || self.elapsed() < DELAY {
            return;
        }
        screen::wake();
        let (bar, measured) = self.drawn.get_or_insert_with(|| {
            let bar = ProgressBar::hidden().with_style(style(done.is_some()));
            bar.set_length(STEPS);
            (screen::add(bar.with_prefix(self.label.clone())), done.is_some())
        });
        if std::mem::replace(measured, done.is_some()) != done.is_some() {
            bar.set_style(style(done.is_some()));
        }
        bar.update(|state| state.set_pos((done.unwrap_or(0.0) * STEPS as f64) as u64));
        bar.set_message(words);
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        if let Some((bar, _)) = &self.drawn {
            screen::remove(bar);
        }
    }
}

fn style(measured: bool) -> ProgressStyle {
    let template = if measured {
        "{prefix} [{bar:16}] {percent:>3}% {wide_msg}"
    } else {
        "{prefix} {wide_msg}"
    };
    ProgressStyle::with_template(template).expect("a valid template").progress_chars("=> ")
}

/// `, 12 s left` for work of which the share `done` took `elapsed`; empty while too little is known.
pub fn time_left(elapsed: Duration, done: f64) -> String {
    if !(1e-4..1.0).contains(&done) {
        return String::new();
    }
    let left = elapsed.as_secs_f64() * (1.0 - done) / done;
    format!(", {} left", units::show_seconds(left.ceil()))
}
