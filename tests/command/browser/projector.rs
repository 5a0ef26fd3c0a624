//! The projector view, with and without a race.

use std::io::{Cursor, Write};
use std::time::{Duration, Instant};

use guessd::Range;

use super::*;
use crate::tables::Seated;

/// Whether nothing is cut off, and the page fills the screen.
const FITS: &str =
    "[...document.querySelectorAll('main, .card, #join code, li, text, #status > *')]
    .every(it => it.getBoundingClientRect().bottom <= innerHeight
        && it.getBoundingClientRect().right <= innerWidth
        && (!it.matches('.card, li')
            || it.scrollWidth <= it.clientWidth && it.scrollHeight <= it.clientHeight))
    && document.querySelector('main').offsetHeight > 0.9 * innerHeight";
/// The size of the smallest text that can be seen, in pixels.
const SMALLEST_TEXT: &str = "Math.min(...[...document.querySelectorAll('main *')]
    .filter(it => it.checkVisibility() && [...it.childNodes].some(node => node.data?.trim()))
    .map(it => parseFloat(getComputedStyle(it).fontSize)))";

impl Lab {
    async fn open_wall(&self) {
        let url = format!("{}/projector", self.web.origin);
        self.browser.goto(&url).await.unwrap();
    }

    /// Gives the page itself this size. The window is larger, by its frame.
    async fn set_screen(&self, width: u32, height: u32) {
        let frame = self
            .value("outerHeight - innerHeight")
            .await
            .as_u64()
            .unwrap();
        let outer_height = height + frame as u32;
        self.browser
            .set_window_size(width, outer_height)
            .await
            .unwrap();
        self.until("[innerWidth, innerHeight]", json!([width, height]))
            .await;
    }

    async fn assert_can_be_read_on_every_screen(&self) {
        for (width, height, least_text) in
            [(1024, 768, 14.0), (3840, 2160, 54.0), (1280, 720, 18.0)]
        {
            self.set_screen(width, height).await;
            self.until(FITS, json!(true)).await;
            let smallest = self.value(SMALLEST_TEXT).await.as_f64().unwrap();
            assert!(
                smallest >= least_text,
                "{smallest} px at {width} by {height}"
            );
        }
    }

    async fn scan_qr_code(&self) -> String {
        self.until("qr.complete && qr.naturalWidth > 0", json!(true))
            .await;
        let screenshot = Cursor::new(self.browser.screenshot().await.unwrap());
        let mut reader = png::Decoder::new(screenshot).read_info().unwrap();
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        let frame = reader.next_frame(&mut pixels).unwrap();
        let red = |x: usize, y: usize| pixels[y * frame.line_size + x * frame.color_type.samples()];
        let (width, height) = (frame.width as usize, frame.height as usize);
        let mut picture = rqrr::PreparedImage::prepare_from_greyscale(width, height, red);
        let grids = picture.detect_grids();
        grids.iter().find_map(|grid| grid.decode().ok()).unwrap().1
    }
}

fn guess(racer: &mut Seated, numbers: &str) {
    racer.0.get_mut().write_all(numbers.as_bytes()).unwrap();
}

#[tokio::test]
#[ignore = "needs chromium and chromedriver"]
async fn the_wall_can_be_read_with_any_number_of_racers_and_gives_nothing_away() {
    let secret = "-9000000000000000077";
    let args = format!(
        "--ephemeral --min=-9223372036854775808 --secret={secret} --race-countdown 1s \
         --table-timeout 1h --advertise networks-lab.cs.university.example"
    );
    let args: Vec<&str> = args.split(' ').collect();
    in_lab(Brand::Chromium, &args, async |lab| {
        exchange_text(lab.server.addr, "/name Lovelace\nc\n");
        lab.open_wall().await;
        lab.assert_can_be_read_on_every_screen().await;

        let sit = || Seated::after(lab.server.addr, "/play race\n", "You sit down");
        let named = Seated::after(lab.server.addr, "/name Hopper\n/play race\n", "You sit");
        let mut racers = vec![named];
        for size in [2, 14, 30, 72, 100, 120, 1000] {
            racers.resize_with(size, sit);
            // The newest racer has guessed many times, and three others have finished.
            guess(&mut racers[size - 1], &"50\n".repeat(120));
            if size == 14 {
                for racer in &mut racers[2..5] {
                    guess(racer, &format!("{}{secret}\n", "50\n".repeat(100)));
                }
                lab.see_in("podium", "Place 3 so far").await;
            }
            lab.see_in("status", &format!("{size} racers")).await;
            lab.assert_can_be_read_on_every_screen().await;
        }
        lab.see_in("stages", "Found it 3").await;
        let page = lab.browser.source().await.unwrap();
        assert!(!page.contains(secret) && !page.contains("Hopper") && !page.contains("Lovelace"));

        drop(racers);
        lab.see_in("status", &format!("The number was {secret}"))
            .await;
        lab.assert_can_be_read_on_every_screen().await;
        assert_eq!(
            lab.value("document.querySelector('a, form')").await,
            Value::Null
        );
    })
    .await;
}

#[tokio::test]
#[ignore = "needs chromium and chromedriver"]
async fn a_lane_gives_no_hint_of_a_fixed_number() {
    let args = ["--ephemeral", "--secret", "77", "--race-countdown", "1ms"];
    in_lab(Brand::Chromium, &args, async |lab| {
        lab.open_wall().await;
        let sit = |lines| Seated::after(lab.server.addr, lines, "You sit down");
        let _racers = ["/play race\n50\n", "/play race\n51\n"].map(sit);
        // These two have 50 and 49 numbers left, which would tell on which side the number is.
        let percents = "[...document.querySelectorAll('#lanes li')].map(it => it.dataset.percent)";
        lab.until(percents, json!(["14", "14"])).await;
    })
    .await;
}

/// Halves the range until the number is found.
async fn race_over_tcp(
    address: std::net::SocketAddr,
    arrives: Instant,
    may_guess: Instant,
) -> String {
    tokio::time::sleep_until(arrives.into()).await;
    let (mut client, _) = guessd::Client::connect(address).await.unwrap();
    client.set_deadline(TIMEOUT);
    let mut reply = client.send("/play race").await.unwrap();
    tokio::time::sleep_until(may_guess.into()).await;
    let mut open = Range::default();
    while reply.prompt == Some(guessd::Prompt::Guess) {
        let guess = open.midpoint();
        reply = client.send(guess).await.unwrap();
        open = open
            .narrowed(guess, reply.answer().unwrap())
            .unwrap_or(open);
    }
    reply.after("Race result: ").unwrap().to_owned()
}

#[tokio::test]
#[ignore = "needs chromium and chromedriver"]
async fn thirty_who_arrive_over_twenty_seconds_run_one_race_whose_winner_stays_on_the_wall() {
    in_lab(Brand::Chromium, &[], async |lab| {
        lab.open_wall().await;
        lab.set_screen(1280, 720).await;
        let link = lab.scan_qr_code().await;
        assert_eq!(link, format!("{}?play=race", lab.page_url));
        let wall = lab.browser.window().await.unwrap();

        // Two scan the code and are slow to start, and the other 28 arrive one by one.
        let mut tabs = Vec::new();
        for _ in 0..2 {
            let tab = lab.browser.new_window(true).await.unwrap().handle;
            lab.browser.switch_to_window(tab.clone()).await.unwrap();
            lab.browser.goto(&link).await.unwrap();
            lab.hear("You sit down for a race").await;
            tabs.push(tab);
        }
        let start = Instant::now();
        let all_have_come = start + Duration::from_secs(20);
        let others: Vec<_> = (1..=28)
            .map(|number| start + Duration::from_secs(20) * number / 28)
            .map(|arrives| tokio::spawn(race_over_tcp(lab.server.addr, arrives, all_have_come)))
            .collect();
        lab.browser.switch_to_window(wall.clone()).await.unwrap();
        lab.see_in("status", "30 racers").await;

        // They take turns, so that neither is idle for long. Halving always takes seven turns.
        let mut open = [Range::default(); 2];
        for _ in 0..7 {
            for (tab, range) in tabs.iter().zip(&mut open) {
                lab.browser.switch_to_window(tab.clone()).await.unwrap();
                lab.tap_number(range.midpoint()).await;
                let line = lab.hear("Computer responds").await;
                let answer = line.rsplit(' ').next().unwrap().parse().unwrap();
                *range = range.narrowed(range.midpoint(), answer).unwrap();
            }
        }
        let mut results = std::collections::HashSet::new();
        for racer in others {
            results.insert(racer.await.unwrap());
        }
        assert!(results.len() == 28 && results.iter().all(|place| place.ends_with(" of 30.")));
        let standing = lab.hear(" 1. Racer").await;
        let winner = standing.trim()["1. ".len()..].split(" (").next().unwrap();

        lab.browser.switch_to_window(wall).await.unwrap();
        lab.see_in("status", &format!("{winner} wins!")).await;
        let _next = [(); 2].map(|()| Seated::after(lab.server.addr, "/play race\n", "You sit"));
        lab.see_in("last", &format!("The last race was won by {winner},"))
            .await;
        lab.see_in("countdown", "2 racers are ready").await;
        lab.assert_can_be_read_on_every_screen().await;
        lab.see_in("status", "2 racers").await;
    })
    .await;
}
