//! Runs the real programs in a scratch folder with tables of its own, never the user's.
//!
//! A test binary takes it in with `#[path = "../support/mod.rs"] mod support;`.
#![allow(dead_code, reason = "each test binary uses a part")]

use serde_json::Value;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::time::{Duration, Instant};

pub const PDB_SOLVE: &str = program(option_env!("PDB_SOLVE"), env!("CARGO_BIN_EXE_pdb-solve"));
pub const PDB_BUILD: &str = program(option_env!("PDB_BUILD"), env!("CARGO_BIN_EXE_pdb-build"));

/// The environment may name another build of a program, such as a release build for the long tests.
const fn program(named: Option<&'static str>, own: &'static str) -> &'static str {
    if let Some(named) = named { named } else { own }
}

/// A working folder that goes when the test ends.
pub struct Sandbox {
    folder: tempfile::TempDir,
    /// What the programs get as `TILEPDB_TABLES`.
    pub tables: PathBuf,
}

impl Sandbox {
    /// With no tables stored.
    pub fn new() -> Sandbox {
        let folder = tempfile::tempdir().unwrap();
        Sandbox { tables: folder.path().join("tables"), folder }
    }

    /// With the tables that the tests share, under `target/`, for those that need large ones.
    pub fn with_shared_tables() -> Sandbox {
        let target = std::path::absolute(env!("CARGO_TARGET_TMPDIR")).unwrap();
        Sandbox { tables: target.join("tables"), ..Sandbox::new() }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The names in the folder, apart from that of the tables.
    pub fn files(&self) -> Vec<String> {
        let files = self.folder.path().read_dir().unwrap();
        let mut names =
            Vec::from_iter(files.map(|file| file.unwrap().file_name().into_string().unwrap()));
        names.retain(|name| name != "tables");
        names.sort();
        names
    }

    /// Runs a script of the shell, in which `$0` is `pdb-solve`.
    pub fn shell(&self, script: &str) -> Ran {
        run(self.command("sh", "-c").args([script, PDB_SOLVE]), b"")
    }

    /// A command with all three streams piped. `line` is split at spaces outside single quotes.
    pub fn command(&self, program: &str, line: &str) -> Command {
        let mut command = Command::new(program);
        for (place, part) in line.split('\'').enumerate() {
            if place % 2 == 1 {
                command.arg(part)
            } else {
                command.args(part.split_whitespace())
            };
        }
        #[cfg(unix)]
        hear_interrupts();
        command.current_dir(self.folder.path()).env("TILEPDB_TABLES", &self.tables);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// Runs `pdb-solve`, as in `solve("--board '1 2 3/4 0 5' --format jsonl")`.
    pub fn solve(&self, line: &str) -> Ran {
        self.solve_input(line, "")
    }

    /// Runs `pdb-solve` with this on its standard input.
    pub fn solve_input(&self, line: &str, input: impl AsRef<[u8]>) -> Ran {
        run(&mut self.command(PDB_SOLVE, line), input.as_ref())
    }

    /// Runs `pdb-build`.
    pub fn build(&self, line: &str) -> Ran {
        run(&mut self.command(PDB_BUILD, line), b"")
    }
}

/// Tests that run in the background inherit SIGINT as ignored, and would pass that on to the programs. A
/// signal with a handler is not passed on so. This one acts as if there were none.
#[cfg(unix)]
fn hear_interrupts() {
    static HANDLED: std::sync::Once = std::sync::Once::new();
    HANDLED.call_once(|| {
        let always = std::sync::Arc::new(true.into());
        signal_hook::flag::register_conditional_default(signal_hook::consts::SIGINT, always)
            .unwrap();
    });
}

/// Runs a command of [`Sandbox::command`] to its end.
pub fn run(command: &mut Command, input: &[u8]) -> Ran {
    // Wine now and then fails to start a program, with this "internal error".
    let mut child = command
        .spawn()
        .or_else(
            |error| if error.raw_os_error() == Some(1359) { command.spawn() } else { Err(error) },
        )
        .unwrap();
    let mut stdin = child.stdin.take().unwrap();
    std::thread::scope(|scope| {
        // The program may rightly stop before it has read everything.
        scope.spawn(move || stdin.write_all(input).ok());
        child.wait_with_output().unwrap().into()
    })
}

/// What a program did. `code` is `None` where a signal killed it.
#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub signal: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Ran {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        #[cfg(unix)]
        let signal = std::os::unix::process::ExitStatusExt::signal(&output.status);
        #[cfg(not(unix))]
        let signal = None;
        Ran {
            code: output.status.code(),
            signal,
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Ran {
    /// Asserts the exit status.
    #[track_caller]
    pub fn exits(self, code: i32) -> Ran {
        assert_eq!(self.code, Some(code), "{self:#?}");
        self
    }

    /// Asserts the number of the signal that it died of.
    #[track_caller]
    pub fn dies_of(self, signal: i32) -> Ran {
        assert_eq!(self.signal, Some(signal), "{self:#?}");
        self
    }

    /// Asserts that standard error holds these words.
    #[track_caller]
    pub fn says(self, words: &str) -> Ran {
        assert!(self.stderr.contains(words), "no {words:?} in {self:#?}");
        self
    }

    /// Standard output as JSON Lines.
    #[track_caller]
    pub fn records(&self) -> Vec<Value> {
        records(&self.stdout)
    }

    /// One field of every record, as a JSON array.
    #[track_caller]
    pub fn field(&self, name: &str) -> Value {
        self.records().iter().map(|record| record[name].clone()).collect()
    }
}

/// Parses JSON Lines.
#[track_caller]
pub fn records(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).expect(line)).collect()
}

/// A file of the reference data, for tests that are `#[ignore = "needs the reference data"]`.
pub fn reference(name: &str) -> PathBuf {
    let folder = std::env::var_os("TILEPDB_REFERENCE").expect("TILEPDB_REFERENCE is not set");
    Path::new(&folder).join(name)
}

/// Sends a child a signal such as `INT` or `TERM`.
#[cfg(unix)]
pub fn signal(child: &std::process::Child, name: &str) {
    let kill = format!("kill -s {name} {}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

/// Waits for something that another process does. The limit only turns a hang into a failure.
#[track_caller]
pub fn wait_until(mut happened: impl FnMut() -> bool) {
    let start = Instant::now();
    while !happened() {
        assert!(start.elapsed() < Duration::from_secs(120), "it never happened");
        std::thread::sleep(Duration::from_millis(2));
    }
}

/// Puts other bytes in the place of a table, which is read-only.
pub fn overwrite(path: &Path, contents: impl AsRef<[u8]>) {
    tilepdb_platform::replace::remove_mapped(path).unwrap();
    fs::write(path, contents).unwrap();
}
