//! Separates telnet's commands from the data around them (RFC 854).
//!
//! Each command starts with the byte 255, which telnet calls IAC, "interpret as command". Many of
//! them ask to turn on an option, such as echo. The server wants no option and never offers one, so
//! all that it ever sends is a refusal. It must send that much, or some clients wait for ever.

const IAC: u8 = 0xff;
const DONT: u8 = 0xfe;
const DO: u8 = 0xfd;
const WONT: u8 = 0xfc;
const WILL: u8 = 0xfb;
const SUBNEGOTIATION: u8 = 0xfa;
const ERASE_LINE: u8 = 0xf8;
const ERASE_CHARACTER: u8 = 0xf7;
const INTERRUPT: u8 = 0xf4;
const SUBNEGOTIATION_END: u8 = 0xf0;
const END_OF_FILE: u8 = 0xec;

/// A subnegotiation is a long command with an end mark of its own. One that runs on past this is
/// given up, or it could swallow every later line.
const MAX_SUBNEGOTIATION_BYTES: u16 = 1024;

/// The bytes that turn an option down.
pub(crate) type TelnetReply = [u8; 3];

/// What a byte, or the command that it completes, means.
pub(super) enum Signal {
    Data(u8),
    Option(TelnetReply),
    EraseCharacter,
    EraseLine,
    Interrupt,
    EndOfFile,
}

/// What the next byte is part of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Telnet {
    #[default]
    Data,
    Command,
    Option {
        verb: u8,
    },
    Subnegotiation {
        length: u16,
        after_iac: bool,
    },
}

impl Telnet {
    /// Returns `None` for a byte that means nothing yet, or nothing to us.
    pub(super) fn filter(&mut self, byte: u8) -> Option<Signal> {
        // `take` sets the state back to `Data`, where it stays unless an arm says otherwise.
        match (std::mem::take(self), byte) {
            (Self::Data, IAC) => *self = Self::Command,
            (Self::Data, _) | (Self::Command, IAC) => return Some(Signal::Data(byte)),

            (Self::Command, WILL..=DONT) => *self = Self::Option { verb: byte },
            (Self::Command, SUBNEGOTIATION) => {
                *self = Self::Subnegotiation {
                    length: 0,
                    after_iac: false,
                };
            }
            (Self::Command, ERASE_CHARACTER) => return Some(Signal::EraseCharacter),
            (Self::Command, ERASE_LINE) => return Some(Signal::EraseLine),
            (Self::Command, INTERRUPT) => return Some(Signal::Interrupt),
            (Self::Command, END_OF_FILE) => return Some(Signal::EndOfFile),
            // No command is this low, so the 255 before it was a stray byte and not telnet's.
            (Self::Command, ..END_OF_FILE) => return Some(Signal::Data(byte)),
            (Self::Command, _) => {}

            (Self::Option { verb: DO }, _) => return Some(Signal::Option([IAC, WONT, byte])),
            (Self::Option { verb: WILL }, _) => return Some(Signal::Option([IAC, DONT, byte])),
            // The other two verbs are refusals themselves, and answering one would start a loop.
            (Self::Option { .. }, _) => {}

            (
                Self::Subnegotiation {
                    after_iac: true, ..
                },
                SUBNEGOTIATION_END,
            )
            | (
                Self::Subnegotiation {
                    length: MAX_SUBNEGOTIATION_BYTES,
                    ..
                },
                _,
            ) => {}
            (Self::Subnegotiation { length, after_iac }, _) => {
                *self = Self::Subnegotiation {
                    length: length + 1,
                    after_iac: byte == IAC && !after_iac,
                };
            }
        }
        None
    }
}
