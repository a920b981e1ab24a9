//! What `evolve` and `tune` share: their options, and the loop that steps a search until it has had enough.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::files;
use super::preset::PresetOptions;
use super::terminal::print_error;
use corehill_core::hill::Rules;
use corehill_core::redcode::Code;
use corehill_lab::Interrupted;

/// How often progress is written where there is no terminal to draw on.
const LOG_EVERY: Duration = Duration::from_secs(10);

#[derive(clap::Args)]
pub struct SearchOptions {
    #[command(flatten)]
    pub preset: PresetOptions,
    /// A folder of opponents, or one of them; may be given again
    #[arg(long, value_name = "DIR")]
    pub against: Vec<PathBuf>,
    /// Stop after this long
    #[arg(long, value_name = "N")]
    pub seconds: Option<u64>,
    /// Stop at this step. The same seed and steps give the same result
    #[arg(long, value_name = "N")]
    pub steps: Option<u64>,
    /// [default: 1]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// The folder to write to
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
}

pub fn codes(paths: &[PathBuf], rules: &Rules) -> anyhow::Result<Vec<Code>> {
    Ok(files::load(paths, rules)?
        .into_iter()
        .map(|loaded| loaded.warrior.code)
        .collect())
}

impl SearchOptions {
    pub fn opponents(&self, rules: &Rules) -> anyhow::Result<Vec<Code>> {
        anyhow::ensure!(
            !self.against.is_empty(),
            "name the opponents with --against DIR"
        );
        codes(&self.against, rules)
    }

    /// Calls `step`, which says how it stands, from step `first` on until it ends or is interrupted. Gives the steps
    /// in all.
    pub fn drive(
        &self,
        first: u64,
        mut step: impl FnMut() -> anyhow::Result<Option<String>>,
    ) -> anyhow::Result<u64> {
        let bar = ProgressBar::new_spinner().with_style(ProgressStyle::with_template(
            "{spinner} {elapsed} {wide_msg}",
        )?);
        let mut logged = Instant::now();
        let mut steps = first;
        while self.steps.is_none_or(|most| steps < most) {
            let standing = match step() {
                Ok(Some(standing)) => standing,
                Ok(None) => break,
                Err(error) if error.is::<Interrupted>() => break,
                Err(error) => return Err(error),
            };
            steps += 1;
            let message = format!("step {steps}: {standing}");
            if bar.is_hidden() && logged.elapsed() >= LOG_EVERY {
                logged = Instant::now();
                print_error(&format!("{message}\n"));
            }
            bar.set_message(message);
        }
        bar.finish_and_clear();
        Ok(steps)
    }
}
