//! Shows the results: as text for a student, as JSON for Gradescope, or as CSV for a whole class.
//!
//! All that comes from the student's program was escaped when it was recorded.

use std::io::{self, Write};

use console::style;
use serde_json::json;

use super::failure::Failure;
use super::{Check, Marked, Verdict};
use crate::lab::sheet::Sheet;

const NAME_WIDTH: usize = 15;
const LABEL_WIDTH: usize = 10;
const TEXT_WIDTH: usize = 76;

fn score(results: &[Marked]) -> usize {
    results.iter().filter(|result| result.has_passed()).count()
}

/// The score and what happened in each failure, for a teacher who watches a whole class go by.
pub(crate) fn summary(results: &[Marked]) -> String {
    let mut lines = vec![format!("{} of {}", score(results), results.len())];
    for Marked { check, verdict } in results {
        if let Verdict::Failed(failure) = verdict {
            let Failure { due, instead, .. } = failure.as_ref();
            lines.push(format!("    {}: Expected: {due}. {instead}", check.name));
        }
    }
    lines.join("\n")
}

/// A line for each check, the first failure in full, and the score. It has colour on a terminal.
pub(crate) fn write_text(results: &[Marked], mut out: impl Write) -> io::Result<()> {
    let mut failures = Vec::new();
    for Marked { check, verdict } in results {
        let (mark, remark) = match verdict {
            Verdict::Passed => (style("pass").green(), String::new()),
            Verdict::Failed(failure) => {
                failures.push((check, failure));
                (style("FAIL").red().bold(), String::new())
            }
            Verdict::Skipped(needed) => (style("skip").yellow(), format!("waits for {needed}")),
        };
        let line = format!("{mark}  {:NAME_WIDTH$} {remark}", check.name);
        writeln!(out, "{}", line.trim_end())?;
    }

    // A failure that has held up other checks is the one to mend first.
    failures.sort_by_key(|(_, failure)| !failure.blocks_others);
    if let [(check, failure), others @ ..] = &failures[..] {
        writeln!(
            out,
            "\n{}",
            style(format!("{} failed.", check.name)).red().bold()
        )?;
        writeln!(out, "{}", explanation(check, failure))?;
        if let Some((other, _)) = others.first() {
            writeln!(
                out,
                "\nTo see another failure, add an option such as --only {}",
                other.name
            )?;
        }
    }
    let total = format!("Score: {} of {}", score(results), results.len());
    writeln!(out, "\n{}", style(total).bold())
}

fn explanation(check: &Check, failure: &Failure) -> String {
    let mut lines = wrap("", &format!("A correct server {}", check.rule));
    if !failure.transcript.is_empty() {
        lines.push(String::new());
        lines.extend(failure.transcript.iter().map(|row| format!("    {row}")));
    }
    lines.push(String::new());
    lines.extend(wrap("Expected:", &failure.due));
    lines.extend(wrap("Instead:", &failure.instead));
    if let Some(ending) = &failure.ending {
        lines.extend(wrap("Also:", ending));
    }
    lines.extend(wrap("Hint:", &failure.suspicion));
    if !failure.output.is_empty() {
        lines.push("\nThe end of the server's own output:".into());
        lines.extend(failure.output.iter().map(|line| format!("  | {line}")));
    }
    lines.join("\n")
}

/// Breaks `text` into lines that fit a terminal, with `label` in a margin of its own.
fn wrap(label: &str, text: &str) -> Vec<String> {
    let margin = if label.is_empty() { 0 } else { LABEL_WIDTH };
    let first = format!("{label:margin$}");
    let others = " ".repeat(margin);
    let options = textwrap::Options::new(TEXT_WIDTH)
        .initial_indent(&first)
        .subsequent_indent(&others);
    textwrap::wrap(text, options)
        .into_iter()
        .map(String::from)
        .collect()
}

/// Gradescope's `results.json`.
pub(crate) fn write_gradescope(results: &[Marked], mut out: impl Write) -> io::Result<()> {
    let mut tests = Vec::new();
    for result in results {
        let output = match &result.verdict {
            Verdict::Passed => format!("The server {}", result.check.rule),
            Verdict::Failed(failure) => explanation(result.check, failure),
            Verdict::Skipped(needed) => format!("This was skipped. It waits for {needed}."),
        };
        tests.push(json!({
            "name": result.check.name,
            "score": u8::from(result.has_passed()),
            "max_score": 1,
            "status": if result.has_passed() { "passed" } else { "failed" },
            "output": output,
            "output_format": "text",
        }));
    }
    let score = score(results);
    // Without these formats, Gradescope could show what a student's program printed as HTML.
    let all = json!({
        "score": score,
        "output": format!("Score: {score} of {}", results.len()),
        "output_format": "text",
        "test_output_format": "text",
        "tests": tests,
    });
    writeln!(out, "{all:#}")
}

/// A row for each submission, with its name, its score, and a 1 or a 0 for each of `checks`.
pub(crate) fn write_csv(
    checks: &[&Check],
    class: &[(String, Vec<Marked>)],
    out: impl Write,
) -> io::Result<()> {
    let mut sheet = Sheet::new(out);
    let mut header = vec!["submission", "score"];
    header.extend(checks.iter().map(|check| check.name));
    sheet.row(&header)?;
    for (name, results) in class {
        let score = score(results).to_string();
        let mut row = vec![name.as_str(), &score];
        row.extend(
            results
                .iter()
                .map(|result| if result.has_passed() { "1" } else { "0" }),
        );
        sheet.row(&row)?;
    }
    sheet.finish()
}
