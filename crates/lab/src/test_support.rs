//! Warriors and rules for the unit tests.

use corehill_core::hill::{Preset, Rules};
use corehill_core::redcode::{Code, Settings, Source, Target, assemble};

pub fn code(text: &str, settings: Settings) -> Code {
    match assemble(&Source::new(text), &Target::duel(settings, 1)) {
        Ok(assembly) => assembly.warrior.code,
        Err(errors) => panic!("{text}: {errors}"),
    }
}

pub fn rules(preset: &str) -> &'static Rules {
    &Preset::named(preset).unwrap().rules
}

/// Asserts that `result` is an error, and that it or one of its causes says `wanted`.
#[track_caller]
pub fn assert_fails_with<T>(result: anyhow::Result<T>, wanted: &str) {
    let Err(error) = result else {
        panic!("wanted an error that says {wanted:?}");
    };
    let message = format!("{error:#}");
    assert!(message.contains(wanted), "wanted {wanted:?} in {message:?}");
}
