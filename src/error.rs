//! The error for text that names nothing, such as `"chess".parse::<Game>()`.
//!
//! strum writes `Display` and `FromStr` for the public enums. None of its own types or traits may
//! show in the public API, or a new strum would break our users' code. So parsing fails with this
//! error, and a public enum lists its variants in a constant, `ALL`, where a private one derives
//! `VariantArray`.

/// The text is not the name of any variant.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("that is not one of the names that are known")]
#[non_exhaustive]
pub struct ParseError;

impl ParseError {
    /// The text is left out, because it could be something private, such as a login code.
    pub(crate) fn new(_text: &str) -> Self {
        Self
    }
}

#[test]
fn each_list_of_variants_is_complete() {
    use strum::VariantArray;

    use crate::{Game, Opponent, Prompts, Refusal, Strategy};

    assert_eq!(Game::ALL, Game::VARIANTS);
    assert_eq!(Opponent::ALL, Opponent::VARIANTS);
    assert_eq!(Prompts::ALL, Prompts::VARIANTS);
    assert_eq!(Refusal::ALL, Refusal::VARIANTS);
    assert_eq!(Strategy::ALL, Strategy::VARIANTS);
}
