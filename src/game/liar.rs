//! The search against a player who may lie: the Renyi-Ulam game, with three answers.
//!
//! Each number has a budget of lies, and an answer that is false of it spends one. A number that
//! overspends is out. Each guess splits in half the ways in which the round could still go.

use super::{Answer, Range, Turn};

pub(crate) const MAX_LIES: u8 = 3;

/// The turns within which any number of `range` is found, despite up to `lies` false answers.
pub(crate) fn turns_needed(range: Range, lies: u8) -> u32 {
    Budgets::new(range, lies).turns_needed()
}

/// For each of `turns`, the span of the numbers that are still in after it, if any are.
pub(crate) fn spans_left(range: Range, lies: u8, turns: &[Turn]) -> Vec<Option<Range>> {
    let mut budgets = Some(Budgets::new(range, lies));
    let span_after = |turn: &Turn| {
        budgets = budgets.take()?.narrowed(turn.guess, turn.answer);
        let Budgets(runs) = budgets.as_ref()?;
        Range::new(runs.first()?.range.min(), runs.last()?.range.max())
    };
    turns.iter().map(span_after).collect()
}

/// Neighbouring numbers with the same budget.
#[derive(Clone, Copy, Debug)]
struct Run {
    range: Range,
    lies_left: u8,
}

/// The numbers that are still in, in rising order. Never empty.
#[derive(Debug)]
pub(super) struct Budgets(Vec<Run>);

impl Budgets {
    pub(super) fn new(range: Range, lies: u8) -> Self {
        Self(vec![Run {
            range,
            lies_left: lies,
        }])
    }

    pub(super) fn narrowed(&self, guess: i64, answer: Answer) -> Option<Self> {
        let mut runs = Vec::with_capacity(self.0.len() + 2);
        for run in &self.0 {
            for truth in [Answer::TooHigh, Answer::Correct, Answer::TooLow] {
                let lies_left = run.lies_left.checked_sub(u8::from(truth != answer));
                if let Some((range, lies_left)) = run.range.narrowed(guess, truth).zip(lies_left) {
                    runs.push(Run { range, lies_left });
                }
            }
        }
        (!runs.is_empty()).then_some(Self(runs))
    }

    /// The weighted median, where a number weighs as much as an answer that is false of it costs.
    pub(super) fn best_guess(&self) -> i64 {
        let later_turns = self.turns_needed() - 1;
        let weight = |run: &Run| choose(later_turns, run.lies_left);
        let total: u128 = self
            .0
            .iter()
            .map(|run| run.range.size() * weight(run))
            .sum();
        let mut wanted = total.div_ceil(2);
        for run in &self.0 {
            match wanted.checked_sub(run.range.size() * weight(run)) {
                Some(rest @ 1..) => wanted = rest,
                _ => return run.range.nth((wanted - 1) / weight(run)),
            }
        }
        unreachable!("the runs weigh at least half of their own total")
    }

    /// A run with the largest budget, and that budget.
    pub(super) fn likeliest(&self) -> (Range, u8) {
        let run = self
            .0
            .iter()
            .max_by_key(|run| run.lies_left)
            .expect("never empty");
        (run.range, run.lies_left)
    }

    /// The fewest turns whose answers can tell apart every number with every placing of its lies.
    fn turns_needed(&self) -> u32 {
        let ways = |turns: u32| -> u128 {
            let placings = |run: &Run| (0..=run.lies_left).map(|lies| choose(turns, lies)).sum();
            self.0
                .iter()
                .map(|run| run.range.size().saturating_mul(placings(run)))
                .sum()
        };
        // More turns never mean fewer ways, so this climbs to the least solution and stops there.
        let mut turns = 0;
        loop {
            match ways(turns).ilog2() + 1 {
                enough if enough <= turns => return turns,
                more => turns = more,
            }
        }
    }
}

fn choose(turns: u32, lies: u8) -> u128 {
    (0..u32::from(lies))
        .fold(1, |ways, i| ways * turns.saturating_sub(i) / (i + 1))
        .into()
}
