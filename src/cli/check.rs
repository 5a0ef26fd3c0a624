//! `guessd check`: grades a server that a student has written.
//!
//! The `check` module does the grading. This file says which server or servers to grade, and sees
//! to it that Ctrl-C leaves none of them running.

use std::ffi::OsString;
use std::io;
use std::net::SocketAddr;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::builder::PossibleValuesParser;
use futures::StreamExt;
use indicatif::ProgressBar;

use super::output::note;
use super::{flags, signals};
use crate::check::{self, CHECKS, Check, Launch, Marked, Target, printable, report};

/// Submissions spend much of their time waiting, so this many are checked at once for each core.
const SUBMISSIONS_A_CORE: usize = 2;
const MAX_SUBMISSIONS_AT_ONCE: usize = 16;
const MAX_OPEN_FILES: u64 = 4096;

/// Grade a server that a student has written, and explain what is wrong with it.
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  guessd check -- python3 server.py")]
pub(super) struct CheckCommand {
    /// The command that starts the server. It gets a free port as its last argument.
    #[arg(
        last = true,
        required_unless_present = "connect",
        value_name = "COMMAND"
    )]
    command: Vec<OsString>,
    /// Use a server that is already running. This leaves out the check `restart`.
    // This flag has no variable, because one that was left set would grade another server.
    #[arg(long, value_name = "ADDR", value_parser = flags::address)]
    #[arg(conflicts_with_all = ["command", "each"])]
    connect: Option<SocketAddr>,
    /// Run the command in each folder of DIR, and print the scores as CSV.
    #[arg(long, env = "GUESSD_EACH", value_name = "DIR")]
    each: Option<PathBuf>,
    /// Run only this check.
    #[arg(long, env = "GUESSD_ONLY", value_name = "CHECK")]
    #[arg(value_parser = PossibleValuesParser::new(CHECKS.iter().map(|check| check.name)))]
    only: Option<String>,
    /// How long to wait for one reply.
    #[arg(
        long,
        env = "GUESSD_TIMEOUT",
        value_name = "TIME",
        default_value = "2s"
    )]
    #[arg(value_parser = flags::timeout)]
    timeout: humantime::Duration,
    /// Print a report for a person to read, or a results.json for Gradescope.
    // This flag has no variable, because `GUESSD_FORMAT` is the gradebook's.
    #[arg(long, default_value = "text", ignore_case = true)]
    #[arg(conflicts_with = "each")]
    format: Format,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Format {
    Text,
    Gradescope,
}

impl CheckCommand {
    pub(super) fn run(self) -> Result<ExitCode> {
        // Each submission has 50 players at once, and each of those is an open file.
        rlimit::increase_nofile_limit(MAX_OPEN_FILES)?;
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()?;
        runtime.block_on(async {
            let stop = signals::stop()?;
            // The future that loses is dropped, and dropping it kills the programs that it started.
            tokio::select! {
                has_passed = self.grade() => {
                    Ok(if has_passed? { ExitCode::SUCCESS } else { ExitCode::FAILURE })
                }
                () = stop => Ok(signals::INTERRUPTED_EXIT_CODE.into()),
            }
        })
    }

    /// Prints the results, and returns whether every check has passed.
    async fn grade(&self) -> Result<bool> {
        let checks = self.chosen_checks()?;
        if let Some(folder) = &self.each {
            let class = self.grade_each(folder, &checks).await?;
            report::write_csv(&checks, &class, io::stdout())?;
            return Ok(class
                .iter()
                .flat_map(|(_, results)| results)
                .all(Marked::has_passed));
        }

        let target = match self.connect {
            Some(address) => Target::Running(address),
            None => self.program_in(".".into()),
        };
        // This shows only on a terminal. Without it, a slow server would look like a hang.
        let spinner = ProgressBar::new_spinner();
        let show = |check: &Check| spinner.set_message(format!("checking {}", check.name));
        let results = check::run(&target, &checks, *self.timeout, show).await;
        spinner.finish_and_clear();
        match self.format {
            Format::Text => report::write_text(&results, io::stdout())?,
            Format::Gradescope => report::write_gradescope(&results, io::stdout())?,
        }
        Ok(results.iter().all(Marked::has_passed))
    }

    fn chosen_checks(&self) -> Result<Vec<&'static Check>> {
        let mut checks: Vec<&Check> = CHECKS.iter().collect();
        checks.retain(|check| self.only.as_deref().is_none_or(|only| only == check.name));
        checks.retain(|check| self.connect.is_none() || !check.needs_program());
        ensure!(
            !checks.is_empty(),
            "that check has to start the server itself; give the command after --, and no --connect"
        );
        Ok(checks)
    }

    fn program_in(&self, folder: PathBuf) -> Target {
        Target::Program(Launch {
            program: self.command[0].clone(),
            arguments: self.command[1..].to_vec(),
            folder,
        })
    }

    /// Returns the name and the results of each submission, in the order of the names.
    async fn grade_each(
        &self,
        folder: &Path,
        checks: &[&'static Check],
    ) -> Result<Vec<(String, Vec<Marked>)>> {
        let submissions = submissions_in(folder)
            .with_context(|| format!("cannot read the folder {}", folder.display()))?;
        let total = submissions.len();
        ensure!(
            total > 0,
            "{} holds no folders; give each submission one",
            folder.display()
        );

        let cores = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        let at_once = (SUBMISSIONS_A_CORE * cores).min(MAX_SUBMISSIONS_AT_ONCE);
        let grade_one = async |name: OsString| {
            let target = self.program_in(folder.join(&name));
            let results = check::run(&target, checks, *self.timeout, |_| {}).await;
            (printable(&name.to_string_lossy()), results)
        };
        let mut graded = futures::stream::iter(submissions)
            .map(grade_one)
            .buffer_unordered(at_once);

        let mut class = Vec::new();
        while let Some((name, results)) = graded.next().await {
            let done = class.len() + 1;
            let summary = report::summary(&results);
            note(format_args!("[{done}/{total}] {name}: {summary}"));
            class.push((name, results));
        }
        class.sort_by(|(one, _), (other, _)| one.cmp(other));
        Ok(class)
    }
}

/// The names of the folders in `folder`, apart from hidden ones such as `.git`.
fn submissions_in(folder: &Path) -> io::Result<Vec<OsString>> {
    let mut names = Vec::new();
    for entry in std::fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name();
        if entry.path().is_dir() && !name.as_encoded_bytes().starts_with(b".") {
            names.push(name);
        }
    }
    names.sort();
    Ok(names)
}
