//! What the race and the duel share: sitting down, and the news of who else did.

use std::sync::Arc;

use super::round::Output;
use super::{Context, Host};
use crate::protocol::line::TableLine;
use crate::protocol::{Error, Line, TableName};
use crate::table::{Notice, Occupant, Rules, Seat, Setup, Tables};

impl<H: Host> Context<H> {
    pub(super) async fn sit<R: Rules>(
        &mut self,
        tables: &Arc<Tables<R>>,
        name: &TableName,
    ) -> Result<Seat<R>, Error> {
        // A table shows students' names, so a login that has lapsed must not get to it.
        if let viewer @ Some(_) = self.login() {
            self.request(move |db| db.lapsed_among(viewer, Vec::new()))
                .await?;
        }
        let (range, timeouts, now) = (self.lobby.settings.range, self.lobby.timeouts, self.now());
        let setup = Setup {
            range,
            timeout: timeouts.table,
            countdown: timeouts.countdown,
        };
        let occupant = Occupant {
            player: self
                .player
                .as_ref()
                .map(|it| (it.login.player, it.name.clone())),
            is_student: self.player.as_ref().is_some_and(|it| it.is_student),
        };
        let secret = self.draw_secret(range, false);
        let seat = tables
            .sit(name.clone(), occupant, setup, secret, now)
            .ok_or(Error::AlreadySeated)?;
        say(TableLine::YouSit(R::GAME, name), self);
        let (count, start) = seat.visit(now, |table| (table.waiting.len(), table.deadline));
        if count > 0 {
            let counting = |start| TableLine::StartsIn(start - now, count);
            let status = start.map_or(TableLine::Alone(setup.timeout), counting);
            let lines = [
                TableLine::HowToJoin(R::GAME, name),
                TableLine::HowToLeave,
                status,
            ];
            lines.into_iter().for_each(|line| say(line, self));
        }
        Ok(seat)
    }
}

pub(super) fn say(line: TableLine<'_>, out: &mut dyn Output) {
    out.say(Line::Table(line));
}

/// What this player may call another. A guest sees no student's name.
pub(super) fn name_of<'a>(other: &'a Occupant, out: &dyn Output) -> &'a str {
    match &other.player {
        None => "a guest",
        Some(_) if other.is_student && out.name().is_none() => "a student",
        Some((_, name)) => name,
    }
}

/// Tells a notice from before the start.
pub(super) fn tell_arrival(notice: &Notice, out: &mut dyn Output) {
    out.say(Line::Table(match *notice {
        Notice::SatDown(ref other, count) => TableLine::SatDown(name_of(other, out), count),
        Notice::StoodUp(ref other, count) => TableLine::StoodUp(name_of(other, out), count),
        Notice::StartsIn(time, count) => TableLine::StartsIn(time, count),
        _ => return,
    }));
}

/// Whether the wait for company is over, with nobody there.
pub(super) fn gives_up<R: Rules>(seat: &Seat<R>, out: &mut dyn Output) -> bool {
    let gives_up = seat.number.is_none() && seat.give_up_if_alone(out.now());
    if gives_up {
        say(TableLine::NobodyCame, out);
    }
    gives_up
}
