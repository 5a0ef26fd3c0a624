//! The command line: one file for each subcommand.

mod backup;
mod bot;
mod flags;
mod gradebook;
mod history;
mod output;
mod play;
mod roster;
mod serve;
mod signals;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};

/// Hosts the number-guessing game over TCP, for people, sockets labs and integration tests.
#[derive(Debug, Parser)]
#[command(name = "guessd", version, max_term_width = 100)]
#[command(
    after_help = "Example:\n  guessd serve        # then, in another terminal: telnet 127.0.0.1 4242"
)]
enum Subcommand {
    Serve(serve::Serve),
    Play(play::Play),
    Bot(bot::Bot),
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
    let given = matches.subcommand().map_or(&matches, |(_, given)| given);
    let result = match Subcommand::from_arg_matches(&matches).unwrap_or_else(|error| error.exit()) {
        Subcommand::Serve(mut serve) => serve.choose_storage(given).and_then(|()| serve.run()),
        Subcommand::Play(play) => reader_may_leave(play.run()),
        Subcommand::Bot(bot) => bot.run(),
        Subcommand::Roster(roster) => roster.run(),
        Subcommand::Gradebook(gradebook) => reader_may_leave(gradebook.run()),
        Subcommand::History(history) => reader_may_leave(history.run()),
        Subcommand::Backup(backup) => backup.run(),
        Subcommand::Completions { shell } => reader_may_leave(completions(shell)),
    };
    let Err(error) = result else {
        return ExitCode::SUCCESS;
    };
    output::note(format_args!("error: {error:#}"));
    ExitCode::FAILURE
}

fn completions(shell: clap_complete::Shell) -> anyhow::Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Subcommand::command(), "guessd", &mut script);
    Ok(io::stdout().write_all(&script)?)
}

/// Output piped into `head` is cut short on purpose.
fn reader_may_leave(result: anyhow::Result<()>) -> anyhow::Result<()> {
    result.or_else(
        |error| match error.downcast_ref::<io::Error>().map(io::Error::kind) {
            Some(io::ErrorKind::BrokenPipe) => Ok(()),
            _ => Err(error),
        },
    )
}
