//! The gradebook as a download.
//!
//! This turns the fields of the board's form into the same [`Export`] that `guessd gradebook` runs,
//! so both give the same rows and refuse the same mistakes.

use anyhow::{Context, Result, bail};
use axum::http::{HeaderName, header};
use axum::response::{IntoResponse, Response};

use super::params::Params;
use super::search::words;
use crate::lab::BYTE_ORDER_MARK;
use crate::lab::gradebook::{Export, Layout};
use crate::store::Store;

/// This header carries the notes that the command prints on standard error.
const NOTES: HeaderName = HeaderName::from_static("x-notes");
const MAX_NAME_BYTES: usize = 100;

pub(super) fn gradebook(store: &Store, params: &Params) -> Result<Response> {
    let export = requested_export(params)?;
    let exported = export.run(store)?;
    if let Some(why) = exported.why_empty {
        bail!("the file would be empty, since {why}");
    }

    let disposition = format!("attachment; filename=\"{}.csv\"", file_name(&export));
    // Only ASCII is safe in a header.
    let notes = deunicode::deunicode(&exported.notes.join(" "));
    let headers = [
        (header::CONTENT_TYPE, "text/csv; charset=utf-8".into()),
        (header::CONTENT_DISPOSITION, disposition),
        (NOTES, notes),
    ];

    let mut body = Vec::new();
    // The plain gradebook is for Excel, which needs the mark in order to read it as UTF-8.
    if export.layout == Layout::Plain {
        body.extend_from_slice(BYTE_ORDER_MARK);
    }
    body.extend_from_slice(&exported.csv);
    Ok((headers, body).into_response())
}

fn requested_export(params: &Params) -> Result<Export> {
    let assignment = params.get("assignment");
    let layout = match params.get("format") {
        Some(name) => name
            .parse()
            .ok()
            .context("the format must be plain, canvas or moodle")?,
        None if assignment.is_some() => Layout::Canvas,
        None => Layout::Plain,
    };
    Ok(Export {
        layout,
        assignment,
        points: params.get("points"),
        from: params.get("from"),
        due: params.get("due"),
        section: params.get("section"),
        student: None,
    })
}

/// A name such as `canvas-sockets-lab-2027-02-01`, which tells one download from another.
fn file_name(export: &Export) -> String {
    let kind: &str = match export.layout {
        Layout::Plain => "gradebook",
        upload => upload.into(),
    };
    let mut parts = vec![kind.to_owned()];
    let details = [
        &export.assignment,
        &export.section,
        &export.from,
        &export.due,
    ];
    for detail in details.into_iter().flatten() {
        parts.extend(words(detail));
    }
    let mut name = parts.join("-");
    // The words are all ASCII, so this cannot cut a character in two.
    name.truncate(MAX_NAME_BYTES);
    name
}
