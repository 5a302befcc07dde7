//! From a command line to an exit status: parsing, errors, closed pipes and signals.

use crate::terminal;
use clap::{Command, Parser};
use std::ffi::OsString;
use std::io;
use tilepdb_platform::{memory, signals};

/// How a command that ran ended. Of two, the larger is the worse.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    /// 0: every board got its answer.
    #[default]
    Success = 0,
    /// 1: some board was invalid, met a limit or differs from its `expected`; a check failed.
    Partial = 1,
    /// 2: nothing could run, and the command has said why. An `Err` gives the same status.
    Failure = 2,
}

/// Parses the arguments, runs `command`, reports its error and returns the exit status. After Ctrl-C or
/// SIGTERM it ends the process instead. `Sibling` is the other program.
pub fn run<Arguments: Parser, Sibling: Parser>(
    args: impl IntoIterator<Item = OsString>,
    command: impl FnOnce(Arguments) -> anyhow::Result<Exit>,
) -> u8 {
    let args =
        match command_first(&Arguments::command(), Sibling::command, args.into_iter().collect()) {
            Ok(args) => args,
            Err(slip) => {
                terminal::note(format_args!("error: {slip}"));
                return Exit::Failure as u8;
            }
        };
    let arguments = match Arguments::try_parse_from(args) {
        Ok(arguments) => arguments,
        Err(error) => {
            // Help that nobody reads to its end is no failure.
            let _ = error.print();
            return if error.use_stderr() { Exit::Failure } else { Exit::Success } as u8;
        }
    };
    memory::spare_address_space();
    let outcome = command(arguments);
    signals::die_if_received();
    match outcome {
        Ok(exit) => exit as u8,
        Err(error) if is_closed_pipe(&error) => Exit::Success as u8,
        Err(error) => {
            terminal::note(format_args!("error: {}", describe(&error)));
            Exit::Failure as u8
        }
    }
}

/// Whether the reader of the output has gone.
pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let mut causes = error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>());
    causes.any(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}

/// The error and its causes, less those that an outer message already quotes.
fn describe(error: &anyhow::Error) -> String {
    error.chain().skip(1).map(ToString::to_string).fold(error.to_string(), |text, cause| {
        if text.contains(&cause) { text } else { format!("{text}: {cause}") }
    })
}

/// Moves a command's name ahead of the flags before it. A program with a default command would
/// otherwise take the `check` of `--goal first check` for a file. For the same reason it refuses a
/// word that is no file, and is one slip away from a command or is a command of the `sibling` program.
fn command_first(
    program: &Command,
    sibling: impl Fn() -> Command,
    mut args: Vec<OsString>,
) -> Result<Vec<OsString>, String> {
    let takes_value = |word: &str| {
        let all = std::iter::once(program).chain(program.get_subcommands());
        all.flat_map(Command::get_arguments).any(|flag| {
            let named = flag.get_long().is_some_and(|long| word == format!("--{long}"))
                || flag.get_short().is_some_and(|short| word == format!("-{short}"));
            named && flag.get_action().takes_values()
        })
    };
    let mut place = 1;
    while let Some(word) = args.get(place).and_then(|word| word.to_str()) {
        if program.find_subcommand(word).is_some() {
            args[1..=place].rotate_right(1);
            break;
        }
        if !word.starts_with('-') || word == "-" || word == "--" {
            if std::path::Path::new(word).exists() {
                break;
            }
            let sibling = sibling();
            if sibling.find_subcommand(word).is_some() {
                return Err(format!(
                    "{word} is a command of the other program: run {} {word}",
                    sibling.get_name()
                ));
            }
            let mut names = program.get_subcommands().map(Command::get_name);
            let meant = names.find(|name| strsim::damerau_levenshtein(name, word) == 1);
            if let Some(name) = meant {
                return Err(format!("there is no command or file {word}; did you mean {name}?"));
            }
            break;
        }
        place += 1 + usize::from(takes_value(word));
    }
    Ok(args)
}
