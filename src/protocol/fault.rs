//! The faults: ways in which the server spoils a reply on request, to test a client.
//!
//! `--fault` and the exam both ask for them. This file only names the faults and reads their
//! spelling. The server carries them out, because only it has the socket.

use std::time::Duration;

/// The faults that can be asked for, as a list for messages.
pub(crate) const KINDS: &str = "split, chatter, delay=TIME, pause=TIME, stall, cut or reset";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    /// The reply comes in pieces. It is cut inside words, and wherever a reader could take it to
    /// have ended. Only the exam uses this, in the round before `Split`.
    Pieces,
    /// The same, and the reply is also cut inside a number and between CR and LF.
    Split,
    /// The reply has extra lines that no client knows.
    Chatter,
    /// The server waits this long before the reply.
    Delay(Duration),
    /// The server waits this long in the middle of the reply.
    Pause(Duration),
    /// The reply stops in the middle of a line, and the connection stays open.
    Stall,
    /// The reply stops in the middle of a line, and the server closes the connection.
    Cut,
    /// A TCP reset comes in place of the reply.
    Reset,
}

impl Fault {
    fn parse(kind: &str) -> Option<Self> {
        if let Some(time) = kind.strip_prefix("delay=") {
            return humantime::parse_duration(time).ok().map(Self::Delay);
        }
        if let Some(time) = kind.strip_prefix("pause=") {
            return humantime::parse_duration(time).ok().map(Self::Pause);
        }
        match kind {
            "split" => Some(Self::Split),
            "chatter" => Some(Self::Chatter),
            "stall" => Some(Self::Stall),
            "cut" => Some(Self::Cut),
            "reset" => Some(Self::Reset),
            _ => None,
        }
    }
}

/// A fault, and the replies that it spoils. It is written `KIND` for every reply, or `KIND@N` for
/// reply N alone.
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
            None => (spec.as_str(), None),
        };
        let fault = Fault::parse(kind)?;
        Some(Self { fault, reply })
    }
}
