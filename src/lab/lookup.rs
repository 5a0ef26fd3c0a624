//! Finds the player whom a teacher means by a name or an ID.
//!
//! Commands such as `guessd history` and `guessd roster remove` act on one player. To act on the
//! wrong one would do harm, so if several fit equally well, the teacher is asked to be more exact.

use anyhow::{Result, bail};

use super::identity::{Identity, plain};
use super::listing;
use crate::store::Name;
use crate::store::lab::Standing;

/// How well a player fits. The lowest rank is the best.
///
/// The fields are compared from top to bottom, and `false` is lower than `true`. So a student
/// comes before one who was removed, and before a player who chose the same name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    is_removed: bool,
    fits_by_name_only: bool,
    chose_own_name: bool,
}

/// Finds the one player whom `who` stands for. It may be a name, or any ID from the roster.
pub(crate) fn find<'a>(players: &'a [Standing], who: &str) -> Result<&'a Standing> {
    let best = best_fits(players, who);
    match best[..] {
        [] => bail!("no player has that name or ID; `guessd gradebook` lists them all"),
        [player] => Ok(player),
        _ => {
            let all = listing(best.into_iter().map(describe));
            bail!("{who:?} fits {all}; give a name or an ID that only one has")
        }
    }
}

/// The players who fit `who` and share the best rank.
fn best_fits<'a>(players: &'a [Standing], who: &str) -> Vec<&'a Standing> {
    let is_blank = who.trim().is_empty();
    let id = Some(plain(who));
    let name = Name::new(who).map(|name| name.key());
    let mut fitting = Vec::new();
    for player in players {
        let known = Identity::of(&player.student);
        let has_id = !is_blank && known.ids.contains(&id);
        let has_name = Some(known.name) == name;
        if has_id || has_name {
            let rank = Rank {
                is_removed: player.removed,
                fits_by_name_only: !has_id,
                chose_own_name: !player.enrolled,
            };
            fitting.push((rank, player));
        }
    }
    let best_rank = fitting.iter().map(|&(rank, _)| rank).min();
    fitting
        .into_iter()
        .filter(|&(rank, _)| Some(rank) == best_rank)
        .map(|(_, player)| player)
        .collect()
}

fn describe(player: &Standing) -> String {
    let name = player.student.name.as_str();
    let ids = listing(player.student.ids.iter().flatten());
    format!("{name} ({ids})")
}
