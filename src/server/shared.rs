//! What all the connections of one server have in common.
//!
//! It is made once and shared through an `Arc`. There is no lock around the whole of it: the parts
//! that change each look after their own, so connections seldom wait for each other.

use std::sync::Arc;

use super::injector::Faults;
use super::limits::Limits;
use super::observers::Observers;
use super::throttle::Throttle;
use crate::session::Lobby;

#[derive(Debug)]
pub(crate) struct Shared {
    /// The part that sessions see.
    pub(crate) lobby: Arc<Lobby>,
    pub(super) limits: Limits,
    pub(super) observers: Arc<Observers>,
    pub(super) throttle: Throttle,
    pub(super) faults: Faults,
}
