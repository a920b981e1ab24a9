//! Seeded random changes to sample inputs, for property tests. The long runs are in the `fuzz` folder.

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;

const CASES: u64 = 5000;

/// Pieces of arithmetic, as `words` for [`mutate`].
pub const SIGNS: &str =
    "(|)|+|-|*|/|%|!|<|>=|==|&&|=|0|1|65536|9223372036854775807|99999999999999999999| |é|\u{a0}";

/// Runs a case once for each seed, and names the seed if it fails.
pub fn for_each_seed(case: impl Fn(&mut Rng)) {
    for seed in 0..CASES {
        let outcome = catch_unwind(AssertUnwindSafe(|| case(&mut Rng::with_seed(seed))));
        assert!(outcome.is_ok(), "seed {seed}");
    }
}

/// One of the samples, with a few pieces cut, repeated, changed, or taken from another sample or from `words`.
/// The words have a `|` between them.
pub fn mutate(rng: &mut Rng, samples: &[Vec<u8>], words: &str) -> Vec<u8> {
    let words: Vec<&str> = words.split('|').collect();
    let mut bytes = rng.choice(samples).unwrap().clone();
    for _ in 0..rng.usize(1..6) {
        let piece = random_piece(rng, &bytes);
        let replacement = match rng.u8(..8) {
            0 => Vec::new(),
            1 => vec![rng.u8(..)],
            2 => bytes[piece.clone()].repeat(rng.usize(2..20)),
            3 | 4 => {
                let other = rng.choice(samples).unwrap();
                other[random_piece(rng, other)].to_vec()
            }
            _ => rng.choice(&words).unwrap().as_bytes().to_vec(),
        };
        bytes.splice(piece, replacement);
    }
    bytes
}

fn random_piece(rng: &mut Rng, bytes: &[u8]) -> Range<usize> {
    let start = rng.usize(..=bytes.len());
    let max_length = rng.choice([1, 8, 60]).unwrap();
    let end = start + rng.usize(..=max_length);
    start..end.min(bytes.len())
}
