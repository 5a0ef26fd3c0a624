//! The checks. Each is one function, and tests one paragraph of docs/server-lab.md.
//!
//! To add one, write its function in a file of this folder and give it an entry in [`CHECKS`]. It
//! should rely on as little else as it can, so that one bug costs one point. It must pass every
//! sound server, however slow that is and however it guesses, and so it waits for replies and not
//! for silence.

mod crowd;
mod game;
mod lines;
mod rules;
mod trouble;

use futures::FutureExt;
use futures::future::LocalBoxFuture;

use super::failure::Checked;
use super::server::Server;

pub(crate) struct Check {
    pub(crate) name: &'static str,
    /// The rest of a sentence that starts with `A correct server`.
    pub(super) rule: &'static str,
    /// This check is skipped if one of these fails so badly that it blocks others. The list must
    /// also hold all the checks that those need.
    pub(super) needs: &'static [&'static str],
    pub(super) run: for<'a> fn(&'a mut Server<'_>) -> LocalBoxFuture<'a, Checked>,
}

const GREETING: &[&str] = &["greeting"];
const A_ROUND: &[&str] = &["greeting", "every-number"];
const TWO_AT_ONCE: &[&str] = &["greeting", "every-number", "many-players"];

impl Check {
    /// Whether this check stops and starts the server, which cannot be done to somebody else's.
    pub(crate) fn needs_program(&self) -> bool {
        self.name == "restart"
    }
}

pub(crate) static CHECKS: [Check; 15] = [
    Check {
        name: "greeting",
        rule: "speaks first, and ends with a guess and the prompt.",
        needs: &[],
        run: |server| game::greeting(server).boxed_local(),
    },
    Check {
        name: "line-ends",
        rule: "ends each line with CRLF, and takes both LF and CRLF.",
        needs: A_ROUND,
        run: |server| lines::line_ends(server).boxed_local(),
    },
    Check {
        name: "every-number",
        rule: "finds each of the 100 numbers, and never guesses one that the answers have ruled out.",
        needs: GREETING,
        run: |server| rules::every_number(server).boxed_local(),
    },
    Check {
        name: "short-answers",
        rule: "takes h, l, c and capitals.",
        needs: A_ROUND,
        run: |server| game::short_answers(server).boxed_local(),
    },
    Check {
        name: "play-again",
        rule: "goes by the first letter, starts afresh on yes, and on no says thanks and closes.",
        needs: A_ROUND,
        run: |server| game::play_again(server).boxed_local(),
    },
    Check {
        name: "cheating",
        rule: "catches answers that leave no number, in the middle and at each end of the range.",
        needs: A_ROUND,
        run: |server| rules::cheating(server).boxed_local(),
    },
    Check {
        name: "bad-line",
        rule: "answers a word that it does not know with an error, and plays on.",
        needs: A_ROUND,
        run: |server| game::bad_line(server).boxed_local(),
    },
    Check {
        name: "split-lines",
        rule: "waits for the rest of a line that comes in pieces.",
        needs: A_ROUND,
        run: |server| lines::split_lines(server).boxed_local(),
    },
    Check {
        name: "joined-lines",
        rule: "answers each of several lines that come in one piece.",
        needs: A_ROUND,
        run: |server| lines::joined_lines(server).boxed_local(),
    },
    Check {
        name: "many-players",
        rule: "greets and serves 50 players at once, even if one of them says nothing.",
        needs: A_ROUND,
        run: |server| crowd::many_players(server).boxed_local(),
    },
    Check {
        name: "separate-games",
        rule: "keeps the games of players who take turns apart, though they share an address.",
        needs: TWO_AT_ONCE,
        run: |server| crowd::separate_games(server).boxed_local(),
    },
    Check {
        name: "half-close",
        rule: "answers a client that has stopped sending, and then closes the connection.",
        needs: A_ROUND,
        run: |server| trouble::half_close(server).boxed_local(),
    },
    Check {
        name: "hang-up",
        rule: "goes on serving after clients close or reset at any moment, even with replies due.",
        needs: A_ROUND,
        run: |server| trouble::hang_up(server).boxed_local(),
    },
    Check {
        name: "bad-bytes",
        rule: "goes on serving others after a line of a megabyte, or one that is not UTF-8.",
        needs: A_ROUND,
        run: |server| trouble::bad_bytes(server).boxed_local(),
    },
    Check {
        name: "restart",
        rule: "listens on the same port again straight after it is stopped.",
        needs: GREETING,
        run: |server| trouble::restart(server).boxed_local(),
    },
];
