//! The load: many clients on one epoll loop, which costs less than any server that it measures.

use std::io::Read;
use std::net::TcpStream;
use std::os::fd::AsRawFd;
use std::time::{Duration, Instant};

use guessd::{Answer, Range};
use mio::unix::SourceFd;
use mio::{Events, Interest, Poll, Token};

use crate::server::Server;
use crate::wire::{Wire, unframe};

/// What each client says.
#[derive(Clone, Copy)]
pub(crate) enum Talk {
    /// Plays classic on 1 to 100, and checks each guess.
    Honest,
    /// Sends these lines, that many times over, and waits for a prompt after each line.
    Lines(&'static str, usize),
    /// Sends these lines one at a time, round and round.
    InTurn(&'static [&'static str]),
    /// Sends this command, that many times over, and waits for a number after each.
    Counter(&'static str, usize),
}

pub(crate) struct Client {
    stream: TcpStream,
    wire: Wire,
    /// What has come of a WebSocket's next message.
    frames: Vec<u8>,
    talk: Talk,
    unread: Vec<u8>,
    awaited: usize,
    sent: usize,
    sent_at: Instant,
    secret: i64,
    open: Range,
    guess: Option<i64>,
}

impl Client {
    /// Connects, sends `setup`, and waits for the greeting and the replies.
    pub(crate) fn connect(wire: Wire, server: &Server, talk: Talk, setup: &str) -> Self {
        let mut stream = wire.connect(server);
        wire.send(&mut stream, setup);
        let awaited = usize::from(!matches!(talk, Talk::Counter(..))) + setup.lines().count();
        let secret = i64::from(stream.as_raw_fd() % 100 + 1);
        let (unread, sent_at, open) = (Vec::new(), Instant::now(), Range::default());
        let mut client = Self {
            stream,
            wire,
            frames: Vec::new(),
            talk,
            unread,
            awaited,
            sent: 0,
            sent_at,
            secret,
            open,
            guess: None,
        };
        client.wait();
        client
    }

    pub(crate) fn exchange(&mut self) {
        self.send();
        self.wait();
    }

    fn wait(&mut self) {
        while self.awaited > 0 {
            self.receive(&mut [0; 4096]);
        }
    }

    /// Returns whether the buffer was filled, so that more may be waiting.
    fn receive(&mut self, buffer: &mut [u8]) -> bool {
        let size = self.stream.read(buffer).unwrap();
        assert!(size > 0, "the server closed");
        if self.wire == Wire::WebSocket {
            self.frames.extend_from_slice(&buffer[..size]);
            unframe(&mut self.frames, &mut self.unread);
        } else {
            self.unread.extend_from_slice(&buffer[..size]);
        }
        let whole = self
            .unread
            .iter()
            .rposition(|&byte| byte == b'\n')
            .map_or(0, |end| end + 1);
        for line in str::from_utf8(&self.unread[..whole]).unwrap().lines() {
            assert!(!line.starts_with("Error"), "{line}");
            if let Talk::Counter(..) = self.talk {
                assert!(line.ends_with(|c: char| c.is_ascii_digit()), "{line}");
                self.awaited -= 1;
            } else if line.ends_with([':', '?']) {
                self.awaited -= 1;
            } else if let (Talk::Honest, Some(guess)) =
                (self.talk, line.strip_prefix("Computer guesses: "))
            {
                self.guess = guess.parse().ok();
            }
        }
        self.unread.drain(..whole);
        size == buffer.len()
    }

    fn send(&mut self) {
        let lines = match (self.talk, self.guess.take()) {
            (Talk::Lines(lines, times) | Talk::Counter(lines, times), _) => lines.repeat(times),
            (Talk::InTurn(lines), _) => lines[self.sent % lines.len()].into(),
            (Talk::Honest, Some(guess)) => {
                assert!(self.open.contains(guess));
                let answer = Answer::truthful(guess, self.secret);
                self.open = self.open.narrowed(guess, answer).unwrap();
                [answer.into(), "\r\n"].concat()
            }
            (Talk::Honest, None) => {
                (self.secret, self.open) = ((self.secret + 36) % 100 + 1, Range::default());
                "yes\r\n".into()
            }
        };
        (self.awaited, self.sent_at) = (lines.lines().count(), Instant::now());
        self.sent += self.awaited;
        self.wire.send(&mut self.stream, &lines);
    }
}

pub(crate) struct Load {
    clients: Vec<Client>,
    poll: Poll,
}

pub(crate) struct Run {
    pub(crate) lines: f64,
    pub(crate) seconds: f64,
    round_trip_micros: Vec<f64>,
}

impl Load {
    pub(crate) fn new(server: &Server, talk: Talk, clients: usize) -> Self {
        Self::over(Wire::Tcp, server, talk, clients)
    }

    pub(crate) fn over(wire: Wire, server: &Server, talk: Talk, clients: usize) -> Self {
        let connect = |_| Client::connect(wire, server, talk, "");
        Self::of((0..clients).map(connect).collect())
    }

    /// One client for each of `setups`.
    pub(crate) fn after(
        server: &Server,
        talk: Talk,
        setups: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Self {
        let connect = |setup| Client::connect(Wire::Tcp, server, talk, AsRef::as_ref(&setup));
        Self::of(setups.into_iter().map(connect).collect())
    }

    fn of(clients: Vec<Client>) -> Self {
        let poll = Poll::new().unwrap();
        for (index, client) in clients.iter().enumerate() {
            let source = &mut SourceFd(&client.stream.as_raw_fd());
            poll.registry()
                .register(source, Token(index), Interest::READABLE)
                .unwrap();
        }
        Self { clients, poll }
    }

    /// Keeps every client talking for `seconds`, then collects the last replies.
    pub(crate) fn run(&mut self, seconds: f64) -> Run {
        let sent = |clients: &[Client]| clients.iter().map(|client| client.sent).sum::<usize>();
        let (start, sent_before) = (Instant::now(), sent(&self.clients));
        let (mut events, mut buffer, mut trips) =
            (Events::with_capacity(1024), vec![0; 1 << 16], Vec::new());
        self.clients.iter_mut().for_each(Client::send);
        let mut talking = self.clients.len();
        while talking > 0 {
            self.poll
                .poll(&mut events, Some(Duration::from_secs(30)))
                .unwrap();
            assert!(!events.is_empty(), "the server went silent");
            for event in &events {
                let client = &mut self.clients[event.token().0];
                if client.awaited == 0 {
                    continue;
                }
                while client.receive(&mut buffer) && client.awaited > 0 {}
                if client.awaited == 0 {
                    let now = Instant::now();
                    trips.push((now - client.sent_at).as_secs_f64() * 1e6);
                    if (now - start).as_secs_f64() < seconds {
                        client.send()
                    } else {
                        talking -= 1
                    }
                }
            }
        }
        let lines = (sent(&self.clients) - sent_before) as f64;
        Run {
            lines,
            seconds: start.elapsed().as_secs_f64(),
            round_trip_micros: trips,
        }
    }

    pub(crate) fn cpu_per_line(&mut self, server: &Server, seconds: f64) -> f64 {
        let before = server.cpu_micros();
        let lines = self.run(seconds).lines;
        // Time for the log's last lines to be written, and so counted.
        std::thread::sleep(Duration::from_millis(15));
        let cpu = server.cpu_micros() - before;
        server.empty_log();
        cpu / lines
    }
}

impl Run {
    pub(crate) fn p99(self) -> f64 {
        crate::percentile(self.round_trip_micros, 0.99)
    }
}
