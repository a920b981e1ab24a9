//! Warriors for the tests of the simulators.

use corehill_core::redcode::{Code, Settings, Source, Target, assemble};

#[track_caller]
pub fn code(text: &str, settings: Settings) -> Code {
    match assemble(&Source::new(text), &Target::duel(settings, 1)) {
        Ok(assembly) => assembly.warrior.code,
        Err(errors) => panic!("{text}: {errors}"),
    }
}
