//! The key `labels`: a folder with the keeper's examples of each strategy.

use std::path::Path;

use anyhow::{Context, ensure};
use corehill_core::redcode::Source;

use crate::archive::{Archive, strategy_label};

#[derive(Clone, Debug)]
pub struct LabelledSource {
    pub strategy: String,
    pub source: Source,
}

/// Each subfolder is named for the strategy of its warriors.
pub(super) fn read_labelled(folder: &Path) -> anyhow::Result<Vec<LabelledSource>> {
    let mut labelled = Vec::new();
    for (file, source) in Archive::open(folder)? {
        let source = source.with_context(|| file.display().to_string())?;
        if let Some(strategy) = strategy_label(&file, folder) {
            labelled.push(LabelledSource { strategy, source });
        }
    }
    ensure!(
        !labelled.is_empty(),
        "{} has no subfolder of warriors",
        folder.display()
    );
    Ok(labelled)
}
