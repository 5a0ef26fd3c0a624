//! Finds the player whom a teacher means by a name or an ID.
//!
//! Commands such as `guessd history` and `guessd roster remove` act on one player. To act on the
//! wrong one would do harm, so if several fit equally well, the teacher is asked to be more exact.
//! If nobody fits, the error lists the nearest names.

use anyhow::{Error, Result, anyhow, bail};

use super::identity::{Identity, plain};
use super::listing;
use crate::store::lab::Standing;
use crate::store::{Name, Store, spelling};

const NEAREST_LISTED: usize = 3;
/// Only this much of what was typed is compared with every name, so that the search stays quick.
const MAX_COMPARED_CHARS: usize = 60;

/// How well a player fits. The lowest rank is the best.
///
/// The fields are compared from top to bottom, and `false` is lower than `true`. So a student
/// comes before one who was removed, and before a player who chose the same name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    is_unwanted: bool,
    is_removed: bool,
    fits_by_name_only: bool,
    chose_own_name: bool,
}

/// Finds the one player whom `who` stands for. It may be a name, or any ID from the roster.
///
/// Of two players with that name, one for whom `is_wanted` is true is preferred. The caller must
/// still check the player who is returned.
pub(crate) fn find(
    store: &Store,
    who: &str,
    is_wanted: impl Fn(&Standing) -> bool,
) -> Result<Standing> {
    let candidates = store.standings_like(who)?;
    if let Some(player) = choose(&candidates, who, &is_wanted)? {
        return Ok(player.clone());
    }
    // SQLite ignores the case of ASCII letters only, so it can miss an ID that has other letters.
    let everyone = store.standings()?;
    match choose(&everyone, who, &is_wanted)? {
        Some(player) => Ok(player.clone()),
        None => Err(nobody_fits(&everyone, who)),
    }
}

/// Returns `None` if nobody fits, and an error if several share the best rank.
fn choose<'a>(
    players: &'a [Standing],
    who: &str,
    is_wanted: impl Fn(&Standing) -> bool,
) -> Result<Option<&'a Standing>> {
    let id = Some(plain(who));
    let name = Name::new(who).map(|name| name.key());
    let words = spelling::sorted_words(who);
    let is_blank = who.trim().is_empty();

    let written = who.trim().to_lowercase();
    let is_written_so = |player: &&Standing| {
        let own = &player.student.name;
        own.as_str().to_lowercase() == written || (player.removed && Some(own.key()) == name)
    };
    let written_so: Vec<&Standing> = players.iter().filter(is_written_so).collect();
    // `Li Wei` does not stand for `Wei Li` if somebody's name is written just so, or if it is the
    // name of a student who was removed. But a name that a player chose never hides a student.
    let is_hidden = |player: &Standing| {
        written_so
            .iter()
            .any(|other| other.enrolled || !player.enrolled)
    };

    let mut fitting = Vec::new();
    for player in players {
        let known = Identity::of(&player.student);
        let has_id = !is_blank && known.ids.contains(&id);
        let has_name = Some(known.name) == name;
        let has_words = player.student.name.sorted_words() == words;
        if has_id || has_name || (has_words && !is_hidden(player)) {
            let rank = Rank {
                is_unwanted: !is_wanted(player),
                is_removed: player.removed,
                fits_by_name_only: !has_id,
                chose_own_name: !player.enrolled,
            };
            fitting.push((rank, player));
        }
    }
    let best_rank = fitting.iter().map(|&(rank, _)| rank).min();
    fitting.retain(|&(rank, _)| Some(rank) == best_rank);
    if fitting.len() > 1 {
        let all = listing(fitting.into_iter().map(|(_, player)| describe(player)));
        bail!("{who:?} fits {all}; give a name or an ID that only one has");
    }
    Ok(fitting.pop().map(|(_, player)| player))
}

fn nobody_fits(players: &[Standing], who: &str) -> Error {
    let start: String = who.chars().take(MAX_COMPARED_CHARS).collect();
    let typed = spelling::words(&start);
    let mut nearest: Vec<(f64, &Standing)> = players
        .iter()
        .map(|player| (likeness(&typed, player), player))
        .collect();
    nearest.sort_by(|(one, _), (other, _)| other.total_cmp(one));
    nearest.truncate(NEAREST_LISTED);
    if nearest.is_empty() {
        return anyhow!("no player has that name or ID, since nobody is enrolled or has a name");
    }
    let names = listing(nearest.into_iter().map(|(_, player)| describe(player)));
    anyhow!("no player has that name or ID; the nearest are {names}")
}

/// Each typed word adds up to 1, by how like it is to a word of the player's name or IDs.
fn likeness(typed: &[String], player: &Standing) -> f64 {
    let own = player.student.name_and_ids().flat_map(spelling::words);
    let own: Vec<String> = own.collect();
    let mut total = 0.0;
    for word in typed {
        let likenesses = own.iter().map(|other| strsim::jaro_winkler(word, other));
        total += likenesses.fold(0.0, f64::max);
    }
    total
}

fn describe(player: &Standing) -> String {
    let name = player.student.name.as_str();
    let ids = listing(player.student.ids.iter().flatten());
    if ids.is_empty() {
        format!("{name} (no ID)")
    } else {
        format!("{name} ({ids})")
    }
}
