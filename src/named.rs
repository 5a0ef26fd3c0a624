//! Enums whose variants each have one fixed name, for flags, commands, the log and the database.

/// The text is not the name of any variant.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("that is not one of the names that are known")]
#[non_exhaustive]
pub struct ParseError;

/// Declares an enum that displays as its names, and parses from them in any letter case.
macro_rules! named_enum {
    ($(#[$meta:meta])* $vis:vis enum $enum:ident {
        $($(#[$variant_meta:meta])* $variant:ident = $name:literal,)+
    }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        $(#[$meta])*
        $vis enum $enum {
            $($(#[$variant_meta])* $variant,)+
        }

        impl $enum {
            pub(crate) const ALL: &[Self] = &[$(Self::$variant),+];

            /// The text that it displays as.
            $vis fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)+
                }
            }
        }

        impl From<$enum> for &'static str {
            fn from(variant: $enum) -> Self {
                variant.as_str()
            }
        }

        impl std::fmt::Display for $enum {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.as_str())
            }
        }

        impl std::str::FromStr for $enum {
            type Err = $crate::ParseError;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                let is_named = |variant: &Self| variant.as_str().eq_ignore_ascii_case(text);
                Self::ALL.iter().copied().find(is_named).ok_or($crate::ParseError)
            }
        }
    };
}

pub(crate) use named_enum;
