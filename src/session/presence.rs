//! What a session lets others see of it: its entry in `/who` and on the teacher's board.

use super::Session;
use super::online::Activity;
use super::round::{Output, Round};
use crate::game::{Mistake, Record};

impl Session {
    /// A record of the line that the player is stuck on, if they are.
    pub(super) fn stuck_round(&self) -> Option<Record> {
        // One bad line is enough if the player has not made a single move.
        let line = match self.context.stats.turns {
            0 => self.bad_lines.latest(),
            _ => self.bad_lines.stuck_on(),
        }?;
        Some(Record {
            mistake: Some(Mistake::UnusableLine),
            line: Some(line.into()),
            ..Record::new(self.settings.game, self.settings.range, &[])
        })
    }

    /// Lets `/who` and the board see what this session is doing.
    pub(super) fn update_listing(&mut self) {
        let online = &self.context.lobby.online;
        let game = self.game();
        let Some(player) = &self.context.player else {
            online.list_guest(&mut self.listing, game);
            return;
        };
        let activity = Activity {
            login: player.login,
            name: player.name.clone(),
            game,
            round: self.state.round().map(Round::record),
            exam_round: self.state.exam_round(),
            stuck_line: self.bad_lines.stuck_on().map(String::from),
            at: self.context.now(),
        };
        online.list_player(&mut self.listing, self.context.id, activity);
    }
}
