//! One player's dialogue, as a state machine that never touches a socket.
//!
//! The connection owns the loop. It hands the session one [`Wake`] at a time. The session plays
//! it, leaves its reply and its events in an [`Outbox`], and says what it needs [`Next`]. The only
//! thing that a session ever awaits is the database, and the loop never cancels it there. So a
//! result that is saved is also announced to the player and logged.
//!
//! The dialogue keeps three rules:
//! - A reply ends in exactly one prompt, or in a close.
//! - A line that cannot be used gets an error, and the same question again.
//! - Nothing is announced before it is saved.
//!
//! For example, the line `correct` goes through `handle_line` to the round, which notes the answer.
//! `advance` then asks the round for its next step, and that is `End`. So `end_round` saves the
//! round and says `Good game`. `advance` asks again, and the step is now the prompt `Play again?`.
//!
//! The [`State`] changes only here, and in `commands.rs`, `round_start.rs` and `round_end.rs`.
//!
//! guessd is also used in classes, and a few words come from there or from its games:
//! - A *guest* plays without a name. A *player* has logged in, and their results are saved.
//! - A *student* is a player whom a teacher has enrolled from a *roster*, the class list.
//! - The *exam* is ten rounds that grade a student's program.
//! - The *board* is the teacher's web page, which shows who is playing and who is stuck.
//! - A *table* is where players meet for a race or a duel. It has nothing to do with SQL.

mod account;
mod bad_lines;
mod casino;
mod classic;
mod commands;
mod context;
mod database;
mod duel;
mod event;
mod exam;
mod kept_lines;
pub(crate) mod lobby;
pub(crate) mod online;
mod outbox;
mod presence;
mod queries;
mod race;
pub(crate) mod request;
mod round;
mod round_end;
mod round_start;
mod seek;
mod settings;
mod state;
mod stats;
mod table;
#[cfg(all(test, feature = "cli"))]
mod tests;
mod wake;

use std::collections::VecDeque;
use std::net::SocketAddr;
use std::sync::Arc;

#[cfg(feature = "store")]
pub(crate) use database::{Accounts, Attempt, Database, Login, Player, Response, Results};
#[cfg(feature = "cli")]
pub(crate) use event::RoundDetail;
pub use event::{CheatKind, Departure, Event, EventKind, Refusal};
pub(crate) use lobby::Lobby;
pub(crate) use outbox::Outbox;
pub(crate) use settings::Settings;
pub(crate) use wake::{Next, Timing, Wake};

use crate::game::Game;
use crate::protocol::mask::mask;
use crate::protocol::{Error, Input, Line, Prompt, Received, input};
use bad_lines::BadLines;
use context::Context;
use online::Listing;
use round::{Output, Round, Step};
use state::State;

pub(crate) struct Session {
    state: State,
    settings: Settings,
    context: Context,
    /// This session's entry in the list of who is online.
    listing: Listing,
    /// Lines that came while the player was waiting at a table. Each answers a later prompt.
    kept_lines: VecDeque<Received>,
    /// A line that ends the dialogue, such as `/quit`, sets this.
    departure: Option<Departure>,
    wrong_codes: u8,
    bad_lines: BadLines,
}

impl Session {
    /// `peer` is the player's address. A player on this process's own terminal has none.
    pub(crate) fn new(id: u64, peer: Option<SocketAddr>, lobby: Arc<Lobby>) -> Self {
        Self {
            state: State::Over,
            settings: lobby.settings.clone(),
            context: Context::new(id, peer, lobby),
            listing: Listing::None,
            kept_lines: VecDeque::new(),
            departure: None,
            wrong_codes: 0,
            bad_lines: BadLines::default(),
        }
    }

    /// What the session has said and done, for the connection to take.
    pub(crate) fn outbox(&mut self) -> &mut Outbox {
        &mut self.context.outbox
    }

    /// Begins the dialogue.
    pub(crate) async fn greet(&mut self) -> Next {
        if let Some(peer) = self.context.peer {
            self.context.emit(EventKind::Connect { peer });
        }
        if let Err(error) = self.open_game().await {
            self.recover_from(error).await;
        }
        self.advance().await
    }

    /// Plays whatever the connection woke up for.
    pub(crate) async fn handle(&mut self, wake: Wake, timing: Timing) -> Next {
        self.context.timing = timing;
        match wake {
            Wake::Line(line) => self.handle_line(&line).await,
            Wake::LineWhileWaiting(line) => self.handle_line_while_waiting(line).await,
            Wake::KeptLine => self.handle_kept_line().await,
            Wake::OtherPlayers => {}
        }
        match self.departure {
            Some(reason) => Next::Close(reason),
            None => self.advance().await,
        }
    }

    /// Says that `text` is waiting for its newline, and lets the teacher's board know.
    pub(crate) fn remind_of_newline(&mut self, text: String) {
        self.context.say(Line::NoNewline);
        self.context.has_known_mistake = true;
        self.context.save_missing_newline(text);
    }

    /// A stall is silent, so this event is all that a test can wait for.
    pub(crate) fn note_stall(&mut self) {
        self.context.emit(EventKind::Stall);
    }

    /// Ends and saves the round that the player is leaving.
    pub(crate) async fn leave(&mut self, reason: Departure, timing: Timing) {
        self.context.timing = timing;
        match &mut self.state {
            State::Exam(_, exam) => exam.note_departure(reason),
            State::Playing(round) if reason == Departure::Shutdown => round.call_off(),
            _ => {}
        }
        // The only error is a lapsed login, which no longer matters to a player who is leaving.
        let _ = self.end_round().await;

        if let Some(last_line) = self.context.lobby.online.last_active(self.listing) {
            let stuck = self.stuck_round();
            self.context.save_departure(last_line, stuck).await;
        }
    }

    /// The last call that a session gets. It is safe even after a panic, as it saves nothing.
    pub(crate) fn disconnect(&mut self, reason: Departure) {
        // Dropping the round gives up its seat, if it still has one.
        self.state = State::Over;
        self.context.lobby.online.unlist(&mut self.listing);
        self.context.emit(EventKind::Disconnect { reason });
    }

    /// Takes the dialogue on to the next point where it has to wait.
    async fn advance(&mut self) -> Next {
        loop {
            match self.state.step(&mut self.context) {
                // This saves the round. The next step is then a prompt, or the exam's next round.
                Step::End => {
                    if let Err(error) = self.end_round().await {
                        self.recover_from(error).await;
                    }
                }
                Step::Prompt(prompt) => return self.ask(prompt),
                Step::Wait(wait) => {
                    self.update_listing();
                    let listens = self.can_keep_a_line();
                    return Next::OtherPlayers { wait, listens };
                }
            }
        }
    }

    fn ask(&mut self, prompt: Prompt) -> Next {
        self.context
            .say(Line::Prompt(prompt, self.settings.prompts));
        self.update_listing();
        if self.kept_lines.is_empty() {
            Next::Line
        } else {
            Next::KeptLine
        }
    }

    async fn handle_line(&mut self, line: &Received) {
        if self.context.lobby.detail.lines
            && let Ok(text) = line
        {
            self.context.emit(EventKind::Line { text: mask(text) });
        }
        if let State::Playing(round) = &mut self.state {
            round.catch_up(&mut self.context);
        }

        match self.handle_input(line).await {
            // The count is kept past `/quit`, because it shows whether the player left while stuck.
            _ if self.departure.is_some() => {}
            Ok(()) => self.bad_lines.note_good(line),
            Err(error) => {
                // The exam keeps such a line itself. And a program that has gone wrong often sends
                // nonsense afterwards, which must not hide the real mistake.
                if self.state.exam_round().is_none() && !self.context.has_known_mistake {
                    self.bad_lines.note_bad(line, self.context.player.is_none());
                }
                self.recover_from(error).await;
            }
        }
    }

    /// A command or text that could not be read comes as an error inside the `Input`, which `?`
    /// returns.
    async fn handle_input(&mut self, line: &Received) -> Result<(), Error> {
        let context = &mut self.context;
        match (&mut self.state, Input::new(line)) {
            // The exam sees every line first, and lets only a few commands through.
            (State::Exam(round, exam), input) => {
                if let Some(command) = exam.handle_input(round.as_mut(), input, context)? {
                    self.run_command(command).await?;
                }
            }
            (_, Input::Blank) => {}
            (_, Input::Command(command)) => self.run_command(command?).await?,
            (State::Playing(round), Input::Text(text)) => round.handle_line(text?, context)?,
            // Outside a round, the question is always whether to play.
            (_, Input::Text(text)) => {
                let text = text?;
                if input::is_yes(text)? {
                    self.start_round().await?;
                } else {
                    self.departure = Some(Departure::Quit);
                }
            }
        }
        Ok(())
    }

    /// Tells the player the error, and deals with it. If that fails too, the new error is handled
    /// in the same way. This soon ends, because most errors need only to be told.
    async fn recover_from(&mut self, mut error: Error) {
        loop {
            self.context.say(Line::Error(error));
            match self.deal_with(error).await {
                Ok(()) => return,
                Err(next_error) => error = next_error,
            }
        }
    }

    /// Most errors leave the state as it is, but these three end the round.
    async fn deal_with(&mut self, error: Error) -> Result<(), Error> {
        match error {
            Error::LOGGED_OUT => {
                self.context.player = None;
                self.end_round().await
            }
            // Other players' bets may have changed the figures that were shown.
            Error::TooFewChips | Error::PoolTooSmall => {
                self.end_round().await?;
                self.start_round().await
            }
            _ => Ok(()),
        }
    }

    /// The game that the player is in. During an exam that need not be the one that they chose.
    fn game(&self) -> Game {
        self.state.round().map_or(self.settings.game, Round::game)
    }
}
