//! Any bytes assemble or are refused with an error, and what assembles can be listed and stored.
#![no_main]

use corehill_core::redcode::{Entry, Listing, Settings, Source, Target, assemble};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let settings = Settings::STANDARD;
    let target = Target::duel(settings, 1);
    let source = Source::from_bytes(bytes);
    source.warriors_with_headings();
    let assembly = match assemble(&source.without_passwords(), &target) {
        Ok(assembly) => assembly,
        Err(errors) => {
            assert!(errors.has_errors());
            errors.render(&source);
            return;
        }
    };

    let listing = Source::new(&Listing(&settings).load_file(&assembly.warrior));
    let relisted = assemble(&listing, &target).expect("a listing assembles");
    assert_eq!(
        relisted.warrior.code.instructions,
        assembly.warrior.code.instructions
    );

    let entry = Entry::new(&source, assembly);
    entry.warnings().render(&source);
    entry.refusal(false);
    let stored = entry.stored_text();
    assert!(
        stored.lines().all(|line| line.password_line().is_none()),
        "a password would be stored"
    );
});
