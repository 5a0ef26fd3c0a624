//! What a student is told when a check fails.
//!
//! The code that notices a problem says what happened and what was due. The check knows why it was
//! doing that, so it often replaces the suspicion with a more exact one.

pub(super) type Checked<T = ()> = Result<T, Box<Failure>>;

#[derive(Debug, Default)]
pub(super) struct Failure {
    /// The last things that were sent and received, a row for each.
    pub(super) transcript: Vec<String>,
    /// A phrase that follows `Expected:`.
    pub(super) due: String,
    /// A sentence about what happened instead.
    pub(super) instead: String,
    pub(super) suspicion: String,
    /// The suspicion is certain, so a check must not replace it.
    pub(super) is_certain: bool,
    /// The problem is so basic that the checks which need this one cannot be tried.
    pub(super) blocks_others: bool,
    /// The server closed the connection, or refused it.
    pub(super) is_gone: bool,
    /// How the program ended, if it did so by itself.
    pub(super) ending: Option<String>,
    /// The last lines that the program printed.
    pub(super) output: Vec<String>,
}

impl Failure {
    pub(super) fn new(
        due: impl Into<String>,
        instead: impl Into<String>,
        suspicion: &str,
    ) -> Box<Self> {
        Box::new(Self {
            due: due.into(),
            instead: instead.into(),
            suspicion: suspicion.into(),
            ..Self::default()
        })
    }
}

/// Lets a check add what it knows to the result of a step.
pub(super) trait Explain: Sized {
    fn on_failure(self, change: impl FnOnce(&mut Failure)) -> Self;

    /// Says what to suspect if this step has failed.
    fn suspect(self, suspicion: &str) -> Self {
        self.on_failure(|failure| {
            if !failure.is_certain {
                failure.suspicion = suspicion.into();
            }
        })
    }

    /// If this step has failed and `blocks_others` is true, the checks that need this one are
    /// skipped.
    fn blocks_others_if(self, blocks_others: bool) -> Self {
        self.on_failure(|failure| failure.blocks_others = blocks_others)
    }
}

impl<T> Explain for Checked<T> {
    fn on_failure(mut self, change: impl FnOnce(&mut Failure)) -> Self {
        if let Err(failure) = &mut self {
            change(failure);
        }
        self
    }
}
