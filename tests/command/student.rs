//! A student's program for the exam, with the bugs that students really write.

use guessd::{Answer, Client, Prompt, Range};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Program {
    Right,
    Swaps,
    AlwaysCorrect,
    Scans,
    Overflows,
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
        self.sit_until(client, usize::MAX).await
    }

    /// Stops at the first prompt of round `last`, if the exam has not ended by then.
    pub(crate) async fn sit_until(self, client: &mut Client, last: usize) -> Attempt {
        let (mut attempt, mut reply) = (Attempt::default(), client.send("/exam").await.unwrap());
        let (mut secret, mut low, mut high, mut guess) = (0, 0, 0, 0);
        loop {
            attempt.lines.extend_from_slice(&reply.lines);
            if let Some(hint) = reply.after("Point lost. Likely mistake: ") {
                attempt.rounds.last_mut().unwrap().1 = hint.split('.').next().map(Into::into);
            }
            if let Some(score) = reply.after("Exam score: ") {
                attempt.score = score.strip_suffix(" of 10.").unwrap().parse().unwrap();
                return attempt;
            }
            match reply.answer().map(|answer| self.understand(answer)) {
                Some(Answer::TooHigh) => high = guess - 1,
                Some(Answer::TooLow) => low = guess + 1,
                _ => {}
            }
            if let Some(range) = reply.range() {
                attempt.rounds.push((range, None));
                if attempt.rounds.len() == last {
                    return attempt;
                }
                (low, high) = (range.min(), range.max());
            }
            if let Some(number) = reply.after("Your number is ") {
                secret = number.trim_end_matches('.').parse().unwrap();
            }
            guess = match self {
                Self::Scans => low,
                Self::Overflows => ((low as i32).wrapping_add(high as i32) / 2).into(),
                _ => (low + high).div_euclid(2),
            };
            let line = match (self, reply.prompt.unwrap(), reply.guess()) {
                (Self::AlwaysCorrect, ..) => "correct".to_owned(),
                (_, Prompt::Answer, Some(theirs)) => self
                    .understand(Answer::truthful(theirs, secret))
                    .to_string(),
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
        hints
            .collect::<std::collections::BTreeSet<_>>()
            .into_iter()
            .collect()
    }
}
