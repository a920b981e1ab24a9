//! Warriors for tests.

use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use corehill_core::mars::{Fight, Tally};
use corehill_core::redcode::{Code, Instruction, Settings, Source, Target, Word, assemble};

pub fn code(text: &str, settings: Settings) -> Code {
    assemble(&Source::new(text), &Target::duel(settings, 1))
        .unwrap_or_else(|errors| panic!("{text}: {errors}"))
        .warrior
        .code
}

/// The `.red` files of a folder of the project, in order of name.
pub fn files(folder: &str) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let mut files: Vec<_> = paths
        .filter(|path| path.extension().is_some_and(|extension| extension == "red"))
        .collect();
    files.sort();
    files
}

/// A zip file of these names and texts.
pub fn zip_of(files: &[(&str, &str)]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        writer
            .start_file(name, zip::write::SimpleFileOptions::default())
            .unwrap();
        writer.write_all(text.as_bytes()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// One of the tiny starter warriors.
pub fn tiny(name: &str) -> String {
    std::fs::read_to_string(Path::new("warriors/tiny").join(name).with_extension("red")).unwrap()
}

/// Any words at all, behind two splits that keep it alive for long enough to matter.
pub fn random_code(rng: &mut fastrand::Rng, settings: Settings) -> Code {
    let mut code = code(
        if settings.max_length > 2 {
            "spl #0\nspl 2"
        } else {
            ""
        },
        settings,
    );
    let size = i32::from(settings.core_size);
    while code.len() < settings.max_length as usize {
        let Some(word) = Word::from_bits(rng.u16(..Word::LIMIT as u16)) else {
            continue;
        };
        let [a, b] = [(); 2].map(|()| {
            if rng.bool() {
                rng.i32(-4..5)
            } else {
                rng.i32(0..size)
            }
            .rem_euclid(size) as u16
        });
        code.instructions.push(Instruction { word, a, b });
    }
    code.pin = rng.choice([None, None, Some(0), Some(7)]).unwrap();
    code
}

/// Plays every round on the general simulator, which the tuned one is held against.
pub fn play_in_arena(fight: &Fight) -> Tally {
    let mut arena = fight.arena();
    let mut tally = Tally::new(fight.warriors().len());
    for _ in 0..fight.rounds() {
        tally.record(arena.finish(&mut ()), 1);
        arena.next_round();
    }
    tally
}
