//! Bytes to lines, for whatever a real terminal or program sends.
//!
//! A bad line is a frame like any other, so that the lines after it still work.

use super::telnet::{Signal, Telnet};
use crate::protocol::{MAX_LINE_BYTES, Received, Unreadable};

const CTRL_C: u8 = 0x03;
const CTRL_D: u8 = 0x04;
const BACKSPACE: u8 = 0x08;
const CTRL_U: u8 = 0x15;
const ESCAPE: u8 = 0x1b;
const DELETE: u8 = 0x7f;

/// A larger buffer is let go, so that one long line does not stay with an idle connection.
const MAX_REUSED_BYTES: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Frame {
    /// A line is whole, and `take_line` gives it.
    Line,
    /// A first line that is an HTTP request. A web page can send one, with lines for a body.
    Http,
    /// A telnet option was asked for or offered, and these bytes turn it down.
    Decline([u8; 3]),
    /// Telnet's Ctrl-C, which a request for a timing mark usually follows.
    Interrupt,
    /// Any other Ctrl-C, or Ctrl-D.
    Leave,
}

/// What the previous byte leads the next one to be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum After {
    #[default]
    Text,
    CarriageReturn,
    LineFeed,
    Escape,
    /// Inside the escape sequence of an arrow or function key.
    Sequence,
}

#[derive(Debug, Default)]
pub(crate) struct LineCodec {
    telnet: Telnet,
    after: After,
    line: Vec<u8>,
    too_long: bool,
    had_line: bool,
    /// Received bytes, of which the first `decoded` are done with.
    received: Vec<u8>,
    decoded: usize,
}

impl LineCodec {
    pub(crate) fn feed(&mut self, bytes: &[u8]) {
        self.received.extend_from_slice(bytes);
    }

    /// `None` once all that was fed is used up.
    pub(crate) fn decode(&mut self) -> Option<Frame> {
        while let Some(&byte) = self.received.get(self.decoded) {
            if self.take_plain_run() {
                continue;
            }
            self.decoded += 1;
            if let Some(frame) = self.take(byte) {
                return Some(frame);
            }
        }
        // An idle connection holds no buffer.
        (self.received, self.decoded) = (Vec::new(), 0);
        if self.line.is_empty() {
            self.line = Vec::new();
        }
        None
    }

    /// Reuses the buffer that is in `line`.
    pub(crate) fn take_line(&mut self, line: &mut Received) {
        match (str::from_utf8(&self.line), line) {
            (_, line) if self.too_long => *line = Err(Unreadable::TooLong),
            (Err(_), line) => *line = Err(Unreadable::NotText),
            (Ok(text), Ok(line)) if line.capacity() <= MAX_REUSED_BYTES => text.clone_into(line),
            (Ok(text), line) => *line = Ok(text.into()),
        }
        self.line.clear();
        self.too_long = false;
    }

    /// The end of the input ends a line too.
    pub(crate) fn finish(&mut self) -> Option<Frame> {
        self.is_mid_line().then(|| self.end_line())
    }

    pub(super) fn is_mid_line(&self) -> bool {
        !self.line.is_empty()
    }

    /// A short cut for the usual bytes, which `take` would also just keep.
    fn take_plain_run(&mut self) -> bool {
        if self.telnet != Telnet::Data || matches!(self.after, After::Escape | After::Sequence) {
            return false;
        }
        let rest = &self.received[self.decoded..];
        let plain = rest
            .iter()
            .take(MAX_LINE_BYTES - self.line.len())
            .take_while(|it| it.is_ascii_graphic())
            .count();
        if plain > 0 {
            self.line.extend_from_slice(&rest[..plain]);
            (self.decoded, self.after) = (self.decoded + plain, After::Text);
        }
        plain > 0
    }

    fn take(&mut self, byte: u8) -> Option<Frame> {
        match self.telnet.filter(byte)? {
            Signal::Data(byte) => self.edit(byte),
            Signal::EraseCharacter => self.edit(BACKSPACE),
            Signal::EraseLine => self.edit(CTRL_U),
            Signal::Decline(bytes) => Some(Frame::Decline(bytes)),
            Signal::Interrupt => Some(Frame::Interrupt),
            Signal::EndOfFile => Some(Frame::Leave),
        }
    }

    fn edit(&mut self, byte: u8) -> Option<Frame> {
        // Telnet ignores NUL, and C programs often send one after their text.
        if byte == 0 {
            return None;
        }
        match (std::mem::take(&mut self.after), byte) {
            (After::CarriageReturn, b'\n') | (After::LineFeed, b'\r') => {}
            (After::Sequence, b'@'..=b'~') => {}
            (After::Escape, b'[' | b'O') | (After::Sequence, b' '..=b'?') => {
                self.after = After::Sequence;
            }
            (_, b'\n' | b'\r') => {
                self.after = if byte == b'\n' {
                    After::LineFeed
                } else {
                    After::CarriageReturn
                };
                return Some(self.end_line());
            }
            (_, CTRL_C | CTRL_D) => return Some(Frame::Leave),
            (_, ESCAPE) => self.after = After::Escape,
            (_, BACKSPACE | DELETE) => {
                let is_continuation = |byte: u8| byte & 0xc0 == 0x80;
                while self.line.pop().is_some_and(is_continuation) {}
            }
            (_, CTRL_U) => (self.line, self.too_long) = (Vec::new(), false),
            _ if self.line.len() == MAX_LINE_BYTES => self.too_long = true,
            _ => self.line.push(byte),
        }
        None
    }

    fn is_http_request(&self) -> bool {
        let mut words = self.line.split(|&byte| byte == b' ');
        let is_method = |word: &[u8]| word.len() >= 3 && word.iter().all(u8::is_ascii_uppercase);
        // A long address pushes the version out of sight.
        let is_cut = |target: &[u8]| self.too_long && target.starts_with(b"/");
        words.next().is_some_and(is_method)
            && (words.next().is_some_and(is_cut)
                || words.next().is_some_and(|it| it.starts_with(b"HTTP/")))
    }

    fn end_line(&mut self) -> Frame {
        let is_first = !std::mem::replace(&mut self.had_line, true);
        if is_first && self.is_http_request() {
            Frame::Http
        } else {
            Frame::Line
        }
    }
}

#[cfg(test)]
mod tests;
