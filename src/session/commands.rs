//! What each command does to a session.
//!
//! A command that starts something new first ends the round in progress, so that round is saved
//! like any other. The commands that only show something are worded in `queries.rs`.

use super::Session;
use super::database::Player;
use super::event::{Departure, EventKind};
use super::exam::ExamAttempt;
use super::round::Output;
use super::state::State;
use super::table::check_for_seat;
use crate::game::Game;
use crate::protocol::{Command, Error, RoundCommand, Setting, TableName};

/// The connection is closed at this many wrong codes, which makes guessing one slow.
const MAX_WRONG_CODES: u8 = 5;

impl Session {
    pub(super) async fn run_command(&mut self, command: Command) -> Result<(), Error> {
        match command {
            Command::Help => self.context.show_help(self.game()),
            Command::Stats => {
                let round = self.state.round();
                self.context.show_stats(round, &self.settings).await;
            }
            Command::Who => self.context.show_who().await?,
            Command::Scores => self.context.show_scores().await?,
            Command::Prompts(prompts) => self.settings.prompts = prompts,
            Command::Round(command) => self.run_round_command(command)?,
            Command::Set(setting) => self.change_setting(setting).await?,
            Command::Name(name) => self.register(name).await?,
            Command::Login(code) => self.log_in(code).await?,
            Command::Exam => self.start_exam().await?,
            Command::Quit => self.departure = Some(Departure::Quit),
        }
        Ok(())
    }

    fn run_round_command(&mut self, command: RoundCommand) -> Result<(), Error> {
        if command == RoundCommand::Undo {
            self.state.reopen();
        }
        match &mut self.state {
            State::Playing(round) => round.run_command(command, &mut self.context),
            _ => Err(Error::NotAnswering),
        }
    }

    async fn change_setting(&mut self, setting: Setting) -> Result<(), Error> {
        // This comes first, so that the present round goes on if there is no seat.
        if let Setting::Game(game, table) = &setting
            && game.has_table()
        {
            self.check_can_sit(*game, table)?;
        }
        // No setting changes a race or a duel. A new round there would only cost the player their
        // seat, or give them one that they did not ask for.
        let is_other_game = matches!(setting, Setting::Game(..));
        if self.settings.game.has_table() && !is_other_game {
            self.settings.apply(setting, &mut self.context);
            return Ok(());
        }
        self.end_round().await?;
        self.settings.apply(setting, &mut self.context);
        self.open_game().await
    }

    fn check_can_sit(&self, game: Game, table: &TableName) -> Result<(), Error> {
        if self.context.lobby.is_solo {
            return Err(Error::NobodyToMeet);
        }
        // A player who is at that table already will give up their seat before they take a new one.
        let is_playing = matches!(self.state, State::Playing(_));
        let is_there = is_playing && self.settings.game == game && self.settings.table == *table;
        if !is_there {
            check_for_seat(game, table, &self.context)?;
        }
        Ok(())
    }

    async fn register(&mut self, name: String) -> Result<(), Error> {
        let player = self.context.register(name).await?;
        self.play_as(player).await
    }

    async fn log_in(&mut self, code: String) -> Result<(), Error> {
        if let Some(player) = self.context.log_in(code).await? {
            return self.play_as(player).await;
        }
        self.wrong_codes += 1;
        if self.wrong_codes == MAX_WRONG_CODES {
            self.departure = Some(Departure::WrongCodes);
        }
        Err(Error::WrongCode)
    }

    async fn play_as(&mut self, player: Player) -> Result<(), Error> {
        let was_invited = matches!(self.state, State::Invited);
        // This fails only if the login that is being replaced has lapsed, which no longer matters.
        let _ = self.end_round().await;
        self.context.player = Some(player);
        self.context.emit(EventKind::Login);
        if was_invited {
            self.open_game().await
        } else {
            self.start_round().await
        }
    }

    async fn start_exam(&mut self) -> Result<(), Error> {
        // The database is asked first, so that the present round goes on if it refuses.
        let registration = ExamAttempt::register(&mut self.context).await?;
        self.end_round().await?;
        let exam = ExamAttempt::open(registration, &self.settings, &mut self.context);
        self.deal_exam_round(exam);
        Ok(())
    }
}
