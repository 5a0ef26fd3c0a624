//! Grades a server that a student has written, for `guessd check`.
//!
//! The checks themselves are in `checks/`, and are the place to start reading. Each plays against a
//! [`Server`] through one or more `Player`s. This file runs them, and `report` shows the results.
//!
//! The program is started afresh for each check. So a check that crashes it cannot spoil the next,
//! and a check that is run gives the same verdict alone as among the others.

mod checks;
mod failure;
mod habits;
mod link;
mod player;
mod probe;
mod program;
pub(crate) mod report;
mod server;
mod startup;
mod stragglers;
mod tail;
mod transcript;

use std::time::Duration;

pub(crate) use checks::{CHECKS, Check};
use failure::Failure;
use habits::Habits;
pub(crate) use program::Launch;
use server::Server;
pub(crate) use server::Target;
pub(crate) use transcript::printable;

pub(crate) struct Marked {
    check: &'static Check,
    verdict: Verdict,
}

enum Verdict {
    Passed,
    Failed(Box<Failure>),
    /// It could not be tried, because the check with this name failed.
    Skipped(&'static str),
}

impl Marked {
    pub(crate) fn has_passed(&self) -> bool {
        matches!(self.verdict, Verdict::Passed)
    }

    /// Whether this result shows that `other` cannot be tried.
    fn blocks(&self, other: &Check) -> bool {
        let is_blocker = matches!(&self.verdict, Verdict::Failed(failure) if failure.blocks_others);
        is_blocker && other.needs.contains(&self.check.name)
    }
}

/// Runs `checks`, and returns their results in the same order. `timeout` is the wait for one reply,
/// and `on_start` is called as each check begins.
pub(crate) async fn run(
    target: &Target,
    checks: &[&'static Check],
    timeout: Duration,
    on_start: impl Fn(&Check),
) -> Vec<Marked> {
    // A check must run after those that it needs. Its list of needs is always longer than theirs,
    // so sorting by the length of that list is enough.
    let mut in_order = checks.to_vec();
    in_order.sort_by_key(|check| check.needs.len());

    let mut results: Vec<Marked> = Vec::new();
    let mut habits = None;
    for check in in_order {
        if let Some(blocker) = results.iter().find(|result| result.blocks(check)) {
            let verdict = Verdict::Skipped(blocker.check.name);
            results.push(Marked { check, verdict });
            continue;
        }
        on_start(check);
        // The habits are learned once, before the first check that sends a line. That is every
        // check but the greeting, which is also the only one that needs no other.
        if habits.is_none() && !check.needs.is_empty() {
            habits = Some(probe::habits_of(target, timeout).await);
        }
        let mut server = Server::new(target, timeout, habits.unwrap_or(Habits::SOUND));
        let verdict = match (check.run)(&mut server).await {
            Ok(()) => Verdict::Passed,
            Err(failure) => Verdict::Failed(server.explain(failure).await),
        };
        results.push(Marked { check, verdict });
    }
    results.sort_by_key(|result| {
        checks
            .iter()
            .position(|check| check.name == result.check.name)
    });
    results
}
