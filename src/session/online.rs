//! Who is connected right now, and what they are doing. None of it is stored.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Instant;

use parking_lot::{Mutex, MutexGuard};

use super::Login;
use crate::game::{Game, Record};

/// What a logged-in player is doing on one connection.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Activity {
    pub(crate) login: Login,
    pub(crate) name: Arc<str>,
    pub(crate) game: Game,
    pub(crate) round: Option<Record>,
    pub(crate) exam_round: Option<usize>,
    pub(crate) errors_in_a_row: u8,
    pub(crate) at: Instant,
}

#[derive(Debug, Default)]
pub(crate) struct Connected {
    /// In the order of `Game::ALL`.
    pub(crate) guests: [usize; Game::ALL.len()],
    /// By player, then by session.
    pub(crate) players: BTreeMap<i64, BTreeMap<u64, Activity>>,
}

#[derive(Debug, Default)]
pub(crate) struct Online(Mutex<Connected>);

/// How one session is counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Listing {
    None,
    Guest(Game),
    Player { player: i64, session: u64 },
}

impl Online {
    pub(crate) fn lock(&self) -> MutexGuard<'_, Connected> {
        self.0.lock()
    }

    /// A guest who stays in one game takes no lock.
    pub(super) fn list_guest(&self, listing: &mut Listing, game: Game) {
        if *listing != Listing::Guest(game) {
            let mut connected = self.lock();
            connected.remove(std::mem::replace(listing, Listing::Guest(game)));
            connected.guests[game as usize] += 1;
        }
    }

    pub(super) fn list_player(&self, listing: &mut Listing, session: u64, activity: Activity) {
        let (mut connected, player) = (self.lock(), activity.login.player);
        let before = std::mem::replace(listing, Listing::Player { player, session });
        if before != *listing {
            connected.remove(before);
        }
        connected
            .players
            .entry(player)
            .or_default()
            .insert(session, activity);
    }

    /// `None` for a guest.
    pub(super) fn last_active(&self, listing: Listing) -> Option<Instant> {
        let Listing::Player { player, session } = listing else {
            return None;
        };
        Some(self.lock().players.get(&player)?.get(&session)?.at)
    }

    pub(super) fn unlist(&self, listing: &mut Listing) {
        self.lock()
            .remove(std::mem::replace(listing, Listing::None));
    }
}

impl Connected {
    fn remove(&mut self, listing: Listing) {
        match listing {
            Listing::None => {}
            Listing::Guest(game) => self.guests[game as usize] -= 1,
            Listing::Player { player, session } => match self.players.get_mut(&player) {
                Some(sessions) if sessions.len() > 1 => drop(sessions.remove(&session)),
                _ => drop(self.players.remove(&player)),
            },
        }
    }
}
