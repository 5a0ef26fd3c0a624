//! A server under measurement: a process on a core of its own.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use tempfile::TempDir;

pub(crate) const GUESSD: &str = env!("CARGO_BIN_EXE_guessd");

pub(crate) fn keep_off_the_servers_core() {
    let pin = Command::new("taskset")
        .args(["-pc", "1", &std::process::id().to_string()])
        .output();
    assert!(
        pin.is_ok_and(|pin| pin.status.success()),
        "taskset and cores 0 and 1 are needed"
    );
}

/// On the build's disk, since the system's temporary folder may be memory.
pub(crate) fn scratch() -> TempDir {
    tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap()
}

fn free_port() -> u16 {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.local_addr().unwrap().port()
}

pub(crate) struct Server {
    pub(crate) port: u16,
    /// This is 0 unless the server was started with `with_browsers`.
    pub(crate) browser_port: u16,
    process: Child,
    folder: TempDir,
}

impl Server {
    /// Runs `command`, in which `PORT` is filled in, with its output in a file.
    pub(crate) fn start(command: &str) -> Option<Self> {
        // The peers cannot report a port of their own choosing.
        let port = free_port();
        let folder = scratch();
        let log = File::options()
            .append(true)
            .create(true)
            .open(folder.path().join("log"))
            .unwrap();
        let process = Command::new("taskset")
            .args([
                "-c",
                "0",
                "sh",
                "-c",
                &format!("exec env {}", command.replace("PORT", &port.to_string())),
            ])
            .env("GUESSD", GUESSD)
            .env("BENCH", std::env::current_exe().unwrap())
            .env_remove("RUST_LOG")
            .current_dir(&folder)
            .stdout(log.try_clone().unwrap())
            .stderr(log)
            .spawn()
            .unwrap();
        let mut server = Self {
            port,
            browser_port: 0,
            process,
            folder,
        };
        while server.process.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_millis(20));
            if let Ok(mut probe) = TcpStream::connect(("127.0.0.1", port)) {
                // memcached increments only a counter that exists.
                if command.starts_with("memcached") {
                    probe.write_all(b"set turns 0 0 1\r\n0\r\n").unwrap();
                    BufReader::new(probe).lines().next();
                }
                return Some(server);
            }
        }
        None
    }

    pub(crate) fn guessd(flags: &str) -> Self {
        Self::start(&format!(
            "\"$GUESSD\" serve --listen 127.0.0.1:PORT {flags}"
        ))
        .unwrap()
    }

    pub(crate) fn with_browsers() -> Self {
        let port = free_port();
        let mut server = Self::guessd(&format!("--listen-http 127.0.0.1:{port}"));
        server.browser_port = port;
        server
    }

    /// Enrols a class, and returns a `/login` line for each student.
    pub(crate) fn enrol(&self, students: usize) -> Vec<String> {
        let codes = enrol(self.folder.path(), students);
        codes
            .lines()
            .skip(1)
            .map(|row| format!("/login {}\n", row.rsplit(',').nth(2).unwrap()))
            .collect()
    }

    pub(crate) fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub(crate) fn cpu_micros(&self) -> f64 {
        let threads = fs::read_dir(format!("/proc/{}/task", self.process.id()))
            .unwrap()
            .flatten();
        threads
            .map(|thread| field(&thread.path().join("schedstat"), 0) / 1e3)
            .sum()
    }

    pub(crate) fn resident_bytes(&self) -> f64 {
        field(format!("/proc/{}/statm", self.process.id()).as_ref(), 1) * 4096.0
    }

    /// Keeps a long run from filling the disk.
    pub(crate) fn empty_log(&self) {
        File::create(self.folder.path().join("log")).unwrap();
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// Imports a Canvas export of that many students, and returns their codes as CSV.
pub(crate) fn enrol(folder: &Path, students: usize) -> String {
    let row = |n| {
        format!(
            "\"Söder{}, Ana\",{n},s{n:07},ana{n},Lab {}\n",
            n * 7919 % 100_003,
            n % 9
        )
    };
    let rows: String = (0..students).map(row).collect();
    fs::write(
        folder.join("class.csv"),
        format!("Student,ID,SIS User ID,SIS Login ID,Section\n{rows}"),
    )
    .unwrap();
    run(folder, &["roster", "import", "class.csv"], Stdio::null())
}

pub(crate) fn run(folder: &Path, args: &[&str], input: Stdio) -> String {
    let output = Command::new(GUESSD)
        .args(args)
        .current_dir(folder)
        .stdin(input)
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}

fn field(file: &Path, index: usize) -> f64 {
    let text = fs::read_to_string(file).unwrap_or_default();
    text.split_whitespace()
        .nth(index)
        .map_or(0.0, |field| field.parse().unwrap())
}
