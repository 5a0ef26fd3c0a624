//! Counts connections, in all and from each address, and decides who gets in.

use std::collections::HashMap;
use std::net::IpAddr;

use parking_lot::Mutex;

use super::Limits;
use crate::session::Refusal;

#[derive(Debug, Default)]
struct Counts {
    total: usize,
    /// Loopback is left out: tests and local proxies bring any number of clients from it.
    by_address: HashMap<IpAddr, usize>,
}

#[derive(Debug, Default)]
pub(super) struct Admission(Mutex<Counts>);

impl Admission {
    pub(super) fn enter(&self, address: IpAddr, limits: &Limits) -> Result<(), Refusal> {
        let mut counts = self.0.lock();
        if counts.total >= limits.max_connections {
            return Err(Refusal::MaxConnections);
        }
        if !address.is_loopback() {
            let from_address = counts.by_address.get(&address).copied().unwrap_or(0);
            if from_address >= limits.max_per_address {
                return Err(Refusal::MaxPerAddress);
            }
            counts.by_address.insert(address, from_address + 1);
        }
        counts.total += 1;
        Ok(())
    }

    pub(super) fn leave(&self, address: IpAddr) {
        let mut counts = self.0.lock();
        counts.total -= 1;
        match counts.by_address.get_mut(&address) {
            Some(from_address @ 2..) => *from_address -= 1,
            _ => drop(counts.by_address.remove(&address)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_address_has_its_own_limit_and_loopback_has_none() {
        let limits = Limits { max_per_address: 2, max_connections: 6, ..Limits::default() };
        let admission = Admission::default();
        let enter = |address: &str| admission.enter(address.parse().unwrap(), &limits);
        let school = "198.51.100.1";
        assert_eq!([school; 3].map(enter), [Ok(()), Ok(()), Err(Refusal::MaxPerAddress)]);
        admission.leave(school.parse().unwrap());
        assert_eq!([school; 2].map(enter), [Ok(()), Err(Refusal::MaxPerAddress)]);
        assert_eq!(enter("198.51.100.2"), Ok(()));
        assert_eq!(
            ["127.0.0.1"; 4].map(enter),
            [Ok(()), Ok(()), Ok(()), Err(Refusal::MaxConnections)]
        );
    }

    #[test]
    fn an_address_that_has_left_is_forgotten() {
        let (admission, address) = (Admission::default(), "198.51.100.1".parse().unwrap());
        admission.enter(address, &Limits::default()).unwrap();
        admission.leave(address);
        assert!(admission.0.lock().by_address.is_empty());
    }
}
