//! Reads `RUST_LOG`, which says which events are logged.
//!
//! People often have that variable set for other programs. It must then neither silence guessd nor
//! stop it from starting, even if it is in a syntax that `Targets` does not have.

use tracing::Level;
use tracing_subscriber::filter::{ParseError, Targets};

const TARGET: &str = "guessd";

/// Fails only if a part of `setting` that names guessd cannot be read.
pub(crate) fn filter(setting: &str) -> Result<Targets, ParseError> {
    let mut directives = Vec::new();
    for directive in setting.split(',').map(str::trim) {
        let is_readable = !directive.is_empty() && directive.parse::<Targets>().is_ok();
        if is_readable || directive.starts_with("guessd=") {
            directives.push(directive);
        }
    }
    let targets = if directives.is_empty() {
        Targets::new()
    } else {
        directives.join(",").parse()?
    };

    let names_guessd = targets.iter().any(|(prefix, _)| TARGET.starts_with(prefix));
    if names_guessd || targets.default_level().is_some() {
        Ok(targets)
    } else {
        Ok(targets.with_target(TARGET, Level::INFO))
    }
}

#[test]
fn the_level_is_info_unless_the_setting_speaks_of_guessd() {
    let levels = [
        Level::TRACE,
        Level::DEBUG,
        Level::INFO,
        Level::WARN,
        Level::ERROR,
    ];
    for (setting, finest) in [
        ("", Some(Level::INFO)),
        ("warning", Some(Level::INFO)),
        ("myapp=debug,x=y", Some(Level::INFO)),
        ("myapp[span{a=1}]=trace,", Some(Level::INFO)),
        ("myapp=debug, error", Some(Level::ERROR)),
        ("guessd=warn,info", Some(Level::WARN)),
        ("error,guessd=DEBUG", Some(Level::DEBUG)),
        ("guessd", Some(Level::TRACE)),
        ("guessd=off", None),
    ] {
        let targets = filter(setting).unwrap();
        let is_logged = |level: &Level| targets.would_enable(TARGET, level);
        assert_eq!(levels.into_iter().find(is_logged), finest, "{setting}");
    }
    assert!(filter("guessd=loud").is_err());
}
