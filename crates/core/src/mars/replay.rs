//! A round of a duel, written down so that it can be shown without a simulator. `docs/api.md` gives the format.

use super::arena::{Arena, Observer};
use crate::redcode::Instruction;

/// Twice the turns of a round on the largest public hill.
const MAX_TURNS: usize = 2_000_000;

struct Recording(Vec<u16>);

impl Observer for Recording {
    fn wrote(&mut self, _: usize, at: u16, Instruction { word, a, b }: Instruction) {
        self.0.extend([at, word.bits(), a, b]);
    }
}

/// Plays a round that has just been loaded. `lengths` are those of its two warriors.
pub fn record(mut arena: Arena, lengths: [usize; 2]) -> Vec<u8> {
    let position = arena.start().positions()[1];
    let mut recording = Recording(vec![
        arena.core().len() as u16,
        lengths[0] as u16,
        lengths[1] as u16,
    ]);
    for at in (0..lengths[0] as u16).chain(position..position + lengths[1] as u16) {
        recording.wrote(0, at, arena.core()[usize::from(at)]);
    }
    for _ in 0..MAX_TURNS {
        if arena.is_over() {
            break;
        }
        let ((warrior, at), head) = (arena.up_next(), recording.0.len());
        let before = arena.queue(warrior).len();
        recording.0.extend([at, 0]);
        arena.turn(&mut recording);
        let (queued, writes) = (
            arena.queue(warrior).len() + 1 - before,
            (recording.0.len() - head - 2) / 4,
        );
        recording.0[head + 1] = (warrior | queued << 1 | writes << 3) as u16;
    }
    recording.0.into_iter().flat_map(u16::to_le_bytes).collect()
}
