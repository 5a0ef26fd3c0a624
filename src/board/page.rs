//! The page and its live parts. A part is rendered the same way for the first load and each update.

use anyhow::Result;
use askama::Template;
use serde::Deserialize;

use super::Board;
use super::class::Class;
use super::metrics::RecentCheat;
use super::pictures::{Histogram, Narrowing};
use crate::lab::history;
use crate::store::Store;

/// What one browser has asked to see.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct View {
    /// For the room's eyes: no player's name is read from the database at all.
    projector: bool,
    search: String,
    player: Option<i64>,
}

impl View {
    pub(super) fn projector() -> Self {
        Self { projector: true, ..Self::default() }
    }
}

/// The HTML of each live part. Those of the teacher are empty on the projector.
#[derive(Debug, Default)]
pub(super) struct Parts {
    top: String,
    histogram: String,
    class: String,
    round: String,
    cheats: String,
}

#[derive(Template)]
#[template(path = "page.html")]
pub(super) struct Page {
    pub(super) view: View,
    pub(super) parts: Parts,
    pub(super) command: String,
    pub(super) only_local: bool,
}

#[derive(Template)]
#[template(path = "top.html")]
struct Top {
    players: usize,
    guests: usize,
    turns_a_second: u64,
    rounds: u64,
    pool: i64,
    problem: Option<String>,
}

#[derive(Template)]
#[template(path = "cheats.html")]
struct Cheats {
    cheats: Vec<RecentCheat>,
}

impl Parts {
    pub(super) fn render(board: &Board, db: &Store, view: &View) -> Result<Self> {
        let metrics = &board.metrics;
        let players = board.online.lock().players.len();
        let guests = board.online.lock().guests.iter().sum();
        let top = Top {
            players,
            guests,
            turns_a_second: metrics.turns_a_second(),
            rounds: metrics.rounds(),
            pool: db.pool()?,
            problem: board.data_dir.health.problem.lock().clone(),
        };
        let public = Self {
            top: top.render()?,
            histogram: Histogram::new(metrics).render()?,
            ..Self::default()
        };
        if view.projector {
            return Ok(public);
        }
        let mut players = db.standings()?;
        players.retain(|player| !player.removed);
        let selected = players.iter().find(|player| Some(player.login.player) == view.player);
        let latest =
            selected.map(|player| history::latest_round(db, player.login.player)).transpose()?;
        Ok(Self {
            class: Class::new(&players, &board.online, &view.search, view.player).render()?,
            round: Narrowing::new(
                selected.map(|player| player.student.name.as_str()),
                latest.flatten(),
            )
            .render()?,
            cheats: Cheats { cheats: metrics.recent_cheats() }.render()?,
            ..public
        })
    }

    /// The parts that differ from `before`, by the id of the element that holds each.
    pub(super) fn changes(&self, before: &Self) -> Vec<(&'static str, &str)> {
        let pairs = self.by_id().into_iter().zip(before.by_id());
        pairs.filter(|(now, before)| now != before).map(|(now, _)| now).collect()
    }

    fn by_id(&self) -> [(&'static str, &str); 5] {
        [
            ("top", &self.top),
            ("histogram", &self.histogram),
            ("class", &self.class),
            ("round", &self.round),
            ("cheats", &self.cheats),
        ]
    }
}
