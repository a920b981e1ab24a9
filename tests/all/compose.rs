//! Composing the project's own warriors. The language of brains is tested in the lab crate.

use corehill_core::hill::Preset;
use corehill_core::redcode::Source;
use corehill_lab::compose::{Brain, compose};

use crate::process::output;
use crate::support::files;

#[test]
fn a_role_keeps_its_code_whatever_its_source_relies_on() {
    let rules = &Preset::named("94").unwrap().rules;
    let brain = "role a = a.red\nrole b = b.red\nplay each(a, b)";
    let brain = Brain::parse(&Source::new(brain)).unwrap();
    for file in [files("warriors/94"), files("tests/data/quirks")].concat() {
        let source = Source::from_bytes(&std::fs::read(&file).unwrap());
        let Ok(role) = rules.assemble(&source) else {
            continue;
        };
        let composition = compose(&brain, &[source.clone(), source], "94", rules).unwrap();
        let switcher = rules
            .assemble(&Source::new(&composition.redcode))
            .unwrap_or_else(|errors| panic!("{file:?}: {errors}"));
        let both_roles = role.warrior.code.instructions.repeat(2);
        let instructions = switcher.warrior.code.instructions;
        assert!(instructions.ends_with(&both_roles), "{file:?}");
    }
}

#[test]
fn the_command_finds_roles_beside_the_brain_and_keeps_their_labels() {
    let redcode = output("compose warriors/brains/stubborn.brain");
    assert!(redcode.contains("paper_front"), "{redcode}");
}
