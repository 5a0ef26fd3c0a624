//! Counts connections, in all and from each address, and decides who gets in.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::Arc;

use parking_lot::Mutex;

use super::Limits;
use crate::session::Refusal;

/// How many descriptors beyond the limit may be held by clients who are reading their last line.
const SPARE_FOR_CLOSING: usize = 24;

#[derive(Debug, Default)]
struct Occupancy {
    open: usize,
    closing: usize,
    /// Loopback is left out: tests and local proxies bring any number of clients from it.
    by_address: HashMap<IpAddr, usize>,
}

#[derive(Debug)]
pub(super) struct Admission {
    limits: Limits,
    occupancy: Mutex<Occupancy>,
}

/// A client's place, given back when it is dropped. One for closing has no address.
#[derive(Debug)]
pub(super) struct Place(Arc<Admission>, Option<IpAddr>);

impl Admission {
    pub(super) fn new(limits: Limits) -> Self {
        Self {
            limits,
            occupancy: Mutex::default(),
        }
    }

    pub(super) fn enter(self: &Arc<Self>, address: IpAddr) -> Result<Place, Refusal> {
        let mut counts = self.occupancy.lock();
        if counts.open >= self.limits.max_connections {
            return Err(Refusal::MaxConnections);
        }
        if !address.is_loopback() {
            let from_address = counts.by_address.get(&address).copied().unwrap_or(0);
            if from_address >= self.limits.max_per_address {
                return Err(Refusal::MaxPerAddress);
            }
            counts.by_address.insert(address, from_address + 1);
        }
        counts.open += 1;
        Ok(Place(self.clone(), Some(address)))
    }

    /// A place in which to wait for a client to close, if a descriptor can be spared for that.
    pub(super) fn linger(self: &Arc<Self>) -> Option<Place> {
        let mut counts = self.occupancy.lock();
        let most = self
            .limits
            .max_connections
            .saturating_add(SPARE_FOR_CLOSING);
        (counts.open + counts.closing < most).then(|| {
            counts.closing += 1;
            Place(self.clone(), None)
        })
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        let mut counts = self.0.occupancy.lock();
        let Some(address) = self.1 else {
            return counts.closing -= 1;
        };
        counts.open -= 1;
        match counts.by_address.get_mut(&address) {
            Some(from_address @ 2..) => *from_address -= 1,
            _ => drop(counts.by_address.remove(&address)),
        }
    }
}

#[test]
fn each_address_has_its_own_limit_and_loopback_has_none() {
    let limits = Limits {
        max_per_address: 2,
        max_connections: 6,
        ..Limits::default()
    };
    let (admission, mut places) = (Arc::new(Admission::new(limits)), Vec::new());
    let mut enter = |address: &str| {
        admission
            .enter(address.parse().unwrap())
            .map(|it| places.push(it))
    };
    assert_eq!(
        ["198.51.100.1"; 3].map(&mut enter),
        [Ok(()), Ok(()), Err(Refusal::MaxPerAddress)]
    );
    assert_eq!(enter("198.51.100.2"), Ok(()));
    assert_eq!(
        ["127.0.0.1"; 4].map(enter),
        [Ok(()), Ok(()), Ok(()), Err(Refusal::MaxConnections)]
    );
    let closing = Vec::from_iter(std::iter::from_fn(|| admission.linger()).take(100));
    assert_eq!(closing.len(), SPARE_FOR_CLOSING);
    places.remove(0);
    assert!(admission.enter("198.51.100.1".parse().unwrap()).is_ok());
    drop(places);
    assert!(admission.occupancy.lock().by_address.is_empty());
}
