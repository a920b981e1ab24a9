//! One instruction at a time: the cells before, the cells after, and the queue.

mod warriors;

use corehill_core::mars::{Fight, Placement};
use corehill_core::redcode::{Code, Settings};

use warriors::code;

#[rustfmt::skip]
const CASES: &[(&str, &str, &str, &[u16])] = &[
    // The instruction, the two cells after it, what those become, and where the processes are then.
    ("mov.a 1, 2",    "dat 1, 2 / dat 7, 9", "dat 1, 2 / dat 1, 9",   &[1]),
    ("mov.b 1, 2",    "dat 1, 2 / dat 7, 9", "dat 1, 2 / dat 7, 2",   &[1]),
    ("mov.ab 1, 2",   "dat 1, 2 / dat 7, 9", "dat 1, 2 / dat 7, 1",   &[1]),
    ("mov.ba 1, 2",   "dat 1, 2 / dat 7, 9", "dat 1, 2 / dat 2, 9",   &[1]),
    ("mov.f 1, 2",    "nop 1, 2 / dat 7, 9", "nop 1, 2 / dat 1, 2",   &[1]),
    ("mov.x 1, 2",    "dat 1, 2 / dat 7, 9", "dat 1, 2 / dat 2, 1",   &[1]),
    ("mov.i 1, 2",    "nop 1, 2 / dat 7, 9", "nop 1, 2 / nop 1, 2",   &[1]),
    ("mov.i 1, <1",   "dat 1, 2 / dat 7, 9", "dat 1, 1 / dat 1, 2",   &[1]),
    ("mov.i 1, }1",   "dat 1, 2 / dat 7, 9", "dat 2, 2 / dat 1, 2",   &[1]),
    ("mov.i *1, 1",   "dat 1, 2 / dat 7, 9", "dat 7, 9 / dat 7, 9",   &[1]),
    ("add.f 1, 2",    "dat -1, 2 / dat 7, 9", "dat -1, 2 / dat 6, 11", &[1]),
    ("add.i #3, 2",   "dat 0, 0 / dat 7, 9", "dat 0, 0 / dat 10, 11", &[1]),
    ("sub.x 1, 2",    "dat 10, 2 / dat 7, 9", "dat 10, 2 / dat 5, -1", &[1]),
    ("mul.f 1, 2",    "dat -1, 2 / dat -7, 9", "dat -1, 2 / dat 7, 18", &[1]),
    ("div.f 1, 2",    "dat 2, 4 / dat 7, 9", "dat 2, 4 / dat 3, 2",   &[1]),
    ("div.f 1, 2",    "dat 0, 4 / dat 7, 9", "dat 0, 4 / dat 7, 2",   &[]),
    ("mod.x 1, 2",    "dat 2, 0 / dat 7, 9", "dat 2, 0 / dat 7, 1",   &[]),
    ("dat {1, >2",    "dat 0, 0 / dat 7, 9", "dat -1, 0 / dat 7, 10", &[]),
    ("nop 1, 2",      "dat 1, 2 / dat 7, 9", "dat 1, 2 / dat 7, 9",   &[1]),
    ("jmp @1",        "dat 1, -3 / dat 0, 0", "dat 1, -3 / dat 0, 0", &[7998]),
    ("spl 2",         "dat 0, 0 / dat 0, 0", "dat 0, 0 / dat 0, 0",   &[1, 2]),
    ("jmz.f 2, 1",    "dat 0, 1 / dat 0, 0", "dat 0, 1 / dat 0, 0",   &[1]),
    ("jmz.a 2, 1",    "dat 0, 1 / dat 0, 0", "dat 0, 1 / dat 0, 0",   &[2]),
    ("jmn.f 2, 1",    "dat 0, 1 / dat 0, 0", "dat 0, 1 / dat 0, 0",   &[2]),
    ("djn.b 2, 1",    "dat 5, 1 / dat 0, 0", "dat 5, 0 / dat 0, 0",   &[1]),
    ("djn.f 2, 1",    "dat 0, 1 / dat 0, 0", "dat -1, 0 / dat 0, 0",  &[2]),
    ("seq.f 1, 2",    "nop 1, 2 / dat 1, 2", "nop 1, 2 / dat 1, 2",   &[2]),
    ("cmp.i 1, 2",    "nop 1, 2 / dat 1, 2", "nop 1, 2 / dat 1, 2",   &[1]),
    ("sne.x 1, 2",    "dat 1, 2 / dat 2, 1", "dat 1, 2 / dat 2, 1",   &[1]),
    ("slt.b 1, 2",    "dat 0, 2 / dat 0, -1", "dat 0, 2 / dat 0, -1", &[2]),
    ("slt.f 1, 2",    "dat 1, 2 / dat 1, 3", "dat 1, 2 / dat 1, 3",   &[1]),
    ("ldp.ab #0, 1",  "dat 0, 0 / dat 0, 0", "dat 0, -1 / dat 0, 0",  &[1]),
];

/// An instruction, followed by cells that are separated by `/`.
fn program(instruction: &str, cells: &str) -> Code {
    let cells = cells.replace('/', "\n");
    code(&format!("{instruction}\n{cells}"), Settings::STANDARD)
}

#[test]
fn each_instruction_does_what_the_standard_says() {
    for &(instruction, before, after, queue) in CASES {
        let before = program(instruction, before);
        let after = program(instruction, after);
        let fight = Fight::new(Settings::STANDARD, [before], 1, Placement::CHECKSUM).unwrap();
        let mut arena = fight.arena();
        arena.turn(&mut ());
        assert_eq!(arena.core()[..3], after.instructions, "{instruction}");
        assert_eq!(arena.queue(0), &queue, "{instruction}");
    }
}
