//! A student's program, made of parts that can each be given a bug.
//!
//! It sees bytes in the pieces in which they were sent, as it would on a socket. If it hangs, its
//! student stops it after a while.

use strum::VariantArray;

use super::super::*;
use super::search::{Bounds, Searcher};
use crate::Reply;
use crate::game::{Answer, Mistake, Precision};

/// How long a student watches a silent program before pressing Ctrl-C.
const PATIENCE: Duration = Duration::from_secs(10);

#[derive(Clone, Copy)]
pub(super) struct Program {
    pub(super) answer: fn(guess: i64, secret: i64) -> Answer,
    pub(super) guess: fn(&mut Searcher) -> i64,
    /// Turns an answer or a guess into the bytes that are sent.
    pub(super) send: fn(String) -> String,
    /// Gives the length of the first reply in the unread text, if it takes that to be whole.
    pub(super) read: fn(&str) -> Option<usize>,
    pub(super) opening: Opening,
    /// How long it sleeps before each move.
    pub(super) sleep: Duration,
    /// A guest's paper comes from the seed. A player's does not, but what they left is on record.
    pub(super) logs_in: bool,
}

/// How a program gets from its connection to the exam, which takes two commands.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Opening {
    Right,
    SkipsGreeting,
    /// It sends both commands at once, and then takes the greeting for the exam's first reply.
    SendsAhead,
}

pub(super) const RIGHT: Program = Program {
    answer: Answer::truthful,
    guess: |search| (search.open.low + search.open.high) >> 1,
    send: |line| line + "\n",
    read: |text| {
        [":\n", "?\n"]
            .iter()
            .filter_map(|end| Some(text.find(end)? + 2))
            .min()
    },
    opening: Opening::Right,
    sleep: Duration::ZERO,
    logs_in: false,
};

/// How an attempt went.
pub(super) struct Sitting {
    /// All that the server said.
    pub(super) said: String,
    pub(super) score: u32,
    /// The mistakes that the program was told of, and those on record that name a cause.
    pub(super) named: Vec<Mistake>,
}

/// The program's end of the connection.
struct Wire {
    dialogue: Dialogue,
    unread: String,
    said: String,
}

impl Wire {
    fn send(&mut self, bytes: &str) {
        self.dialogue.type_text(bytes);
    }

    /// Returns `None` if the program hangs.
    fn read(&mut self, reply_length: fn(&str) -> Option<usize>) -> Option<String> {
        let mut wait = Duration::from_millis(10);
        loop {
            if let Some(length) = reply_length(&self.unread) {
                return Some(self.unread.drain(..length).collect());
            }
            let piece = self.dialogue.hear();
            if piece.is_empty() {
                if wait > PATIENCE {
                    return None;
                }
                self.dialogue.house.advance_clock(wait);
                wait *= 2;
            }
            self.unread += &piece;
            self.said += &piece;
        }
    }

    fn hang_up(&mut self) {
        self.dialogue.client.shutdown().now_or_never();
        while self.dialogue.is_open() {
            self.said += &self.dialogue.hear();
            self.dialogue.house.advance_clock(Duration::from_secs(1));
        }
    }
}

impl Program {
    pub(super) fn sit(self, house: &Rc<House>, seed: u64) -> Sitting {
        house.events.lock().clear();
        let mut wire = Wire {
            dialogue: Dialogue::connect(house, 1),
            unread: String::new(),
            said: String::new(),
        };
        self.play(&mut wire, seed);
        wire.hang_up();

        let mut named = Vec::new();
        for mistake in Mistake::VARIANTS {
            let line = format!("Likely mistake: {}.", mistake.label());
            named.extend(wire.said.contains(&line).then_some(*mistake));
        }
        if self.logs_in {
            let player = house.store.standings().unwrap().pop().unwrap();
            let attempt = house
                .store
                .history(player.login.player, Attempts::All)
                .unwrap()
                .remove(0);
            let recorded = attempt.rounds.iter().filter_map(|round| round.mistake);
            named.extend(recorded.filter(|mistake| mistake.precision() > Precision::Vague));
            named.extend(player.latest_mistake);
        }
        let score = wire.dialogue.events().iter().find_map(|event| match event {
            EventKind::Exam { score } => Some(*score),
            _ => None,
        });
        Sitting {
            said: wire.said,
            score: score.unwrap(),
            named,
        }
    }

    /// This ends when the exam does, or when the program hangs or crashes.
    fn play(self, wire: &mut Wire, seed: u64) -> Option<()> {
        self.start_exam(wire, seed)?;
        let mut search = Searcher {
            range: Bounds::default(),
            open: Bounds::default(),
            turns: vec![],
            rng: Rng::new(Some(!seed)),
        };
        let mut secret = 42;
        let mut last_guess = 0;
        loop {
            let reply = Reply {
                lines: wire.read(self.read)?.lines().map(Into::into).collect(),
                prompt: None,
            };
            if reply.after("Exam score: ").is_some() {
                return Some(());
            }
            if let Some(answer) = reply.answer() {
                search.turns.push((last_guess, answer));
                search.open = search.bounds((0, 0), (1, 1));
            }
            if let Some(range) = reply.range() {
                search.range = Bounds {
                    low: range.min(),
                    high: range.max(),
                };
                search.open = search.range;
                search.turns.clear();
            }
            if let Some(number) = reply.after("Your number is ") {
                secret = number.trim_end_matches('.').parse().ok()?;
            }
            let line = match reply.after("Computer guesses:") {
                Some(guess) => (self.answer)(guess.trim().parse().ok()?, secret).to_string(),
                None => {
                    last_guess = (self.guess)(&mut search);
                    last_guess.to_string()
                }
            };
            if !self.sleep.is_zero() {
                wire.dialogue.house.advance_clock(self.sleep);
            }
            wire.send(&(self.send)(line));
        }
    }

    fn start_exam(self, wire: &mut Wire, seed: u64) -> Option<()> {
        let first_command = if self.logs_in {
            format!("/name Student {seed}\n")
        } else {
            format!("/seed {seed}\n")
        };
        if self.opening == Opening::Right {
            wire.read(self.read)?;
        }
        wire.send(&first_command);
        if self.opening != Opening::SendsAhead {
            wire.read(self.read)?;
        }
        wire.send("/exam\n");
        Some(())
    }
}
