//! Who is connected right now, and what they are doing. None of it is stored.

use std::collections::BTreeMap;
use std::sync::Arc;

use parking_lot::Mutex;
use strum::{EnumCount, VariantArray};

use super::now;
use crate::game::Game;
use crate::session::{Activity, Attendance, Login, Player, Session};

/// A logged-in player, as last seen on any of their connections.
#[derive(Clone, Debug)]
pub(crate) struct Presence {
    name: Arc<str>,
    connections: usize,
    pub(crate) activity: Activity,
    pub(crate) last_active: i64,
}

#[derive(Debug, Default)]
struct Occupants {
    guests: [usize; Game::COUNT],
    players: BTreeMap<Login, Presence>,
}

#[derive(Debug, Default)]
pub(crate) struct Room(Mutex<Occupants>);

/// How one connection is counted in the room.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Seat {
    #[default]
    Outside,
    Guest(Game),
    Player(Login),
}

impl Room {
    /// Brings the room up to date with `session`. A guest who stays in one game takes no lock.
    pub(crate) fn update(&self, seat: &mut Seat, session: &Session) {
        let activity = session.activity();
        if session.player().is_none() && *seat == Seat::Guest(activity.game) {
            return;
        }
        let mut occupants = self.0.lock();
        // In before out, so that a player who stays is not removed in between.
        let taken = occupants.enter(session.player(), activity);
        occupants.leave(std::mem::replace(seat, taken));
    }

    pub(crate) fn leave(&self, seat: &mut Seat) {
        self.0.lock().leave(std::mem::take(seat));
    }

    /// The counts, with nobody listed.
    pub(crate) fn headcount(&self) -> Attendance {
        let occupants = self.0.lock();
        let guests = Game::VARIANTS.iter().copied().zip(occupants.guests);
        Attendance {
            players: occupants.players.len(),
            listed: Vec::new(),
            guests: guests.filter(|&(_, count)| count > 0).collect(),
        }
    }

    pub(super) fn first_players(&self, limit: usize) -> Vec<(Login, Arc<str>, Game)> {
        let occupants = self.0.lock();
        let players = occupants.players.iter().take(limit);
        players.map(|(&login, seen)| (login, seen.name.clone(), seen.activity.game)).collect()
    }

    pub(crate) fn presence(&self, login: Login) -> Option<Presence> {
        self.0.lock().players.get(&login).cloned()
    }
}

impl Occupants {
    fn enter(&mut self, player: Option<&Player>, activity: Activity) -> Seat {
        let Some(Player { login, name }) = player else {
            self.guests[activity.game as usize] += 1;
            return Seat::Guest(activity.game);
        };
        let arrival = || Presence { name: name.clone(), connections: 0, activity, last_active: 0 };
        let presence = self.players.entry(*login).or_insert_with(arrival);
        presence.connections += 1;
        (presence.activity, presence.last_active) = (activity, now());
        Seat::Player(*login)
    }

    fn leave(&mut self, seat: Seat) {
        match seat {
            Seat::Outside => {}
            Seat::Guest(game) => self.guests[game as usize] -= 1,
            Seat::Player(login) => match self.players.get_mut(&login) {
                Some(presence) if presence.connections > 1 => presence.connections -= 1,
                _ => drop(self.players.remove(&login)),
            },
        }
    }
}
