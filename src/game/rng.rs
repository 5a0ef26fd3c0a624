//! Random numbers that a seed repeats on every platform and in every release.

use rand_pcg::Pcg64Mcg;
use rand_pcg::rand_core::{Rng as _, SeedableRng};

use super::Range;

#[derive(Debug)]
pub(crate) struct Rng(Pcg64Mcg);

impl Rng {
    pub(crate) fn new(seed: Option<u64>) -> Self {
        seed.map_or_else(Self::unpredictable, |seed| {
            Self(Pcg64Mcg::seed_from_u64(seed))
        })
    }

    pub(crate) fn unpredictable() -> Self {
        let mut seed = [0; 16];
        getrandom::fill(&mut seed).expect("the operating system gives random bytes");
        Self(Pcg64Mcg::from_seed(seed))
    }

    /// Every number of `range` is equally likely.
    ///
    /// The sampling is written out because `rand` may change its own between versions.
    pub(crate) fn pick(&mut self, range: Range) -> i64 {
        let size = range.size();
        let mask = size.next_power_of_two() - 1;
        loop {
            let offset = u128::from(self.0.next_u64()) & mask;
            if offset < size {
                return range.nth(offset);
            }
        }
    }

    pub(crate) fn flip(&mut self) -> bool {
        self.pick(Range::of(0, 1)) == 1
    }

    pub(crate) fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in 1..items.len() {
            items.swap(last, self.pick(Range::of(0, last as i64)) as usize);
        }
    }
}
