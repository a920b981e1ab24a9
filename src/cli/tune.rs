//! `corehill tune`: searches for better constants.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use anyhow::Context;

use super::files::{self, Subject};
use super::search::SearchOptions;
use super::stop_signal::StopSignal;
use super::terminal::print;
use corehill_core::redcode::Source;
use corehill_lab::Interrupted;
use corehill_lab::tune::{Constant, Findings, Limits, Search, Stop, constants, rewrite};
use corehill_report::tuning_report;

/// The rest of the time is for comparing the best position with the original.
const SEARCH_SHARE: f64 = 0.85;
/// How long that comparison may go on after Ctrl-C.
const GRACE: Duration = Duration::from_secs(3);

#[derive(clap::Args)]
#[command(after_help = "The default is --out tuned, with no limit on time.")]
pub struct Options {
    /// A source with lines such as `;tune step 1..799`. Without --preset, its ;redcode line picks the hill
    file: PathBuf,
    #[command(flatten)]
    search: SearchOptions,
    /// Stop once so many positions have been accepted
    #[arg(long, value_name = "N", default_value = "30")]
    effort: NonZeroUsize,
    /// Stop at so many positions
    #[arg(long, value_name = "N", default_value = "32000")]
    max_positions: NonZeroUsize,
    /// Refuse a position that scores less than this, of 300, against any opponent
    #[arg(long, value_name = "SCORE", default_value_t = 0.0)]
    floor: f64,
}

pub fn run(options: &Options) -> anyhow::Result<()> {
    anyhow::ensure!(
        options.search.preset.rounds.is_none(),
        "tune picks its own rounds; --effort sets how long it searches"
    );
    let Subject {
        source,
        rules,
        assembly,
        ..
    } = Subject::load(&options.file, &options.search.preset)?;
    let constants = constants(&assembly.lines(&source))?;
    let opponents = options.search.opponents(&rules)?;
    let out = options.search.out.clone().unwrap_or("tuned".into());
    let (history, copy) = (
        out.join("runs.json"),
        out.join(options.file.file_name().context("name a file")?),
    );
    anyhow::ensure!(
        !copy.exists() || copy.canonicalize()? != options.file.canonicalize()?,
        "the result would replace {}; name another folder with --out",
        options.file.display()
    );
    files::prepare_folder(&out)?;
    // A history that cannot be read is better found now than after the search.
    read_runs(&history)?;

    let limits = Limits {
        positions: options.max_positions.get(),
        accepted: options.effort.get(),
        floor: options.floor,
    };
    let seed = options.search.seed.unwrap_or(1);
    let stop = StopSignal::start(options.search.seconds)?;
    let should_continue = || !stop.is_cancelled() && stop.is_within(SEARCH_SHARE);
    let mut search = match Search::new(
        &source,
        &constants,
        &rules,
        &opponents,
        limits,
        seed,
        &should_continue,
    ) {
        Err(error) if error.is::<Interrupted>() => {
            anyhow::bail!(
                "it was stopped before it had scored the original, so it has found nothing; give it more time"
            )
        }
        search => search?,
    };
    let steps = run_search(&mut search, &options.search, &stop)?;

    let findings = &search.findings;
    let tuned = tuned(&options.file, &source, &constants, findings.chosen_values());
    let mut runs = read_runs(&history)?;
    runs.push(findings.clone());
    let report = out.join("report.html");
    // The next run in this folder replaces the copy, and may do worse.
    files::write(&out.join(format!("runs/{}.red", runs.len())), &tuned)?;
    files::write(&copy, tuned)?;
    files::write(&history, serde_json::to_vec(&runs)?)?;
    files::write(
        &report,
        tuning_report(&assembly.warrior.name, &runs, &constants, &search.positions),
    )?;

    let Findings {
        positions,
        rounds,
        stop,
        ..
    } = findings;
    print(&format!("{}\n", findings.result()));
    print(&format!(
        "The original scores {:.1}.\n",
        findings.original().score
    ));
    print(&format!(
        "Stopped after {steps} steps, {positions} positions and {rounds} rounds, because {stop}.\n"
    ));
    print(&format!(
        "Wrote {} and {}\n",
        copy.display(),
        report.display()
    ));
    Ok(())
}

fn read_runs(history: &Path) -> anyhow::Result<Vec<Findings>> {
    if !history.exists() {
        return Ok(Vec::new());
    }
    let read = || anyhow::Ok(serde_json::from_slice(&std::fs::read(history)?)?);
    read().with_context(|| format!("cannot read {}", history.display()))
}

/// Gives the steps that it made.
fn run_search(
    search: &mut Search,
    options: &SearchOptions,
    stop: &StopSignal,
) -> anyhow::Result<u64> {
    let steps = options.drive(0, || {
        let should_continue = search.step()?;
        let findings = &search.findings;
        let best = Findings::best(findings.accepted())
            .map_or("none".to_owned(), |best| format!("{:.1}", best.score));
        let standing = format!(
            "{} positions, {} accepted, best {best}",
            findings.positions,
            findings.accepted().count()
        );
        Ok(should_continue.then_some(standing))
    })?;
    if stop.is_cancelled() {
        search.findings.stop = Stop::Cancelled;
    }
    let cancelled_at = OnceLock::new();
    let is_grace_over =
        || stop.is_cancelled() && cancelled_at.get_or_init(Instant::now).elapsed() > GRACE;
    search.compare(&|| stop.is_within(1.0) && !is_grace_over())?;
    Ok(steps)
}

/// The file's own bytes with new numbers. In UTF-16 they cannot be found that way, and it comes out as UTF-8.
fn tuned(file: &Path, source: &Source, constants: &[Constant], values: &[i32]) -> Vec<u8> {
    let clean = rewrite(source.text().as_bytes(), constants, values);
    let own = std::fs::read(file).map(|bytes| rewrite(&bytes, constants, values));
    own.ok()
        .filter(|own| Source::from_bytes(own) == Source::from_bytes(&clean))
        .unwrap_or(clean)
}
