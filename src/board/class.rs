//! The class table: each player's status, with those who need help first.

use askama::Template;
use strum::{Display, VariantArray};

use super::page::{View, age};
use super::search;
use crate::game::{Mistake, exam};
use crate::session::STUCK_AFTER_ERRORS;
use crate::session::online::{Activity, Online};
use crate::store::{self, lab::Standing};

/// More rows than this are found by searching.
const MAX_ROWS: usize = 2000;
const IDLE_SECONDS: u64 = 2 * 60;

/// In the order of the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Display, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub(super) enum Status {
    NeedsHelp,
    Idle,
    Playing,
    Away,
    Done,
    Absent,
}

impl Status {
    /// A sign and a word, so that colour is never the only signal.
    pub(super) fn label(self) -> &'static str {
        match self {
            Self::NeedsHelp => "▲ Needs help",
            Self::Idle => "◐ Idle",
            Self::Playing => "● Playing",
            Self::Away => "○ Away",
            Self::Done => "✓ Done",
            Self::Absent => "– Absent",
        }
    }
}

/// A player, with what they are doing now.
pub(super) struct ClassRow<'a> {
    pub(super) player: &'a Standing,
    /// On the open connection that was last used.
    pub(super) activity: Option<Activity>,
    pub(super) status: Status,
    pub(super) mistake: Option<Mistake>,
}

impl<'a> ClassRow<'a> {
    pub(super) fn new(player: &'a Standing, online: &Online) -> Self {
        let connected = online.lock();
        let all = connected
            .players
            .get(&player.login.player)
            .into_iter()
            .flat_map(|it| it.values());
        // A connection whose code was replaced is no longer this player's.
        let all = all.filter(|it| it.login == player.login);
        let (stuck, activity) = (
            all.clone().find_map(stuck_on),
            all.max_by_key(|it| it.at).cloned(),
        );
        let status = match &activity {
            _ if player.exam_best == Some(exam::ROUNDS as u8) => Status::Done,
            _ if player.struggling || stuck.is_some() => Status::NeedsHelp,
            Some(here) if here.at.elapsed().as_secs() >= IDLE_SECONDS => Status::Idle,
            Some(_) => Status::Playing,
            None if player.last_seen.is_some() => Status::Away,
            None => Status::Absent,
        };
        let mistake = stuck
            .or(player.latest_mistake)
            .filter(|_| status != Status::Done);
        Self {
            player,
            activity,
            status,
            mistake,
        }
    }

    pub(super) fn doing(&self) -> String {
        let Some(here) = &self.activity else {
            return String::new();
        };
        match (
            here.exam_round,
            here.round.as_ref().map_or(0, |round| round.turn_count),
        ) {
            (Some(number), _) => format!("exam, round {number}"),
            (None, 0) => here.game.to_string(),
            (None, turns) => format!("{}, turn {}", here.game, turns.saturating_add(1)),
        }
    }

    fn last_active(&self) -> String {
        let live = self
            .activity
            .as_ref()
            .map(|it| store::now() - it.at.elapsed().as_millis() as i64);
        live.max(self.player.last_seen).map(age).unwrap_or_default()
    }
}

fn stuck_on(activity: &Activity) -> Option<Mistake> {
    let in_round = activity.round.as_ref().and_then(|round| round.mistake);
    in_round.or((activity.errors_in_a_row >= STUCK_AFTER_ERRORS).then_some(Mistake::UnusableLine))
}

#[derive(Template)]
#[template(path = "class.html")]
pub(super) struct Class<'a> {
    rows: Vec<ClassRow<'a>>,
    counts: Vec<(Status, usize)>,
    not_shown: usize,
    has_players: bool,
    view: &'a View,
}

impl<'a> Class<'a> {
    pub(super) fn new(players: &'a [Standing], online: &Online, view: &'a View) -> Self {
        let found = search::filter(players, &view.search).into_iter();
        let mut rows = Vec::from_iter(found.map(|player| ClassRow::new(player, online)));
        let count = |&status| {
            (
                status,
                rows.iter().filter(|row| row.status == status).count(),
            )
        };
        let counts = Status::VARIANTS.iter().map(count).collect();
        rows.sort_by_key(|row| row.status);
        let not_shown = rows.len().saturating_sub(MAX_ROWS);
        rows.truncate(MAX_ROWS);
        Self {
            rows,
            counts,
            not_shown,
            has_players: !players.is_empty(),
            view,
        }
    }
}
