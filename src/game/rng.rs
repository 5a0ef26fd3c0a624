//! The random numbers of the games.
//!
//! A seed must give the same game on every platform and in every release, because people write
//! tests that depend on it. So the generator is one fixed algorithm, and the ways to draw from it
//! are written out here. The `rand` crate may change its own ways between versions.

use rand_pcg::Pcg64Mcg;
use rand_pcg::rand_core::{Rng as _, SeedableRng};

use super::Range;

#[derive(Debug)]
pub(crate) struct Rng(Pcg64Mcg);

impl Rng {
    /// Makes a generator that repeats for a given seed, and is unpredictable without one.
    pub(crate) fn new(seed: Option<u64>) -> Self {
        match seed {
            Some(seed) => Self(Pcg64Mcg::seed_from_u64(seed)),
            None => Self::unpredictable(),
        }
    }

    pub(crate) fn unpredictable() -> Self {
        let mut seed = [0; 16];
        getrandom::fill(&mut seed).expect("the operating system gives random bytes");
        Self(Pcg64Mcg::from_seed(seed))
    }

    /// Picks a number of `range`. Each one is equally likely.
    pub(crate) fn pick(&mut self, range: Range) -> i64 {
        let size = range.size();
        let mask = size.next_power_of_two() - 1;
        // A draw that is too large is thrown away. To take it modulo the size would make the low
        // numbers more likely.
        loop {
            let offset = u128::from(self.0.next_u64()) & mask;
            if offset < size {
                return range.nth(offset);
            }
        }
    }

    /// One of `items`, if there are any.
    pub(crate) fn choose<T: Copy>(&mut self, items: &[T]) -> Option<T> {
        let indexes = Range::new(0, items.len() as i64 - 1)?;
        Some(items[self.pick(indexes) as usize])
    }

    /// Flips a fair coin.
    pub(crate) fn flip(&mut self) -> bool {
        self.pick(Range::of(0, 1)) == 1
    }

    /// Puts `items` in a random order, by the Fisher-Yates method.
    pub(crate) fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in 1..items.len() {
            let other = self.pick(Range::of(0, last as i64)) as usize;
            items.swap(last, other);
        }
    }
}
