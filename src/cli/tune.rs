//! `corehill tune`: searches for better constants.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::Context;
use itertools::Itertools;

use super::files::{self, Subject};
use super::search::SearchOptions;
use super::terminal::print;
use crate::lab::tune::{Constant, Findings, Limits, Search, constants, rewrite};
use crate::redcode::Source;
use crate::web::reports::tuning_report;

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
    let Subject { source, rules, assembly, .. } = Subject::load(&options.file, &options.search.preset)?;
    let constants = constants(&assembly.lines(&source))?;
    let opponents = options.search.opponents(&rules)?;
    let out = options.search.out.clone().unwrap_or("tuned".into());
    let (history, copy) = (out.join("runs.json"), out.join(options.file.file_name().context("name a file")?));
    anyhow::ensure!(
        !copy.exists() || copy.canonicalize()? != options.file.canonicalize()?,
        "the result would replace {}; name another folder with --out",
        options.file.display()
    );
    let mut runs: Vec<Findings> =
        if history.exists() { serde_json::from_slice(&std::fs::read(&history)?)? } else { Vec::new() };

    let limits =
        Limits { positions: options.max_positions.get(), accepted: options.effort.get(), floor: options.floor };
    let mut search = Search::new(&source, &constants, &rules, &opponents, limits, options.search.seed.unwrap_or(1))?;
    let steps = options.search.drive(0, || {
        let (goes_on, findings) = (search.step()?, &search.findings);
        let best = Findings::best(findings.accepted()).map_or("none".to_owned(), |best| format!("{:.1}", best.score));
        Ok(goes_on.then(|| {
            format!("{} positions, {} accepted, best {best}", findings.positions, findings.accepted().count())
        }))
    })?;

    let (findings @ Findings { positions, rounds, stop, finishes, .. }, report) =
        (&search.findings, out.join("report.html"));
    let (original, best) = (&finishes[0], Findings::best(findings.accepted()));
    let tuned = tuned(&options.file, &source, &constants, &best.unwrap_or(original).values);
    runs.push(findings.clone());
    // The next run in this folder replaces the copy, and may do worse.
    files::write(&out.join(format!("runs/{}.red", runs.len())), &tuned)?;
    files::write(&copy, tuned)?;
    files::write(&history, serde_json::to_vec(&runs)?)?;
    files::write(&report, tuning_report(&assembly.warrior.name, &runs, &constants, &search.positions))?;
    let outcome = match best {
        None => "No position passed acceptance, so the original stands.".to_owned(),
        Some(best) if best.values == original.values => {
            format!("Nothing accepted beat the original's {:.1}, so it stands.", original.score)
        }
        Some(best) => {
            let values =
                findings.names.iter().zip(&best.values).map(|(name, value)| format!("{name} = {value}")).join(", ");
            format!("{values} scores {:.1}, and the original {:.1}.", best.score, original.score)
        }
    };
    print(&format!(
        "Stopped after {steps} steps, {positions} positions and {rounds} rounds, because {stop}.\n{outcome}\n"
    ));
    print(&format!("Wrote {} and {}\n", copy.display(), report.display()));
    Ok(())
}

/// The file's own bytes with new numbers. In UTF-16 they cannot be found that way, and it comes out as UTF-8.
fn tuned(file: &Path, source: &Source, constants: &[Constant], values: &[i32]) -> Vec<u8> {
    let clean = rewrite(source.text().as_bytes(), constants, values);
    let own = std::fs::read(file).map(|bytes| rewrite(&bytes, constants, values));
    own.ok().filter(|own| Source::from_bytes(own) == Source::from_bytes(&clean)).unwrap_or(clean)
}
