//! The `guessd` command.
//!
//! Its code is in the library, under `cli`, where it can use the parts that are not public.

fn main() -> std::process::ExitCode {
    guessd::cli::main()
}
