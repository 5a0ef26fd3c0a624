//! `cargo bench`: guessd beside its peers, then every feature on a small and a large input.
//!
//! Name parts to run only those, as in `cargo bench -- lockstep bets`. `soak` runs only if named.
//! It needs Linux, two cores and `taskset`, and sends to loopback only.

mod baselines;
mod browsers;
mod commands;
mod crowds;
mod features;
mod grading;
mod load;
mod peers;
mod server;
mod wire;

type Part = (&'static str, fn());

const PARTS: [Part; 17] = [
    ("lockstep", peers::lockstep),
    ("pipelined", peers::pipelined),
    ("beside", peers::beside),
    ("idle", peers::idle),
    ("crowd", peers::crowd),
    ("churn", peers::churn),
    ("browsers", browsers::all),
    ("games", features::games),
    ("players", features::players),
    ("tables", crowds::tables),
    ("exams", crowds::exams),
    ("bets", features::bets),
    ("board", features::board),
    ("flood", features::flood),
    ("commands", commands::all),
    ("check", grading::all),
    ("soak", features::soak),
];

fn main() -> std::io::Result<()> {
    let args: Vec<_> = std::env::args()
        .skip(1)
        .filter(|arg| arg != "--bench")
        .collect();
    match &args[..] {
        [role, port] if role == "--floor" => return baselines::floor(port),
        [role, port] if role == "--textbook" => return baselines::textbook(port),
        _ => rlimit::increase_nofile_limit(u64::MAX)?,
    };
    server::keep_off_the_servers_core();
    for (name, run) in PARTS {
        if args.iter().any(|arg| arg == name) || (args.is_empty() && name != "soak") {
            run();
        }
    }
    Ok(())
}

fn percentile(mut figures: Vec<f64>, share: f64) -> f64 {
    figures.sort_by(f64::total_cmp);
    figures[(figures.len() as f64 * share) as usize]
}

fn median(figures: impl IntoIterator<Item = f64>) -> f64 {
    percentile(figures.into_iter().collect(), 0.5)
}

/// Measures each subject in turn, `rounds` times over, and prints its median figure and its median
/// ratio to the first `bases` subjects. Ratios are taken within a round, so drift cancels out.
fn compare<T>(
    title: &str,
    subjects: &mut [(&str, T)],
    (rounds, bases): (usize, usize),
    measure: impl Fn(&mut T) -> f64,
) {
    let round = |_| {
        subjects
            .iter_mut()
            .map(|(_, subject)| measure(subject))
            .collect()
    };
    let rounds: Vec<Vec<f64>> = (0..rounds).map(round).collect();
    println!("\n{title}");
    for (index, (name, _)) in subjects.iter().enumerate() {
        print!(
            "  {name:<34}{:>11.2}",
            median(rounds.iter().map(|round| round[index]))
        );
        for (base, (base_name, _)) in subjects.iter().enumerate().take(bases) {
            print!(
                "{:>7.2} x {base_name}",
                median(rounds.iter().map(|round| round[index] / round[base]))
            );
        }
        println!();
    }
}
