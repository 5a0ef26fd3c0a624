//! The teacher's tools: a roster in, and codes, gradebooks and histories out.

mod due;
pub(crate) mod enrol;
pub(crate) mod gradebook;
pub(crate) mod history;
mod identity;
mod matching;
pub(crate) mod roster;
mod sheet;

use std::fmt::Display;

use anyhow::{Result, ensure};

use crate::store::Name;
use crate::store::lab::Standing;
use identity::{Identity, plain};

/// Makes Excel read a file as UTF-8.
pub(crate) const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
const MAX_LISTED: usize = 20;

/// Unix milliseconds as RFC 3339, in UTC.
pub(crate) fn timestamp(millis: i64) -> String {
    jiff::Timestamp::from_second(millis.div_euclid(1000))
        .unwrap_or_default()
        .to_string()
}

/// The first few items with commas between them, and a count of the rest.
fn listing(items: impl IntoIterator<Item: Display>) -> String {
    let mut items = items.into_iter();
    let first = Vec::from_iter(items.by_ref().take(MAX_LISTED).map(|item| item.to_string()));
    match items.count() {
        0 => first.join(", "),
        more => format!("{} and {more} more", first.join(", ")),
    }
}

/// The one player whom `who`, a name or any roster ID, stands for.
pub(crate) fn find<'a>(players: &'a [Standing], who: &str) -> Result<&'a Standing> {
    let (id, name) = (Some(plain(who)), Name::new(who).map(|name| name.key()));
    let rank = |player: &Standing| {
        let known = Identity::of(&player.student);
        let has_id = !who.trim().is_empty() && known.ids.contains(&id);
        // A student comes before one who was removed, and before a player who chose the same name.
        (has_id || Some(known.name) == name).then_some((player.removed, !has_id, !player.enrolled))
    };
    let ranked = Vec::from_iter(players.iter().filter_map(|it| Some((rank(it)?, it))));
    let best = ranked.iter().map(|it| it.0).min();
    let players = Vec::from_iter(
        ranked
            .into_iter()
            .filter(|it| Some(it.0) == best)
            .map(|it| it.1),
    );
    ensure!(
        !players.is_empty(),
        "no player has that name or ID; `guessd gradebook` lists them all"
    );
    let describe = |it: &&Standing| {
        format!(
            "{} ({})",
            it.student.name.as_str(),
            listing(it.student.ids.iter().flatten())
        )
    };
    let all = listing(players.iter().map(describe));
    ensure!(
        players.len() == 1,
        "{who:?} fits {all}; give a name or an ID that only one has"
    );
    Ok(players[0])
}
