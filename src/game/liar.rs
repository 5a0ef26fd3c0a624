//! The search against a player who may lie. This is the Renyi-Ulam game, with three answers.
//!
//! Each number has a budget of lies. An answer that is false of a number spends one of its lies,
//! and a number that would overspend is out. Each guess splits in half the ways in which the round
//! could still go.
//!
//! The guesser uses this search after `/lies`. A range may hold 2^64 numbers, so neighbouring
//! numbers with the same budget are stored together, as one run.

use super::{Answer, Range, Turn};

pub(crate) const MAX_LIES: u8 = 3;

/// How many turns are enough to find any number of `range`, despite up to `lies` false answers.
pub(crate) fn turns_needed(range: Range, lies: u8) -> u32 {
    Budgets::new(range, lies).turns_needed()
}

/// For each of `turns`, the smallest range that holds every number that is still possible after
/// that turn. An entry is `None` if no number is possible.
pub(crate) fn spans_left(range: Range, lies: u8, turns: &[Turn]) -> Vec<Option<Range>> {
    let mut budgets = Some(Budgets::new(range, lies));
    let mut spans = Vec::with_capacity(turns.len());
    for turn in turns {
        budgets = budgets.and_then(|before| before.narrowed(turn.guess, turn.answer));
        spans.push(budgets.as_ref().and_then(Budgets::span));
    }
    spans
}

/// Neighbouring numbers with the same budget.
#[derive(Clone, Copy, Debug)]
pub(super) struct Run {
    pub(super) range: Range,
    pub(super) lies_left: u8,
}

impl Run {
    /// In how many ways a round of `turns` more turns could go, if the number is in this run.
    /// Each number counts once for each choice of the turns in which to lie.
    fn ways(self, turns: u32) -> u128 {
        let ways_to_lie = (0..=self.lies_left).map(|lies| choose(turns, lies)).sum();
        self.range.size().saturating_mul(ways_to_lie)
    }
}

/// The numbers that are still possible, with their budgets.
#[derive(Debug)]
pub(super) struct Budgets {
    /// The runs are in rising order, and there is always at least one.
    runs: Vec<Run>,
}

impl Budgets {
    pub(super) fn new(range: Range, lies: u8) -> Self {
        let whole = Run {
            range,
            lies_left: lies,
        };
        Self { runs: vec![whole] }
    }

    /// The budgets after `guess` got `answer`, or `None` if no number is possible any more.
    pub(super) fn narrowed(&self, guess: i64, answer: Answer) -> Option<Self> {
        // The guess can cut only one run, into at most three parts.
        let mut runs = Vec::with_capacity(self.runs.len() + 2);
        for run in &self.runs {
            // This order gives the numbers below the guess first, so the runs stay sorted.
            for truth in [Answer::TooHigh, Answer::Correct, Answer::TooLow] {
                let Some(range) = run.range.narrowed(guess, truth) else {
                    continue;
                };
                let lies_spent = if truth == answer { 0 } else { 1 };
                if let Some(lies_left) = run.lies_left.checked_sub(lies_spent) {
                    runs.push(Run { range, lies_left });
                }
            }
        }
        if runs.is_empty() {
            None
        } else {
            Some(Self { runs })
        }
    }

    /// The guess that has half of the total weight on each side, which is the weighted median.
    ///
    /// The weight of a number is how many patterns of later lies are ruled out for it, if the next
    /// answer is false of it.
    pub(super) fn best_guess(&self) -> i64 {
        let later_turns = self.turns_needed() - 1;
        let weight_of_each = |run: &Run| choose(later_turns, run.lies_left);
        let weight_of_all = |run: &Run| run.range.size() * weight_of_each(run);
        let total: u128 = self.runs.iter().map(weight_of_all).sum();
        let mut wanted = total.div_ceil(2);
        for run in &self.runs {
            let weight = weight_of_all(run);
            if wanted <= weight {
                return run.range.nth((wanted - 1) / weight_of_each(run));
            }
            wanted -= weight;
        }
        unreachable!("the runs weigh at least half of their own total")
    }

    /// A run with the largest budget. Its numbers need the fewest lies to explain the answers.
    pub(super) fn likeliest(&self) -> Run {
        let best = self.runs.iter().max_by_key(|run| run.lies_left);
        *best.expect("never empty")
    }

    /// The range from the lowest possible number to the highest.
    fn span(&self) -> Option<Range> {
        let lowest = self.runs.first()?.range.min();
        let highest = self.runs.last()?.range.max();
        Range::new(lowest, highest)
    }

    /// The fewest turns whose answers can tell apart all the ways in which the round could go.
    fn turns_needed(&self) -> u32 {
        // More turns give more places for a lie, and so may need still more turns. The count of
        // ways never falls as turns are added, so this loop stops at the smallest count that works.
        let mut turns = 0;
        loop {
            let ways: u128 = self.runs.iter().map(|run| run.ways(turns)).sum();
            let needed = ways.ilog2() + 1;
            if needed <= turns {
                return turns;
            }
            turns = needed;
        }
    }
}

/// In how many ways `lies` turns can be chosen out of `turns`. This is the binomial coefficient.
fn choose(turns: u32, lies: u8) -> u128 {
    let mut ways: u32 = 1;
    for chosen in 0..u32::from(lies) {
        ways = ways * turns.saturating_sub(chosen) / (chosen + 1);
    }
    u128::from(ways)
}
