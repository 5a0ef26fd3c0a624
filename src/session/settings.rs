//! What a connection starts with, and what its commands change.

use crate::game::{Game, Opponent, Range, Strategy};
use crate::protocol::Prompts;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Settings {
    pub(crate) game: Game,
    pub(crate) range: Range,
    pub(crate) strategy: Strategy,
    pub(crate) lies: u8,
    pub(crate) opponent: Opponent,
    pub(crate) seed: Option<u64>,
    pub(crate) prompts: Prompts,
}
