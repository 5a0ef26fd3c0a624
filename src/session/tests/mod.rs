//! The session, played in memory against a real database.

mod dialogue;
mod exam;
mod players;
mod property;
mod tables;

use std::future::poll_fn;
use std::pin::Pin;
use std::task::{Poll, Waker};
use std::time::Instant;

use parking_lot::Mutex;

use super::*;
use crate::protocol::{Received, store_errors};
use crate::store::{DataDir, Store};

/// What a test shares with its session's host.
struct Script {
    line: Option<String>,
    text: Vec<u8>,
    events: Vec<EventKind>,
    /// Stands in for the database's response, to show what a session does when it fails.
    failure: Option<Error>,
    store: Store,
    now: Instant,
}

struct TestHost(Arc<Mutex<Script>>);

impl Host for TestHost {
    fn say(&mut self, line: Line<'_>) {
        line.write(&mut self.0.lock().text, "\n");
    }

    fn emit(&mut self, _: Option<&Player>, event: EventKind) {
        self.0.lock().events.push(event);
    }

    fn wants_lines(&self) -> bool {
        true
    }

    fn now(&self) -> Instant {
        self.0.lock().now
    }

    async fn read(&mut self, line: &mut Received) -> Result<(), Departure> {
        let next = || self.0.lock().line.take().map_or(Poll::Pending, Poll::Ready);
        *line = Ok(poll_fn(|_| next()).await);
        Ok(())
    }

    async fn wait(&mut self, wait: Wait, listens: bool) -> Result<Option<Received>, Departure> {
        poll_fn(|_| {
            let mut script = self.0.lock();
            if wait.news.has_changed().unwrap() || wait.until <= script.now {
                return Poll::Ready(Ok(None));
            }
            script
                .line
                .take_if(|_| listens)
                .map_or(Poll::Pending, |line| Poll::Ready(Ok(Some(Ok(line)))))
        })
        .await
    }

    async fn request<T: Send + 'static>(&mut self, request: Request<T>) -> Result<T, Error> {
        let script = self.0.lock();
        script.failure.map_or(Ok(()), Err)?;
        let response = request(&script.store).map_err(|error| *error.downcast().unwrap());
        script.store.commit().unwrap();
        response
    }
}

/// A session with no socket between it and the test.
struct Dialogue {
    /// `None` once it has ended.
    session: Option<Pin<Box<dyn Future<Output = ()>>>>,
    script: Arc<Mutex<Script>>,
}

impl Dialogue {
    fn new(seed: u64) -> Self {
        Self::in_lobby(
            1,
            Arc::new(Lobby {
                seed: Some(seed),
                ..Lobby::default()
            }),
        )
    }

    fn in_lobby(id: u64, lobby: Arc<Lobby>) -> Self {
        let store = DataDir::in_memory().open_or_create().unwrap();
        let script = Script {
            line: None,
            text: vec![],
            events: vec![],
            failure: None,
            store,
            now: Instant::now(),
        };
        let script = Arc::new(Mutex::new(script));
        let mut session = Session::new(id, lobby, TestHost(script.clone()));
        let session = Box::pin(async move {
            let Err(reason) = session.run().await;
            session.leave(reason).await;
            session.unlist();
        });
        let mut dialogue = Self {
            session: Some(session),
            script,
        };
        dialogue.hear();
        dialogue
    }

    /// Lets the session go as far as it can, and returns what it said.
    fn hear(&mut self) -> String {
        let context = &mut std::task::Context::from_waker(Waker::noop());
        self.session
            .take_if(|session| session.as_mut().poll(context).is_ready());
        String::from_utf8(take(&mut self.script.lock().text)).unwrap()
    }

    /// Returns the reply, and whether the session is still open.
    fn step(&mut self, line: &str) -> (String, bool) {
        self.script.lock().line = Some(line.into());
        (self.hear(), self.session.is_some())
    }

    /// Sends lines that are set apart by `|`, and returns the reply to the last.
    fn send(&mut self, lines: &str) -> String {
        lines
            .split('|')
            .map(|line| self.step(line).0)
            .reduce(|_, reply| reply)
            .unwrap()
    }

    fn fail_with(&self, failure: Option<Error>) {
        self.script.lock().failure = failure;
    }

    fn rounds(&self) -> Vec<(Outcome, u32, bool)> {
        let round = |event: &EventKind| match *event {
            EventKind::Round {
                outcome,
                turns,
                resumed,
                ..
            } => Some((outcome, turns, resumed)),
            _ => None,
        };
        self.script.lock().events.iter().filter_map(round).collect()
    }

    /// The first player's stored rounds.
    fn saved(&self) -> Vec<crate::game::Record> {
        let history = self.script.lock().store.history(1).unwrap();
        history.into_iter().flat_map(|entry| entry.rounds).collect()
    }
}
