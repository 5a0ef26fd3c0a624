//! Decides what the faults do to each reply. It has no socket and no clock.

use std::sync::Arc;
use std::time::Duration;

use crate::game::{Range, Rng};
use crate::protocol::fault::{Fault, FaultSpec};

/// Long enough for a waiting client to read each piece alone.
const SPLIT_PAUSE: Duration = Duration::from_millis(10);
/// None of these is, or holds, a word that a client looks for.
const CHATTER: [&str; 8] = [
    "hum", "buzz", "fizz", "tick", "murmur", "static", "rustle", "whirr",
];
const SHORT_CHATTER_BYTES: Range = Range::of(10, 60);
const LONG_CHATTER_BYTES: Range = Range::of(4200, 6000);

/// What to do at some point in a reply. At one point they go in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Action {
    Wait(Duration),
    Reset,
    Stall,
    Cut,
}

#[derive(Debug)]
pub(super) struct Injector {
    specs: Arc<[FaultSpec]>,
    /// Not the game's, whose numbers must be those of a run without faults.
    rng: Rng,
    /// The number of the reply that is being sent.
    reply: u64,
    /// Part of it has been sent, while the player waits at a table.
    is_begun: bool,
    /// A fault of the exam's, for what is left of this reply from an offset on.
    pub(super) extra: Option<(Fault, usize)>,
    /// Input came before the last reply had all been sent.
    pub(super) came_early: bool,
}

impl Injector {
    pub(super) fn new(specs: Arc<[FaultSpec]>, seed: Option<u64>) -> Box<Self> {
        Box::new(Self {
            specs,
            rng: Rng::new(seed),
            reply: 0,
            is_begun: false,
            extra: None,
            came_early: false,
        })
    }

    /// Adds any chatter to `text`, and returns the actions with their offsets in it, in order.
    pub(super) fn plan(&mut self, text: &mut Vec<u8>, ends_reply: bool) -> Vec<(usize, Action)> {
        let (reply, is_begun) = (self.reply, self.is_begun);
        self.reply += u64::from(ends_reply);
        self.is_begun = !ends_reply && (is_begun || !text.is_empty());
        // Each part of a reply can be split, but all else happens to it once.
        let is_due = |spec: &&FaultSpec| {
            spec.reply.is_none_or(|it| it == reply)
                && !text.is_empty()
                && (!is_begun || spec.fault == Fault::Split)
        };
        let mut faults = Vec::from_iter(self.specs.iter().filter(is_due).map(|spec| spec.fault));
        let extra = self.extra.take();
        let start = extra
            .filter(|_| faults.is_empty())
            .map_or(0, |(_, start)| start);
        faults.extend(extra.map(|(fault, _)| fault));
        if faults.contains(&Fault::Chatter) {
            [SHORT_CHATTER_BYTES, LONG_CHATTER_BYTES]
                .into_iter()
                .for_each(|it| self.chatter(text, start, it));
        }
        let between = |before: fn(&u8) -> bool, after: fn(&u8) -> bool| {
            Vec::from_iter(
                (start + 1..text.len()).filter(|&at| before(&text[at - 1]) && after(&text[at])),
            )
        };
        let in_words = between(u8::is_ascii_alphabetic, u8::is_ascii_alphabetic);
        let in_line_ends = between(|&byte| byte == b'\r', |&byte| byte == b'\n');
        // The last number is the one that the client has to act on.
        let in_number = between(u8::is_ascii_digit, u8::is_ascii_digit).pop();
        let mut actions = Vec::new();
        for fault in faults {
            let in_word = self.choose(&in_words);
            let (offsets, action) = match fault {
                Fault::Chatter => continue,
                Fault::Pieces => (
                    vec![in_word, self.choose(&in_words)],
                    Action::Wait(SPLIT_PAUSE),
                ),
                Fault::Split => (
                    vec![in_word, in_number, self.choose(&in_line_ends)],
                    Action::Wait(SPLIT_PAUSE),
                ),
                Fault::Delay(time) => (vec![Some(0)], Action::Wait(time)),
                Fault::Pause(time) => (vec![in_number.or(in_word)], Action::Wait(time)),
                Fault::Stall => (vec![in_word], Action::Stall),
                Fault::Cut => (vec![in_word], Action::Cut),
                Fault::Reset => (vec![Some(0)], Action::Reset),
            };
            actions.extend(offsets.into_iter().flatten().map(|offset| (offset, action)));
        }
        actions.sort();
        actions
    }

    /// Puts a line in before one of the others, so that the prompt stays last.
    fn chatter(&mut self, text: &mut Vec<u8>, start: usize, bytes: Range) {
        let (mut line, bytes) = (String::from("~"), self.rng.pick(bytes) as usize);
        while line.len() < bytes {
            line.extend([" ", self.choose(&CHATTER).unwrap_or_default()]);
        }
        let starts =
            Vec::from_iter((start..text.len()).filter(|&at| at == start || text[at - 1] == b'\n'));
        if let Some(at) = self.choose(&starts) {
            text.splice(at..at, line.bytes().chain(*b"\r\n"));
        }
    }

    fn choose<T: Copy>(&mut self, items: &[T]) -> Option<T> {
        Some(items[self.rng.pick(Range::new(0, items.len() as i64 - 1)?) as usize])
    }
}

#[test]
fn a_split_cuts_a_word_a_number_and_a_line_end() {
    let mut injector = Injector::new(
        [FaultSpec {
            fault: Fault::Split,
            reply: None,
        }]
        .into(),
        None,
    );
    let plan = injector.plan(&mut b"ab: 12\r\n".to_vec(), true);
    assert_eq!(
        plan,
        [1, 5, 7].map(|offset| (offset, Action::Wait(SPLIT_PAUSE)))
    );
}

#[test]
fn a_reply_that_trickles_is_delayed_once() {
    let specs = [FaultSpec {
        fault: Fault::Delay(SPLIT_PAUSE),
        reply: None,
    }];
    let mut injector = Injector::new(specs.into(), None);
    let delays =
        [false, false, true, true].map(|ends| injector.plan(&mut b"a".to_vec(), ends).len());
    assert_eq!(delays, [1, 0, 0, 1]);
}
