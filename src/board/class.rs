//! The class table: each player's state, with those who need help first.

use askama::Template;
use strum::{Display, VariantArray};

use crate::game::exam;
use crate::house::{self, Presence, Room};
use crate::lab::gradebook::Standing;

/// More rows than this are found by searching.
const MAX_ROWS: usize = 2000;
const IDLE_MILLIS: i64 = 2 * 60 * 1000;
/// A person mistypes once or twice. A broken program goes on.
const STUCK_AFTER_ERRORS: u8 = 3;

/// In the order of the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Display, VariantArray)]
#[strum(serialize_all = "kebab-case")]
enum State {
    NeedsHelp,
    Idle,
    Playing,
    Away,
    Done,
    Absent,
}

impl State {
    fn of(player: &Standing, presence: Option<&Presence>, now: i64) -> Self {
        match presence {
            _ if player.exam_best == Some(exam::ROUNDS as u8) => Self::Done,
            _ if player.struggling => Self::NeedsHelp,
            Some(here) if is_stuck(here) => Self::NeedsHelp,
            Some(here) if now - here.last_active > IDLE_MILLIS => Self::Idle,
            Some(_) => Self::Playing,
            None if player.last_seen.is_some() => Self::Away,
            None => Self::Absent,
        }
    }

    /// A sign and a word, so that colour is never the only signal.
    fn label(self) -> &'static str {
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

fn is_stuck(here: &Presence) -> bool {
    here.activity.errors_in_a_row >= STUCK_AFTER_ERRORS
}

struct Row<'a> {
    player: &'a Standing,
    presence: Option<Presence>,
    state: State,
}

impl Row<'_> {
    fn last_active(&self) -> Option<i64> {
        self.presence.as_ref().map(|here| here.last_active).or(self.player.last_seen)
    }

    fn mistake(&self) -> &'static str {
        match &self.presence {
            Some(here) if is_stuck(here) => "sending unusable lines",
            _ => self.player.latest_mistake.map_or("", |mistake| mistake.label()),
        }
    }
}

#[derive(Template)]
#[template(path = "class.html")]
pub(super) struct Class<'a> {
    rows: Vec<Row<'a>>,
    counts: Vec<(State, usize)>,
    not_shown: usize,
    search: &'a str,
    selected: Option<i64>,
}

impl<'a> Class<'a> {
    pub(super) fn new(
        players: &'a [Standing],
        room: &Room,
        search: &'a str,
        selected: Option<i64>,
    ) -> Self {
        let now = house::now();
        let row = |player: &'a Standing| {
            let presence = room.presence(player.login);
            Row { state: State::of(player, presence.as_ref(), now), player, presence }
        };
        let mut rows: Vec<_> = players.iter().map(row).collect();
        let count = |state| (state, rows.iter().filter(|row| row.state == state).count());
        let counts =
            State::VARIANTS.iter().copied().map(count).filter(|&(_, count)| count > 0).collect();
        let wanted = search.trim().to_lowercase();
        if !wanted.is_empty() {
            rows.retain(|row| {
                [&row.player.name, &row.player.id]
                    .iter()
                    .any(|text| text.to_lowercase().contains(&wanted))
            });
        }
        rows.sort_by_key(|row| row.state);
        let not_shown = rows.len().saturating_sub(MAX_ROWS);
        rows.truncate(MAX_ROWS);
        Self { rows, counts, not_shown, search, selected }
    }
}
