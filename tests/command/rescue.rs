//! Getting the grades back after a crash, or from a disk that is full.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use nix::sys::signal::Signal;

use crate::data_folder::shell;
use crate::support::*;

/// With this limit, no file can be written, as on a full disk. A pipe still can.
const FULL_DISK: &str = "ulimit -f 0";

fn class_of(size: usize) -> String {
    (0..size).map(|seat| format!("Player {seat}\n")).collect()
}

/// Makes `backup-week-3` and serves it once. The live server then stores more, and crashes. The
/// gradebook at the time of the backup is returned too.
fn crash_after_a_served_backup() -> (Folder, Vec<Row>) {
    let folder = Folder::new();
    folder.import(class_of(300)).unwrap();
    folder.run(&["backup", "backup-week-3"], "").unwrap();
    let backed_up = folder.gradebook();
    let mut looked_at = folder.serve(&["--data-dir", "backup-week-3"]);
    assert!(looked_at.stop(Signal::SIGTERM).success());

    folder.import(class_of(600)).unwrap();
    let mut live = folder.serve(&[]);
    let code = &folder.import("Late\n").unwrap()[0]["code"];
    exchange_text(live.addr, &format!("/login {code}\n/exam\n"));
    live.stop(Signal::SIGKILL);
    (folder, backed_up)
}

#[test]
fn a_backup_that_has_been_served_can_be_copied_over_a_crashed_folder() {
    let (folder, backed_up) = crash_after_a_served_backup();
    shell(&folder, "cp backup-week-3/* guessd-data/").unwrap();
    assert_eq!(folder.gradebook(), backed_up);
    let _server = folder.serve(&[]);
    assert_eq!(folder.gradebook(), backed_up);
}

#[test]
fn a_backup_that_has_lost_its_empty_wal_is_never_mixed_with_a_crashed_folder() {
    let (folder, _) = crash_after_a_served_backup();
    // guessd 0.2.0 let SQLite delete that file, and other programs that open the database still do.
    fs::remove_file(folder.path("backup-week-3/guessd.db-wal")).unwrap();
    shell(&folder, "cp backup-week-3/* guessd-data/").unwrap();
    for args in [
        &["gradebook"][..],
        &["history", "Late"],
        &["backup", "copy"],
        &["serve", "--listen", "127.0.0.1:0"],
    ] {
        assert!(
            folder
                .run(args, "")
                .unwrap_err()
                .contains("no longer fit together")
        );
    }
}

#[test]
fn the_guides_restore_keeps_the_old_folder_and_also_works_without_one() {
    let guide = include_str!("../../docs/teaching.md");
    let mut blocks = guide.split("```");
    let restore = blocks
        .find(|block| block.contains("mv guessd-data"))
        .unwrap();
    let script = format!(
        "set -e; guessd() {{ \"$0\" \"$@\"; }}; {}",
        &restore["sh\n".len()..]
    );

    let (folder, backed_up) = crash_after_a_served_backup();
    shell(&folder, &script).unwrap();
    assert_eq!(folder.gradebook(), backed_up);
    let replaced = shell(
        &folder,
        "\"$0\" gradebook --data-dir guessd-data-replaced-*",
    )
    .unwrap();
    assert!(replaced.contains("\nLate,,0,1,"));

    fs::remove_dir_all(folder.path("guessd-data")).unwrap();
    shell(&folder, &script).unwrap();
    assert_eq!(folder.gradebook(), backed_up);
}

#[test]
fn on_a_full_disk_the_grades_can_be_read_after_a_failed_start_or_a_crash() {
    let folder = Folder::new();
    folder.import("Ada\n").unwrap();
    let gradebook = || shell(&folder, &format!("{FULL_DISK}; \"$0\" gradebook")).unwrap();
    let serve = format!("{FULL_DISK}; \"$0\" serve --listen 127.0.0.1:0");

    shell(&folder, &serve).unwrap_err();
    assert!(gradebook().contains("\nAda,"));

    let mut server = folder.serve(&[]);
    folder.import("Bob\n").unwrap();
    server.stop(Signal::SIGKILL);
    assert!(gradebook().contains("\nBob,"));
    shell(&folder, &serve).unwrap_err();
    assert!(gradebook().contains("\nBob,"));

    folder.run(&["backup", "copy"], "").unwrap();
    let copied = folder.run(&["gradebook", "--data-dir", "copy"], "");
    assert_eq!(copied.unwrap(), gradebook());
}

#[test]
fn an_export_that_does_not_fit_on_the_disk_leaves_the_last_one_whole() {
    let folder = Folder::new();
    folder.import(class_of(300)).unwrap();
    let export = "\"$0\" gradebook --output results.csv";
    shell(&folder, export).unwrap();
    let last = fs::read(folder.path("results.csv")).unwrap();

    let error = shell(&folder, &format!("ulimit -f 1; {export}")).unwrap_err();
    assert!(error.contains("cannot write results.csv"), "{error}");
    assert_eq!(fs::read(folder.path("results.csv")).unwrap(), last);
    let files = shell(&folder, "ls -A").unwrap();
    assert_eq!(files, "guessd-data\nresults.csv\n");
}

#[test]
fn an_export_is_private_unless_it_replaces_a_file_that_was_not() {
    let folder = Folder::new();
    folder.import("Ada\n").unwrap();
    let script = "echo old > old.csv; chmod 640 old.csv; ln -s old.csv link.csv
        for file in new.csv link.csv /dev/stdout; do \"$0\" gradebook --output $file; done";
    assert!(shell(&folder, script).unwrap().contains("\nAda,"));
    for (name, mode) in [("new.csv", 0o600), ("old.csv", 0o640)] {
        let path = folder.path(name);
        assert!(fs::read_to_string(&path).unwrap().contains("\nAda,"));
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, mode);
    }
}
