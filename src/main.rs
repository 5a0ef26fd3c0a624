//! The `guessd` command.

fn main() -> std::process::ExitCode {
    guessd::cli::main()
}
