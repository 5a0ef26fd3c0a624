//! `guessd check`, by the clock. The checker and the servers that it starts share both cores.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use crate::median;
use crate::server::{GUESSD, scratch};

#[path = "../../tests/servers/bugs.rs"]
#[expect(dead_code, reason = "only the tests read what each server is told")]
mod bugs;
use bugs::{BUGS, SOUND, Student};

const SUBMISSIONS: usize = 80;
/// The server that counts up takes one line for each number up to the secret. `every-number` asks
/// for 1 to 100, and then for both ends 12 more times. Each round ends with one more line, a no.
const LINES_OF_COUNTING_UP: usize = 5050 + 12 * 101 + 124;

fn seconds(folder: &Path, flags: &[&str], command: &[&str]) -> f64 {
    let mut check = Command::new("taskset");
    check.args(["-c", "0,1", GUESSD, "check"]).args(flags);
    check.arg("--").args(command).current_dir(folder);
    let start = Instant::now();
    let output = check.output().unwrap();
    assert!(!output.stdout.is_empty());
    start.elapsed().as_secs_f64()
}

fn seconds_for(student: &Student, flags: &[&str], runs: usize) -> f64 {
    let folder = scratch();
    let command = student.hand_in(folder.path());
    median((0..runs).map(|_| seconds(folder.path(), flags, command)))
}

/// A class whose submissions go round and round through the Python servers among `students`.
fn seconds_for_class(students: &[Student]) -> f64 {
    let folder = scratch();
    let in_python = students.iter().filter(|student| student.is_python());
    let mut command: &[&str] = &[];
    for (number, student) in in_python.cycle().take(SUBMISSIONS).enumerate() {
        command = student.hand_in(&folder.path().join(number.to_string()));
    }
    seconds(folder.path(), &["--each", "."], command)
}

pub(crate) fn all() {
    let row = |name: &str, figure: f64| println!("  {name:<34}{figure:>11.2}");
    println!("\ncheck: seconds");
    for student in &SOUND[..4] {
        row(student.name, seconds_for(student, &[], 3));
    }
    for student in BUGS {
        row(student.name, seconds_for(student, &[], 1));
    }
    row("80 sound submissions", seconds_for_class(&SOUND[..2]));
    row("80 broken submissions", seconds_for_class(BUGS));

    let counts_up = SOUND.iter().find(|student| student.name == "counts up");
    let time = seconds_for(counts_up.unwrap(), &["--only", "every-number"], 3);
    row(
        "ms a line, with the server's work",
        time * 1e3 / LINES_OF_COUNTING_UP as f64,
    );
}
