//! The session, played in memory against a real house.

mod dialogue;
mod players;
mod property;

use super::*;
use crate::house::{House, Store};

/// A session and a house, with no socket between them and the player.
struct Table {
    session: Session,
    house: House,
    /// Stands in for the house's response, to show what a session does when it fails.
    failure: Option<Error>,
    heard: Heard,
    saved: Vec<RoundRecord>,
}

#[derive(Default)]
struct Heard {
    text: String,
    events: Vec<EventKind>,
}

impl Output for Heard {
    fn say(&mut self, reply: Reply<'_>) {
        reply.write(&mut self.text, "\n").unwrap();
    }

    fn report(&mut self, _: Option<&Player>, event: EventKind) {
        self.events.push(event);
    }
}

impl Table {
    fn new(seed: u64) -> Self {
        let mut session = Session::new(Settings { seed: Some(seed), ..Settings::default() });
        assert!(matches!(session.greet(&mut Heard::default()), Next::Read));
        let house = House::new(Store::in_memory().open_or_create().unwrap(), Default::default());
        Self { session, house, failure: None, heard: Heard::default(), saved: Vec::new() }
    }

    /// Returns the reply, and whether the session is still open.
    fn step(&mut self, line: &str) -> (String, bool) {
        let mut next = self.session.hear(Ok(line), &mut self.heard);
        while let Next::Ask(request) = next {
            if let Request::SaveRound(_, round) = &*request {
                self.saved.push(round.clone());
            }
            let response =
                self.failure.map_or_else(|| self.house.serve(&[*request]).remove(0), Err);
            next = self.session.resume(response, &mut self.heard);
        }
        (std::mem::take(&mut self.heard.text), matches!(next, Next::Read))
    }

    /// Sends lines that are set apart by `|`, and returns the reply to the last.
    fn send(&mut self, lines: &str) -> String {
        lines.split('|').map(|line| self.step(line).0).reduce(|_, reply| reply).unwrap()
    }

    fn rounds(&self) -> Vec<(Outcome, u32, bool)> {
        let round = |event: &EventKind| match *event {
            EventKind::Round { outcome, turns, resumed, .. } => Some((outcome, turns, resumed)),
            _ => None,
        };
        self.heard.events.iter().filter_map(round).collect()
    }
}
