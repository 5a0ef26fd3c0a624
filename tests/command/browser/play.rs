//! The page for players, on a phone.

use std::io::Write;

use nix::sys::signal::Signal;

use super::*;
use crate::tables::Seated;

impl Lab {
    /// Opens the page for players. `query` is empty, or such as `?play=race`.
    pub(super) async fn open_page(&self, query: &str) {
        let url = format!("{}{query}", self.page_url);
        self.browser.goto(&url).await.unwrap();
    }

    /// Presses the button with this label, once it is shown.
    pub(super) async fn tap(&self, label: &str) {
        let shown = "not(ancestor-or-self::*[@hidden or @disabled])";
        self.click(&format!("//button[.='{label}'][{shown}]")).await;
    }

    /// Waits for `text` in the reply to the latest line, and returns the line that has it.
    pub(super) async fn hear(&self, text: &str) -> String {
        let is_new = "not(contains(@class, 'earlier'))";
        let line = format!("//*[@id='dialogue']/p[{is_new}][contains(., \"{text}\")]");
        self.see(&line).await.text().await.unwrap()
    }

    pub(super) async fn tap_number(&self, number: i64) {
        self.hear("Player guesses:").await;
        for key in number.to_string().replace('-', "±").chars() {
            self.tap(&key.to_string()).await;
        }
        self.tap("Send").await;
    }

    async fn type_line(&self, line: &str) {
        let field = self.see("//input[not(@disabled)]").await;
        field
            .send_keys(&format!("{line}{}", Key::Enter))
            .await
            .unwrap();
    }

    async fn answer_classic(&self, secret: i64) {
        loop {
            self.hear("correct):").await;
            let line = self.hear("Computer guesses: ").await;
            let guess: i64 = line.rsplit(' ').next().unwrap().parse().unwrap();
            match guess.cmp(&secret) {
                std::cmp::Ordering::Greater => self.tap("Too high").await,
                std::cmp::Ordering::Less => self.tap("Too low").await,
                std::cmp::Ordering::Equal => return self.tap("Correct").await,
            }
        }
    }

    /// Nothing lies outside the screen, and every answer is large enough for a thumb.
    async fn assert_fits_phone(&self) {
        let fits = "[...document.querySelectorAll('button, input')].filter(it => it.offsetParent)
            .every(it => it.getBoundingClientRect().right <= 360
                && it.getBoundingClientRect().bottom <= 640 && it.scrollWidth <= it.clientWidth
                && (!it.closest('main') || it.offsetHeight >= 44))";
        let found = self.value(&format!("[innerWidth, {fits}]")).await;
        assert_eq!(found, json!([360, true]));
    }
}

#[tokio::test]
#[ignore = "needs chromium and chromedriver"]
async fn a_phone_plays_classic_to_the_end_and_joins_again() {
    in_lab(Brand::Phone, &[], async |lab| {
        lab.open_page("").await;
        lab.hear("correct):").await;
        lab.assert_fits_phone().await;
        lab.answer_classic(18).await;
        lab.hear("Good game, Dave!").await;
        lab.tap("No").await;
        lab.hear("Thanks for playing!").await;
        lab.see_in("why", "The game has ended").await;

        lab.tap("Join again").await;
        lab.hear("Computer guesses: 50").await;
        lab.server.stop(Signal::SIGKILL);
        lab.see_in("why", "The connection was lost").await;
    })
    .await;
}

#[tokio::test]
#[ignore = "needs chromium and chromedriver"]
async fn a_phone_duels_a_tcp_client_with_negative_numbers() {
    in_lab(Brand::Phone, &["--min=-100"], async |lab| {
        let opening = "/name A<img src=x>\n/play duel den\n";
        let mut holder = Seated::after(lab.server.addr, opening, "for company");
        lab.open_page("?play=duel&table=den").await;
        lab.hear("You face A<img src=x>.").await;
        assert_eq!(
            lab.value("dialogue.querySelector('img')").await,
            Value::Null
        );
        lab.hear("Player guesses:").await;
        lab.assert_fits_phone().await;

        lab.tap("Race").await;
        lab.browser.dismiss_alert().await.unwrap();
        lab.tap_number(-40).await;
        holder.read_until("Computer guesses: -40");
        lab.see_in("waiting", "Waiting").await;
        holder.0.get_mut().write_all(b"correct\n7\n8\n").unwrap();
        lab.see_in("pinned", "Your number is").await;
        lab.answer_classic(8).await;
        lab.hear("Duel result: won.").await;
        holder.read_until("Duel result: lost.");
    })
    .await;
}

#[tokio::test]
#[ignore = "needs chromium and chromedriver"]
async fn the_keyboard_plays_under_inline_prompts_and_replies_in_pieces() {
    in_lab(
        Brand::Chromium,
        &["--prompts", "inline", "--fault", "split"],
        async |lab| {
            lab.open_page("?play=seek&table=x%0A/name%20Eve").await;
            lab.hear("correct):").await;
            assert_eq!(lab.value("document.activeElement.id").await, "line");
            assert_eq!(
                lab.value("dialogue.querySelector('.sent')").await,
                Value::Null
            );
            lab.type_line("/name Zoë").await;
            lab.hear("Welcome, Zoë!").await;
            lab.hear("correct):").await;

            // The focus follows from one group of buttons to the next.
            lab.tap("Correct").await;
            lab.hear("Play again?").await;
            lab.until("document.activeElement.textContent", json!("Yes"))
                .await;
            lab.tap("Numeric").await;
            lab.hear("is lower:").await;
            lab.tap("1: Correct").await;
            lab.hear("It took 1 step").await;

            // A half-typed number is dropped, and typing works while a button has the focus.
            lab.tap("Seek").await;
            lab.hear("Player guesses:").await;
            lab.tap("4").await;
            lab.tap("Seek").await;
            lab.hear("Player guesses:").await;
            let focused = lab.browser.active_element().await.unwrap();
            focused
                .send_keys(&format!("50{}", Key::Enter))
                .await
                .unwrap();
            lab.hear("Computer responds").await;
        },
    )
    .await;
}

#[tokio::test]
#[ignore = "needs firefox and geckodriver"]
async fn firefox_plays_a_round() {
    in_lab(Brand::Firefox, &[], async |lab| {
        lab.open_page("").await;
        lab.answer_classic(25).await;
        lab.hear("Good game, Dave!").await;
    })
    .await;
}
