//! The board in a real browser.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use fantoccini::elements::Element;
use fantoccini::key::Key;
use fantoccini::{Client as Browser, ClientBuilder, Locator};
use futures::FutureExt;
use hyper_util::client::legacy::connect::HttpConnector;
use nix::sys::signal::Signal;
use serde_json::json;

use crate::board::Web;
use crate::support::*;

const HOSTILE_NAME: &str = "Eve <img src=x onerror=alert(1)>";

async fn open_browser(folder: &Folder) -> (Process, Browser) {
    let mut driver = Process(
        folder.program("chromedriver", &["--port=0"]).stdout(Stdio::piped()).spawn().unwrap(),
    );
    let mut lines = BufReader::new(driver.0.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
    let port = lines
        .find_map(|line| Some(line.split_once("successfully on port ")?.1.replace('.', "")))
        .unwrap();
    let mut args = vec![
        "--headless",
        "--disable-gpu",
        "--disable-background-networking",
        "--disable-component-update",
        "--window-size=1400,900",
    ];
    // Chromium will not start as root with its sandbox on.
    args.extend(nix::unistd::geteuid().is_root().then_some("--no-sandbox"));
    let options = json!({"args": args, "prefs": {"download.default_directory": folder.path("")}});
    let mut builder = ClientBuilder::new(HttpConnector::new());
    builder.capabilities([("goog:chromeOptions".into(), options)].into_iter().collect());
    (driver, builder.connect(&format!("http://127.0.0.1:{port}")).await.unwrap())
}

async fn see(browser: &Browser, xpath: &str) -> Element {
    browser.wait().at_most(TIMEOUT).for_element(Locator::XPath(xpath)).await.expect(xpath)
}

async fn watch_a_lab(browser: &Browser, mut server: Guessd, web: Web) {
    browser.goto(&web.link).await.unwrap();
    assert_eq!(browser.current_url().await.unwrap().as_str(), format!("{}/", web.origin));
    see(browser, "//*[contains(text(), 'Nobody has a name yet')]").await;
    browser.execute("window.neverReloaded = true", vec![]).await.unwrap();

    let mut eve = server.connect().await;
    register(&mut eve, HOSTILE_NAME).await;
    see(browser, &format!("//tr[contains(., '{HOSTILE_NAME}') and contains(., 'Playing')]")).await;
    browser.execute("document.getElementById('player-1').focus()", vec![]).await.unwrap();
    send(&mut eve, "low|high|high|high|high|high").await;
    see(browser, "//*[@id='cheats'][contains(., 'Eve <img') and contains(., '50 was low (turn 1), 51 was high')]").await;
    see(browser, "//tr[contains(., 'Needs help')]").await;
    let check = "return window.neverReloaded && !document.querySelector('main img')";
    assert_eq!(browser.execute(check, vec![]).await.unwrap(), true);

    // The row was replaced meanwhile, and the keyboard's place in it must have been kept.
    browser.active_element().await.unwrap().send_keys(&Key::Enter).await.unwrap();
    see(
        browser,
        "//*[@id='round']//tr[contains(., 'no number') and contains(., 'cannot be right')]",
    )
    .await;

    see(browser, "//a[@id='download']").await.click().await.unwrap();
    let downloaded =
        || std::fs::read_to_string(server.folder.path("gradebook.csv")).unwrap_or_default();
    eventually(|| downloaded().contains(&format!("{HOSTILE_NAME},,,0,1,1,0,100,")));

    server.stop(Signal::SIGTERM);
    see(browser, "//*[@id='lost'][not(@hidden)][contains(., 'Lost the server')]").await;
    let server = server.folder.serve(&["--web", web.origin.trim_start_matches("http://")]);
    register(&mut server.connect().await, "Latecomer").await;
    see(browser, "//body[*[@id='lost'][@hidden]][contains(., 'Latecomer')]").await;
}

#[tokio::test]
#[ignore = "needs chromium and chromedriver"]
async fn a_teacher_watches_a_lab_live() {
    // An address of its own, so that no other test can take its port during the restart.
    let mut server = Guessd::serve(&["--web", "127.0.0.42:0", "--strategy", "bisect"]);
    let web = Web::of(&mut server);
    let (_driver, browser) = open_browser(&server.folder).await;
    let watched =
        std::panic::AssertUnwindSafe(watch_a_lab(&browser, server, web)).catch_unwind().await;
    browser.close().await.unwrap();
    assert!(watched.is_ok());
}
