//! A round that is played with others: all that the race and the duel have in common.
//!
//! [`TableRound`] sits down, tells who else came, waits, and leaves. Once the game has started, it
//! hands over to a [`Side`], which is one player's view of one game. The seats and the locking are
//! in the `table` module at the top of the crate.

use std::sync::Arc;
use std::time::Instant;

use super::context::Context;
use super::lobby::Lobby;
use super::round::{Output, Round, Step};
use crate::game::{Game, Outcome, Record};
use crate::protocol::line::TableLine;
use crate::protocol::{Error, Line, TableName};
use crate::table::{NoSeat, Notice, Occupant, Rules, Seat, Setup, Table, Tables, View};

/// One player's side of a game that has started. The table is locked during each call.
pub(super) trait Side: Default + Send + Sync {
    type Rules: Rules;

    fn tables(lobby: &Lobby) -> &Arc<Tables<Self::Rules>>;

    /// Tells the player of one thing that has happened in the game.
    fn tell(&mut self, notice: &Notice, view: View<'_, Self::Rules>, out: &mut dyn Output);

    /// Brings the player's record up to date. Its outcome is `Lost` until the player finishes or
    /// wins, so a player who leaves early has lost.
    fn update(record: &mut Record, view: View<'_, Self::Rules>);

    /// Like [`Round::step`], but returns `None` while the player has to wait for others.
    fn step(&mut self, view: View<'_, Self::Rules>, out: &mut dyn Output) -> Option<Step>;

    /// A time at which to step again, even if there is no news by then.
    fn alarm(&self) -> Option<Instant> {
        None
    }

    /// Plays the player's move, unless the game ended while they were typing it.
    fn play(
        table: &mut Table<Self::Rules>,
        seat: usize,
        line: &str,
        out: &mut dyn Output,
    ) -> Result<(), Error>;

    fn announce(view: View<'_, Self::Rules>, outcome: Outcome, out: &mut dyn Output);
}

pub(super) struct TableRound<S: Side> {
    seat: Seat<S::Rules>,
    side: S,
    /// The round as it stood when the player last caught up with the table.
    record: Record,
}

impl<S: Side> TableRound<S> {
    /// Sits down at the table with this name.
    pub(super) async fn open(name: &TableName, context: &mut Context) -> Result<Box<Self>, Error> {
        // A table shows students' names, so a login that has lapsed must not get to it.
        context.check_login().await?;
        let lobby = &context.lobby;
        let range = lobby.settings.range;
        let setup = Setup {
            range,
            fixed_secret: lobby.fixed_secret(range),
            timeout: lobby.timeouts.table,
            countdown: lobby.timeouts.countdown,
        };
        let occupant = occupant_of(context);
        let now = context.now();
        let seat = S::tables(lobby).sit(name, occupant, setup, now)?;

        seat.visit(now, |table| welcome(table, name, now, context));
        Ok(Box::new(Self {
            seat,
            side: S::default(),
            record: Record::new(S::Rules::GAME, range, &[]),
        }))
    }
}

impl<S: Side> Round for TableRound<S> {
    fn game(&self) -> Game {
        S::Rules::GAME
    }

    fn step(&mut self, out: &mut dyn Output) -> Step {
        // If the only other player has just left, that is said before the wait is given up.
        if self.seat.number().is_none() {
            self.catch_up(out);
        }
        if self.seat.give_up_if_alone(out.now()) {
            say(TableLine::NobodyCame, out);
            return Step::End;
        }
        let (step, mut wait) = self.seat.read(out.now(), |notices, view| {
            tell_news(&mut self.side, &mut self.record, notices, view, out);
            self.side.step(view?, out)
        });
        if let Some(alarm) = self.side.alarm() {
            wait.until = wait.until.min(alarm);
        }
        step.unwrap_or(Step::Wait(wait))
    }

    fn handle_line(&mut self, line: &str, out: &mut dyn Output) -> Result<(), Error> {
        self.seat
            .visit(out.now(), |table| match self.seat.number() {
                Some(seat) if !table.is_called_off() => S::play(table, seat, line, out),
                _ => Ok(()),
            })
    }

    fn record(&self) -> Record {
        self.record.clone()
    }

    fn announce(&mut self, out: &mut dyn Output) {
        self.seat.visit(out.now(), |table| {
            if let Some(view) = table.view(self.seat.number())
                && !table.is_called_off()
            {
                S::announce(view, self.record.outcome, out);
            }
        });
    }

    fn catch_up(&mut self, out: &mut dyn Output) {
        self.seat.read(out.now(), |notices, view| {
            tell_news(&mut self.side, &mut self.record, notices, view, out);
        });
    }

    fn call_off(&mut self) {
        self.seat.call_off();
    }

    fn leave(&mut self, out: &mut dyn Output) {
        self.seat.leave();
        self.catch_up(out);
    }
}

/// Fails if the player could not sit down for `game` at the table with this name.
pub(super) fn check_for_seat(
    game: Game,
    name: &TableName,
    context: &Context,
) -> Result<(), NoSeat> {
    let occupant = occupant_of(context);
    let lobby = &context.lobby;
    match game {
        Game::Race => lobby.races.check_for_seat(name, &occupant, context.now()),
        _ => lobby.duels.check_for_seat(name, &occupant, context.now()),
    }
}

impl From<NoSeat> for Error {
    fn from(reason: NoSeat) -> Self {
        match reason {
            NoSeat::AlreadySeated => Self::AlreadySeated,
            NoSeat::Full => Self::TableFull,
        }
    }
}

fn occupant_of(context: &Context) -> Occupant {
    match &context.player {
        None => Occupant::Guest {
            session: context.id,
        },
        Some(player) => Occupant::Player {
            id: player.login.player,
            name: player.name.clone(),
            is_student: player.is_student,
        },
    }
}

/// Tells a player who has just sat down how things stand.
fn welcome<R: Rules>(table: &Table<R>, name: &TableName, now: Instant, out: &mut dyn Output) {
    say(TableLine::YouSit(R::GAME, name), out);
    // With no countdown, the player who starts a race finds it running too, but is not late.
    if table.takes_late_players() && !table.game_time(now).is_zero() {
        say(TableLine::UnderWay, out);
    }
    if table.game.is_some() {
        return;
    }
    say(TableLine::HowToJoin(R::GAME, name), out);
    say(TableLine::HowToLeave, out);
    let status = match table.deadline {
        Some(start) => TableLine::StartsIn(start - now, table.waiting()),
        None => TableLine::Alone(table.setup.timeout),
    };
    say(status, out);
}

/// Tells the notices that are new to the player. There is no `view` until the game has started.
fn tell_news<S: Side>(
    side: &mut S,
    record: &mut Record,
    notices: &[Notice],
    view: Option<View<'_, S::Rules>>,
    out: &mut dyn Output,
) {
    for notice in notices {
        match (notice, view) {
            (Notice::SatDown(other, count), _) => {
                say(TableLine::SatDown(name_of(other, out), *count), out);
            }
            (Notice::StoodUp(other, count), _) => {
                say(TableLine::StoodUp(name_of(other, out), *count), out);
            }
            (Notice::StartsIn(time, count), _) => say(TableLine::StartsIn(*time, *count), out),
            (_, Some(view)) => side.tell(notice, view, out),
            (_, None) => {}
        }
    }
    if let Some(view) = view {
        S::update(record, view);
        if view.table.is_called_off() && record.outcome == Outcome::Lost {
            record.outcome = Outcome::Abandoned;
        }
    }
}

pub(super) fn say(line: TableLine<'_>, out: &mut dyn Output) {
    out.say(Line::Table(line));
}

/// What this player may call another. A guest is never shown a student's name.
pub(super) fn name_of<'a>(other: &'a Occupant, out: &dyn Output) -> &'a str {
    let viewer_is_guest = out.name().is_none();
    match other {
        Occupant::Guest { .. } => "a guest",
        Occupant::Player {
            is_student: true, ..
        } if viewer_is_guest => "a student",
        Occupant::Player { name, .. } => name,
    }
}
