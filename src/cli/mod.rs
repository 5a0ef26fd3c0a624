//! The command line. Each subcommand has a file of its own, with its flags and a `run` method.
//!
//! `flags`, `output` and `signals` hold what several subcommands share. A subcommand returns its
//! error to [`main`], so that all of them report an error in the same way.
//!
//! clap shows the doc comments of subcommands and flags in `--help`, so those are for the user.

mod backup;
mod bot;
mod check;
mod codes;
mod flags;
mod gradebook;
mod history;
mod output;
mod play;
mod roster;
mod serve;
mod signals;
mod workbook;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};

/// A TCP server for the number-guessing game. Play it, teach sockets with it, or test your client.
#[derive(Debug, Parser)]
#[command(name = "guessd", version, max_term_width = 100)]
#[command(after_help = "Example:\n  \
    guessd serve        # then, in another terminal: telnet 127.0.0.1 4242")]
enum Subcommand {
    Serve(serve::Serve),
    Play(play::Play),
    Bot(bot::Bot),
    Check(check::CheckCommand),
    #[command(subcommand)]
    Roster(roster::RosterCommand),
    Gradebook(gradebook::Gradebook),
    History(history::History),
    Backup(backup::Backup),
    /// Print a completion script for a shell.
    #[command(after_help = "Example:\n  source <(guessd completions bash)")]
    Completions {
        /// The shell to complete for.
        shell: clap_complete::Shell,
    },
}

/// Runs the command that this process was given.
pub fn main() -> ExitCode {
    signals::survive_file_size_limit();
    let matches = Subcommand::command().get_matches();
    // The raw matches also say whether a value came from a flag or from a variable.
    let given = matches.subcommand().map_or(&matches, |(_, given)| given);
    let subcommand = Subcommand::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let result = match subcommand {
        Subcommand::Serve(mut serve) => serve.choose_storage(given).and_then(|()| serve.run()),
        Subcommand::Play(play) => ignore_broken_pipe(play.run()),
        Subcommand::Bot(bot) => bot.run(),
        // A check that fails is no error of the command, but it does set the exit status.
        Subcommand::Check(check) => match check.run() {
            Ok(status) => return status,
            Err(error) => Err(error),
        },
        Subcommand::Roster(roster) => roster.run(),
        Subcommand::Gradebook(gradebook) => ignore_broken_pipe(gradebook.run()),
        Subcommand::History(history) => ignore_broken_pipe(history.run()),
        Subcommand::Backup(backup) => backup.run(),
        Subcommand::Completions { shell } => ignore_broken_pipe(completions(shell)),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            output::note(format_args!("error: {error:#}"));
            ExitCode::FAILURE
        }
    }
}

fn completions(shell: clap_complete::Shell) -> anyhow::Result<()> {
    // `generate` panics if a write fails, so it writes to memory and not to standard output.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Subcommand::command(), "guessd", &mut script);
    io::stdout().write_all(&script)?;
    Ok(())
}

/// A program such as `head` closes the pipe once it has read enough. That is not an error.
fn ignore_broken_pipe(result: anyhow::Result<()>) -> anyhow::Result<()> {
    match result {
        Err(error) if is_broken_pipe(&error) => Ok(()),
        other => other,
    }
}

fn is_broken_pipe(error: &anyhow::Error) -> bool {
    error
        .downcast_ref::<io::Error>()
        .is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}
