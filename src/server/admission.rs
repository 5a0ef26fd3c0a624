//! Counts connections, in all and from each address, and decides who gets in.
//!
//! There are two kinds of permit: one to play, and one to linger for a moment while closing.
//!
//! A client that gets in holds a [`Permit`], which is given back when it is dropped. So a
//! connection cannot end in any way, not even by a panic, that leaves the counts wrong.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::Arc;

use parking_lot::Mutex;

use super::limits::Limits;
use crate::session::Refusal;

/// How many descriptors beyond the limit may be held by clients who are reading their last line.
const SPARE_FOR_LINGERING: usize = 24;

#[derive(Debug)]
pub(super) struct Admission {
    limits: Limits,
    counts: Mutex<Counts>,
}

#[derive(Debug, Default)]
struct Counts {
    playing: usize,
    lingering: usize,
    /// Loopback is left out, because tests and local proxies bring any number of clients from it.
    by_address: HashMap<IpAddr, usize>,
}

#[derive(Debug)]
pub(super) struct Permit {
    admission: Arc<Admission>,
    purpose: Purpose,
}

#[derive(Clone, Copy, Debug)]
enum Purpose {
    Playing(IpAddr),
    Lingering,
}

impl Admission {
    pub(super) fn new(limits: Limits) -> Arc<Self> {
        Arc::new(Self {
            limits,
            counts: Mutex::default(),
        })
    }

    pub(super) fn permit_to_play(self: &Arc<Self>, address: IpAddr) -> Result<Permit, Refusal> {
        let mut counts = self.counts.lock();
        if counts.playing >= self.limits.max_connections {
            return Err(Refusal::MaxConnections);
        }
        if !address.is_loopback() {
            let from_address = counts.by_address.get(&address).copied().unwrap_or(0);
            if from_address >= self.limits.max_per_address {
                return Err(Refusal::MaxPerAddress);
            }
            counts.by_address.insert(address, from_address + 1);
        }
        counts.playing += 1;
        Ok(Permit {
            admission: self.clone(),
            purpose: Purpose::Playing(address),
        })
    }

    /// A permit to wait for a client to close, if a descriptor can be spared for that.
    pub(super) fn permit_to_linger(self: &Arc<Self>) -> Option<Permit> {
        let mut counts = self.counts.lock();
        let most = self
            .limits
            .max_connections
            .saturating_add(SPARE_FOR_LINGERING);
        if counts.playing + counts.lingering >= most {
            return None;
        }
        counts.lingering += 1;
        Some(Permit {
            admission: self.clone(),
            purpose: Purpose::Lingering,
        })
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        let mut counts = self.admission.counts.lock();
        match self.purpose {
            Purpose::Lingering => counts.lingering -= 1,
            Purpose::Playing(address) => {
                counts.playing -= 1;
                let from_address = counts.by_address.remove(&address).unwrap_or(0);
                if from_address > 1 {
                    counts.by_address.insert(address, from_address - 1);
                }
            }
        }
    }
}

#[test]
fn each_address_has_its_own_limit_and_loopback_has_none() {
    let admission = Admission::new(Limits {
        max_per_address: 2,
        max_connections: 6,
        ..Limits::default()
    });
    let enter = |address: &str| admission.permit_to_play(address.parse().unwrap());

    let mut permits = vec![
        enter("198.51.100.1").unwrap(),
        enter("198.51.100.1").unwrap(),
    ];
    assert_eq!(enter("198.51.100.1").err(), Some(Refusal::MaxPerAddress));
    for address in ["198.51.100.2", "127.0.0.1", "127.0.0.1", "127.0.0.1"] {
        permits.push(enter(address).unwrap());
    }
    assert_eq!(enter("127.0.0.1").err(), Some(Refusal::MaxConnections));

    let lingering: Vec<_> = (0..100)
        .filter_map(|_| admission.permit_to_linger())
        .collect();
    assert_eq!(lingering.len(), SPARE_FOR_LINGERING);

    permits.remove(0);
    assert!(enter("198.51.100.1").is_ok());
    drop(permits);
    assert!(admission.counts.lock().by_address.is_empty());
}
