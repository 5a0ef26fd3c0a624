//! Builds a line from keys, as a terminal does.
//!
//! Some clients send each key as it is pressed, so backspaces and arrow keys reach the server. They
//! are applied here, and the line that is played is the one that the player sees on the screen.

use crate::protocol::{MAX_LINE_BYTES, Received, Unreadable};

const NUL: u8 = 0x00;
const CTRL_C: u8 = 0x03;
pub(super) const CTRL_D: u8 = 0x04;
pub(super) const BACKSPACE: u8 = 0x08;
pub(super) const CTRL_U: u8 = 0x15;
const ESCAPE: u8 = 0x1b;
const DELETE: u8 = 0x7f;

/// What a key did.
pub(super) enum Edit {
    Typing,
    Enter,
    Quit,
}

/// What the previous byte was, where that changes the meaning of the next one.
#[derive(Clone, Copy, Debug, Default)]
enum After {
    #[default]
    Text,
    CarriageReturn,
    LineFeed,
    Escape,
    /// An arrow or function key is sent as several bytes, such as `ESC [ A`.
    PartOfKey,
}

#[derive(Debug, Default)]
pub(super) struct Editor {
    line: Vec<u8>,
    is_too_long: bool,
    after: After,
}

impl Editor {
    pub(super) fn press(&mut self, key: u8) -> Edit {
        // Telnet ignores NUL, and C programs often send one after their text.
        if key == NUL {
            return Edit::Typing;
        }
        match (std::mem::take(&mut self.after), key) {
            // CR LF is one line end and not two, and so is LF CR.
            (After::CarriageReturn, b'\n') | (After::LineFeed, b'\r') => {}
            (_, b'\r') => {
                self.after = After::CarriageReturn;
                return Edit::Enter;
            }
            (_, b'\n') => {
                self.after = After::LineFeed;
                return Edit::Enter;
            }

            // Arrow and function keys are dropped. Each ends in a byte from `@` to `~`.
            (_, ESCAPE) => self.after = After::Escape,
            (After::Escape, b'[' | b'O') => self.after = After::PartOfKey,
            (After::PartOfKey, b' '..=b'?') => self.after = After::PartOfKey,
            (After::PartOfKey, b'@'..=b'~') => {}

            (_, CTRL_C | CTRL_D) => return Edit::Quit,
            (_, BACKSPACE | DELETE) => self.erase_character(),
            (_, CTRL_U) => *self = Self::default(),
            _ if self.line.len() == MAX_LINE_BYTES => self.is_too_long = true,
            _ => self.line.push(key),
        }
        Edit::Typing
    }

    /// Takes the printable ASCII at the start of `keys`, just as `press` would but all at once.
    /// Returns how many keys it took.
    pub(super) fn type_plain_text(&mut self, keys: &[u8]) -> usize {
        // The LF of the last line's CR LF may come first.
        let start = match (self.after, keys.first()) {
            (After::CarriageReturn, Some(b'\n')) => 1,
            (After::Escape | After::PartOfKey, _) => return 0,
            _ => 0,
        };
        let room = MAX_LINE_BYTES - self.line.len();
        let is_plain = |key: &&u8| matches!(key, b' '..=b'~');
        let plain_keys = keys[start..].iter().take_while(is_plain).take(room);
        let end = start + plain_keys.count();
        if end > 0 {
            self.line.extend_from_slice(&keys[start..end]);
            self.after = After::Text;
        }
        end
    }

    /// In UTF-8 a character can take several bytes. All but the first start with the bits `10`.
    fn erase_character(&mut self) {
        while let Some(byte) = self.line.pop() {
            let is_first_byte = byte >> 6 != 0b10;
            if is_first_byte {
                break;
            }
        }
    }

    /// The line so far, or as much of it as a line may hold.
    pub(super) fn line(&self) -> &[u8] {
        &self.line
    }

    pub(super) fn is_too_long(&self) -> bool {
        self.is_too_long
    }

    /// Returns the line, and starts a new one.
    pub(super) fn take_line(&mut self) -> Received {
        let line = std::mem::take(&mut self.line);
        if self.is_too_long {
            self.is_too_long = false;
            return Err(Unreadable::TooLong);
        }
        String::from_utf8(line).map_err(|_| Unreadable::NotText)
    }
}
