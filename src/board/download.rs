//! The gradebook as a download: the same export as the command's, with the same refusals.

use anyhow::{Context, Result, bail};
use axum::extract::State;
use axum::http::{HeaderName, StatusCode, header};
use axum::response::{IntoResponse, Response};

use super::routes::{Params, SharedBoard};
use super::search::words;
use crate::lab::BYTE_ORDER_MARK;
use crate::lab::gradebook::{Export, Layout};
use crate::store::Store;

/// What the command says on standard error.
const NOTES: HeaderName = HeaderName::from_static("x-notes");

pub(super) async fn download(State(board): SharedBoard, params: Params) -> Response {
    let file = board.read(move |_, store| file(store, &params)).await;
    file.unwrap_or_else(|error| {
        (StatusCode::UNPROCESSABLE_ENTITY, format!("{error:#}\n")).into_response()
    })
}

fn file(store: &Store, params: &Params) -> Result<Response> {
    let [assignment, points, due, section] =
        ["assignment", "points", "due", "section"].map(|name| params.get(name));
    let layout = match params.get("format") {
        Some(name) => name
            .parse()
            .ok()
            .context("the format must be plain, canvas or moodle")?,
        None if assignment.is_some() => Layout::Canvas,
        None => Layout::Plain,
    };
    let kind = if layout == Layout::Plain {
        "gradebook"
    } else {
        layout.into()
    };
    let details = [&assignment, &section, &due]
        .into_iter()
        .flatten()
        .flat_map(|text| words(text));
    let mut name = Vec::from_iter([kind.to_owned()].into_iter().chain(details)).join("-");
    name.truncate(100);
    let exported = Export {
        layout,
        assignment,
        points,
        due,
        section,
        student: None,
    }
    .run(store)?;
    if let Some(why) = exported.why_empty {
        bail!("the file would be empty, since {why}");
    }
    let headers = [
        (header::CONTENT_TYPE, "text/csv; charset=utf-8".into()),
        (
            header::CONTENT_DISPOSITION,
            format!("attachment; filename=\"{name}.csv\""),
        ),
        (NOTES, deunicode::deunicode(&exported.notes.join(" "))),
    ];
    let mark = if layout == Layout::Plain {
        BYTE_ORDER_MARK
    } else {
        b""
    };
    Ok((headers, [mark, &exported.csv].concat()).into_response())
}
