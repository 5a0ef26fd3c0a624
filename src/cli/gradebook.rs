//! `guessd gradebook`: prints the results as CSV.
//!
//! The flags are passed to [`Export`] as they were typed, and it checks them. The board's download
//! uses the same `Export`, so both accept and refuse the same things.

use anyhow::anyhow;
use strum::VariantArray;

use super::flags::{DataFlag, one_of};
use super::output::{OutputFlag, note};
use crate::lab::gradebook::{Export, Layout, Mismatch};

/// Print the grades as CSV, to read or to upload to Canvas or Moodle.
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  \
    guessd gradebook --format canvas --assignment \"Sockets lab\" \
    --due 2027-02-01 --output upload.csv")]
pub(super) struct Gradebook {
    /// Choose plain to read every player's totals, or canvas or moodle to upload exam scores.
    #[arg(long, env = "GUESSD_FORMAT", default_value_t, ignore_case = true)]
    #[arg(value_parser = one_of(Layout::VARIANTS))]
    format: Layout,
    /// The title of the assignment in Canvas or Moodle.
    #[arg(long, env = "GUESSD_ASSIGNMENT", value_name = "TITLE")]
    assignment: Option<String>,
    /// How many points a perfect exam is worth in Canvas or Moodle [default: 10].
    #[arg(long, env = "GUESSD_POINTS", value_name = "N")]
    points: Option<String>,
    /// Count only attempts that began at this time or later. A date alone means the start of that
    /// day.
    #[arg(long, env = "GUESSD_FROM", value_name = "TIME")]
    from: Option<String>,
    /// Count only attempts that began by the end of this day or minute, such as 2027-02-01 or
    /// "2027-02-01 17:00[America/Chicago]". Without a zone, this computer's own is used.
    #[arg(long, env = "GUESSD_DUE", value_name = "TIME")]
    due: Option<String>,
    /// Print only the student with this name or ID.
    #[arg(long, env = "GUESSD_STUDENT", value_name = "WHO")]
    student: Option<String>,
    /// Print only the students in this section.
    #[arg(long, env = "GUESSD_SECTION", value_name = "NAME")]
    section: Option<String>,
    #[command(flatten)]
    output: OutputFlag,
    #[command(flatten)]
    data: DataFlag,
}

impl Gradebook {
    pub(super) fn run(self) -> anyhow::Result<()> {
        let export = Export {
            layout: self.format,
            assignment: self.assignment,
            points: self.points,
            from: self.from,
            due: self.due,
            student: self.student,
            section: self.section,
        };
        // The store is closed before anything is printed. While it is open, a server may have to
        // wait to start, and the reader of the output may be slow.
        let exported = {
            let store = self.data.data_dir().read()?;
            export.run(&store).map_err(name_the_flag)?
        };
        for text in &exported.notes {
            note(text);
        }
        if let Some(why) = exported.why_empty {
            note(format_args!("It has no rows, since {why}."));
        }
        let for_excel = export.layout == Layout::Plain;
        self.output.write(&exported.csv, for_excel)
    }
}

/// Adds the flag that cures the error, if there is one.
fn name_the_flag(error: anyhow::Error) -> anyhow::Error {
    match error.downcast_ref() {
        Some(Mismatch::NoTitle) => anyhow!("{error}; add --assignment TITLE"),
        Some(Mismatch::NotAnUpload) => anyhow!("{error}; add --format canvas or moodle"),
        None => error,
    }
}
