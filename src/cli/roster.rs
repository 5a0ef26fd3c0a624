//! `guessd roster`: enrol a class, replace codes, or remove a player.
//!
//! `lab` reads the roster and works out the changes, and the store applies them.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use encoding_rs::Encoding;

use super::codes::issue_codes;
use super::flags::DataFlag;
use super::output::{OutputFlag, note};
use super::workbook;
use crate::lab::roster::{self, Hints, MAX_FILE_BYTES, MAX_FILE_MIB};
use crate::lab::{self, enrol};
use crate::store::lab::Change;

/// Import a class list, replace login codes, or remove a player.
#[derive(Debug, clap::Subcommand)]
#[command(after_help = "Example:\n  guessd roster import class.csv --output codes.csv")]
pub(super) enum RosterCommand {
    Import(Import),
    Reset(Reset),
    Remove(Remove),
    #[command(hide = true)]
    Convert(workbook::Convert),
}

/// Enrol the new students in a file, and print their codes. Codes are shown only once.
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  guessd roster import class.csv --output codes.csv")]
pub(super) struct Import {
    /// The class list: a CSV file, a workbook, or one name on each line. Give - to read standard
    /// input.
    file: PathBuf,
    /// The sheet to read, if a workbook has several.
    #[arg(long, env = "GUESSD_SHEET", value_name = "NAME")]
    sheet: Option<String>,
    /// The title of the column of names. Give it twice for the surname, then the first name.
    #[arg(long, env = "GUESSD_NAME_COLUMN", value_name = "TITLE")]
    name_column: Vec<String>,
    /// The title of the column of IDs.
    #[arg(long, env = "GUESSD_ID_COLUMN", value_name = "TITLE")]
    id_column: Option<String>,
    /// The title of the column of usernames.
    #[arg(long, env = "GUESSD_LOGIN_COLUMN", value_name = "TITLE")]
    login_column: Option<String>,
    /// The title of the column of sections.
    #[arg(long, env = "GUESSD_SECTION_COLUMN", value_name = "TITLE")]
    section_column: Option<String>,
    /// The file's encoding, such as windows-1252, if it is not UTF-8 and has no byte-order mark.
    #[arg(long, env = "GUESSD_ENCODING", value_name = "LABEL", value_parser = encoding)]
    encoding: Option<&'static Encoding>,
    /// Let the file correct the name or the IDs of a student who is already enrolled.
    // This flag has no variable, because one that was left set would rename students unasked.
    #[arg(long)]
    rename: bool,
    #[command(flatten)]
    output: OutputFlag,
    #[command(flatten)]
    data: DataFlag,
}

/// Print a new code for one player or for all students. The old codes stop working.
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  guessd roster reset \"Jane Doe\"")]
pub(super) struct Reset {
    /// The player's name, or their ID from the roster.
    #[arg(required_unless_present = "all")]
    who: Option<String>,
    /// Replace every student's code. Use this if the file of codes is lost.
    // This flag has no variable, because one that was left set would replace every code.
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    output: OutputFlag,
    #[command(flatten)]
    data: DataFlag,
}

/// Take a player out of the class. A student's results come back if they are imported again.
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  guessd roster remove \"Jane Doe\"")]
pub(super) struct Remove {
    /// The player's name, or their ID from the roster.
    who: String,
    #[command(flatten)]
    data: DataFlag,
}

fn encoding(label: &str) -> Result<&'static Encoding, &'static str> {
    Encoding::for_label_no_replacement(label.as_bytes())
        .ok_or("give a label such as windows-1252, windows-1250, macintosh or shift_jis")
}

impl RosterCommand {
    pub(super) fn run(self) -> Result<()> {
        match self {
            Self::Import(import) => {
                let context = format!("nobody was enrolled from {}", import.file.display());
                import.run().context(context)
            }
            Self::Reset(reset) => reset.run(),
            Self::Remove(remove) => remove.run(),
            Self::Convert(convert) => convert.run(),
        }
    }
}

impl Import {
    fn run(self) -> Result<()> {
        ensure!(
            self.name_column.len() <= 2,
            "give --name-column once, or twice for surname and first name"
        );
        let mut bytes = read_input(&self.file)?;
        if lab::workbook::is_workbook(&bytes) {
            bytes = workbook::to_csv(&bytes, self.sheet.as_deref())?;
        }
        let hints = Hints {
            encoding: self.encoding,
            name_columns: self.name_column,
            id_column: self.id_column,
            login_column: self.login_column,
            section_column: self.section_column,
        };
        let roster = roster::read(&bytes, &hints)?;

        let store = self.data.data_dir().open_or_create()?;
        let version = store.class_version()?;
        let players = store.standings()?;
        let (changes, notes) = enrol::import(&players, &roster, self.rename)?;
        issue_codes(&store, version, &changes, &self.output)?;
        for text in notes {
            note(text);
        }
        Ok(())
    }
}

/// Reads the whole of a file, or of standard input if the name is `-`.
fn read_input(file: &Path) -> Result<Vec<u8>> {
    let input: Box<dyn Read> = if file.as_os_str() == "-" {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(file)?)
    };
    let mut bytes = Vec::new();
    // One byte past the limit is enough to show that the input is too large.
    input.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    ensure!(
        bytes.len() as u64 <= MAX_FILE_BYTES,
        "it is over {MAX_FILE_MIB} MiB; import it in parts"
    );
    Ok(bytes)
}

impl Reset {
    fn run(self) -> Result<()> {
        ensure!(
            self.all != self.who.is_some(),
            "give either a name or an ID, or --all"
        );
        let store = self.data.data_dir().open()?;
        let version = store.class_version()?;
        let chosen = match &self.who {
            Some(who) => {
                let player = lab::find(&store, who, |player| !player.removed)?;
                let name = player.student.name.as_str();
                ensure!(!player.removed, "{name:?} was removed from the class");
                vec![player]
            }
            None => {
                let mut players = store.standings()?;
                players.retain(|player| player.enrolled && !player.removed);
                players
            }
        };
        let changes: Vec<_> = chosen
            .into_iter()
            .map(|player| Change::new_code(Some(player.login.player), player.student))
            .collect();
        issue_codes(&store, version, &changes, &self.output)
    }
}

impl Remove {
    fn run(self) -> Result<()> {
        let store = self.data.data_dir().open()?;
        let player = lab::find(&store, &self.who, |_| true)?;
        store.remove(&player)?;
        let after = if player.enrolled {
            "Their results come back if they are imported again"
        } else {
            "The name is free again"
        };
        let name = player.student.name.as_str();
        note(format_args!("Removed {name:?}. {after}."));
        Ok(())
    }
}
