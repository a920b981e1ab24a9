//! `corehill tune`: searches for better constants.

mod folder;

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use anyhow::{bail, ensure};
use corehill_core::hill::ShouldContinue;
use corehill_core::redcode::Source;
use corehill_lab::Interrupted;
use corehill_lab::tune::{Findings, Parameters, Problem, Search, marked_constants, replace_values};
use corehill_report::tuning_report;

use self::folder::TuneFolder;
use super::files::InputWarrior;
use super::search::SearchOptions;
use super::stop_signal::StopSignal;
use super::terminal::print;

const DEFAULT_FOLDER: &str = "tuned";
/// The search gets this share of `--seconds`. The rest is for comparing the best position with the original.
const SEARCH_SHARE_OF_TIME: f64 = 0.85;
/// How long that comparison may go on after Ctrl-C.
const COMPARISON_AFTER_CANCEL: Duration = Duration::from_secs(3);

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

impl Options {
    fn parameters(&self) -> Parameters {
        Parameters {
            max_positions: self.max_positions,
            max_accepted: self.effort,
            floor: self.floor,
            seed: self.search.seed(),
        }
    }
}

pub fn run(options: &Options) -> anyhow::Result<()> {
    ensure!(
        options.search.preset.rounds.is_none(),
        "tune picks its own rounds; --effort sets how long it searches"
    );
    let input = InputWarrior::load(&options.file, &options.search.preset)?;
    let problem = Problem {
        source: &input.source,
        constants: &marked_constants(&input.assembly.lines(&input.source))?,
        rules: &input.rules,
        opponents: &options.search.load_opponents(&input.rules)?,
    };
    let out = options
        .search
        .out
        .as_deref()
        .unwrap_or(Path::new(DEFAULT_FOLDER));
    let folder = TuneFolder::prepare(out, &options.file)?;

    let stop = StopSignal::start(options.search.seconds)?;
    let should_continue =
        || !stop.is_cancelled() && stop.is_within_share_of_time(SEARCH_SHARE_OF_TIME);
    let mut search = start_search(problem, options.parameters(), &should_continue)?;
    let steps = options.search.run_steps(0, || match search.step()? {
        ControlFlow::Continue(()) => Ok(ControlFlow::Continue(status(search.findings()))),
        ControlFlow::Break(()) => Ok(ControlFlow::Break(())),
    })?;
    end_search(&mut search, &stop)?;

    let findings = search.findings();
    let tuned = tuned_source(&options.file, &problem, findings.chosen_values());
    let runs = folder.add_run(findings, &tuned)?;
    let name = &input.assembly.warrior.name;
    folder.write_report(&tuning_report(
        name,
        &runs,
        problem.constants,
        search.positions(),
    ))?;
    print_result(findings, steps, &folder);
    Ok(())
}

fn start_search<'a>(
    problem: Problem<'a>,
    parameters: Parameters,
    should_continue: ShouldContinue<'a>,
) -> anyhow::Result<Search<'a>> {
    match Search::new(problem, parameters, should_continue) {
        Err(error) if error.is::<Interrupted>() => {
            bail!(
                "it was stopped before it had scored the original, so it has found nothing; give it more time"
            )
        }
        result => result,
    }
}

fn status(findings: &Findings) -> String {
    let best = match findings.best_accepted() {
        Some(best) => format!("{:.1}", best.score),
        None => "none".to_owned(),
    };
    let positions = findings.position_count;
    let accepted = findings.accepted().count();
    format!("{positions} positions, {accepted} accepted, best {best}")
}

/// Compares the best position with the original, in whatever time is left.
fn end_search(search: &mut Search, stop: &StopSignal) -> anyhow::Result<()> {
    if stop.is_cancelled() {
        search.mark_cancelled();
    }
    let cancel_noticed = OnceLock::new();
    let was_cancelled_long_ago = || {
        stop.is_cancelled()
            && cancel_noticed.get_or_init(Instant::now).elapsed() > COMPARISON_AFTER_CANCEL
    };
    search.compare_with_original(&|| stop.has_time_left() && !was_cancelled_long_ago())
}

/// The file's own bytes with new numbers. In a UTF-16 file the numbers cannot be found that way, so it comes out as
/// UTF-8.
fn tuned_source(file: &Path, problem: &Problem, values: &[i32]) -> Vec<u8> {
    let in_utf8 = replace_values(problem.source.text().as_bytes(), problem.constants, values);
    if let Ok(bytes) = std::fs::read(file) {
        let in_own_encoding = replace_values(&bytes, problem.constants, values);
        if Source::from_bytes(&in_own_encoding) == Source::from_bytes(&in_utf8) {
            return in_own_encoding;
        }
    }
    in_utf8
}

fn print_result(findings: &Findings, steps: u64, folder: &TuneFolder) {
    print(&format!("{}\n", findings.summary()));
    print(&format!(
        "The original scores {:.1}.\n",
        findings.original().score
    ));
    print(&format!(
        "Stopped after {steps} steps, {} positions and {} rounds, because {}.\n",
        findings.position_count, findings.rounds, findings.stop_reason
    ));
    print(&format!(
        "Wrote {} and {}\n",
        folder.tuned_path().display(),
        folder.report_path().display()
    ));
}
