//! Mutated input for each reader. A run is short and seeded, unless `FUZZ_SECONDS` asks for a long one on new seeds,
//! or from `FUZZ_SEED` on.
//! This build checks for overflow, and checks the tuned simulator's bounds.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

use corehill::mail::Message;
use corehill_core::mars::{Fight, Placement, Seed};
use corehill_core::redcode::{Listing, ScoreFormula, Settings, Source, Target, assemble};
use fastrand::Rng;

use crate::support::{code, files, random_code};

pub fn fuzz(quick_cases: u64, case: impl Fn(&mut Rng)) {
    let seconds: Option<u64> = std::env::var("FUZZ_SECONDS")
        .ok()
        .map(|seconds| seconds.parse().unwrap());
    let given: Option<u64> = std::env::var("FUZZ_SEED")
        .ok()
        .map(|seed| seed.parse().unwrap());
    let (start, first) = (
        Instant::now(),
        seconds.map_or(0, |_| given.unwrap_or(fastrand::u64(..1 << 60))),
    );
    let should_continue = |&seed: &u64| {
        seconds.map_or(seed < quick_cases, |seconds| {
            start.elapsed().as_secs() < seconds
        })
    };
    let run = |&seed: &u64| {
        assert!(
            catch_unwind(AssertUnwindSafe(|| case(&mut Rng::with_seed(seed)))).is_ok(),
            "seed {seed}"
        )
    };
    let cases = (first..).take_while(should_continue).inspect(run).count();
    println!("{}: {cases} cases", std::thread::current().name().unwrap());
}

/// One of the samples, with a few pieces cut, repeated, changed, or taken from another sample or from `words`.
pub fn mutate(rng: &mut Rng, samples: &[Vec<u8>], words: &str) -> Vec<u8> {
    let mut bytes = rng.choice(samples).unwrap().clone();
    let words: Vec<&str> = words.split('|').collect();
    let piece = |rng: &mut Rng, bytes: &[u8]| {
        let start = rng.usize(..=bytes.len());
        let most = rng.choice([1, 8, 60]).unwrap();
        start..bytes.len().min(start + rng.usize(..=most))
    };
    for _ in 0..rng.usize(1..6) {
        let range = piece(rng, &bytes);
        let new = match rng.u8(..8) {
            0 => Vec::new(),
            1 => vec![rng.u8(..)],
            2 => bytes[range.clone()].repeat(rng.usize(2..20)),
            3 | 4 => rng
                .choice(samples)
                .map(|other| other[piece(rng, other)].to_vec())
                .unwrap(),
            _ => rng.choice(&words).unwrap().as_bytes().to_vec(),
        };
        bytes.splice(range, new);
    }
    bytes
}

pub const SIGNS: &str =
    "(|)|+|-|*|/|%|!|<|>=|==|&&|=|0|1|65536|9223372036854775807|99999999999999999999| |é|\u{a0}";

#[test]
fn the_assembler() {
    let samples: Vec<_> = [
        "tests/data/quirks",
        "tests/data/quirks/rejected",
        "warriors/94",
    ]
    .into_iter()
    .flat_map(files)
    .map(|file| std::fs::read(file).unwrap())
    .collect();
    let words = format!(
        "{SIGNS}|\n|\r|\\\n|\0|;|:|,|.|&ii|#|@| equ | for |\nrof\n|\nend | org |\npin |\n;assert |\n;redcode\n|CURLINE|aa|ii|x=|mov.i "
    );
    fuzz(5000, |rng| {
        let (source, settings) = (
            Source::from_bytes(&mutate(rng, &samples, &words)),
            Settings::default(),
        );
        match assemble(&source, &Target::duel(settings, 1)) {
            Ok(assembly) => {
                let listing = Listing(&settings).load_file(&assembly.warrior);
                assert_eq!(
                    code(&listing, settings).instructions,
                    assembly.warrior.code.instructions
                );
                assembly.warnings.render(&source);
            }
            Err(errors) => {
                assert!(
                    errors.has_errors() && errors.render(&source).contains("error"),
                    "{}",
                    source.text()
                )
            }
        }
    });
}

#[test]
fn score_formulas() {
    let samples = ["(W*W-1)/S", "S==1", "(S<3)*(W*W-1)/S", "x=144/(S*S)"].map(Vec::from);
    fuzz(5000, |rng| {
        let (text, warriors) = (
            String::from_utf8_lossy(&mutate(rng, &samples, SIGNS)).into_owned(),
            rng.usize(1..=36),
        );
        if let Ok(points) = text
            .parse::<ScoreFormula>()
            .and_then(|formula| formula.points(warriors))
        {
            assert_eq!(points.len(), warriors);
        }
    });
}

#[test]
fn mail_reading() {
    let warrior = ";redcode-nano\n;name A\n;password pw\nn equ 1\nmov 0, \nn ; a long comment that a mail program would have wrapped at this very\npoint\n";
    let html = format!(
        "<div>{}</div><pre>x</pre>",
        warrior.replace('\n', "</div><div>")
    );
    let parts = format!(
        "--e\nContent-Type: text/plain; format=flowed\n\n{warrior}\n--e\nContent-Type: text/html\n\n{html}\n--e\n\
                         Content-Type: text/plain; name=a.red\nContent-Transfer-Encoding: base64\n\nam1wIDAK\n--e--\n"
    );
    let bodies = [
        ("text/plain", warrior),
        ("text/html", &html),
        ("multipart/alternative; boundary=e", &parts),
        ("multipart/mixed; boundary=e", &parts),
    ];
    let samples = bodies.map(|(kind, body)| {
        format!("From: a@b.org\nSubject: s\nReferences: <r@b>\nContent-Type: {kind}\n\nHi\n{body}\nBye\n-- \nA")
            .into_bytes()
    });
    let words = "\n|\r\n| \n|\n> |\n-- \n|\n-----\nA: b\nC: d\n|;redcode\n|;name x\n|<br>|<pre>|</pre>|&nbsp;|é|\u{a0}|\\\n|; delsp=yes|; charset=utf-16|=?utf-8?q?=0A?=|rof\n";
    fuzz(5000, |rng| {
        if let Some(message) = Message::read(&mutate(rng, &samples, words), None) {
            assert!(
                message
                    .envelope
                    .thread
                    .is_none_or(|thread| !thread.subject.contains(['\r', '\n']))
            );
        }
    });
}

#[test]
fn the_tuned_simulator_against_the_general_one() {
    fuzz(1500, |rng| {
        let warriors = rng.choice([2, 2, 2, 2, 3, 10, 36]).unwrap();
        let core_size = rng
            .choice([2, 24, 25, 80, 800, 800, 8000, 8192, 55440, 65534, 65535])
            .unwrap()
            .max(warriors);
        let length = rng.u32(1..=u32::from(core_size / warriors).min(12));
        let cycles = rng.u64(if warriors == 2 { 1..1500 } else { 200..400 });
        let settings = Settings::STANDARD
            .with_core_size(core_size)
            .with_max_processes(rng.choice([1, 2, 8, 800, u32::MAX]).unwrap())
            .with_max_cycles(cycles)
            .with_max_length(length);
        let codes: Vec<_> = (0..warriors).map(|_| random_code(rng, settings)).collect();
        let placement = Placement {
            seed: Seed::Time(rng.u32(..)),
            permute: warriors == 2 && rng.bool(),
        };
        let fight = Fight::new(settings, &codes, 4, placement).unwrap();
        assert_eq!(fight.play(), crate::support::play_in_arena(&fight));
    });
}
