//! The codec, fed as `Framed` feeds it.

use proptest::prelude::*;

use super::*;
use crate::protocol::{MAX_LINE_BYTES, Unreadable};

/// The frames that these reads give. `NoLineYet` is left out, as it only marks the end of a read.
fn decode<'a>(reads: impl IntoIterator<Item = &'a [u8]>) -> Vec<Frame> {
    let mut codec = LineCodec::for_network();
    let mut input = BytesMut::new();
    let mut frames = Vec::new();
    for read in reads {
        input.extend_from_slice(read);
        while let Some(frame) = codec.decode(&mut input).unwrap() {
            frames.push(frame);
        }
        assert!(input.is_empty() && codec.editor.line().len() <= MAX_LINE_BYTES);
    }
    frames.extend(codec.decode_eof(&mut input).unwrap());
    frames.retain(|frame| *frame != Frame::NoLineYet);
    frames
}

fn line(text: &str) -> Frame {
    Frame::Line(Ok(text.into()))
}

#[test]
fn a_fresh_line_is_added_only_where_needed() {
    let mut codec = LineCodec::for_network();
    let mut output = BytesMut::new();
    for item in [
        Outgoing::Text(b"one\r\ntwo\r\n"),
        Outgoing::FreshLine,
        Outgoing::Text(b"inline? "),
        Outgoing::FreshLine,
        Outgoing::FreshLine,
        Outgoing::Text(b"answered? "),
    ] {
        codec.encode(item, &mut output).unwrap();
    }
    codec.decode(&mut BytesMut::from("yes\n")).unwrap();
    codec.encode(Outgoing::FreshLine, &mut output).unwrap();
    assert_eq!(output, "one\r\ntwo\r\ninline? \r\nanswered? ");
}

#[test]
fn a_line_ends_in_any_of_five_ways() {
    assert_eq!(
        decode([&b"a\nb\r\nc\r\0d\r\r\n\ne"[..]]),
        ["a", "b", "c", "d", "", "", "e"].map(line)
    );
}

#[test]
fn nul_is_dropped_and_lf_cr_is_one_line_end() {
    assert_eq!(
        decode([&b"a\n\0\0\0b\0c\n\rd\r\n\r\ne\n\r\n\r"[..]]),
        ["a", "bc", "d", "", "e", ""].map(line)
    );
}

#[test]
fn editing_keys_leave_what_the_player_sees() {
    for typed in [
        &b"lox\x7fw"[..],
        b"\x08lo\xc3\xa9\x08w",
        b"lox\xff\xf7w",
        b"high\x15low",
        b"high\xff\xf8low",
        b"l\x1b[Ao\x1bOB\x1b[1;5Cw\x1b[3~",
        b"low\x1b\n",
        b"lo\xff\xf2w",
        b"low\xff\n",
        b"lo\xffw",
        b"lo\xff\xfa\x18\n\xff\xff\xf0x\xff\xf0w",
        b"lo\xff\xfc\x01\xff\xfe\x03w",
    ] {
        assert_eq!(decode([typed]), [line("low")], "{typed:?}");
    }
}

#[test]
fn options_are_refused_before_the_line_ends() {
    let refusals = [
        Frame::TelnetOption(*b"\xff\xfc\x03"),
        Frame::TelnetOption(*b"\xff\xfe\x18"),
        line("h"),
    ];
    assert_eq!(decode([&b"h\xff\xfd\x03\xff\xfb\x18\n"[..]]), refusals);
}

#[test]
fn every_kind_of_interrupt_is_noticed() {
    let frames = [
        Frame::QuitKey,
        Frame::QuitKey,
        Frame::QuitKey,
        Frame::TelnetInterrupt,
    ];
    assert_eq!(decode([&b"\x03\x04\xff\xec\xff\xf4"[..]]), frames);
}

#[test]
fn a_bad_line_is_one_error_and_the_next_line_works() {
    let longest = "x".repeat(MAX_LINE_BYTES);
    let input = [
        longest.as_bytes(),
        b"\r\n",
        longest.as_bytes(),
        b"x\r\ncaf\xe9\n\xff\xff\nok\n",
    ];
    let bad = |error| Frame::Line(Err(error));
    let frames = [
        line(&longest),
        bad(Unreadable::TooLong),
        bad(Unreadable::NotText),
        bad(Unreadable::NotText),
        line("ok"),
    ];
    assert_eq!(decode(input), frames);
}

#[test]
fn an_endless_subnegotiation_is_given_up() {
    assert_eq!(
        decode([&b"\xff\xfa"[..], &[b'x'; 5000], b"\nok\n"]),
        [Frame::Line(Err(Unreadable::TooLong)), line("ok")]
    );
}

proptest! {
    #![proptest_config(crate::game::tests::seeded())]

    #[test]
    fn where_the_bytes_are_cut_makes_no_difference(
        pieces in prop::collection::vec(
            prop_oneof![
                9 => prop::collection::vec(any::<u8>(), 0..8),
                9 => prop::collection::vec(prop::sample::select(&b"\r\n\0\xff\xff\xfa\xf0\xfd\x1b[\x7f"[..]), 0..4),
                1 => prop::collection::vec(Just(b'x'), 500..600),
            ],
            0..80,
        )
    ) {
        let whole = pieces.concat();
        prop_assert_eq!(decode(pieces.iter().map(Vec::as_slice)), decode([&whole[..]]));
        prop_assert_eq!(decode(whole.chunks(1)), decode([&whole[..]]));
    }
}
