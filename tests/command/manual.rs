//! Holds the manual to the product: its transcripts are played, and its tables must be whole.

use crate::support::*;

const PROTOCOL: &str = include_str!("../../protocol.md");
const REFERENCE: &str = include_str!("../../docs/reference.md");

/// In a transcript, `…` stands for whatever differs from run to run.
pub(crate) fn assert_matches(heard: &str, expected: &[&str]) {
    let fits = |(line, pattern): (&str, &&str)| match pattern.split_once('…') {
        Some((start, end)) => line.starts_with(start) && line.ends_with(end),
        None => line == *pattern,
    };
    let same = heard.lines().count() == expected.len() && heard.lines().zip(expected).all(fits);
    assert!(
        same,
        "expected:\n{}\n\nheard:\n{heard}",
        expected.join("\n")
    );
}

#[test]
fn every_transcript_plays_over_a_socket_and_on_a_pipe() {
    let blocks = [
        PROTOCOL,
        include_str!("../../README.md"),
        include_str!("../../docs/client-lab.md"),
    ]
    .map(|page| page.split("```transcript\n").skip(1));
    let transcripts: Vec<_> = blocks
        .into_iter()
        .flatten()
        .map(|rest| rest.split("```").next().unwrap())
        .collect();
    assert!(transcripts.len() >= 10);
    for transcript in transcripts {
        let (command, dialogue) = transcript.split_once('\n').unwrap();
        let flags: Vec<_> = command
            .strip_prefix("$ guessd serve")
            .unwrap()
            .split_whitespace()
            .collect();
        let (sent, expected): (Vec<_>, Vec<_>) =
            dialogue.lines().partition(|line| line.starts_with('>'));
        let input: String = sent
            .iter()
            .map(|line| format!("{}\n", &line[1..]))
            .collect();

        let server = Guessd::serve(&flags);
        let heard = exchange_text(server.addr, &input);
        assert_eq!(heard.matches("\r\n").count(), expected.len(), "{heard}");
        assert_matches(&heard, &expected);
        assert_matches(
            &server
                .folder
                .run(&[&["play"], &flags[..]].concat(), &input)
                .unwrap(),
            &expected,
        );
    }
}

#[test]
fn every_command_is_in_the_protocol() {
    let help = Folder::new().run(&["play"], "/help\n").unwrap();
    let commands: Vec<_> = help
        .lines()
        .filter_map(|line| line.strip_prefix("  /")?.split(' ').next())
        .collect();
    assert_eq!(commands.len(), 20);
    for command in commands {
        assert!(PROTOCOL.contains(&format!("| `/{command}")), "/{command}");
    }
}

#[test]
fn every_subcommand_has_an_example_and_every_flag_a_variable_and_a_row() {
    let folder = Folder::new();
    for subcommand in [
        "serve",
        "play",
        "bot",
        "check",
        "roster",
        "roster import",
        "roster reset",
        "roster remove",
        "backup",
        "gradebook",
        "history",
        "completions",
    ] {
        let help = folder
            .run(&subcommand.split(' ').chain(["-h"]).collect::<Vec<_>>(), "")
            .unwrap();
        assert!(help.contains("Example:"), "{subcommand}");
        for flag in help
            .lines()
            .filter_map(|line| line.strip_prefix("      --")?.split(' ').next())
        {
            let variable = format!("GUESSD_{}=", flag.to_uppercase().replace('-', "_"));
            let has_none = matches!(
                (subcommand, flag),
                (_, "all" | "rename") | ("check", "connect" | "format")
            );
            assert_eq!(help.contains(&variable), !has_none, "--{flag}");
            assert!(REFERENCE.contains(&format!("`--{flag}")), "--{flag}");
        }
    }
    assert!(
        folder
            .run(&["completions", "bash"], "")
            .unwrap()
            .contains("--max-per-address")
    );
}

#[test]
fn the_examples_for_tests_are_the_ones_that_are_run() {
    let rust = include_str!("../recipes.rs").split_once("\n\n").unwrap().1;
    for example in [rust, include_str!("../../examples/test_guessd.py")] {
        assert!(include_str!("../../docs/testing.md").contains(example));
    }
}

#[test]
#[ignore = "needs the example to be built, as `cargo test` does"]
fn the_minimal_example_plays_a_round() {
    let example = std::path::Path::new(GUESSD).with_file_name("examples/minimal");
    let folder = Folder::new();
    let mut command = folder.program(example.to_str().unwrap(), &["127.0.0.1:0"]);
    let server = Guessd::start(&mut command, &folder);

    let _thinking = socket(server.addr);
    let heard = exchange_text(server.addr, "high\r\nwhat\nlow\ncorrect\n");
    let guesses: Vec<_> = heard
        .lines()
        .filter_map(|line| line.strip_prefix("Computer guesses: "))
        .collect();
    assert_eq!(guesses, ["50", "25", "25", "37"]);
    assert!(heard.ends_with("Good game, Dave!\n"));
    assert!(exchange_text(server.addr, &"high\n".repeat(6)).ends_with("That cannot be right.\n"));
}
