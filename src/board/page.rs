//! The two pages and their live parts. A part is rendered the same way at first and for each update.

use std::collections::BTreeMap;

use anyhow::Result;
use askama::Template;

use super::Board;
use super::class::{Class, ClassRow};
use super::figures::{Cheats, Histogram, Tiles};
use super::race::RaceView;
use super::routes::Params;
use super::student::StudentPanel;
use crate::store::{self, Store};

/// HTML, by the id of the element that holds it.
pub(super) type Parts = BTreeMap<&'static str, String>;

/// What one browser has asked to see.
#[derive(Debug)]
pub(super) struct View {
    pub(super) search: String,
    pub(super) player: Option<i64>,
}

impl View {
    pub(super) fn new(params: &Params) -> Self {
        let player = params.get("player").and_then(|id| id.parse().ok());
        Self {
            search: params
                .get("search")
                .unwrap_or_default()
                .chars()
                .take(200)
                .collect(),
            player,
        }
    }
}

#[derive(Template)]
#[template(path = "page.html")]
pub(super) struct BoardPage {
    pub(super) view: View,
    pub(super) parts: Parts,
}

#[derive(Template)]
#[template(path = "projector.html")]
pub(super) struct ProjectorPage {
    pub(super) parts: Parts,
}

#[derive(Template)]
#[template(path = "connect.html")]
struct Connect<'a> {
    board: &'a Board,
}

#[derive(Template)]
#[template(path = "problem.html")]
struct Problem {
    problem: Option<String>,
}

pub(super) fn board_parts(board: &Board, store: &Store, view: &View) -> Result<Parts> {
    let (seen, mut players) = (board.unstored.seen.lock().clone(), store.standings()?);
    players.retain(|player| !player.removed);
    let chosen = players
        .iter()
        .find(|player| Some(player.login.player) == view.player);
    let panel = chosen
        .map(|player| StudentPanel::new(ClassRow::new(player, &board.online), store))
        .transpose()?;
    Ok(Parts::from([
        (
            "problem",
            Problem {
                problem: board.health.problem.lock().clone(),
            }
            .render()?,
        ),
        ("connect", Connect { board }.render()?),
        ("top", Tiles::new(board, store, &seen)?.render()?),
        ("class", Class::new(&players, &board.online, view).render()?),
        (
            "student",
            panel
                .map(|panel| panel.render())
                .transpose()?
                .unwrap_or_default(),
        ),
        ("histogram", Histogram::new(board, store, &seen)?.render()?),
        ("cheats", Cheats::new(store, &seen)?.render()?),
    ]))
}

/// For the room's eyes: no player's name is read from the database at all.
pub(super) fn projector_parts(board: &Board, store: &Store) -> Result<Parts> {
    let seen = board.unstored.seen.lock().clone();
    Ok(Parts::from([
        ("connect", Connect { board }.render()?),
        ("top", Tiles::new(board, store, &seen)?.render()?),
        ("histogram", Histogram::new(board, store, &seen)?.render()?),
        (
            "race",
            RaceView::new(&board.races)
                .map(|it| it.render())
                .transpose()?
                .unwrap_or_default(),
        ),
    ]))
}

/// How long ago a time in Unix milliseconds was, by the server's clock.
pub(super) fn age(time: i64) -> String {
    match (store::now() - time) / 60_000 {
        ..1 => "just now".into(),
        minutes @ ..60 => format!("{minutes} min ago"),
        minutes @ ..1440 => format!("{} h ago", minutes / 60),
        minutes => format!("{} d ago", minutes / 1440),
    }
}
