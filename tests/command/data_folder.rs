//! What happens to a data folder in a long term: it is moved, restored, locked or read-only.

use std::fs;
use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::process::Stdio;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use crate::board::Web;
use crate::student::Program;
use crate::support::*;

pub(crate) fn shell(folder: &Folder, script: &str) -> Result<String, String> {
    run(&mut folder.program("sh", &["-c", script, GUESSD]), "")
}

fn contents(folder: &Folder, name: &str) -> Vec<(std::path::PathBuf, Vec<u8>)> {
    let files = fs::read_dir(folder.path(name))
        .unwrap()
        .map(|file| file.unwrap().path());
    let mut files: Vec<_> = files
        .map(|path| (path.clone(), fs::read(path).unwrap()))
        .collect();
    files.sort();
    files
}

#[tokio::test]
async fn no_result_is_announced_once_the_folder_is_gone() {
    for (script, can_rescue) in [
        ("rm -r guessd-data", true),
        (
            "cp -a guessd-data copy && rm -r guessd-data && mv copy guessd-data",
            true,
        ),
        ("\"$0\" backup copy && cp copy/* guessd-data", false),
    ] {
        let mut server = Guessd::serve(&["--web", "127.0.0.1:0"]);
        let (web, mut ada) = (Web::of(&mut server), server.connect().await);
        register(&mut ada, "Ada").await;
        Program::Overflows.sit(&mut ada).await;
        send(&mut ada, "/exam").await;
        shell(&server.folder, script).unwrap();
        let reply = send(&mut ada, "x").await;
        assert_eq!(
            (reply.error(), reply.after("Point")),
            (Some("storage"), None),
            "{script}"
        );
        assert_eq!(web.request("/healthz", "").status(), 503);
        assert!(web.text("/healthz", "").contains("the data folder was"));
        assert!(web.metric("guessd_storage_failures_total") > 0);
        eventually(|| server.log().contains("the data folder was"));
        if can_rescue {
            assert!(web.text("/", &web.cookie()).contains("the data folder was"));
            assert!(
                web.text("/gradebook.csv", &web.cookie())
                    .contains("\nAda,,9,")
            );
        } else {
            server.stop(Signal::SIGTERM);
            assert_eq!(server.folder.gradebook()[0]["exam_best"], "9");
        }
    }
}

#[test]
fn an_idle_server_notices_a_move_and_the_move_back() {
    let mut server = Guessd::serve(&["--web", "127.0.0.1:0"]);
    let web = Web::of(&mut server);
    for (script, status) in [("mv guessd-data moved", 503), ("mv moved guessd-data", 200)] {
        shell(&server.folder, script).unwrap();
        eventually(|| web.request("/healthz", "").status() == status);
    }
}

#[tokio::test]
async fn a_hangup_stops_the_server_in_order_unless_it_is_ignored() {
    let mut server = Guessd::serve(&["--web", "127.0.0.1:0"]);
    let mut ada = server.connect().await;
    register(&mut ada, "Ada").await;
    assert!(server.stop(Signal::SIGHUP).success());
    assert_eq!(ada.read().await.unwrap().goodbye(), Some("shutdown"));
    assert!(
        fs::read(server.folder.path("guessd-data/guessd.db-wal"))
            .unwrap_or_default()
            .is_empty()
    );

    let server = Folder::new().serve_after("trap '' HUP", &[]);
    kill(Pid::from_raw(server.pid()), Signal::SIGHUP).unwrap();
    for _ in 0..20 {
        assert_still_serves(server.addr).await;
    }
}

#[test]
fn a_first_start_that_fails_says_why_and_spoils_nothing() {
    let folder = Folder::new();
    let error = shell(
        &folder,
        "ulimit -f 0; exec \"$0\" serve --listen 127.0.0.1:0",
    )
    .unwrap_err();
    assert!(error.contains("file-size limit"), "{error}");
    folder.serve(&[]);
}

#[test]
fn reading_changes_no_file_even_of_an_older_format() {
    let folder = crate::storage::format_1();
    folder
        .database()
        .execute_batch("PRAGMA journal_mode = WAL")
        .unwrap();
    let before = contents(&folder, "guessd-data");
    shell(
        &folder,
        "\"$0\" gradebook && \"$0\" history 007 && \"$0\" backup copy",
    )
    .unwrap();
    assert!(contents(&folder, "guessd-data") == before);

    let older_server = fs::File::create(folder.path("guessd-data/guessd.lock")).unwrap();
    older_server.lock().unwrap();
    assert!(folder.import("Bob\n").unwrap_err().contains("older guessd"));
    assert_eq!(folder.gradebook().len(), 2);
}

#[test]
fn another_users_folder_can_be_used_and_a_read_only_one_read() {
    let folder = Folder::new();
    folder.import("Ada\n").unwrap();
    let script =
        "cp \"$0\" guessd && \"$0\" backup copy && chmod -R a=rX copy && mkdir -m 777 shared";
    shell(&folder, script).unwrap();
    fs::set_permissions(folder.path(""), PermissionsExt::from_mode(0o755)).unwrap();
    let as_user = |args: &[&str]| {
        let mut command = folder.program("./guessd", args);
        // Root may write anywhere.
        if nix::unistd::geteuid().is_root() {
            command.uid(65534).gid(65534);
        }
        command
    };
    assert!(
        run(&mut as_user(&["gradebook", "--data-dir", "copy"]), "")
            .unwrap()
            .contains("Ada")
    );
    run(
        &mut as_user(&["roster", "import", "-", "--data-dir", "shared"]),
        "Bob\n",
    )
    .unwrap();
    let mut serve = as_user(&["serve", "--data-dir", "copy", "--web", "127.0.0.1:0"]);
    let mut server = Guessd::start(serve.stderr(Stdio::null()), &folder);
    let web = Web::of(&mut server);
    let page = web.text("/", &web.cookie());
    assert!(page.contains("Ada") && page.contains("read"), "{page}");
    assert_eq!(web.request("/healthz", "").status(), 503);
    shell(&folder, "chmod -R u+w copy").unwrap();
}

#[test]
fn codes_that_nobody_saw_are_said_to_be_lost_or_void() {
    let folder = Folder::new();
    let closed = &mut folder.program("sh", &["-c", "\"$0\" roster import - >&-", GUESSD]);
    assert!(outputs(closed, "Ada\n").2.contains("reset --all"));

    // More codes than a pipe holds, so that the import is still writing them when it is stopped.
    let roster: String = (0..9000)
        .map(|number| format!("Player {number}\n"))
        .collect();
    fs::write(folder.path("class.txt"), roster).unwrap();
    let mut import = folder.program(GUESSD, &["roster", "import", "class.txt"]);
    let mut import = Process(
        import
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap(),
    );
    import
        .0
        .stdout
        .as_mut()
        .unwrap()
        .read_exact(&mut [0])
        .unwrap();
    kill(Pid::from_raw(import.0.id() as i32), Signal::SIGINT).unwrap();
    assert!(!import.wait().success());
    let said = std::io::read_to_string(import.0.stderr.take().unwrap()).unwrap();
    assert!(
        said.contains("void") && said.contains("reset --all"),
        "{said}"
    );
    assert_eq!(folder.gradebook().len(), 1);
}
