//! The board and the page for players, in a real browser.

mod class;
mod outages;
mod panel;
mod play;
mod projector;

use std::io::{BufRead, BufReader};
use std::panic::AssertUnwindSafe;
use std::process::Stdio;

use fantoccini::actions::{InputSource, MouseActions, PointerAction};
use fantoccini::elements::Element;
use fantoccini::key::Key;
use fantoccini::{Client as Browser, ClientBuilder, Locator};
use futures::FutureExt;
use hyper_util::client::legacy::connect::HttpConnector;
use serde_json::{Value, json};

use crate::board::Web;
use crate::support::*;

/// The names in the class table, from the top.
const NAMES: &str =
    "[...document.querySelectorAll('#rows a')].map(it => it.textContent).join(' | ')";

/// A server with a browser that is signed in to its board.
struct Lab {
    server: Guessd,
    web: Web,
    /// The address of the page for players.
    page_url: String,
    browser: Browser,
}

#[derive(Clone, Copy, PartialEq)]
enum Brand {
    Chromium,
    /// Chromium with the screen of a small phone.
    Phone,
    Firefox,
}

async fn open_browser(brand: Brand, folder: &Folder) -> (Process, Browser) {
    let (program, announcement) = match brand {
        Brand::Chromium | Brand::Phone => ("chromedriver", "successfully on port "),
        Brand::Firefox => ("geckodriver", "Listening on 127.0.0.1:"),
    };
    let mut driver = folder.program(program, &["--port=0"]);
    let mut driver = Process(
        driver
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap(),
    );
    let mut lines = BufReader::new(driver.0.stdout.take().unwrap())
        .lines()
        .map_while(Result::ok);
    let port = lines
        .find_map(|line| Some(line.split_once(announcement)?.1.replace('.', "")))
        .unwrap();
    std::thread::spawn(|| lines.count());
    let mut args = vec![
        "--headless",
        "--disable-gpu",
        "--disable-background-networking",
        "--disable-component-update",
        "--window-size=1400,900",
    ];
    // Chromium will not start as root with its sandbox on.
    args.extend(nix::unistd::geteuid().is_root().then_some("--no-sandbox"));
    let options = match brand {
        Brand::Chromium => (
            "goog:chromeOptions".into(),
            json!({"args": args, "prefs": {"download.default_directory": folder.path("")}}),
        ),
        Brand::Phone => {
            let screen = json!({"width": 360, "height": 640, "touch": false});
            let options = json!({"args": args, "mobileEmulation": {"deviceMetrics": screen}});
            ("goog:chromeOptions".into(), options)
        }
        Brand::Firefox => ("moz:firefoxOptions".into(), json!({"args": ["-headless"]})),
    };
    let mut builder = ClientBuilder::new(HttpConnector::new());
    builder.capabilities([options].into_iter().collect());
    (
        driver,
        builder
            .connect(&format!("http://127.0.0.1:{port}"))
            .await
            .unwrap(),
    )
}

/// Runs `test`, and closes the browser even if it fails.
async fn in_lab(brand: Brand, args: &[&str], test: impl AsyncFnOnce(&mut Lab)) {
    // An address of its own, so that no other test can take its port during a restart.
    let ports = ["--web", "127.0.0.42:0", "--listen-http", "127.0.0.1:0"];
    let mut server = Guessd::serve(&[&ports[..], &["--strategy", "bisect"], args].concat());
    let web = Web::of(&mut server);
    let page_url = server.next_ready_line(crate::websocket::READY_LINE);
    let (_driver, browser) = open_browser(brand, &server.folder).await;
    let mut lab = Lab {
        server,
        web,
        page_url,
        browser,
    };
    let result = AssertUnwindSafe(async {
        lab.browser.goto(&lab.web.link).await.unwrap();
        test(&mut lab).await;
    });
    let result = result.catch_unwind().await;
    lab.browser.close().await.unwrap();
    assert!(result.is_ok());
}

impl Lab {
    async fn see(&self, xpath: &str) -> Element {
        self.browser
            .wait()
            .at_most(TIMEOUT)
            .for_element(Locator::XPath(xpath))
            .await
            .expect(xpath)
    }

    async fn see_in(&self, id: &str, text: &str) {
        self.see(&format!(
            "//*[@id='{id}'][not(@hidden)][contains(., \"{text}\")]"
        ))
        .await;
    }

    async fn click(&self, xpath: &str) {
        self.see(xpath).await.click().await.unwrap();
    }

    async fn point_at(&self, xpath: &str) {
        let action = PointerAction::MoveToElement {
            element: self.see(xpath).await,
            duration: None,
            x: 0.0,
            y: 0.0,
        };
        let mouse = MouseActions::new("mouse".into()).then(action);
        self.browser.perform_actions(mouse).await.unwrap();
    }

    /// Presses a key wherever the focus is.
    async fn press(&self, key: Key) {
        let focused = self.browser.active_element().await.unwrap();
        focused.send_keys(&key).await.unwrap();
    }

    fn numbered_class(&self, students: usize) -> Vec<Row> {
        let rows: String = (1..=students)
            .map(|number| format!("Player {number},{number}\n"))
            .collect();
        let roster = format!("Name,ID\n{rows}");
        self.server.folder.import(roster).unwrap()
    }

    async fn value(&self, expression: &str) -> Value {
        self.browser
            .execute(&format!("return {expression}"), vec![])
            .await
            .unwrap()
    }

    async fn until(&self, expression: &str, expected: Value) {
        let deadline = std::time::Instant::now() + TIMEOUT;
        while let value = self.value(expression).await
            && value != expected
        {
            assert!(
                std::time::Instant::now() < deadline,
                "{expression} is {value}, not {expected}"
            );
        }
    }

    async fn log_in(&self, student: &Row, lines: &str) -> guessd::Client {
        let mut client = self.server.connect().await;
        send(&mut client, &format!("/login {}|{lines}", student["code"])).await;
        client
    }
}

#[tokio::test]
#[ignore = "needs firefox and geckodriver"]
async fn firefox_shows_a_live_class_and_a_race() {
    in_lab(Brand::Firefox, &[], async |lab| {
        let students = lab.server.folder.import("Ada\n").unwrap();
        let _ada = lab.log_in(&students[0], "/secret 1|low").await;
        lab.click("//tr[contains(., 'Needs help')]//a").await;
        lab.see_in("student", "cannot be right").await;
        lab.browser
            .goto(&format!("{}/projector", lab.web.origin))
            .await
            .unwrap();
        let _racer = crate::tables::Seated::after(lab.server.addr, "/play race\n", "for company");
        lab.see_in("race", "One racer is waiting").await;
    })
    .await;
}
