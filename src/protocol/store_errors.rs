//! The errors that only a server with a database gives.
//!
//! They are constants in a file of their own, and not variants of `Error`, so that a build without
//! the feature `store` can leave them all out at once.

use super::Error;

const fn error(code: &'static str, sentence: &'static str) -> Error {
    Error::Refused { code, sentence }
}

pub(crate) const BAD_NAME: Error = error(
    "bad-name",
    "A name starts with a letter, and has up to 40 characters.",
);
pub(crate) const NAME_IS_CODE: Error = error(
    "bad-name",
    "That looks like a code; log in with /login CODE instead.",
);
pub(crate) const NAME_TAKEN: Error = error(
    "name-taken",
    "That name is taken; choose another, or use /login CODE.",
);
pub(crate) const CLASS_CLOSED: Error = error(
    "closed",
    "This server has a class list; use /login CODE with your code.",
);
pub(crate) const TOO_MANY_PLAYERS: Error = error(
    "closed",
    "This server has no room for more names; play on as a guest.",
);
pub(crate) const LOGIN_REQUIRED: Error = error(
    "login-required",
    "Only the class may see that; use /login CODE first.",
);
