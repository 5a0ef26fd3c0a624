//! Stands in for `store` when that feature is off: every request gets a plain error.

use std::thread::JoinHandle;

use crate::protocol::Error;
use crate::session::Request;

/// Why a data folder cannot be used. Without the feature `store` there is none.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StoreError {}

#[derive(Debug)]
pub(crate) struct DataDir;

#[derive(Debug)]
pub(crate) struct StoreHandle;

impl DataDir {
    pub(crate) fn in_memory() -> Self {
        Self
    }

    pub(crate) fn is_on_disk(&self) -> bool {
        false
    }

    pub(crate) fn serve(&self) -> Result<(StoreHandle, Option<JoinHandle<()>>), StoreError> {
        Ok((StoreHandle, None))
    }
}

impl StoreHandle {
    pub(crate) async fn request<T>(&self, _: Request<T>) -> Result<T, Error> {
        Err(Error::NO_STORE)
    }
}
