//! Turns bytes into lines and lines into bytes, for `Framed`.
//!
//! tokio-util has a `LinesCodec`, but real terminals need more. They end a line in five ways, and
//! they send telnet commands and editing keys in the middle of one. Each byte therefore goes
//! through two filters: `telnet.rs` takes out telnet's commands, and `editor.rs` builds the line.
//!
//! `Framed` ends its stream at the first error from a decoder. So a bad line is not an error here.
//! It is a frame like any other, and the lines after it still work.

mod arrival;
mod editor;
mod telnet;
#[cfg(test)]
mod tests;

use std::io;

use tokio_util::bytes::{Buf, BytesMut};
use tokio_util::codec::{Decoder, Encoder};

use crate::protocol::Received;
use crate::protocol::line::LINE_END;
use arrival::Arrival;
use editor::{Edit, Editor};
use telnet::{Signal, Telnet, TelnetReply};

/// The room for one read. `Framed`'s default, 8 KiB, would be most of an idle connection's memory.
pub(super) const READ_BYTES: usize = 512;
/// The room for a usual reply, so that it takes only one allocation.
const REPLY_BYTES: usize = 1000;

/// What the client has sent.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Frame {
    /// A whole line without its ending, or the reason why it cannot be read as text.
    Line(Received),
    /// Text came, and no line ended in it. This is not an error. It hands control back to the
    /// connection, which can then start to time the missing newline, or let others go first before
    /// it reads more of an endless line.
    NoLineYet,
    /// The first line is an HTTP request. Any web page can make a browser send one, with lines of
    /// its own choosing in the body, so it must not be played.
    Http,
    /// Telnet asks for an option, and waits for this reply, which turns it down.
    TelnetOption(TelnetReply),
    /// Ctrl-C, as telnet sends it.
    TelnetInterrupt,
    /// Ctrl-C from any other client, or Ctrl-D.
    QuitKey,
}

/// What the server can send.
pub(crate) enum Outgoing<'a> {
    /// A reply, or a piece of one that a fault has cut up.
    Text(&'a [u8]),
    /// A line end, if the client's cursor is in the middle of a line, as after an inline prompt.
    FreshLine,
    Telnet(TelnetReply),
}

#[derive(Debug, Default)]
pub(crate) struct LineCodec {
    telnet: Telnet,
    editor: Editor,
    arrival: Arrival,
    had_first_line: bool,
    /// The input ended in the middle of its last line.
    input_ended_mid_line: bool,
    /// The player is on this process's own terminal, and not across a network.
    is_terminal: bool,
    /// The last text that was sent did not end its line, and the player has not pressed Enter
    /// since.
    cursor_is_mid_line: bool,
}

impl LineCodec {
    pub(super) fn for_network() -> Self {
        Self::default()
    }

    /// This codec sends lines that end in LF alone, and never answers telnet.
    #[cfg(any(test, feature = "cli"))]
    pub(crate) fn for_terminal() -> Self {
        Self {
            is_terminal: true,
            ..Self::default()
        }
    }

    /// Whether the client has begun a line and not ended it.
    pub(super) fn has_half_a_line(&self) -> bool {
        !self.editor.line().is_empty()
    }

    /// Whether the latest text that the client sent has no newline after it.
    pub(super) fn lacks_newline(&self) -> bool {
        self.has_half_a_line() || self.input_ended_mid_line
    }

    /// Whether half of a line is waiting that a program sent, and that it has not been told about.
    pub(super) fn may_remind(&self) -> bool {
        self.arrival.needs_reminder() && self.has_half_a_line()
    }

    /// Notes that the client has been told about its half of a line, and returns that text.
    pub(super) fn note_reminder(&mut self) -> String {
        self.arrival.was_reminded = true;
        String::from_utf8_lossy(self.editor.line()).into()
    }

    fn put_text(&mut self, text: &[u8], output: &mut BytesMut) {
        let Some(&last) = text.last() else {
            return;
        };
        self.cursor_is_mid_line = last != b'\n';

        if output.is_empty() {
            output.reserve(REPLY_BYTES);
        }
        if self.is_terminal {
            put_without_carriage_returns(text, output);
        } else {
            output.extend_from_slice(text);
        }
    }

    /// Takes one byte, and returns the frame that it completes, if any.
    fn take(&mut self, byte: u8) -> Option<Frame> {
        let key = match self.telnet.filter(byte)? {
            Signal::Data(byte) => byte,
            Signal::EraseCharacter => editor::BACKSPACE,
            Signal::EraseLine => editor::CTRL_U,
            Signal::EndOfFile => editor::CTRL_D,
            Signal::Interrupt => return Some(Frame::TelnetInterrupt),
            Signal::Option(reply) => return Some(Frame::TelnetOption(reply)),
        };
        match self.editor.press(key) {
            Edit::Typing => None,
            Edit::Enter => Some(self.end_line()),
            Edit::Quit => Some(Frame::QuitKey),
        }
    }

    fn end_line(&mut self) -> Frame {
        if !self.had_first_line && self.is_http_request() {
            return Frame::Http;
        }
        self.had_first_line = true;
        self.arrival = Arrival::default();
        self.cursor_is_mid_line = false;
        Frame::Line(self.editor.take_line())
    }

    /// A request starts with a line such as `POST /path HTTP/1.1`.
    fn is_http_request(&self) -> bool {
        let mut words = self.editor.line().split(|&byte| byte == b' ');
        let method = words.next().unwrap_or_default();
        let path = words.next().unwrap_or_default();
        let version = words.next().unwrap_or_default();

        let has_method = method.len() >= 3 && method.iter().all(u8::is_ascii_uppercase);
        // A very long path pushes the version past the end of what is kept.
        let has_long_path = self.editor.is_too_long() && path.starts_with(b"/");
        has_method && (version.starts_with(b"HTTP/") || has_long_path)
    }
}

fn put_without_carriage_returns(mut text: &[u8], output: &mut BytesMut) {
    while let Some(index) = memchr::memchr(b'\r', text) {
        output.extend_from_slice(&text[..index]);
        text = &text[index + 1..];
    }
    output.extend_from_slice(text);
}

impl Decoder for LineCodec {
    type Item = Frame;
    type Error = io::Error;

    /// This uses up every byte that it looks at, and the editor keeps only as much as a line may
    /// hold. So neither buffer grows, however long a line is.
    fn decode(&mut self, input: &mut BytesMut) -> io::Result<Option<Frame>> {
        let old_length = self.editor.line().len();

        // Most lines are plain letters, and those need not go through the filters one by one.
        let plain_bytes = if self.telnet == Telnet::Data {
            self.editor.type_plain_text(input)
        } else {
            0
        };
        for index in plain_bytes..input.len() {
            if let Some(frame) = self.take(input[index]) {
                input.advance(index + 1);
                return Ok(Some(frame));
            }
        }
        let was_full = input.len() >= READ_BYTES;
        input.clear();
        input.reserve(READ_BYTES);

        let line = self.editor.line();
        let has_changed = line.len() != old_length;
        if has_changed {
            self.arrival
                .note(line.get(old_length..).unwrap_or_default());
        }
        // After a full read the connection lets others run, and after half of a line it starts a
        // timer. Otherwise `None` asks `Framed` for more bytes.
        let needs_timing = has_changed && self.may_remind();
        Ok((was_full || needs_timing).then_some(Frame::NoLineYet))
    }

    /// The end of the input ends a line too.
    fn decode_eof(&mut self, input: &mut BytesMut) -> io::Result<Option<Frame>> {
        match self.decode(input)? {
            None if self.has_half_a_line() => {
                self.input_ended_mid_line = true;
                Ok(Some(self.end_line()))
            }
            frame => Ok(frame),
        }
    }
}

impl Encoder<Outgoing<'_>> for LineCodec {
    type Error = io::Error;

    fn encode(&mut self, item: Outgoing<'_>, output: &mut BytesMut) -> io::Result<()> {
        match item {
            Outgoing::Text(text) => self.put_text(text, output),
            Outgoing::FreshLine if self.cursor_is_mid_line => self.put_text(LINE_END, output),
            Outgoing::Telnet(reply) if !self.is_terminal => output.extend_from_slice(&reply),
            Outgoing::FreshLine | Outgoing::Telnet(_) => {}
        }
        Ok(())
    }
}
