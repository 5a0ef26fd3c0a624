//! `guessd gradebook`.

use strum::VariantArray;

use super::flags::{DataFlag, one_of};
use super::output::{OutputFlag, note};
use crate::lab::gradebook::{Export, Layout};

/// Print the results as CSV.
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Example:\n  guessd gradebook --format canvas --assignment \"Sockets lab\" \
                        --due 2027-02-01 --output upload.csv"
)]
pub(super) struct Gradebook {
    /// Every player's totals, or an upload of the students' best exam scores.
    #[arg(long, env = "GUESSD_FORMAT", default_value_t, ignore_case = true, value_parser = one_of(Layout::VARIANTS))]
    format: Layout,
    /// The assignment's title, for an upload.
    #[arg(long, env = "GUESSD_ASSIGNMENT", value_name = "TITLE")]
    assignment: Option<String>,
    /// What a perfect exam is worth in an upload [default: 10].
    #[arg(long, env = "GUESSD_POINTS", value_name = "N")]
    points: Option<String>,
    /// Count only attempts that began by then: a date, a local date and time, or RFC 3339.
    #[arg(long, env = "GUESSD_DUE", value_name = "TIME")]
    due: Option<String>,
    /// Only this student: a name or a roster ID.
    #[arg(long, env = "GUESSD_STUDENT", value_name = "WHO")]
    student: Option<String>,
    /// Only this section.
    #[arg(long, env = "GUESSD_SECTION", value_name = "NAME")]
    section: Option<String>,
    #[command(flatten)]
    output: OutputFlag,
    #[command(flatten)]
    data: DataFlag,
}

impl Gradebook {
    pub(super) fn run(self) -> anyhow::Result<()> {
        let Self {
            format: layout,
            assignment,
            points,
            due,
            student,
            section,
            output,
            data,
        } = self;
        let export = Export {
            layout,
            assignment,
            points,
            due,
            student,
            section,
        };
        let exported = export.run(&data.data_dir().read()?)?;
        exported.notes.iter().for_each(note);
        exported
            .why_empty
            .inspect(|why| note(format_args!("It has no rows, since {why}.")));
        output.write(&exported.csv, layout == Layout::Plain)
    }
}
