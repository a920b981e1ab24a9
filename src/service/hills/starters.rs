//! The project's own warriors, built into the program.

use corehill_core::hill::Rules;
use corehill_core::redcode::Source;
use rust_embed::Embed;

/// The files name no author, so that a player can start from one and send it as it is.
pub const STARTERS_AUTHOR: &str = "corehill";

#[derive(Embed)]
#[folder = "warriors"]
struct Files;

pub struct Starter {
    /// Its path in `warriors`, such as `tiny/stone-cobble.red`.
    pub file: String,
    pub name: String,
    pub source: Source,
}

/// Those that a hill accepts. Each asserts the settings that it was written for.
pub fn starters(rules: &Rules) -> Vec<Starter> {
    let mut starters = Vec::new();
    for file in Files::iter().filter(|file| file.ends_with(".red")) {
        let contents = Files::get(&file).expect("the name is from the same list");
        let source = Source::from_bytes(&contents.data);
        if let Ok(assembly) = rules.assemble(&source) {
            starters.push(Starter {
                file: file.into_owned(),
                name: assembly.warrior.name,
                source,
            });
        }
    }
    starters
}

impl Starter {
    /// The start of its file's name, such as `stone`.
    pub fn strategy(&self) -> &str {
        let file_name = self.file.rsplit('/').next().unwrap_or_default();
        file_name.split('-').next().unwrap_or_default()
    }
}
