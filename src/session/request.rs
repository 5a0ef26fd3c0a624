//! What a session may ask of the house, and what it gets back.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Outcome;
use crate::game::casino::{self, Draw, Purse, Settlement};
use crate::game::{Game, Mistake, Range, Turn};
use crate::protocol::{Code, Name};

/// Proof of who is playing. It lapses when the player's code is replaced.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Login {
    pub(crate) player: i64,
    pub(crate) code_number: i64,
}

#[derive(Clone, Debug)]
pub(crate) struct Player {
    pub(crate) login: Login,
    pub(crate) name: Arc<str>,
}

#[derive(Debug)]
pub(crate) enum Request {
    Register(Name),
    LogIn(Code),
    Who(Option<Login>),
    Scores(Option<Login>),
    Purse(Login),
    Bet {
        login: Login,
        stake: i64,
        guess: i64,
    },
    SaveRound(Login, RoundRecord),
    OpenExam(Login),
    /// Every round of the attempt so far.
    SaveExam {
        login: Login,
        attempt: u32,
        rounds: Vec<RoundRecord>,
    },
}

impl Request {
    /// The login that must still hold for the request to be served.
    pub(crate) fn login(&self) -> Option<Login> {
        match *self {
            Self::Register(_) | Self::LogIn(_) => None,
            Self::Who(login) | Self::Scores(login) => login,
            Self::Purse(login)
            | Self::Bet { login, .. }
            | Self::SaveRound(login, _)
            | Self::OpenExam(login)
            | Self::SaveExam { login, .. } => Some(login),
        }
    }

    pub(crate) fn only_reads(&self) -> bool {
        matches!(self, Self::Who(_) | Self::Scores(_) | Self::Purse(_))
    }
}

#[derive(Debug)]
pub(crate) enum Response {
    /// A new player comes with a code.
    Welcome(Player, Option<Code>),
    Who(Attendance),
    /// Names with the chips that they have won, best first.
    Scores(Vec<(String, i64)>),
    Purse(Purse),
    Settled(Settlement),
    ExamOpened {
        attempt: u32,
    },
    Saved,
}

#[derive(Debug)]
pub(crate) struct Attendance {
    pub(crate) players: usize,
    /// The first few of them.
    pub(crate) listed: Vec<(Arc<str>, Game)>,
    pub(crate) guests: Vec<(Game, usize)>,
}

impl Attendance {
    pub(crate) fn guest_count(&self) -> usize {
        self.guests.iter().map(|&(_, count)| count).sum()
    }
}

/// A round that is over. Its JSON form is stored, so a change to it needs a migration.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct RoundRecord {
    pub(crate) game: Game,
    pub(crate) range: Range,
    pub(crate) outcome: Outcome,
    pub(crate) turn_count: u32,
    /// Fewer than `turn_count` if the round was very long.
    pub(crate) turns: Vec<Turn>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) lies: u8,
    /// The number, where it was declared, dealt or drawn.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) secret: Option<i64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) stake: Option<i64>,
    /// The numbers of the turns that cannot all stand.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) clashing: Vec<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) mistake: Option<Mistake>,
    /// A later ending of a round that is already counted.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) resumed: bool,
}

impl RoundRecord {
    pub(super) fn new(game: Game, range: Range, outcome: Outcome, turns: &[Turn]) -> Self {
        Self {
            game,
            range,
            outcome,
            turn_count: turns.len() as u32,
            turns: turns.to_vec(),
            lies: 0,
            secret: None,
            stake: None,
            clashing: Vec::new(),
            mistake: None,
            resumed: false,
        }
    }

    pub(crate) fn of_bet(draw: Draw, stake: i64) -> Self {
        let round = Self::new(Game::Casino, casino::NUMBERS, draw.into(), &[draw.turn()]);
        Self { secret: Some(draw.number), stake: Some(stake), ..round }
    }

    /// The points that these rounds of an exam earn.
    pub(crate) fn score(rounds: &[Self]) -> usize {
        rounds.iter().filter(|round| round.outcome == Outcome::Won).count()
    }
}

impl From<Draw> for Outcome {
    fn from(draw: Draw) -> Self {
        if draw.player_wins() { Self::Won } else { Self::Lost }
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
