//! The class table: each player's status, with those who need help first.
//!
//! A row joins what the database has stored about a player with what their open connections are
//! doing now. So the teacher can see that a student is stuck before the round has ended.

use askama::Template;
use strum::{Display, VariantArray};

use super::age::age;
use super::search;
use super::view::View;
use crate::game::{Mistake, exam};
use crate::session::online::{Activity, Online};
use crate::store::{self, lab::Standing};

/// The table stops at this many rows. The teacher finds the other players by searching.
const MAX_ROWS: usize = 2000;
const IDLE_SECONDS: u64 = 2 * 60;

/// The table is sorted by status, in the order of these variants.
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
    fn of(player: &Standing, activity: Option<&Activity>, is_stuck: bool) -> Self {
        if player.exam_best == Some(exam::ROUNDS as u8) {
            Self::Done
        } else if player.struggling || is_stuck {
            Self::NeedsHelp
        } else if let Some(activity) = activity {
            if activity.at.elapsed().as_secs() >= IDLE_SECONDS {
                Self::Idle
            } else {
                Self::Playing
            }
        } else if player.last_seen.is_some() {
            Self::Away
        } else {
            Self::Absent
        }
    }

    /// Each label has a sign and a word, so that colour is never the only signal.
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
    /// If the player has several connections open, this is from the one that was used last.
    pub(super) activity: Option<Activity>,
    pub(super) status: Status,
    pub(super) mistake: Option<Mistake>,
    /// The line that one of the player's connections is stuck on right now.
    pub(super) stuck_line: Option<String>,
}

impl<'a> ClassRow<'a> {
    pub(super) fn new(player: &'a Standing, online: &Online) -> Self {
        let connected = online.lock();
        let activities: Vec<&Activity> = match connected.players.get(&player.login.player) {
            // A connection that logged in with a code that has since been replaced does not count.
            Some(sessions) => sessions
                .values()
                .filter(|activity| activity.login == player.login)
                .collect(),
            None => Vec::new(),
        };
        let stuck = activities.iter().copied().find_map(stuck_on);
        let stuck_line = activities
            .iter()
            .find_map(|activity| activity.stuck_line.clone());
        let latest = activities.into_iter().max_by_key(|activity| activity.at);

        let status = Status::of(player, latest, stuck.is_some());
        let mistake = if status == Status::Done {
            None
        } else {
            stuck.or(player.latest_mistake)
        };
        Self {
            player,
            activity: latest.cloned(),
            status,
            mistake,
            stuck_line,
        }
    }

    pub(super) fn doing(&self) -> String {
        let Some(activity) = &self.activity else {
            return String::new();
        };
        if let Some(number) = activity.exam_round {
            return format!("exam, round {number}");
        }
        let turns_done = activity.round.as_ref().map_or(0, |round| round.turn_count);
        if turns_done == 0 {
            activity.game.to_string()
        } else {
            format!("{}, turn {}", activity.game, turns_done.saturating_add(1))
        }
    }

    fn last_active(&self) -> String {
        let live = self.activity.as_ref().map(|activity| {
            let silent_millis = activity.at.elapsed().as_millis() as i64;
            store::now() - silent_millis
        });
        // `None` is less than any `Some`, so this is the later of the times that are known.
        let latest = live.max(self.player.last_seen);
        latest.map(age).unwrap_or_default()
    }
}

/// The mistake that a connection is making right now, if there is one.
fn stuck_on(activity: &Activity) -> Option<Mistake> {
    if let Some(round) = &activity.round
        && round.mistake.is_some()
    {
        round.mistake
    } else if activity.stuck_line.is_some() {
        Some(Mistake::UnusableLine)
    } else {
        None
    }
}

#[derive(Template)]
#[template(path = "class.html")]
pub(super) struct Class<'a> {
    rows: Vec<ClassRow<'a>>,
    /// How many of the players who fit the search have each status, shown or not.
    counts: Vec<(Status, usize)>,
    not_shown: usize,
    has_players: bool,
    view: &'a View,
}

impl<'a> Class<'a> {
    pub(super) fn new(players: &'a [Standing], online: &Online, view: &'a View) -> Self {
        let mut rows: Vec<_> = search::filter(players, &view.search)
            .into_iter()
            .map(|player| ClassRow::new(player, online))
            .collect();

        let mut counts = Vec::new();
        for &status in Status::VARIANTS {
            let count = rows.iter().filter(|row| row.status == status).count();
            counts.push((status, count));
        }

        // The sort is stable, so players with the same status stay in the order of the roster.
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
