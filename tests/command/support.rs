//! Runs the command, and plays against it.

use std::io::{BufRead, BufReader, Read, Write, read_to_string};
use std::net::{Shutdown, SocketAddr, TcpStream};
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};

use guessd::{Answer, Client, Reply};
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde_json::Value;
use tempfile::TempDir;

pub(crate) const GUESSD: &str = env!("CARGO_BIN_EXE_guessd");
/// The seed whose first round guesses 60, 25, 10 and 18.
pub(crate) const SAMPLE_SEED: &str = "238488";
/// Only a test that has already failed waits this long.
pub(crate) const TIMEOUT: Duration = Duration::from_secs(60);

/// A scratch folder in which commands run, so that they share its `guessd-data`.
#[derive(Clone)]
pub(crate) struct Folder(Arc<TempDir>);

impl Folder {
    pub(crate) fn new() -> Self {
        rlimit::increase_nofile_limit(u64::MAX).unwrap();
        Self(Arc::new(tempfile::tempdir().unwrap()))
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn program(&self, program: &str, args: &[&str]) -> Command {
        let mut command = Command::new(program);
        command
            .args(args)
            .current_dir(&*self.0)
            .env_remove("RUST_LOG");
        command
    }

    pub(crate) fn run(&self, args: &[&str], input: impl AsRef<[u8]>) -> Result<String, String> {
        run(&mut self.program(GUESSD, args), input)
    }

    pub(crate) fn import(&self, roster: impl AsRef<[u8]>) -> Result<Vec<Row>, String> {
        self.run(&["roster", "import", "-"], roster)
            .map(|codes| rows(&codes))
    }

    pub(crate) fn gradebook(&self) -> Vec<Row> {
        rows(&self.run(&["gradebook"], "").unwrap())
    }

    pub(crate) fn database(&self) -> rusqlite::Connection {
        rusqlite::Connection::open(self.path("guessd-data/guessd.db")).unwrap()
    }

    pub(crate) fn serve(&self, args: &[&str]) -> Guessd {
        self.serve_after("true", args)
    }

    /// Serves with a JSON log in a file, after the shell has run `setup`.
    pub(crate) fn serve_after(&self, setup: &str, args: &[&str]) -> Guessd {
        let script = format!("exec 2>>log; {setup}; exec \"$0\" serve \"$@\"");
        let mut command = self.program("sh", &["-c", &script, GUESSD]);
        Guessd::start(command.args(args).env("GUESSD_LOG_FORMAT", "json"), self)
    }
}

/// Standard output if the command succeeds, and standard error if it does not.
pub(crate) fn run(command: &mut Command, input: impl AsRef<[u8]>) -> Result<String, String> {
    let (succeeded, stdout, stderr) = outputs(command, input);
    if succeeded { Ok(stdout) } else { Err(stderr) }
}

/// Whether the command succeeded, its standard output and its standard error.
pub(crate) fn outputs(command: &mut Command, input: impl AsRef<[u8]>) -> (bool, String, String) {
    let piped = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut process = Process(piped.spawn().unwrap());
    let (mut stdin, input) = (process.0.stdin.take().unwrap(), input.as_ref().to_vec());
    std::thread::spawn(move || stdin.write_all(&input));
    let (stdout, stderr) = (
        process.0.stdout.take().unwrap(),
        process.0.stderr.take().unwrap(),
    );
    let stderr = std::thread::spawn(|| read_to_string(stderr).unwrap());
    let stdout = in_time(|| read_to_string(stdout).unwrap());
    (process.wait().success(), stdout, stderr.join().unwrap())
}

/// Fails, and does not hang, if `work` never ends.
#[track_caller]
pub(crate) fn in_time<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    let (sender, result) = std::sync::mpsc::channel();
    std::thread::spawn(move || sender.send(work()));
    result.recv_timeout(TIMEOUT).expect("it did not finish")
}

pub(crate) type Row = std::collections::HashMap<String, String>;

pub(crate) fn rows(csv: &str) -> Vec<Row> {
    csv::Reader::from_reader(csv.as_bytes())
        .deserialize()
        .map(Result::unwrap)
        .collect()
}

/// A child process that is killed when dropped.
pub(crate) struct Process(pub(crate) Child);

impl Process {
    pub(crate) fn wait(&mut self) -> ExitStatus {
        eventually(|| self.0.try_wait().unwrap().is_some());
        self.0.wait().unwrap()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub(crate) struct Guessd {
    pub(crate) process: Process,
    pub(crate) addr: SocketAddr,
    pub(crate) folder: Folder,
    stdout: BufReader<ChildStdout>,
}

impl Guessd {
    pub(crate) fn serve(args: &[&str]) -> Self {
        Folder::new().serve(args)
    }

    pub(crate) fn start(command: &mut Command, folder: &Folder) -> Self {
        let command = command
            .env("GUESSD_LISTEN", "127.0.0.1:0")
            .stdout(Stdio::piped());
        let mut process = Process(command.spawn().unwrap());
        let mut stdout = BufReader::new(process.0.stdout.take().unwrap());
        let addr = ready_line(&mut stdout, "listening on ").parse().unwrap();
        Self {
            process,
            addr,
            folder: folder.clone(),
            stdout,
        }
    }

    pub(crate) fn next_ready_line(&mut self, prefix: &str) -> String {
        ready_line(&mut self.stdout, prefix)
    }

    pub(crate) fn pid(&self) -> i32 {
        self.process.0.id() as i32
    }

    pub(crate) fn stop(&mut self, signal: Signal) -> ExitStatus {
        kill(Pid::from_raw(self.pid()), signal).unwrap();
        self.process.wait()
    }

    pub(crate) fn log(&self) -> String {
        std::fs::read_to_string(self.folder.path("log")).unwrap()
    }

    /// The logged events of one kind, so far.
    pub(crate) fn events(&self, kind: &str) -> Vec<Value> {
        let log = self.log();
        let whole_lines = log
            .split_inclusive('\n')
            .filter(|line| line.ends_with('\n'));
        let events = whole_lines.map(|line| serde_json::from_str::<Value>(line).unwrap());
        events.filter(|event| event["event"] == kind).collect()
    }

    pub(crate) async fn connect(&self) -> Client {
        Client::connect(self.addr).await.unwrap().0
    }
}

fn ready_line(stdout: &mut impl BufRead, prefix: &str) -> String {
    let mut line = String::new();
    stdout.read_line(&mut line).unwrap();
    line.trim_end()
        .strip_prefix(prefix)
        .unwrap_or_else(|| panic!("not a ready line: {line:?}"))
        .into()
}

pub(crate) fn socket(addr: SocketAddr) -> TcpStream {
    let stream = TcpStream::connect(addr).unwrap();
    stream.set_nodelay(true).unwrap();
    stream.set_read_timeout(Some(TIMEOUT)).unwrap();
    stream.set_write_timeout(Some(TIMEOUT)).unwrap();
    stream
}

/// Sends `pieces`, half-closes, and returns all that the server says.
pub(crate) fn exchange<'a>(
    addr: SocketAddr,
    pieces: impl IntoIterator<Item = &'a [u8]> + Send,
) -> Vec<u8> {
    let (stream, mut heard) = (socket(addr), Vec::new());
    std::thread::scope(|scope| {
        scope.spawn(|| {
            pieces
                .into_iter()
                .for_each(|piece| (&stream).write_all(piece).unwrap());
            // The server may have closed already, if the input asked it to.
            let _ = stream.shutdown(Shutdown::Write);
        });
        (&stream).read_to_end(&mut heard).unwrap();
    });
    heard
}

pub(crate) fn exchange_text(addr: SocketAddr, input: &str) -> String {
    String::from_utf8(exchange(addr, [input.as_bytes()])).unwrap()
}

/// Sends lines that are set apart by `|`, and returns the reply to the last.
pub(crate) async fn send(client: &mut Client, lines: &str) -> Reply {
    let mut reply = Reply::default();
    for line in lines.split('|') {
        reply = client.send(line).await.unwrap();
    }
    reply
}

/// Answers honestly to the end of the round, and returns its guesses.
pub(crate) async fn answer_round(client: &mut Client, mut reply: Reply, secret: i64) -> Vec<i64> {
    let mut guesses = Vec::new();
    while let Some(guess) = reply.guess() {
        guesses.push(guess);
        reply = client.send(Answer::truthful(guess, secret)).await.unwrap();
    }
    assert!(
        reply.after("Computer says: Good game").is_some(),
        "{reply:?}"
    );
    guesses
}

pub(crate) async fn assert_still_serves(addr: SocketAddr) {
    let (mut client, greeting) = Client::connect(addr).await.unwrap();
    assert_eq!(
        answer_round(&mut client, greeting, 42).await.last(),
        Some(&42)
    );
}

/// Makes a player, and returns their code.
pub(crate) async fn register(client: &mut Client, name: &str) -> String {
    let welcome = client.send(format!("/name {name}")).await.unwrap();
    welcome
        .after("Your code is ")
        .unwrap()
        .trim_end_matches('.')
        .into()
}

/// Waits for a state that raises no event of its own, such as a line in a file.
#[track_caller]
pub(crate) fn eventually(mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + TIMEOUT;
    while !holds() {
        assert!(Instant::now() < deadline, "it never came true");
        std::thread::park_timeout(Duration::from_millis(2));
    }
}

/// A moment that is after all that has happened, and before all that will.
pub(crate) fn now() -> String {
    let wait_for_next_millisecond = || {
        let start = jiff::Timestamp::now().as_millisecond();
        eventually(|| jiff::Timestamp::now().as_millisecond() > start);
    };
    wait_for_next_millisecond();
    let now = jiff::Timestamp::now();
    wait_for_next_millisecond();
    now.to_string()
}
