//! The part of a session that it lends to its round: who is playing, and the way to the outside.
//!
//! It is a struct of its own so that the session can borrow its round and its context at the same
//! time. A round sees it only as an [`Output`], which has no logins and no database.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Instant;

use super::database::{Database, Login, Player, Response};
use super::event::{Event, EventKind, RoundDetail};
use super::lobby::Lobby;
use super::outbox::Outbox;
use super::round::Output;
use super::stats::Stats;
use super::wake::Timing;
use crate::game::{Outcome, Range, Record, Rng};
use crate::protocol::fault::Fault;
use crate::protocol::{Error, Line};

pub(super) struct Context {
    pub(super) id: u64,
    pub(super) peer: Option<SocketAddr>,
    pub(super) lobby: Arc<Lobby>,
    pub(super) outbox: Outbox,
    pub(super) rng: Rng,
    /// A guest has no player.
    pub(super) player: Option<Player>,
    pub(super) stats: Stats,
    pub(super) timing: Timing,
    /// The database has counted the latest round. If `/undo` reopens that round and it ends a
    /// second time, it must not be counted again.
    pub(super) round_is_counted: bool,
    pub(super) names_made: u8,
    /// A mistake has been found on this connection, and no ordinary round has gone well since.
    pub(super) has_known_mistake: bool,
}

impl Context {
    pub(super) fn new(id: u64, peer: Option<SocketAddr>, lobby: Arc<Lobby>) -> Self {
        Self {
            id,
            peer,
            rng: Rng::new(lobby.seed),
            lobby,
            outbox: Outbox::default(),
            player: None,
            stats: Stats::default(),
            timing: Timing::default(),
            round_is_counted: false,
            names_made: 0,
            has_known_mistake: false,
        }
    }

    pub(super) fn login(&self) -> Option<Login> {
        self.player.as_ref().map(|player| player.login)
    }

    /// Runs `work` on the database, and responds once what it wrote is on disk.
    pub(super) fn request<T: Send + 'static>(
        &self,
        work: impl Fn(&dyn Database) -> Response<T> + Send + 'static,
    ) -> impl Future<Output = Result<T, Error>> {
        self.lobby.database.request(work, self.timing.is_flooding)
    }

    /// Asks for a fault in what is said from here to the end of this reply, or for none.
    pub(super) fn set_fault(&mut self, fault: Option<Fault>) {
        // A fault imitates a network, and `guessd play` has none.
        if !self.lobby.is_solo {
            let start = self.outbox.text.len();
            self.outbox.fault = fault.map(|fault| (fault, start));
        }
    }

    /// Raises the event of a round that has ended, unless it was left before its first turn.
    pub(super) fn emit_round(&mut self, record: &Record, in_exam: bool) {
        if record.is_blank() {
            return;
        }
        if record.mistake.is_some() || record.outcome == Outcome::Found {
            self.has_known_mistake = record.mistake.is_some();
        }
        let kind = EventKind::Round {
            game: record.game,
            range: record.range,
            outcome: record.outcome,
            turns: record.turn_count,
            resumed: record.resumed,
        };
        let detail = self.lobby.detail.rounds.then(|| {
            Box::new(RoundDetail {
                record: record.clone(),
                in_exam,
                by_student: self.player.as_ref().is_some_and(|player| player.is_student),
            })
        });
        self.push_event(kind, detail);
    }

    /// This runs in every turn, and inlining it saves a copy of the event.
    #[inline(always)]
    fn push_event(&mut self, kind: EventKind, detail: Option<Box<RoundDetail>>) {
        self.stats.count(&kind);
        self.outbox.events.push(Event {
            session: self.id,
            player: self.name(),
            kind,
            detail,
        });
    }
}

impl Output for Context {
    fn say(&mut self, line: Line<'_>) {
        if let Line::Error(error) = line {
            self.emit(EventKind::Error { code: error.code() });
        }
        self.outbox.say(line);
    }

    fn emit(&mut self, kind: EventKind) {
        self.push_event(kind, None);
    }

    /// This is Tokio's clock, because a test can pause it and move it on.
    fn now(&self) -> Instant {
        tokio::time::Instant::now().into_std()
    }

    fn rng(&mut self) -> &mut Rng {
        &mut self.rng
    }

    fn seeded_secret(&mut self, range: Range) -> i64 {
        let drawn = self.rng.pick(range);
        self.lobby.fixed_secret(range).unwrap_or(drawn)
    }

    fn unpredictable_secret(&self, range: Range) -> i64 {
        let drawn = Rng::unpredictable().pick(range);
        self.lobby.fixed_secret(range).unwrap_or(drawn)
    }

    fn name(&self) -> Option<Arc<str>> {
        self.player.as_ref().map(|player| player.name.clone())
    }
}
