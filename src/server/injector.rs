//! Decides what the faults do to each reply: where it is cut, and what happens at each cut.
//!
//! There is no socket and no clock here, so a plan can be tested by looking at it.
//! `connection/faults.rs` carries it out. The injector has random numbers of its own, so the game's
//! numbers are the same with faults as without.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use crate::game::{Range, Rng};
use crate::protocol::fault::{Fault, FaultSpec};
use crate::session::Next;

/// This is long enough for a waiting client to read each piece alone.
const SPLIT_PAUSE: Duration = Duration::from_millis(10);
/// A long reply is cut at no more than this many of its false ends, so that it stays quick.
const MAX_FALSE_ENDS: usize = 6;
/// None of these is, or holds, a word that a client looks for.
const CHATTER: [&str; 8] = [
    "hum", "buzz", "fizz", "tick", "murmur", "static", "rustle", "whirr",
];
const SHORT_CHATTER_BYTES: Range = Range::of(10, 60);
const LONG_CHATTER_BYTES: Range = Range::of(4200, 6000);

/// The faults that a server was started with.
#[derive(Debug)]
pub(super) struct Faults {
    specs: Arc<[FaultSpec]>,
    /// How many more connections get them.
    connections_left: AtomicUsize,
    seed: Option<u64>,
}

impl Faults {
    pub(super) fn new(specs: Vec<FaultSpec>, connections: usize, seed: Option<u64>) -> Self {
        Self {
            specs: specs.into(),
            connections_left: connections.into(),
            seed,
        }
    }

    /// Returns `None` if the connection is to have no faults.
    pub(super) fn injector_for_new_connection(&self) -> Option<Box<Injector>> {
        if self.specs.is_empty() {
            return None;
        }
        let take_one = |left: usize| left.checked_sub(1);
        self.connections_left
            .try_update(Relaxed, Relaxed, take_one)
            .ok()?;
        Some(Injector::new(self.specs.clone(), self.seed))
    }

    /// An injector that adds no faults but those that the exam asks for.
    pub(super) fn injector_for_exam(&self) -> Box<Injector> {
        Injector::new(Arc::default(), self.seed)
    }
}

/// While a player waits at a table, one reply is sent in several portions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Portion {
    MoreFollows,
    Last,
}

impl Portion {
    /// Which portion the session has just said, given what it asks for next.
    pub(super) fn before(next: &Next) -> Self {
        match next {
            Next::OtherPlayers { .. } => Self::MoreFollows,
            _ => Self::Last,
        }
    }
}

/// What to do at a cut. Several at the same cut are done in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Action {
    Wait(Duration),
    Reset,
    Stall,
    Cut,
}

/// One connection's faults.
#[derive(Debug)]
pub(super) struct Injector {
    specs: Arc<[FaultSpec]>,
    rng: Rng,
    /// The number of the reply that is being sent. The greeting is 0.
    reply_number: u64,
    /// An earlier portion of that reply has been sent.
    reply_has_begun: bool,
    /// The portion that is being sent, and how many of its bytes have been handed out.
    text: Vec<u8>,
    sent: usize,
    /// The actions that are still to come, each with its offset in `text`, in order.
    actions: VecDeque<(usize, Action)>,
    /// Input came before the whole of the latest reply had been sent.
    pub(super) came_early: bool,
}

impl Injector {
    fn new(specs: Arc<[FaultSpec]>, seed: Option<u64>) -> Box<Self> {
        Box::new(Self {
            specs,
            rng: Rng::new(seed),
            reply_number: 0,
            reply_has_begun: false,
            text: Vec::new(),
            sent: 0,
            actions: VecDeque::new(),
            came_early: false,
        })
    }

    /// Takes the next text to send. `exam_fault` comes with the offset from which it applies.
    pub(super) fn plan(
        &mut self,
        text: Vec<u8>,
        exam_fault: Option<(Fault, usize)>,
        portion: Portion,
    ) {
        self.text = text;
        self.sent = 0;
        self.came_early = false;

        let mut faults = self.faults_due(portion);
        let mut start = 0;
        if let Some((fault, offset)) = exam_fault {
            // The server's own faults, if any are due, apply to the whole text.
            if faults.is_empty() {
                start = offset;
            }
            faults.push(fault);
        }
        if faults.contains(&Fault::Chatter) {
            self.add_chatter(start, SHORT_CHATTER_BYTES);
            self.add_chatter(start, LONG_CHATTER_BYTES);
        }
        self.actions = self.choose_actions(&faults, start).into();
    }

    /// The bytes up to the next action, and that action. The bytes after the last one are the rest.
    pub(super) fn next_piece(&mut self) -> Option<(Vec<u8>, Action)> {
        let (offset, action) = self.actions.pop_front()?;
        let piece = self.text[self.sent..offset].to_vec();
        self.sent = offset;
        // After any action but a wait, the rest is never sent.
        if !matches!(action, Action::Wait(_)) {
            self.take_rest();
        }
        Some((piece, action))
    }

    /// All that has not been handed out yet. Any actions that were still to come are dropped.
    pub(super) fn take_rest(&mut self) -> Vec<u8> {
        let mut rest = std::mem::take(&mut self.text);
        rest.drain(..self.sent);
        self.sent = 0;
        self.actions.clear();
        rest
    }

    /// Call this if input has come during a wait.
    pub(super) fn note_input(&mut self) {
        // Some readers take the last CR for the end of the prompt and do not wait for its LF. They
        // are right, so that is not early.
        let held_back = self.text.len() - self.sent;
        self.came_early |= held_back > 1;
    }

    /// The server's faults that apply to this portion. It also counts the replies.
    fn faults_due(&mut self, portion: Portion) -> Vec<Fault> {
        let mut faults = Vec::new();
        if !self.text.is_empty() {
            for spec in self.specs.iter() {
                let is_for_this_reply = spec.reply.is_none_or(|number| number == self.reply_number);
                // Every portion of a reply can be split, but all else happens to a reply only once.
                if is_for_this_reply && (spec.fault == Fault::Split || !self.reply_has_begun) {
                    faults.push(spec.fault);
                }
            }
            self.reply_has_begun = true;
        }
        if portion == Portion::Last {
            self.reply_number += 1;
            self.reply_has_begun = false;
        }
        faults
    }

    fn choose_actions(&mut self, faults: &[Fault], start: usize) -> Vec<(usize, Action)> {
        let in_words =
            self.offsets_between(start, u8::is_ascii_alphabetic, u8::is_ascii_alphabetic);
        let in_line_ends =
            self.offsets_between(start, |&byte| byte == b'\r', |&byte| byte == b'\n');
        // The last number is the one that the client has to act on.
        let in_number = self
            .offsets_between(start, u8::is_ascii_digit, u8::is_ascii_digit)
            .pop();
        let at_start = Some(0);
        let false_ends = self.false_ends(start);

        let mut actions = Vec::new();
        for &fault in faults {
            let in_word = self.rng.choose(&in_words);
            let split = Action::Wait(SPLIT_PAUSE);
            let (mut offsets, action) = match fault {
                Fault::Chatter => continue,
                Fault::Pieces => (vec![in_word, self.rng.choose(&in_words)], split),
                Fault::Split => (
                    vec![in_word, in_number, self.rng.choose(&in_line_ends)],
                    split,
                ),
                Fault::Delay(time) => (vec![at_start], Action::Wait(time)),
                Fault::Pause(time) => (vec![in_number.or(in_word)], Action::Wait(time)),
                Fault::Stall => (vec![in_word], Action::Stall),
                Fault::Cut => (vec![in_word], Action::Cut),
                Fault::Reset => (vec![at_start], Action::Reset),
            };
            if matches!(fault, Fault::Pieces | Fault::Split) {
                offsets.extend(false_ends.iter().copied().map(Some));
            }
            for offset in offsets.into_iter().flatten() {
                actions.push((offset, action));
            }
        }
        actions.sort();
        actions
    }

    /// The places after `start` that a careless reader could take for the end of the reply. One is
    /// after each whole line. The others are in a line such as `Computer guesses: 50`, which looks
    /// like a prompt up to its colon, and like an inline prompt up to the space after that.
    fn false_ends(&self, start: usize) -> Vec<usize> {
        (start + 1..self.text.len())
            .rev()
            .filter(|&offset| {
                let (before, after) = self.text.split_at(offset);
                let at_colon = before.ends_with(b":") && after.starts_with(b" ") && after.len() > 1;
                before.ends_with(b"\n") || at_colon || before.ends_with(b": ")
            })
            .take(MAX_FALSE_ENDS)
            .collect()
    }

    /// The places after `start` that have a byte of one kind before them, and of another after.
    fn offsets_between(
        &self,
        start: usize,
        before: fn(&u8) -> bool,
        after: fn(&u8) -> bool,
    ) -> Vec<usize> {
        (start + 1..self.text.len())
            .filter(|&offset| before(&self.text[offset - 1]) && after(&self.text[offset]))
            .collect()
    }

    /// Puts a line of nonsense before one of the others, so that the prompt stays last.
    fn add_chatter(&mut self, start: usize, length: Range) {
        let length = self.rng.pick(length) as usize;
        let mut line = String::from("~");
        while line.len() < length {
            line.push(' ');
            line.push_str(self.rng.choose(&CHATTER).unwrap_or_default());
        }
        line.push_str("\r\n");

        let line_starts: Vec<usize> = (start..self.text.len())
            .filter(|&offset| offset == start || self.text[offset - 1] == b'\n')
            .collect();
        if let Some(offset) = self.rng.choose(&line_starts) {
            self.text.splice(offset..offset, line.bytes());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with(fault: Fault) -> Box<Injector> {
        Injector::new([FaultSpec { fault, reply: None }].into(), None)
    }

    /// The pieces of `text`, with a bar at each cut.
    fn pieces(fault: Fault, text: &str) -> String {
        let mut injector = with(fault);
        injector.plan(text.into(), None, Portion::Last);
        let mut pieces = Vec::new();
        while let Some((piece, action)) = injector.next_piece() {
            assert_eq!(action, Action::Wait(SPLIT_PAUSE));
            pieces.push(piece);
        }
        pieces.push(injector.take_rest());
        String::from_utf8(pieces.join(&b'|')).unwrap()
    }

    #[test]
    fn a_split_cuts_a_word_a_number_a_line_end_and_each_false_end() {
        assert_eq!(pieces(Fault::Split, "ab: 12\r\nc: "), "a|b:| |1|2\r|\n|c: ");
        assert_eq!(
            pieces(Fault::Pieces, "a: 12\r\nc:\r\n"),
            "a:| |12\r\n|c:\r\n"
        );
    }

    #[test]
    fn a_long_reply_is_cut_only_near_its_end() {
        let cut = pieces(Fault::Pieces, &"a\n".repeat(100));
        assert_eq!(cut, "a\n".repeat(94) + &"|a\n".repeat(6));
    }

    #[test]
    fn a_reply_that_comes_in_portions_is_delayed_once() {
        let mut injector = with(Fault::Delay(SPLIT_PAUSE));
        for (portion, is_delayed) in [
            (Portion::MoreFollows, true),
            (Portion::MoreFollows, false),
            (Portion::Last, false),
            (Portion::Last, true),
        ] {
            injector.plan(b"a".to_vec(), None, portion);
            assert_eq!(injector.next_piece().is_some(), is_delayed);
        }
    }
}
