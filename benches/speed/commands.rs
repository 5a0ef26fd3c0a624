//! The subcommands and the library, by the clock.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use crate::median;
use crate::server::{GUESSD, enrol, run, scratch};

const SIZES: [usize; 3] = [30, 10_000, 100_000];

fn millis<T>(mut work: impl FnMut() -> T) -> f64 {
    median((0..3).map(|_| {
        let start = Instant::now();
        work();
        start.elapsed().as_secs_f64() * 1e3
    }))
}

fn start_up(folder: &Path) {
    let mut serve = Command::new(GUESSD);
    serve
        .args(["serve", "--listen", "127.0.0.1:0"])
        .current_dir(folder)
        .stdout(Stdio::piped());
    let mut server = serve.spawn().unwrap();
    BufReader::new(server.stdout.take().unwrap())
        .lines()
        .next()
        .unwrap()
        .unwrap();
    server.kill().unwrap();
    server.wait().unwrap();
}

/// Writes the cells of `class.csv` to `class.xlsx`.
fn save_as_workbook(folder: &Path) {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    let sheet = workbook.add_worksheet();
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .from_path(folder.join("class.csv"))
        .unwrap();
    for (row, cells) in (0..).zip(reader.records()) {
        sheet.write_row(row, 0, &cells.unwrap()).unwrap();
    }
    workbook.save(folder.join("class.xlsx")).unwrap();
}

pub(crate) fn all() {
    println!("\ncommands: ms for {SIZES:?} students, or rounds of `play`");
    let classes = SIZES.map(|size| {
        let folder = scratch();
        enrol(folder.path(), size);
        save_as_workbook(folder.path());
        fs::write(folder.path().join("answers"), "correct\nyes\n".repeat(size)).unwrap();
        (size, folder)
    });
    let row = |name: &str, work: &dyn Fn(usize, &Path)| {
        let times = classes
            .each_ref()
            .map(|(size, folder)| millis(|| work(*size, folder.path())));
        println!(
            "  {name:<34}{}",
            times.map(|time| format!("{time:>11.1}")).concat()
        );
    };
    row("roster import", &|size, _| {
        drop(enrol(scratch().path(), size))
    });
    row("roster import, as .xlsx", &|_, folder| {
        let workbook = folder.join("class.xlsx");
        let import = ["roster", "import", workbook.to_str().unwrap()];
        run(scratch().path(), &import, Stdio::null());
    });
    row("history, by a name", &|_, folder| {
        run(folder, &["history", "ana soder7919"], Stdio::null());
    });
    for command in [
        "roster import class.csv",
        "gradebook",
        "gradebook --format canvas --assignment A",
        "history 17",
        "roster reset 17",
        "play",
    ] {
        let name = if command.starts_with("roster import") {
            "roster import, again"
        } else {
            &command[..command.len().min(25)]
        };
        row(name, &|_, folder| {
            let answers = File::open(folder.join("answers")).unwrap();
            run(
                folder,
                &command.split(' ').collect::<Vec<_>>(),
                answers.into(),
            );
        });
    }
    row("backup", &|_, folder| {
        drop(run(
            folder,
            &["backup", scratch().path().to_str().unwrap()],
            Stdio::null(),
        ))
    });
    row("serve, to the ready line", &|_, folder| start_up(folder));
    let hundred = millis(|| (0..100).for_each(|_| guessd::Server::start().unwrap().stop()));
    println!(
        "  {:<34}{:>11.2}",
        "embedded server, start and stop",
        hundred / 100.0
    );
}
