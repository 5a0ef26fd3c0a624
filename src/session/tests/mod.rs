//! The session, played through the real connection loop against a real database.
//!
//! The stream is a pipe in memory, the clock is paused, and the test itself polls the connection
//! and runs the database's jobs. So nothing happens until the test says so, and an hour takes no
//! time.

mod dialogue;
mod exam;
mod players;
mod property;
mod race;
mod shutdown;
mod tables;

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use futures::FutureExt;
use futures::future::BoxFuture;
use parking_lot::Mutex;
use tokio::io::{AsyncReadExt, AsyncWriteExt, DuplexStream};
use tokio::runtime::Runtime;
use tokio_test::task::Spawn;
use tokio_util::sync::CancellationToken;

use super::request::JobQueue;
use super::*;
use crate::game::{Mistake, Outcome, Record, Rng};
use crate::server::codec::LineCodec;
use crate::server::connection::Connection;
use crate::server::{Builder, Server, Shared};
use crate::store::lab::Attempts;
use crate::store::{DataDir, Store};

const PIPE_BYTES: usize = 1 << 20;

/// All of a server but its listener and its threads.
struct House {
    shared: Arc<Shared>,
    shutdown: CancellationToken,
    events: Arc<Mutex<Vec<Event>>>,
    queue: JobQueue,
    store: Store,
    storage_fails: Cell<bool>,
    runtime: Runtime,
}

impl House {
    fn new(builder: Builder) -> Rc<Self> {
        let events = Arc::new(Mutex::new(Vec::new()));
        let record = events.clone();
        let mut builder = builder
            .without_record()
            .idle_timeout(Duration::MAX)
            .on_event(move |event| record.lock().push(event.clone()));
        builder.check().unwrap();
        let queue = builder.lobby.database.open_queue();
        let mut runtime = tokio::runtime::Builder::new_current_thread();
        Rc::new(Self {
            shared: Arc::new(builder.into_shared()),
            shutdown: CancellationToken::new(),
            events,
            queue,
            store: DataDir::in_memory().open_or_create().unwrap(),
            storage_fails: Cell::new(false),
            runtime: runtime.enable_time().start_paused(true).build().unwrap(),
        })
    }

    fn advance_clock(&self, time: Duration) {
        self.runtime.block_on(tokio::time::advance(time));
    }

    /// Does what the store's thread does.
    fn run_jobs(&self) {
        for mut job in self.queue.jobs.try_iter() {
            if !self.storage_fails.get() {
                job.run(&self.store).unwrap();
                self.store.commit().unwrap();
                job.respond();
            }
        }
    }

    /// Makes every login lapse, as a teacher can.
    fn remove_players(&self) {
        for player in self.store.standings().unwrap() {
            self.store.remove(&player).unwrap();
        }
    }
}

/// One connection, and the client's end of it.
struct Dialogue {
    id: u64,
    /// This is `None` once the connection has ended.
    connection: Option<Spawn<BoxFuture<'static, ()>>>,
    client: DuplexStream,
    shutdown: CancellationToken,
    house: Rc<House>,
}

impl Dialogue {
    fn new(seed: u64) -> Self {
        Self::at(&House::new(Server::builder().seed(seed)), 1)
    }

    /// Connects, and reads the greeting.
    fn at(house: &Rc<House>, id: u64) -> Self {
        let mut dialogue = Self::connect(house, id);
        dialogue.hear();
        dialogue
    }

    fn connect(house: &Rc<House>, id: u64) -> Self {
        let (client, stream) = tokio::io::duplex(PIPE_BYTES);
        let session = Session::new(id, None, house.shared.lobby.clone());
        let codec = LineCodec::for_terminal();
        let mut connection = Connection::new(stream, codec, session, house.shared.clone());
        let shutdown = house.shutdown.child_token();
        let token = shutdown.clone();
        let task = async move {
            connection.serve(&token).await;
        };
        Self {
            id,
            connection: Some(tokio_test::task::spawn(task.boxed())),
            client,
            shutdown,
            house: house.clone(),
        }
    }

    fn is_open(&self) -> bool {
        self.connection.is_some()
    }

    fn type_line(&mut self, line: &str) {
        self.type_text(&format!("{line}\n"));
    }

    /// Text that is typed after the close goes nowhere.
    fn type_text(&mut self, text: &str) {
        let _ = self
            .client
            .write_all(text.as_bytes())
            .now_or_never()
            .unwrap();
    }

    /// Lets the connection run until it has to wait.
    fn poll(&mut self) {
        let _inside_runtime = self.house.runtime.enter();
        self.connection
            .take_if(|connection| connection.poll().is_ready());
    }

    /// Lets the connection and the database go as far as they can, and returns what was said.
    fn hear(&mut self) -> String {
        loop {
            self.poll();
            self.house.run_jobs();
            if !self.connection.as_ref().is_some_and(Spawn::is_woken) {
                break;
            }
        }
        let mut said = Vec::new();
        while let Some(Ok(1..)) = self.client.read_buf(&mut said).now_or_never() {}
        String::from_utf8(said).unwrap()
    }

    /// Returns the whole reply to `line`. If a fault holds some of it back, time passes.
    fn step(&mut self, line: &str) -> String {
        self.type_line(line);
        let mut reply = self.hear();
        let mut wait = Duration::from_millis(10);
        let is_prompt = |line: &str| line.trim_end().parse::<Prompt>().is_ok();
        while self.is_open() && !reply.lines().last().is_some_and(is_prompt) {
            assert!(
                wait < Duration::from_secs(60),
                "no prompt came after:\n{reply}"
            );
            self.house.advance_clock(wait);
            wait *= 2;
            reply += &self.hear();
        }
        reply
    }

    /// Sends lines that are set apart by `|`, and returns the reply to the last.
    fn send(&mut self, lines: &str) -> String {
        let mut reply = String::new();
        for line in lines.split('|') {
            reply = self.step(line);
        }
        reply
    }

    fn events(&self) -> Vec<EventKind> {
        let events = self.house.events.lock();
        let own = events.iter().filter(|event| event.session == self.id);
        own.map(|event| event.kind.clone()).collect()
    }

    /// The outcome and the turns of each round that has ended, and whether it was resumed.
    fn rounds(&self) -> Vec<(Outcome, u32, bool)> {
        let mut rounds = Vec::new();
        for event in self.events() {
            if let EventKind::Round {
                outcome,
                turns,
                resumed,
                ..
            } = event
            {
                rounds.push((outcome, turns, resumed));
            }
        }
        rounds
    }

    /// The first player's stored rounds.
    fn saved(&self) -> Vec<Record> {
        let history = self.house.store.history(1, Attempts::All).unwrap();
        history.into_iter().flat_map(|entry| entry.rounds).collect()
    }
}
