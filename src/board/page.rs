//! The two pages, the teacher's and the projector's, and the live parts that each is made of.
//!
//! A part is rendered by the same code for the first load and for each update. So the browser's
//! script needs no templates of its own, and only has to put each part in its place.

use std::collections::BTreeMap;

use anyhow::Result;
use askama::Template;

use super::class::{Class, ClassRow};
use super::figures::{Cheats, Histogram, Tiles};
use super::invitation::Invitation;
use super::race::RaceView;
use super::state::BoardState;
use super::student::StudentPanel;
use super::view::View;
use crate::lab::own_zone_name;
use crate::store::Store;

/// Pieces of HTML, each under the id of the element that holds it.
pub(super) type Parts = BTreeMap<&'static str, String>;

#[derive(Template)]
#[template(path = "page.html")]
struct BoardPage<'a> {
    view: &'a View,
    parts: Parts,
    /// The time zone in which the form of downloads reads its times.
    zone: String,
}

#[derive(Template)]
#[template(path = "projector.html")]
struct ProjectorPage {
    parts: Parts,
}

#[derive(Template)]
#[template(path = "connect.html")]
struct Connect<'a> {
    invitation: &'a Invitation,
}

/// How to join, as the projector shows it.
#[derive(Template)]
#[template(path = "join.html")]
struct Join<'a> {
    invitation: &'a Invitation,
}

/// A warning that is shown while results cannot be stored.
#[derive(Template)]
#[template(path = "problem.html")]
struct Problem {
    problem: Option<String>,
}

pub(super) fn board_page(board: &BoardState, store: &Store, view: &View) -> Result<String> {
    let parts = board_parts(board, store, view)?;
    let zone = own_zone_name();
    Ok(BoardPage { view, parts, zone }.render()?)
}

pub(super) fn projector_page(board: &BoardState, store: &Store) -> Result<String> {
    let parts = projector_parts(board, store)?;
    Ok(ProjectorPage { parts }.render()?)
}

pub(super) fn board_parts(board: &BoardState, store: &Store, view: &View) -> Result<Parts> {
    let seen = board.unstored.seen.lock().clone();
    let mut players = store.standings()?;
    players.retain(|player| !player.removed);

    let chosen = players
        .iter()
        .find(|player| Some(player.login.player) == view.player);
    let student = match chosen {
        Some(player) => {
            let row = ClassRow::new(player, &board.online);
            StudentPanel::new(row, store)?.render()?
        }
        None => String::new(),
    };
    let problem = board.health.problem.lock().clone();
    let invitation = &board.invitation;
    Ok(Parts::from([
        ("problem", Problem { problem }.render()?),
        ("connect", Connect { invitation }.render()?),
        ("top", Tiles::new(board, store, &seen)?.render()?),
        ("class", Class::new(&players, &board.online, view).render()?),
        ("student", student),
        ("histogram", Histogram::new(board, store, &seen)?.render()?),
        ("cheats", Cheats::new(store, &seen)?.render()?),
    ]))
}

/// The whole room sees the projector, so this reads no player's name from the database at all.
pub(super) fn projector_parts(board: &BoardState, store: &Store) -> Result<Parts> {
    let seen = board.unstored.seen.lock().clone();
    let invitation = &board.invitation;
    Ok(Parts::from([
        ("join", Join { invitation }.render()?),
        ("top", Tiles::new(board, store, &seen)?.render()?),
        ("histogram", Histogram::new(board, store, &seen)?.render()?),
        ("race", RaceView::new(&board.races).render()?),
    ]))
}
