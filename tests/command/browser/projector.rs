//! The projector view, with and without a race.

use std::io::Write;

use super::*;
use crate::tables::Seated;

impl Lab {
    /// Nothing is cut off or scrolls on any screen, and the text grows with the screen.
    async fn assert_fills_every_screen(&self, label: &str) {
        let is_inside = "[...document.querySelectorAll('main, .card, .card > code, li, text')].every(it => \
            it.getBoundingClientRect().bottom <= innerHeight && it.getBoundingClientRect().right <= innerWidth \
            && (!it.matches('.card') || it.scrollWidth <= it.clientWidth && it.scrollHeight <= it.clientHeight))";
        let fills = "document.querySelector('main').offsetHeight > 0.9 * innerHeight";
        let mut sizes = Vec::new();
        for (width, height) in [(1024, 768), (1920, 1080), (3840, 2160)] {
            self.browser.set_window_size(width, height).await.unwrap();
            self.until(
                &format!("[innerWidth, {is_inside}, {fills}]"),
                json!([width, true, true]),
            )
            .await;
            let size =
                format!("parseFloat(getComputedStyle(document.querySelector('{label}')).fontSize)");
            sizes.push(self.value(&size).await.as_f64().unwrap());
        }
        assert!(sizes[0] >= 10.0 && sizes[2] > 2.5 * sizes[0], "{sizes:?}");
        self.browser.set_window_size(1024, 768).await.unwrap();
    }
}

#[tokio::test]
#[ignore = "needs chromium and chromedriver"]
async fn the_wall_follows_a_race_and_gives_away_no_name_and_no_hint() {
    let args = [
        "--ephemeral",
        "--secret",
        "77",
        "--race-countdown",
        "4s",
        "--advertise",
        "lab.example",
    ];
    in_lab(Brand::Chromium, &args, async |lab| {
        exchange_text(lab.server.addr, "/name Lovelace\nc\n");
        lab.browser
            .goto(&format!("{}/projector", lab.web.origin))
            .await
            .unwrap();
        lab.assert_fills_every_screen("svg text").await;

        let sit = |number| {
            Seated::after(
                lab.server.addr,
                &format!("/name Lovelace{number}\n/play race\n"),
                "To leave",
            )
        };
        let mut racers = Vec::from_iter((0..40).map(sit));
        lab.see_in("countdown", "40 racers are ready").await;
        lab.see("//code[.='/play race']").await;
        racers
            .iter_mut()
            .for_each(|racer| _ = racer.read_until("Player guesses:"));
        for (racer, guesses) in racers.iter_mut().zip(["50\n", "51\n", "50\n77\n", "77\n"]) {
            racer.0.get_mut().write_all(guesses.as_bytes()).unwrap();
        }
        // Exact counts, 50 and 49, would tell a racer which side the number is on.
        for (lane, text) in [
            ("lane-1", "1 turn≤ 63 left"),
            ("lane-2", "1 turn≤ 63 left"),
            ("lane-3", "2 turnsfound it"),
            ("lane-4", "found it"),
        ] {
            lab.see_in(lane, text).await;
        }
        assert!(
            !lab.value("race.innerHTML")
                .await
                .as_str()
                .unwrap()
                .contains("77")
        );
        lab.assert_fills_every_screen(".score").await;

        drop(racers);
        lab.see_in("status", "The number was 77").await;
        lab.see("//ol[@class='podium']/li[1][contains(., 'Racer 4')]")
            .await;
        lab.assert_fills_every_screen(".podium").await;
        assert_eq!(
            lab.value("document.querySelectorAll('a, form').length")
                .await,
            0
        );
        assert!(!lab.browser.source().await.unwrap().contains("Lovelace"));
    })
    .await;
}
