//! The ways in which a reply can be spoiled on request, and how they are written.

use std::time::Duration;

pub(crate) const KINDS: &str = "split, chatter, delay=TIME, pause=TIME, stall, cut or reset";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    /// Cut inside words only. The exam has this before `Split`.
    Pieces,
    /// Cut inside words and numbers, and between CR and LF.
    Split,
    Chatter,
    /// Before the reply.
    Delay(Duration),
    /// In the middle of the reply.
    Pause(Duration),
    Stall,
    Cut,
    Reset,
}

/// `KIND` for every reply, or `KIND@N` for one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct FaultSpec {
    pub(crate) fault: Fault,
    pub(crate) reply: Option<u64>,
}

impl FaultSpec {
    pub(crate) fn parse(spec: &str) -> Option<Self> {
        let spec = spec.trim().to_ascii_lowercase();
        let (kind, reply) = match spec.split_once('@') {
            Some((kind, reply)) => (kind, Some(reply.parse().ok()?)),
            None => (&*spec, None),
        };
        let fault = match kind.split_once('=').ok_or(kind) {
            Err("split") => Fault::Split,
            Err("chatter") => Fault::Chatter,
            Ok(("delay", time)) => Fault::Delay(humantime::parse_duration(time).ok()?),
            Ok(("pause", time)) => Fault::Pause(humantime::parse_duration(time).ok()?),
            Err("stall") => Fault::Stall,
            Err("cut") => Fault::Cut,
            Err("reset") => Fault::Reset,
            _ => return None,
        };
        Some(Self { fault, reply })
    }
}
