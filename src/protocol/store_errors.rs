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
    "A name starts with a letter, and has at most 40 characters.",
);
pub(crate) const NAME_IS_CODE: Error = error(
    "bad-name",
    "That looks like a code. To log in, type /login and your code.",
);
pub(crate) const NAME_TAKEN: Error = error(
    "name-taken",
    "That name is taken. Choose another, or /login with a code.",
);
pub(crate) const CLASS_CLOSED: Error = error(
    "closed",
    "Names here come from a class list. Type /login and your code.",
);
pub(crate) const TOO_MANY_PLAYERS: Error = error(
    "closed",
    "There is no room for more names. You can play as a guest.",
);
pub(crate) const LOGIN_REQUIRED: Error = error(
    "login-required",
    "To see that, first type /login and your code.",
);
