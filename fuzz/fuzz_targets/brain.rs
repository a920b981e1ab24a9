//! Any bytes are a brain or are refused, and the switcher of a brain assembles.
#![no_main]

use corehill_core::hill::Preset;
use corehill_core::redcode::Source;
use corehill_lab::compose::{Brain, compose};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(brain) = Brain::parse(&Source::from_bytes(bytes)) else {
        return;
    };
    let rules = &Preset::named("94").expect("it is a preset").rules;
    let roles = vec![Source::new("top mov 0, 1\njmp top"); brain.roles.len()];
    if let Ok(composition) = compose(&brain, &roles, "94", rules) {
        let switcher = Source::new(&composition.redcode);
        rules.assemble(&switcher).expect("a switcher assembles");
    }
});
