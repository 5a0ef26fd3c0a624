//! A student's program for the exam, with the bugs that students really write.

use guessd::{Answer, Client, Prompt, Range};
use rand_pcg::Pcg64Mcg;
use rand_pcg::rand_core::{Rng, SeedableRng};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Program {
    Right,
    Swaps,
    AlwaysCorrect,
    Scans,
    Overflows,
    KeepsBound,
    Random(u64),
    EndsFirst,
    NeverCorrect,
    AssumesOneToHundred,
}

#[derive(Debug, Default)]
pub(crate) struct Attempt {
    pub(crate) score: u8,
    /// Each round's range, with the mistake that lost it.
    pub(crate) rounds: Vec<(Range, Option<String>)>,
    pub(crate) lines: Vec<String>,
}

impl Program {
    pub(crate) async fn sit(self, client: &mut Client) -> Attempt {
        let (mut attempt, mut reply) = (Attempt::default(), client.send("/exam").await.unwrap());
        let mut rng = Pcg64Mcg::seed_from_u64(if let Self::Random(seed) = self { seed } else { 0 });
        let (mut secret, mut low, mut high, mut guess, mut turn) = (0, 0, 0, 0, 0);
        loop {
            attempt.lines.extend_from_slice(&reply.lines);
            if let Some(hint) = reply.after("Point lost. Likely mistake: ") {
                attempt.rounds.last_mut().unwrap().1 = hint.split('.').next().map(Into::into);
            }
            if let Some(score) = reply.after("Exam score: ") {
                attempt.score = score.strip_suffix(" of 10.").unwrap().parse().unwrap();
                return attempt;
            }
            let step = i64::from(self != Self::KeepsBound);
            match reply.answer().map(|answer| self.understand(answer)) {
                Some(Answer::TooHigh) => high = guess - step,
                Some(Answer::TooLow) => low = guess + step,
                _ => {}
            }
            if let Some(range) = reply.range() {
                attempt.rounds.push((range, None));
                let range =
                    if self == Self::AssumesOneToHundred { Range::default() } else { range };
                (low, high, turn) = (range.min(), range.max(), 0);
            }
            if let Some(number) = reply.after("Your number is ") {
                secret = number.trim_end_matches('.').parse().unwrap();
            }
            turn += 1;
            guess = match self {
                Self::Scans => low,
                Self::EndsFirst if turn <= 2 => [low, high][turn - 1],
                Self::Overflows => ((low as i32).wrapping_add(high as i32) / 2).into(),
                Self::Random(_) => low + (rng.next_u64() % (high - low + 1) as u64) as i64,
                _ => (low + high).div_euclid(2),
            };
            let line = match (self, reply.prompt.unwrap(), reply.guess()) {
                (Self::AlwaysCorrect, ..) => "correct".to_owned(),
                (Self::NeverCorrect, Prompt::Answer, Some(theirs)) if theirs == secret => {
                    "low".to_owned()
                }
                (_, Prompt::Answer, Some(theirs)) => {
                    self.understand(Answer::truthful(theirs, secret)).to_string()
                }
                _ => guess.to_string(),
            };
            reply = client.send(line).await.unwrap();
        }
    }

    fn understand(self, answer: Answer) -> Answer {
        match (self, answer) {
            (Self::Swaps, Answer::TooHigh) => Answer::TooLow,
            (Self::Swaps, Answer::TooLow) => Answer::TooHigh,
            _ => answer,
        }
    }
}

impl Attempt {
    /// The different mistakes that were named, in alphabetical order.
    pub(crate) fn hints(&self) -> Vec<&str> {
        let hints = self.rounds.iter().filter_map(|(_, hint)| hint.as_deref());
        hints.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
    }
}
