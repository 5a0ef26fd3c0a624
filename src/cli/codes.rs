//! Issues new login codes, in an order that can lose none.
//!
//! The database keeps only a hash of each code, so a code must be written out before it is stored.
//! Otherwise a student could have a code that nobody has seen. If storing fails, the file goes too.

use std::io;
use std::sync::Arc;

use anyhow::{Context, Result};
use parking_lot::Mutex;

use super::output::{OutputFlag, note};
use super::signals;
use crate::lab::enrol;
use crate::store::Store;
use crate::store::lab::{Change, ClassVersion};

const VOID: &str = "nothing was changed, and any codes that were written are void; run it again";
const WAY_BACK: &str = "If codes are ever lost, `guessd roster reset --all` issues new ones.";

/// Writes the new codes out, and only then stores the changes. The database is not locked while
/// the codes are written, so a slow reader of them holds up no game.
pub(super) fn issue_codes(
    store: &Store,
    version: ClassVersion,
    changes: &[Change],
    output: &OutputFlag,
) -> Result<()> {
    output.check_is_new()?;
    let mut csv = Vec::new();
    enrol::write_codes(changes, &mut csv)?;

    let is_stored = watch_for_interrupt()?;
    let written = output.write(&csv, true);
    written
        .context("the codes could not be written out")
        .context(VOID)?;
    // An interrupt has to wait for this lock. So it cannot call the codes void just as they are
    // being stored.
    let mut is_stored = is_stored.lock();
    if let Err(error) = store.apply(version, changes) {
        output.discard();
        return Err(error.context(VOID));
    }
    *is_stored = true;

    if output.goes_nowhere() && changes.iter().any(|change| change.code.is_some()) {
        note(format_args!(
            "The codes went nowhere, as standard output is closed or discarded. {WAY_BACK}"
        ));
    }
    Ok(())
}

/// Starts a thread that waits for Ctrl-C or another signal to stop. If one comes before the
/// codes are stored, the thread says that the codes are void and ends the process.
fn watch_for_interrupt() -> io::Result<Arc<Mutex<bool>>> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_io()
        .build()?;
    // Listening starts before the thread does, so that an early signal is not missed.
    let stop = {
        let _inside_runtime = runtime.enter();
        signals::stop()?
    };
    let is_stored = Arc::new(Mutex::new(false));
    let watched = is_stored.clone();
    std::thread::spawn(move || {
        runtime.block_on(stop);
        // The lock is held until the exit, so that the codes cannot be stored after this check.
        let is_stored = watched.lock();
        if !*is_stored {
            note(format_args!("error: interrupted, so {VOID}. {WAY_BACK}"));
            std::process::exit(signals::INTERRUPTED_EXIT_CODE.into());
        }
    });
    Ok(is_stored)
}
