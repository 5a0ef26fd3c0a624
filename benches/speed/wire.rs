//! The two ways to reach a server. The WebSocket is framed by hand, so that the load stays cheap.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use crate::server::Server;

const HANDSHAKE: &str = "GET /play HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\n\
    Upgrade: websocket\r\nSec-WebSocket-Version: 13\r\n\
    Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n";
const TEXT: u8 = 0x81;
const MASKED: u8 = 0x80;
/// In place of a length, this says that the length is in the next two bytes.
const LONG: u8 = 126;
/// A mask of zeros leaves the text as it is.
const MASK: [u8; 4] = [0; 4];
pub(crate) const PING: [u8; 6] = [0x89, MASKED, 0, 0, 0, 0];

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Wire {
    Tcp,
    WebSocket,
}

impl Wire {
    pub(crate) fn connect(self, server: &Server) -> TcpStream {
        let port = match self {
            Self::Tcp => server.port,
            Self::WebSocket => server.browser_port,
        };
        let mut stream = TcpStream::connect(("127.0.0.1", port)).unwrap();
        stream.set_nodelay(true).unwrap();
        stream
            .set_read_timeout(Some(Duration::from_secs(30)))
            .unwrap();
        if self == Self::WebSocket {
            stream.write_all(HANDSHAKE.as_bytes()).unwrap();
            // The greeting may follow at once, so only the response itself is taken.
            let mut start = [0; 1024];
            let size = stream.peek(&mut start).unwrap();
            let end = memchr::memmem::find(&start[..size], b"\r\n\r\n").unwrap();
            stream.read_exact(&mut start[..end + 4]).unwrap();
        }
        stream
    }

    pub(crate) fn send(self, stream: &mut TcpStream, text: &str) {
        if self == Self::Tcp || text.is_empty() {
            return stream.write_all(text.as_bytes()).unwrap();
        }
        let mut frame = vec![TEXT];
        if text.len() < LONG.into() {
            frame.push(MASKED | text.len() as u8);
        } else {
            frame.push(MASKED | LONG);
            frame.extend(u16::try_from(text.len()).unwrap().to_be_bytes());
        }
        frame.extend(MASK);
        frame.extend(text.as_bytes());
        stream.write_all(&frame).unwrap();
    }
}

/// Moves the text of each whole message from `frames` to `text`.
pub(crate) fn unframe(frames: &mut Vec<u8>, text: &mut Vec<u8>) {
    loop {
        let (start, length) = match frames[..] {
            [_, length @ ..LONG, ..] => (2, usize::from(length)),
            [_, LONG, high, low, ..] => (4, usize::from(u16::from_be_bytes([high, low]))),
            _ => return,
        };
        let Some(message) = frames.get(start..start + length) else {
            return;
        };
        text.extend_from_slice(message);
        frames.drain(..start + length);
    }
}
