//! The query of an address, such as `?search=jane&player=7`.
//!
//! A handler takes [`Params`] as an argument, and axum fills it in. A person may have edited the
//! address by hand, so no query is an error here. One that cannot be read counts as empty.

use std::collections::HashMap;
use std::convert::Infallible;

use axum::extract::{FromRequestParts, Query};
use axum::http::request;

pub(super) struct Params {
    values: HashMap<String, String>,
}

impl Params {
    /// An empty value counts as missing, because a form also sends the fields that are left blank.
    pub(super) fn get(&self, name: &str) -> Option<String> {
        let value = self.values.get(name)?.trim();
        (!value.is_empty()).then(|| value.to_owned())
    }
}

impl<S: Sync> FromRequestParts<S> for Params {
    type Rejection = Infallible;

    async fn from_request_parts(request: &mut request::Parts, _: &S) -> Result<Self, Infallible> {
        let values = match Query::try_from_uri(&request.uri) {
            Ok(Query(values)) => values,
            Err(_) => HashMap::new(),
        };
        Ok(Self { values })
    }
}
