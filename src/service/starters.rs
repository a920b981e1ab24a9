//! The project's own warriors, built into the program.

use rust_embed::Embed;

use crate::hill::Rules;
use crate::redcode::Source;

#[derive(Embed)]
#[folder = "warriors"]
struct Files;

pub struct Starter {
    /// Its path in `warriors`, such as `tiny/stone-cobble.red`.
    pub file: String,
    pub name: String,
    pub source: Source,
}

/// Those that the hill accepts. Each asserts the settings that it was written for.
pub fn starters(rules: &Rules) -> impl Iterator<Item = Starter> {
    Files::iter().filter(|file| file.ends_with(".red")).filter_map(|file| {
        let source = Source::from_bytes(&Files::get(&file)?.data);
        Some(Starter { file: file.into_owned(), name: rules.assemble(&source).ok()?.warrior.name, source })
    })
}

impl Starter {
    /// The start of its file's name, such as `stone`.
    pub fn strategy(&self) -> &str {
        self.file.rsplit('/').next().and_then(|name| name.split('-').next()).unwrap_or_default()
    }
}
