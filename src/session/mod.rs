//! One player's dialogue, as a state machine. A [`Host`] supplies its lines, time and database.
//!
//! Every change of [`State`] is in this file, and keeps three rules:
//! - A reply ends in exactly one prompt, or in a close.
//! - A line that cannot be used gets an error, and the same question again.
//! - Every round ends in `end_round`, which announces nothing before it is saved.

mod account;
mod casino;
mod classic;
mod duel;
mod event;
mod exam;
mod host;
pub(crate) mod lobby;
pub(crate) mod online;
mod queries;
mod race;
mod round;
mod seating;
mod seek;
mod settings;
#[cfg(all(test, feature = "cli"))]
mod tests;

use std::collections::VecDeque;
use std::convert::Infallible;
use std::mem::take;
use std::sync::Arc;
use std::time::Instant;

pub use event::{CheatKind, Departure, Event, EventKind, Refusal};
pub(crate) use host::*;
pub(crate) use lobby::Lobby;
pub(crate) use settings::Settings;

use crate::game::{Game, Outcome, Range, Rng};
use crate::protocol::line::TableLine;
use crate::protocol::mask::mask;
use crate::protocol::{
    Command, Dialect, Error, Goodbye, Input, Line, Prompt, Received, RoundCommand, Setting, input,
};
use crate::table::Wait;
use casino::CasinoRound;
use duel::DuelRound;
use exam::ExamAttempt;
use online::{Activity, Listing};
use queries::Stats;
use race::RaceRound;
use round::{Output, Round, Step};

/// A person mistypes once or twice. A broken program goes on.
pub(crate) const STUCK_AFTER_ERRORS: u8 = 3;
const MAX_WRONG_CODES: u8 = 5;
/// Past this many, a waiting player's lines are left unread until the next prompt.
const MAX_KEPT_LINES: usize = 64;

#[derive(Default)]
enum State {
    /// The casino has asked whether to play.
    Invited,
    Playing(Box<dyn Round>),
    Exam(Box<dyn Round>, Box<ExamAttempt>),
    /// Over, but `/undo` can reopen it.
    Caught(Box<dyn Round>),
    #[default]
    Over,
}

pub(crate) struct Session<H> {
    state: State,
    settings: Settings,
    cx: Context<H>,
    id: u64,
    listing: Listing,
    /// Lines that came while the player was waiting for others.
    kept: VecDeque<Received>,
    /// Set by a line that ends the dialogue.
    departure: Option<Departure>,
    wrong_codes: u8,
    errors_in_a_row: u8,
}

/// The part of a session that is lent to its round.
struct Context<H> {
    host: H,
    lobby: Arc<Lobby>,
    rng: Rng,
    player: Option<Player>,
    stats: Stats,
    /// The database has counted the latest round, so a second ending is not counted again.
    is_counted: bool,
    names_made: u8,
}

impl<H: Host> Session<H> {
    pub(crate) fn new(id: u64, lobby: Arc<Lobby>, host: H) -> Self {
        let (settings, rng) = (lobby.settings.clone(), Rng::new(lobby.seed));
        let (player, stats) = (None, Stats::default());
        let cx = Context {
            host,
            lobby,
            rng,
            player,
            stats,
            is_counted: false,
            names_made: 0,
        };
        let (state, listing) = (State::Over, Listing::None);
        Self {
            state,
            settings,
            cx,
            id,
            listing,
            kept: VecDeque::new(),
            departure: None,
            wrong_codes: 0,
            errors_in_a_row: 0,
        }
    }

    /// Plays until the player or the host ends the dialogue. [`Self::leave`] comes next.
    pub(crate) async fn run(&mut self) -> Result<Infallible, Departure> {
        let mut line = Ok(String::new());
        // Of the latest transition. An error is said before the question is put again.
        let mut result = self.greet().await;
        loop {
            while let Err(error) = result {
                result = Box::pin(self.say_error(error)).await;
            }
            let step = match &mut self.state {
                State::Invited => Step::Prompt(Prompt::Invitation),
                State::Exam(_, exam) if exam.has_lost_round() => Step::End,
                State::Playing(round) | State::Exam(round, _) => round.step(&mut self.cx),
                State::Caught(_) | State::Over => Step::Prompt(Prompt::PlayAgain),
            };
            match step {
                Step::End => {
                    result = self.end_round().await;
                    continue;
                }
                Step::Wait(wait) => match Box::pin(self.wait(wait)).await? {
                    Some(leaving) => line = leaving,
                    None => continue,
                },
                Step::Prompt(prompt) => {
                    self.cx.say(Line::Prompt(prompt, self.settings.prompts));
                    self.publish();
                    match self.kept.pop_front() {
                        Some(kept) => {
                            line = Box::pin(self.cx.host.end_reply()).await.map(|()| kept)?
                        }
                        None => self.cx.host.read(&mut line).await?,
                    }
                }
            }
            self.open_reply(&line);
            result = self.handle_line(&line).await;
            if let Some(reason) = self.departure {
                return Err(reason);
            }
            self.errors_in_a_row = result.map_or(self.errors_in_a_row.saturating_add(1), |()| 0);
        }
    }

    /// Returns only a line that gives up the seat. Any other is kept for the next prompt.
    async fn wait(&mut self, wait: Wait) -> Result<Option<Received>, Departure> {
        self.publish();
        let listens = self.kept.len() < MAX_KEPT_LINES;
        let Some(line) = self.cx.host.wait(wait, listens).await? else {
            return Ok(None);
        };
        // Kept until the game begins, a `/login` would forfeit it.
        let is_early =
            self.kept.is_empty() && self.state.round().is_some_and(|it| it.record().is_blank());
        match Input::new(&line) {
            Input::Command(Ok(command)) if command.leaves() || is_early && command.restarts() => {
                return Ok(Some(line));
            }
            _ if self.kept.is_empty() => self.cx.say(Line::Table(TableLine::LineKept)),
            _ => {}
        }
        self.kept.push_back(line);
        Ok(None)
    }

    fn open_reply(&mut self, line: &Received) {
        if let Ok(line) = line
            && self.cx.host.wants_lines()
        {
            self.cx.emit(EventKind::Line { text: mask(line) });
        }
        if let State::Playing(round) = &mut self.state {
            round.catch_up(&mut self.cx);
        }
    }

    async fn handle_line(&mut self, line: &Received) -> Result<(), Error> {
        let cx = &mut self.cx;
        let command = match (&mut self.state, Input::new(line)) {
            (State::Exam(round, exam), input) => exam.handle_line(&mut **round, input, cx)?,
            (_, Input::Blank) => None,
            (_, Input::Command(command)) => Some(command?),
            (State::Playing(round), Input::Text(text)) => return round.handle_line(text?, cx),
            (_, Input::Text(text)) if input::is_yes(text?)? => return self.start_round().await,
            (_, Input::Text(_)) => Some(Command::Quit),
        };
        // Boxed, as all rare steps are: an idle connection pays for this future's largest state.
        if let Some(command) = command {
            Box::pin(self.run_command(command)).await
        } else {
            Ok(())
        }
    }

    async fn run_command(&mut self, command: Command) -> Result<(), Error> {
        let cx = &mut self.cx;
        match (&mut self.state, command) {
            (state, Command::Help) => {
                cx.help(state.round().map_or(self.settings.game, Round::game))
            }
            (state, Command::Stats) => cx.stats(state.round(), &self.settings),
            (_, Command::Who) => cx.who().await?,
            (_, Command::Scores) => cx.scores().await?,
            (_, Command::Prompts(prompts)) => self.settings.prompts = prompts,
            (State::Playing(round), Command::Round(command)) => round.run_command(command, cx)?,
            (State::Caught(_), Command::Round(command @ RoundCommand::Undo)) => {
                if let State::Caught(mut round) = take(&mut self.state) {
                    round.run_command(command, cx)?;
                    self.state = State::Playing(round);
                }
            }
            (_, Command::Round(_)) => return Err(Error::NotAnswering),
            (_, Command::Set(Setting::Game(game, _))) if game.has_table() && cx.lobby.is_solo => {
                return Err(Error::NobodyToMeet);
            }
            (_, Command::Set(setting)) => {
                self.end_round().await?;
                self.settings.apply(setting, &mut self.cx);
                self.greet().await?;
            }
            (_, Command::Name(name)) => {
                let player = cx.register(name).await?;
                self.play_as(player).await?;
            }
            (_, Command::Login(code)) => {
                let player = cx.log_in(code).await?;
                self.wrong_codes += u8::from(player.is_none());
                if self.wrong_codes == MAX_WRONG_CODES {
                    self.departure = Some(Departure::WrongCodes);
                }
                self.play_as(player.ok_or(Error::WrongCode)?).await?;
            }
            (_, Command::Exam) => {
                let recorded = ExamAttempt::register(cx).await?;
                self.end_round().await?;
                let exam = ExamAttempt::open(recorded, &mut self.cx);
                self.deal(exam);
            }
            (_, Command::Quit) => self.departure = Some(Departure::Quit),
        }
        Ok(())
    }

    /// Most errors leave the state as it is.
    async fn say_error(&mut self, error: Error) -> Result<(), Error> {
        self.cx.say(Line::Error(error));
        match error {
            Error::LOGGED_OUT => {
                self.cx.player = None;
                self.end_round().await
            }
            // Other bets may have changed the figures that were shown.
            Error::TooFewChips | Error::PoolTooSmall => {
                self.end_round().await?;
                self.start_round().await
            }
            _ => Ok(()),
        }
    }

    /// Opens the chosen game from its first line.
    async fn greet(&mut self) -> Result<(), Error> {
        self.state = State::Invited;
        if self.settings.game == Game::Casino {
            Ok(())
        } else {
            self.start_round().await
        }
    }

    async fn start_round(&mut self) -> Result<(), Error> {
        let Self {
            settings,
            cx,
            state,
            ..
        } = self;
        *state = State::Over;
        *state = State::Playing(match settings.game {
            Game::Classic => settings.classic_round(Dialect::Classic, cx),
            Game::Numeric => settings.classic_round(Dialect::Numeric, cx),
            Game::Seek => settings.seek_round(cx),
            Game::Casino => CasinoRound::open(Box::pin(cx.balances()).await?, cx),
            Game::Race => Box::pin(RaceRound::open(&settings.table, cx)).await?,
            Game::Duel => Box::pin(DuelRound::open(&settings.table, cx)).await?,
        });
        Ok(())
    }

    fn deal(&mut self, mut exam: Box<ExamAttempt>) {
        self.state = exam
            .deal(&mut self.cx)
            .map_or(State::Over, |round| State::Exam(round, exam));
    }

    async fn play_as(&mut self, player: Player) -> Result<(), Error> {
        let invited = matches!(self.state, State::Invited);
        // This fails only if the login that is being replaced has lapsed.
        let _ = self.end_round().await;
        self.cx.player = Some(player);
        self.cx.emit(EventKind::Login);
        if invited {
            self.greet().await
        } else {
            self.start_round().await
        }
    }

    /// Ends the round, finished or not: record, save, announce, next.
    async fn end_round(&mut self) -> Result<(), Error> {
        let (mut round, mut exam) = match take(&mut self.state) {
            State::Playing(round) => (round, None),
            State::Exam(round, exam) => (round, Some(exam)),
            _ => return Ok(()),
        };
        let cx = &mut self.cx;
        round.leave(cx);
        let mut record = Box::new(round.record());
        match &mut exam {
            Some(exam) => exam.mark(&mut record, cx),
            None if record.is_blank() => return Ok(()),
            None => {}
        }

        let saved = match (&cx.player, &exam) {
            (None, _) => Ok(None),
            (_, None) => Box::pin(cx.save_round(&record)).await,
            (_, Some(exam)) => Box::pin(exam.save(cx)).await.map(|()| None),
        };

        match saved {
            // A bet that was not saved never happened.
            Err(error) if record.stake.is_some() => return Err(error),
            // Nor is a point told, or anything to a player whose login has lapsed.
            Err(error) if exam.is_some() || error == Error::LOGGED_OUT => {}
            _ => round.announce(cx),
        }
        cx.count_round(self.id, &record, exam.is_some());

        match (saved, record.outcome, exam) {
            (Err(Error::LOGGED_OUT), ..) => return Err(Error::LOGGED_OUT),
            // The command that left the round still takes effect.
            (Err(_), Outcome::Abandoned, _) => cx.say(Line::Error(Error::LeftRoundNotStored)),
            (Err(error), _, Some(exam)) => exam.stop(error, cx),
            (Ok(_), Outcome::Abandoned, Some(exam)) => exam.report_score(cx),
            (Ok(_), _, Some(exam)) => {
                exam.announce(cx);
                self.deal(exam);
            }
            (saved, Outcome::Contradiction, None) => {
                self.state = State::Caught(round);
                saved?;
            }
            (saved, _, None) => saved?
                .into_iter()
                .for_each(|bet| cx.announce_bet(&record, bet)),
        }
        Ok(())
    }

    /// Ends whatever round is left, once [`Self::run`] has returned or been dropped.
    pub(crate) async fn leave(&mut self, reason: Departure) {
        if let State::Exam(_, exam) = &mut self.state {
            exam.note_departure(reason);
        }
        let _ = self.end_round().await;
        if let Some(last_line) = self.cx.lobby.online.last_active(self.listing) {
            self.cx
                .save_departure(last_line, self.errors_in_a_row)
                .await;
        }
        match reason {
            Departure::Quit => self.cx.say(Line::Thanks),
            Departure::WrongCodes => self.cx.say(Line::Goodbye(Goodbye::WrongCodes)),
            _ => {}
        }
    }

    /// Lets `/who` and the board see what this session is doing.
    fn publish(&mut self) {
        let (online, round) = (&self.cx.lobby.online, self.state.round());
        let game = round.map_or(self.settings.game, Round::game);
        let Some(Player { login, name, .. }) = self.cx.player.clone() else {
            return online.list_guest(&mut self.listing, game);
        };
        let exam_round = match &self.state {
            State::Exam(_, exam) => Some(exam.marked.len() + 1),
            _ => None,
        };
        let (round, errors_in_a_row) = (round.map(Round::record), self.errors_in_a_row);
        let at = self.cx.host.now();
        let activity = Activity {
            login,
            name,
            game,
            round,
            exam_round,
            errors_in_a_row,
            at,
        };
        online.list_player(&mut self.listing, self.id, activity);
    }

    pub(crate) fn host(&mut self) -> &mut H {
        &mut self.cx.host
    }

    /// Takes the session off the list of who is online, and returns its player.
    pub(crate) fn unlist(&mut self) -> Option<Player> {
        self.cx.lobby.online.unlist(&mut self.listing);
        self.cx.player.take()
    }
}

impl State {
    fn round(&self) -> Option<&dyn Round> {
        match self {
            Self::Playing(round) | Self::Exam(round, _) => Some(&**round),
            _ => None,
        }
    }
}

impl<H: Host> Output for Context<H> {
    fn say(&mut self, line: Line<'_>) {
        if let Line::Error(error) = line {
            self.emit(EventKind::Error { code: error.code() });
        }
        self.host.say(line);
    }

    fn emit(&mut self, event: EventKind) {
        self.stats.count(&event);
        self.host.emit(self.player.as_ref(), event);
    }

    fn now(&self) -> Instant {
        self.host.now()
    }

    fn rng(&mut self) -> &mut Rng {
        &mut self.rng
    }

    fn draw_secret(&mut self, range: Range, may_repeat: bool) -> i64 {
        let drawn = if may_repeat {
            self.rng.pick(range)
        } else {
            Rng::unpredictable().pick(range)
        };
        self.lobby
            .secret
            .filter(|&fixed| range.contains(fixed))
            .unwrap_or(drawn)
    }

    fn name(&self) -> Option<Arc<str>> {
        self.player.as_ref().map(|player| player.name.clone())
    }
}
