//! Students' servers for `guessd check`. Each is a sound server of this folder with a few edits.

use std::path::Path;
use std::process::Command;

const THREADS: &str = include_str!("threads.py");
const C: &str = include_str!("server.c");
const JAVA: &str = include_str!("Server.java");

/// The text to find, and the text to put in its place.
type Edit = (&'static str, &'static str);

pub(crate) struct Student {
    pub(crate) name: &'static str,
    source: &'static str,
    edits: &'static [Edit],
    /// The checks that this server must not pass, with a space between them.
    pub(crate) loses: &'static str,
    /// Words from the report of its first failure.
    pub(crate) told: &'static str,
}

impl Student {
    pub(crate) fn is_python(&self) -> bool {
        ![C, JAVA].contains(&self.source)
    }

    /// Saves and compiles the server in `folder`, and returns the command that starts it there.
    pub(crate) fn hand_in(&self, folder: &Path) -> &'static [&'static str] {
        let mut source = self.source.to_owned();
        for (old, new) in self.edits {
            assert!(source.contains(old), "{}: {old}", self.name);
            source = source.replace(old, new);
        }
        let (file, build, start): (_, &[&str], &[&str]) = match self.source {
            C => (
                "server.c",
                &["cc", "-pthread", "-o", "server"],
                &["./server"],
            ),
            JAVA => ("Server.java", &["javac"], &["java", "Server"]),
            _ => ("server.py", &[], &["python3", "server.py"]),
        };
        std::fs::create_dir_all(folder).unwrap();
        std::fs::write(folder.join(file), source).unwrap();
        if let [compiler, flags @ ..] = build {
            let mut compile = Command::new(compiler);
            compile.args(flags).arg(file).current_dir(folder);
            assert!(compile.status().unwrap().success(), "{}", self.name);
        }
        start
    }
}

const fn sound(name: &'static str, source: &'static str, edits: &'static [Edit]) -> Student {
    Student {
        name,
        source,
        edits,
        loses: "",
        told: "",
    }
}

const fn bug(
    name: &'static str,
    edits: &'static [Edit],
    loses: &'static str,
    told: &'static str,
) -> Student {
    Student {
        name,
        source: THREADS,
        edits,
        loses,
        told,
    }
}

const HALVE: &str = "guess = (low + high) // 2";
const SEND: &str = r#"self.connection.sendall((line + "\r\n").encode())"#;
const LISTEN: &str = "listener = socket.socket()";
const SPAWN: &str = "threading.Thread(target=serve, args=(connection,)).start()";
const SPLIT: &str = r#"line, self.unread = self.unread.split(b"\n", 1)"#;
const GATHER: &str = r#"while b"\n" not in self.unread:"#;
const LEFT: &str = r#"raise ConnectionError("the client has left")"#;
const RANDOM: Edit = (HALVE, "guess = __import__('random').randint(low, high)");
/// These three edits swap high and low.
const HIGH_OUT: Edit = (r#"("high", "h")"#, "GAP");
const LOW_TO_HIGH: Edit = (r#"("low", "l")"#, r#"("high", "h")"#);
const LOW_IN: Edit = ("GAP", r#"("low", "l")"#);

#[rustfmt::skip]
pub(crate) const SOUND: &[Student] = &[
    sound("python threads", THREADS, &[]),
    sound("python asyncio", include_str!("tasks.py"), &[]),
    sound("java", JAVA, &[]),
    sound("c", C, &[]),
    sound("counts up", THREADS, &[(HALVE, "guess = low")]),
    sound("counts down", THREADS, &[(HALVE, "guess = high")]),
    sound("writes in pieces", THREADS, &[(SEND, "for piece in (line[:9], line[9:-1], line[-1], '\\r', '\\n'): self.connection.sendall(piece.encode())")]),
    sound("says more", THREADS, &[("client.send(PROMPT)", "client.send(''); client.send('Hm: 7? No.'); client.send(PROMPT)")]),
    sound("asks questions", THREADS, &[("low or correct.", "low or correct?"), ("cannot be right.", "cannot be right. Why?")]),
    sound("starts late", THREADS, &[(LISTEN, "__import__('time').sleep(0.3)\nlistener = socket.socket()")]),
    sound("thinks first", THREADS, &[("answer = client.read_line()", "answer = client.read_line(); __import__('time').sleep(0.001 if answer.islower() else 0.3)")]),
    sound("forks", THREADS, &[("import sys", "import os, signal, sys\nsignal.signal(signal.SIGCHLD, signal.SIG_IGN)"), (SPAWN, "if os.fork() == 0:\n        serve(connection)\n        os._exit(0)\n    connection.close()")]),
    sound("ignores SIGTERM", THREADS, &[("import sys", "import signal, sys\nsignal.signal(signal.SIGTERM, signal.SIG_IGN)")]),
    sound("prints much", THREADS, &[("low, high = 1, 100", "low, high = 1, 100; print('round ' * 20000)")]),
    sound("stops on Enter", THREADS, &[(LISTEN, "threading.Thread(target=lambda: (sys.stdin.readline(), __import__('os')._exit(0))).start()\nlistener = socket.socket()")]),
];

const ALL: &str = "greeting line-ends every-number short-answers play-again cheating bad-line \
    split-lines joined-lines many-players separate-games half-close hang-up bad-bytes restart";
const ALL_ROUNDS: &str = "line-ends every-number short-answers play-again cheating bad-line \
    split-lines joined-lines many-players separate-games half-close hang-up bad-bytes";

#[rustfmt::skip]
pub(crate) const BUGS: &[Student] = &[
    bug("reads first", &[("play(Client(connection))", "connection.recv(100); play(Client(connection))")], ALL, "waits for input"),
    bug("misspells the prompt", &[("responds, this", "responds this")], ALL, "spelled exactly"),
    bug("ends lines with LF", &[(r#"line + "\r\n""#, r#"line + "\n""#)], "line-ends", r"End each with \r\n"),
    bug("leaves a prompt open", &[("client.send(PROMPT)", "client.connection.sendall(PROMPT.encode() + b' ')")], "line-ends", "Even a prompt"),
    bug("keeps the CR", &[(".strip()", "")], "line-ends", "strip the"),
    bug("needs a CR", &[(r#"b"\n""#, r#"b"\r\n""#)], "line-ends", "A line ends at"),
    bug("starts at 0", &[("low, high = 1, 100", "low, high = 0, 100")], "every-number cheating", "1 and 100"),
    bug("stops at 99", &[("low, high = 1, 100", "low, high = 1, 99")], "every-number cheating", "1 and 100"),
    bug("keeps its guess", &[("high = guess - 1", "high = guess")], "cheating", "1 past the guess"),
    bug("keeps a random guess", &[RANDOM, ("low = guess + 1", "low = guess")], "every-number cheating", "off by one"),
    bug("swaps high and low", &[HIGH_OUT, LOW_TO_HIGH, LOW_IN], "every-number cheating", "swapped"),
    bug("swaps them at random", &[HIGH_OUT, LOW_TO_HIGH, LOW_IN, RANDOM], "every-number cheating", "swapped"),
    bug("swaps them and counts up", &[HIGH_OUT, LOW_TO_HIGH, LOW_IN, (HALVE, "guess = low")], "every-number cheating", "swapped"),
    bug("always guesses 0 first", &[(HALVE, "guess = (low + high) // 2 if (low, high) != (0, 100) else 0"), ("low, high = 1, 100", "low, high = 0, 100")], "every-number cheating", "1 and 100"),
    bug("asks nothing at the end", &[("client.send(\"Play again?\")", "return")], ALL_ROUNDS, "at the end of every round"),
    bug("exits after a no", &[("playing!\")", "playing!\"); __import__('os')._exit(0)")], "every-number hang-up bad-bytes", "called exit"),
    bug("forgets the range line", &[("client.send(\"Player is thinking", "print(\"Player is thinking")], "every-number", "It is missing"),
    bug("understands nothing", &[(".decode(errors=\"replace\")", ""), (".startswith(\"y\")", "")], ALL_ROUNDS, "not understood"),
    bug("wants whole words", &[(r#"("low", "l")"#, r#"("low",)"#)], "short-answers", "take h, l and c"),
    bug("wants small letters", &[(".lower()", ""), (".startswith(\"y\")", ".lower().startswith(\"y\")")], "short-answers", "lower case"),
    bug("wants a whole yes", &[("not client.read_line().startswith(\"y\")", "client.read_line() != \"yes\"")], "play-again", "first letter"),
    bug("keeps its bounds", &[("self.unread = b\"\"", "self.unread = b\"\"; self.bounds = 1, 100"), ("low, high = 1, 100", "low, high = client.bounds"), ("client.send(\"Computer says: Good", "client.bounds = low, high; client.send(\"Computer says: Good")], "play-again", "last round's bounds"),
    bug("keeps its upper bound", &[("self.unread = b\"\"", "self.unread = b\"\"; self.high = 100"), ("low, high = 1, 100", "low, high = 1, client.high"), ("high = guess - 1", "client.high = high = guess - 1")], "play-again", "last round's bounds"),
    bug("keeps a cheat's bounds", &[("self.unread = b\"\"", "self.unread = b\"\"; self.bounds = 1, 100"), ("low, high = 1, 100", "low, high = client.bounds"), ("client.send(\"Computer says: That", "client.bounds = low, high; client.send(\"Computer says: That")], "play-again", "last round's bounds"),
    bug("never thanks", &[("client.send(\"Thanks", "print(\"Thanks")], "play-again", "before the close"),
    bug("trusts everybody", &[("while low <= high:", "while True:")], "cheating", "above 37 and below 38"),
    bug("ignores a bad line", &[("client.send(\"Error", "print(\"Error")], "bad-line", "branch of its own"),
    bug("starts again on a bad line", &[("low or correct.\")", "low or correct.\"); low, high = 1, 100; break")], "bad-line", "the same guess"),
    bug("takes a piece for a line", &[(GATHER, "if not self.unread:"), (SPLIT, "line, _, self.unread = self.unread.partition(b\"\\n\")")], "split-lines", "each read as one line"),
    bug("drops the second line", &[(SPLIT, "line, self.unread = self.unread.split(b\"\\n\")[0], b\"\"")], "joined-lines", "throws away"),
    bug("takes a read for a line", &[(GATHER, "if True:"), (SPLIT, "line, self.unread = self.unread, b\"\"")], "split-lines joined-lines", "each read as one line"),
    bug("serves one at a time", &[(SPAWN, "serve(connection)")], "many-players separate-games", "one client at a time"),
    bug("has a pool of ten", &[(LISTEN, "from concurrent.futures import ThreadPoolExecutor\npool = ThreadPoolExecutor(10)\nlistener = socket.socket()"), (SPAWN, "pool.submit(serve, connection)")], "many-players", "pool"),
    Student { source: C, ..bug("shares a socket", &[("serve(void *client) {", "serve(void *shared) {\n    usleep(2000);\n    FILE *client = fdopen(*(int *)shared, \"r\");"), ("fdopen(connection, \"r\")", "&connection")], "many-players", "the same socket") },
    bug("has global bounds", &[("low, high = 1, 100", "global low, high\n    low, high = 1, 100")], "separate-games", "share their bounds"),
    bug("shares one buffer", &[("self.unread = b\"\"", "Client.unread = b\"\""), ("self.unread", "Client.unread")], "separate-games", "buffer of its own"),
    bug("never closes", &[("with connection:", "kept.append(connection)\n    if True:"), (LISTEN, "kept = []\nlistener = socket.socket()")], "play-again half-close", "close the connection"),
    bug("misses the end of input", &[(LEFT, "return \"\"")], "half-close", "has stopped sending"),
    bug("exits on an error", &[("except OSError:\n            pass", "except (ConnectionResetError, BrokenPipeError):\n            __import__('os')._exit(1)\n        except OSError:\n            pass")], "hang-up", "only that client's game"),
    bug("drops everybody on an error", &[("self.unread = b\"\"", "self.unread = b\"\"; self.errors = len(errors)"), ("answer = client.read_line()", "answer = client.read_line()\n            if len(errors) > client.errors: raise OSError"), ("except OSError:", "except ConnectionResetError as error:\n            errors.append(error)\n        except OSError:"), (LISTEN, "errors = []\nlistener = socket.socket()")], "hang-up", "only that client's game"),
    Student { source: C, ..bug("dies of SIGPIPE", &[("signal(SIGPIPE, SIG_IGN);", "")], "hang-up", "signal: 13 (SIGPIPE)") },
    bug("exits on bad bytes", &[("errors=\"replace\"", ""), ("except OSError:", "except UnicodeError:\n            __import__('os')._exit(1)\n        except OSError:")], "bad-bytes", "Replace bad bytes"),
    Student { source: C, ..bug("overflows a buffer", &[("if (!fgets(line, 256, client))", "if (fscanf(client, \" %[^\\n]\", line) != 1)")], "bad-bytes", "overflowed a buffer") },
    bug("forgets SO_REUSEADDR", &[("listener.setsockopt", "# listener.setsockopt")], "restart", "SO_REUSEADDR"),
    bug("has a syntax error", &[("def play(client):", "def play(client)")], ALL, "SyntaxError"),
    bug("never listens on its port", &[("listener.bind(", "threading.Event().wait()\nlistener.bind(")], ALL, "another port"),
    bug("asks for its port", &[("sys.argv[-1]", "input('Port? ')")], ALL, "no keyboard input"),
    bug("prints without end", &[(LISTEN, "while True: print('starting')")], ALL, "| starting"),
    bug("sends without end", &[("client.send(PROMPT)", "continue")], ALL, "without ever waiting"),
    bug("hangs on an answer", &[("answer = client.read_line()", "threading.Event().wait()")], ALL_ROUNDS, "did not come within"),
];
