//! `guessd check`, on servers as students write them.

use std::path::Path;
use std::process::Stdio;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde_json::Value;

use crate::support::*;

#[path = "../servers/bugs.rs"]
#[expect(dead_code, reason = "only the benchmark sorts the servers by language")]
mod bugs;
use bugs::{BUGS, SOUND, Student};

const THREADS: &str = include_str!("../servers/threads.py");
/// This is for a run in which no reply is missing, so that it never has to pass.
const PATIENT: [&str; 2] = ["--timeout", "30s"];

/// Whether every check passed, and the report.
fn check(folder: &Folder, flags: &[&str], command: &[&str]) -> (bool, String) {
    let arguments = [&["check"], flags, &["--"], command].concat();
    let (has_passed, report, _) = outputs(&mut folder.program(GUESSD, &arguments), "");
    (has_passed, report)
}

/// The names of the checks that failed or were skipped.
fn lost(report: &str) -> String {
    let rows = report.lines().take_while(|line| !line.is_empty());
    let rows = rows.filter(|row| !row.starts_with("pass"));
    let names: Vec<_> = rows
        .filter_map(|row| row.split_whitespace().nth(1))
        .collect();
    names.join(" ")
}

fn assert_verdicts(students: &[Student], flags: &[&str]) {
    let wrong_report = |student: &Student| {
        let folder = Folder::new();
        let (has_passed, report) = check(&folder, flags, student.hand_in(&folder.path("")));
        let unwrapped = report.split_whitespace().collect::<Vec<_>>().join(" ");
        let is_right = lost(&report) == student.loses
            && unwrapped.contains(student.told)
            && has_passed == student.loses.is_empty();
        (!is_right).then(|| format!("{}:\n{report}\n", student.name))
    };
    // Most of a failing run is spent waiting, so several go on at once.
    let wrong: String = std::thread::scope(|scope| {
        let share = |first| {
            let mine = students.iter().skip(first).step_by(3);
            scope.spawn(move || mine.filter_map(wrong_report).collect::<String>())
        };
        let threads = [0, 1, 2].map(share);
        threads.map(|thread| thread.join().unwrap()).concat()
    });
    assert!(wrong.is_empty(), "{wrong}");
}

/// How many processes have `folder` as their working folder.
#[cfg(target_os = "linux")]
fn processes_in(folder: &Path) -> usize {
    let folder = folder.canonicalize().unwrap();
    let all = std::fs::read_dir("/proc").unwrap().flatten();
    all.filter(|entry| {
        entry
            .path()
            .join("cwd")
            .read_link()
            .is_ok_and(|cwd| cwd == folder)
    })
    .count()
}

#[test]
fn guessd_passes_whether_it_is_started_or_running() {
    let script = "exec \"$0\" serve --ephemeral --listen \"127.0.0.1:$1\"";
    let (has_passed, report) = check(&Folder::new(), &PATIENT, &["sh", "-c", script, GUESSD]);
    assert!(
        has_passed && report.ends_with("\nScore: 15 of 15\n"),
        "{report}"
    );

    let server = Guessd::serve(&[]);
    let address = server.addr.to_string();
    let connect = |more: &[&str]| {
        let arguments = [&["check", "--connect", &address], &PATIENT[..], more].concat();
        server.folder.run(&arguments, "")
    };
    assert!(connect(&[]).unwrap().ends_with("\nScore: 14 of 14\n"));
    assert_eq!(
        connect(&["--only", "cheating"]).unwrap(),
        "pass  cheating\n\nScore: 1 of 1\n"
    );
    assert!(
        connect(&["--only", "restart"])
            .unwrap_err()
            .contains("no --connect")
    );
}

#[test]
fn a_command_that_cannot_be_run_fails_the_greeting_and_the_rest_wait() {
    let (has_passed, report) = check(&Folder::new(), &[], &["./missing"]);
    assert!(!has_passed);
    assert!(report.starts_with("FAIL  greeting\nskip  line-ends       waits for greeting\n"));
    assert!(report.contains("could not be run") && report.ends_with("Score: 0 of 15\n"));
}

#[test]
fn no_timeout_is_too_long_and_no_variable_overrules_a_command() {
    let folder = Folder::new();
    let arguments = ["check", "--timeout", "500000000000y", "--", "false"];
    let mut command = folder.program(GUESSD, &arguments);
    command.env("GUESSD_CONNECT", "127.0.0.1:1");
    command.env("GUESSD_FORMAT", "canvas");
    let (_, report, errors) = outputs(&mut command, "");
    assert!(report.contains("ended before it listened"), "{errors}");
}

#[test]
#[ignore = "needs python3, java and cc"]
fn sound_servers_get_every_point() {
    assert_verdicts(SOUND, &PATIENT);
}

#[test]
#[ignore = "needs python3 and cc"]
fn a_bug_costs_only_its_own_points_and_is_named() {
    assert_verdicts(BUGS, &[]);
}

#[test]
#[ignore = "needs python3"]
fn the_readme_shows_a_real_report() {
    let folder = Folder::new();
    let student = BUGS.iter().find(|bug| bug.name == "drops the second line");
    let (_, report) = check(&folder, &[], student.unwrap().hand_in(&folder.path("")));
    let example = format!("python3 server.py\n{report}```");
    assert!(
        include_str!("../../README.md").contains(&example),
        "{report}"
    );
}

#[test]
#[ignore = "needs python3"]
fn the_starter_greets_and_no_more() {
    let starter = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/starter_server.py");
    let (_, report) = check(&Folder::new(), &PATIENT, &["python3", starter]);
    assert!(report.starts_with("pass  greeting\n"), "{report}");
    assert!(report.contains("\nevery-number failed.\n"), "{report}");
    assert!(report.ends_with("Score: 1 of 15\n"), "{report}");
}

#[test]
#[ignore = "needs python3"]
fn a_server_on_ipv6_alone_is_told_so() {
    if std::net::TcpListener::bind("[::1]:0").is_err() {
        return eprintln!("This computer has no IPv6, so that was not tested.");
    }
    let source = THREADS.replace("socket.socket()", "socket.socket(socket.AF_INET6)");
    let source = source.replace("127.0.0.1", "::1");
    let (_, report) = check(&Folder::new(), &[], &["python3", "-c", &source]);
    assert!(report.contains("only on IPv6"), "{report}");
}

#[test]
#[ignore = "needs python3"]
fn what_a_server_prints_or_sends_stays_text() {
    let source = THREADS.replace(
        "client.send(PROMPT)",
        r"print('\x1b[2J<b>\x9b\u202e'); client.send('\x1b[31m<script>\x07?')",
    );
    let command = ["python3", "-c", &source];
    let (_, text) = check(&Folder::new(), &PATIENT, &command);
    let (_, json) = check(&Folder::new(), &["--format", "gradescope"], &command);
    let json: Value = serde_json::from_str(&json).unwrap();
    for shown in [&text, json["tests"][0]["output"].as_str().unwrap()] {
        assert!(shown.contains(r#""\x1b[31m<script>\x07?\r\n""#), "{shown}");
        assert!(shown.contains(r"| \u{1b}[2J<b>\u{9b}\u{202e}"), "{shown}");
        assert!(shown.is_ascii() && !shown.contains(['\x1b', '\x07', '\r']));
    }
    assert_eq!(json["score"], 0);
    assert_eq!(json["output_format"], "text");
    assert_eq!(json["tests"].as_array().unwrap().len(), 15);
    assert_eq!(json["tests"][1]["name"], "line-ends");
    assert_eq!(json["tests"][1]["status"], "failed");
    assert_eq!(json["tests"][1]["max_score"], 1);
}

#[test]
#[ignore = "needs python3"]
fn a_class_gets_a_row_each_whatever_its_folders_hold() {
    let folder = Folder::new();
    let with_lf = BUGS.iter().find(|bug| bug.name == "ends lines with LF");
    let command = SOUND[0].hand_in(&folder.path("class/Doe, Jo"));
    with_lf.unwrap().hand_in(&folder.path("class/=1+1\x1b"));
    for empty in ["class/empty", "class/.git"] {
        std::fs::create_dir(folder.path(empty)).unwrap();
    }
    let arguments = [
        &["check", "--each", "class"],
        &PATIENT[..],
        &["--"],
        command,
    ]
    .concat();
    let (has_passed, csv, progress) = outputs(&mut folder.program(GUESSD, &arguments), "");

    assert!(!has_passed);
    assert!(
        progress.contains("[3/3] ")
            && progress.contains("] empty: 0 of 15\n    greeting: Expected: ")
    );
    assert!(!progress.contains('\x1b'));
    let cells = |row: &Row| {
        ["submission", "score", "greeting", "line-ends"].map(|title| row[title].clone())
    };
    let table: Vec<_> = rows(&csv).iter().map(cells).collect();
    let expected = [
        [r"'=1+1\u{1b}", "14", "1", "0"],
        ["Doe, Jo", "15", "1", "1"],
        ["empty", "0", "0", "0"],
    ];
    assert_eq!(table, expected);
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs python3"]
fn a_server_that_makes_itself_a_daemon_passes_and_is_ended() {
    let folder = Folder::new();
    let source = format!("import os\nif os.fork(): os._exit(0)\nos.setsid()\n{THREADS}");
    let (has_passed, report) = check(&folder, &PATIENT, &["python3", "-c", &source]);
    assert!(has_passed, "{report}");
    eventually(|| processes_in(&folder.path("")) == 0);
}

#[test]
#[cfg(target_os = "linux")]
fn nothing_outlives_a_check_that_is_interrupted() {
    for signal in [Signal::SIGINT, Signal::SIGTERM] {
        let folder = Folder::new();
        let script = "trap '' TERM INT; setsid sleep 100 & sleep 100 & echo >ready; wait";
        let mut command = folder.program(GUESSD, &["check", "--", "sh", "-c", script]);
        let mut checker = Process(command.stdout(Stdio::null()).spawn().unwrap());
        eventually(|| folder.path("ready").exists());
        assert!(processes_in(&folder.path("")) >= 4);

        kill(Pid::from_raw(checker.0.id() as i32), signal).unwrap();
        assert_eq!(checker.wait().code(), Some(130));
        eventually(|| processes_in(&folder.path("")) == 0);
    }
}
