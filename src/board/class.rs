//! The class table: each player's state, with those who need help first.

use askama::Template;

use crate::game::exam;
use crate::named::named_enum;
use crate::session::online::{Activity, Online};
use crate::store::{self, lab::Standing};

/// More rows than this are found by searching.
const MAX_ROWS: usize = 2000;
const IDLE_MILLIS: u128 = 2 * 60 * 1000;
/// A person mistypes once or twice. A broken program goes on.
const STUCK_AFTER_ERRORS: u8 = 3;

named_enum! {
    /// In the order of the table.
    #[derive(PartialOrd, Ord)]
    enum Status {
        NeedsHelp = "needs-help",
        Idle = "idle",
        Playing = "playing",
        Away = "away",
        Done = "done",
        Absent = "absent",
    }
}

impl Status {
    fn of(player: &Standing, presence: Option<&Activity>) -> Self {
        match presence {
            _ if player.exam_best == Some(exam::ROUNDS as u8) => Self::Done,
            _ if player.struggling => Self::NeedsHelp,
            Some(here) if is_stuck(here) => Self::NeedsHelp,
            Some(here) if here.at.elapsed().as_millis() > IDLE_MILLIS => Self::Idle,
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

fn is_stuck(here: &Activity) -> bool {
    here.errors_in_a_row >= STUCK_AFTER_ERRORS
}

struct Row<'a> {
    player: &'a Standing,
    presence: Option<Activity>,
    state: Status,
}

impl Row<'_> {
    fn last_active(&self) -> Option<i64> {
        self.presence
            .as_ref()
            .map(|here| store::now() - here.at.elapsed().as_millis() as i64)
            .or(self.player.last_seen)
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
    counts: Vec<(Status, usize)>,
    not_shown: usize,
    search: &'a str,
    selected: Option<i64>,
}

impl<'a> Class<'a> {
    pub(super) fn new(
        players: &'a [Standing],
        online: &Online,
        search: &'a str,
        selected: Option<i64>,
    ) -> Self {
        let row = |player: &'a Standing| {
            let presence = online.lock().players.get(&player.login.player).and_then(|all| {
                all.values().filter(|it| it.login == player.login).max_by_key(|it| it.at).cloned()
            });
            Row { state: Status::of(player, presence.as_ref()), player, presence }
        };
        let mut rows: Vec<_> = players.iter().map(row).collect();
        let count = |state| (state, rows.iter().filter(|row| row.state == state).count());
        let counts =
            Status::ALL.iter().copied().map(count).filter(|&(_, count)| count > 0).collect();
        let wanted = search.trim().to_lowercase();
        if !wanted.is_empty() {
            rows.retain(|row| {
                [row.player.student.name.as_str(), row.player.student.shown_id()]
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
