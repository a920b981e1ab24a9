//! What `evolve` and `tune` share: their options, and the loop that steps a search.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::ensure;
use corehill_core::hill::Rules;
use corehill_core::redcode::Code;
use corehill_lab::Interrupted;
use indicatif::{ProgressBar, ProgressStyle};

use super::files::load_codes;
use super::preset::PresetOptions;
use super::terminal::print_error;

const DEFAULT_SEED: u64 = 1;
/// How often progress is written where there is no terminal to draw on.
const LOG_INTERVAL: Duration = Duration::from_secs(10);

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
    /// Seeds the random choices of the search [default: 1]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// The folder to write to
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
}

impl SearchOptions {
    pub fn seed(&self) -> u64 {
        self.seed.unwrap_or(DEFAULT_SEED)
    }

    pub fn load_opponents(&self, rules: &Rules) -> anyhow::Result<Vec<Code>> {
        ensure!(
            !self.against.is_empty(),
            "name the opponents with --against DIR"
        );
        load_codes(&self.against, rules)
    }

    /// Calls `step` until it breaks or is interrupted, or until `--steps` are done. To continue, `step` gives a
    /// status to show. Returns the steps in all, with the `steps_done` before the call.
    pub fn run_steps(
        &self,
        mut steps_done: u64,
        mut step: impl FnMut() -> anyhow::Result<ControlFlow<(), String>>,
    ) -> anyhow::Result<u64> {
        let style = ProgressStyle::with_template("{spinner} {elapsed} {wide_msg}")?;
        let spinner = ProgressBar::new_spinner().with_style(style);
        let mut last_logged = Instant::now();
        while self.steps.is_none_or(|limit| steps_done < limit) {
            let status = match step() {
                Ok(ControlFlow::Continue(status)) => status,
                Ok(ControlFlow::Break(())) => break,
                Err(error) if error.is::<Interrupted>() => break,
                Err(error) => return Err(error),
            };
            steps_done += 1;
            let message = format!("step {steps_done}: {status}");
            if spinner.is_hidden() && last_logged.elapsed() >= LOG_INTERVAL {
                last_logged = Instant::now();
                print_error(&format!("{message}\n"));
            }
            spinner.set_message(message);
        }
        spinner.finish_and_clear();
        Ok(steps_done)
    }
}
