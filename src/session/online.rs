//! Who is connected right now, and what they are doing, for `/who` and the board.
//!
//! None of it is stored. Each session writes its own entry before it waits. Guests are only
//! counted, so a guest who stays in one game never takes the lock.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Instant;

use parking_lot::{Mutex, MutexGuard};

use super::database::Login;
use crate::game::{Game, Record};

#[derive(Debug, Default)]
pub(crate) struct Online(Mutex<Connected>);

#[derive(Debug, Default)]
pub(crate) struct Connected {
    pub(crate) guests: GuestCounts,
    /// The outer key is the player, and the inner one is the session, since a player can have many.
    pub(crate) players: BTreeMap<i64, BTreeMap<u64, Activity>>,
}

/// How many guests are in each game, in the order of `Game::ALL`.
type GuestCounts = [usize; Game::ALL.len()];

/// What a logged-in player is doing on one connection.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Activity {
    pub(crate) login: Login,
    pub(crate) name: Arc<str>,
    pub(crate) game: Game,
    pub(crate) round: Option<Record>,
    pub(crate) exam_round: Option<usize>,
    /// The latest of several lines in a row that could not be used.
    pub(crate) stuck_line: Option<String>,
    pub(crate) at: Instant,
}

/// Where a session's entry is. The session keeps this, so that it can replace or remove the entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Listing {
    None,
    Guest(Game),
    Player { player: i64, session: u64 },
}

/// A copy of what `/who` shows, which can be used without the lock.
pub(super) struct Census {
    pub(super) guests: GuestCounts,
    pub(super) players: usize,
    /// The first few players, each as they are on their newest connection.
    pub(super) listed: Vec<Present>,
}

pub(super) struct Present {
    pub(super) login: Login,
    pub(super) name: Arc<str>,
    pub(super) game: Game,
}

impl Online {
    pub(crate) fn lock(&self) -> MutexGuard<'_, Connected> {
        self.0.lock()
    }

    pub(crate) fn session_count(&self) -> usize {
        let connected = self.lock();
        let guests: usize = connected.guests.iter().sum();
        let logins: usize = connected.players.values().map(BTreeMap::len).sum();
        guests + logins
    }

    pub(super) fn census(&self, most_listed: usize) -> Census {
        let connected = self.lock();
        let listed = connected
            .players
            .values()
            .filter_map(|sessions| sessions.values().next_back())
            .take(most_listed)
            .map(|activity| Present {
                login: activity.login,
                name: activity.name.clone(),
                game: activity.game,
            });
        Census {
            guests: connected.guests,
            players: connected.players.len(),
            listed: listed.collect(),
        }
    }

    pub(super) fn list_guest(&self, listing: &mut Listing, game: Game) {
        if *listing == Listing::Guest(game) {
            return;
        }
        let mut connected = self.lock();
        connected.remove(*listing);
        connected.guests[game as usize] += 1;
        *listing = Listing::Guest(game);
    }

    pub(super) fn list_player(&self, listing: &mut Listing, session: u64, activity: Activity) {
        let player = activity.login.player;
        let new_listing = Listing::Player { player, session };
        let mut connected = self.lock();
        if *listing != new_listing {
            connected.remove(*listing);
        }
        let sessions = connected.players.entry(player).or_default();
        sessions.insert(session, activity);
        *listing = new_listing;
    }

    pub(super) fn unlist(&self, listing: &mut Listing) {
        self.lock().remove(*listing);
        *listing = Listing::None;
    }

    /// When the entry was last written. That is not kept for a guest.
    pub(super) fn last_active(&self, listing: Listing) -> Option<Instant> {
        let Listing::Player { player, session } = listing else {
            return None;
        };
        let connected = self.lock();
        let activity = connected.players.get(&player)?.get(&session)?;
        Some(activity.at)
    }
}

impl Connected {
    fn remove(&mut self, listing: Listing) {
        match listing {
            Listing::None => {}
            Listing::Guest(game) => self.guests[game as usize] -= 1,
            Listing::Player { player, session } => {
                let sessions = self.players.entry(player).or_default();
                sessions.remove(&session);
                if sessions.is_empty() {
                    self.players.remove(&player);
                }
            }
        }
    }
}
