//! A plan as a state machine, the ways to build one from others, and its optimiser.

use std::collections::HashMap;

use anyhow::ensure;

/// Far more than fit in a warrior, since many may yet be merged.
const MAX_STATES: usize = 2000;

/// The results of a round, numbered as P-space gives them in a duel.
pub const LOSS: usize = 0;
pub const WIN: usize = 1;
pub const RESULTS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MachineState {
    pub role: usize,
    /// For each result, the next state. `None` ends the plan.
    pub next: [Option<usize>; RESULTS],
}

/// It starts in state 0.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Machine {
    pub states: Vec<MachineState>,
}

fn check_size(states: usize) -> anyhow::Result<()> {
    ensure!(
        states <= MAX_STATES,
        "the plan has over {MAX_STATES} states"
    );
    Ok(())
}

impl Machine {
    pub fn round(role: usize) -> Self {
        Self {
            states: vec![MachineState {
                role,
                next: [None; RESULTS],
            }],
        }
    }

    /// The same states, with each way out redirected. `next` is given the result and where it led.
    fn rewired(
        &self,
        next: impl Fn(usize, Option<usize>) -> Option<usize>,
    ) -> impl Iterator<Item = MachineState> {
        self.states.iter().map(move |state| MachineState {
            next: std::array::from_fn(|result| next(result, state.next[result])),
            ..*state
        })
    }

    /// Each of these until it ends, and then the next.
    pub fn sequence<'a>(machines: impl IntoIterator<Item = &'a Self>) -> anyhow::Result<Self> {
        let mut machines = machines.into_iter().peekable();
        let mut states = Vec::new();
        while let Some(machine) = machines.next() {
            let start = states.len();
            let after = machines.peek().map(|_| start + machine.states.len());
            states.extend(machine.rewired(|_, next| next.map(|next| start + next).or(after)));
            check_size(states.len())?;
        }
        Ok(Self { states })
    }

    pub fn forever(&self) -> Self {
        Self {
            states: self.rewired(|_, next| next.or(Some(0))).collect(),
        }
    }

    /// Repeats, and ends after the first round that is not won.
    pub fn while_winning(&self) -> Self {
        Self {
            states: self
                .rewired(|result, next| (result == WIN).then(|| next.unwrap_or(0)))
                .collect(),
        }
    }

    /// Repeats, and ends after so many losses. There is a copy of the states for each count of them.
    pub fn until_losses(&self, losses: usize, in_a_row: bool) -> anyhow::Result<Self> {
        let size = self.states.len();
        check_size(losses * size)?;
        let states = (0..losses).flat_map(|so_far| {
            self.rewired(move |result, next| {
                let now = if result == LOSS {
                    so_far + 1
                } else if in_a_row {
                    0
                } else {
                    so_far
                };
                (now < losses).then(|| now * size + next.unwrap_or(0))
            })
        });
        Ok(Self {
            states: states.collect(),
        })
    }

    /// The state after a result, in a machine that never ends.
    pub fn after(&self, state: usize, result: usize) -> usize {
        self.states[state].next[result].unwrap_or(0)
    }

    pub fn heeds_results(&self) -> bool {
        self.states
            .iter()
            .any(|state| state.next.iter().any(|&next| next != state.next[0]))
    }

    /// Without the states that no run of results leads to.
    pub fn reachable(&self) -> Self {
        self.quotient(&Vec::from_iter(0..self.states.len()))
    }

    /// With one state for all those that no run of results tells apart (Moore's method).
    pub fn merged(&self) -> Self {
        let (mut classes, mut count): (Vec<usize>, _) =
            (self.states.iter().map(|state| state.role).collect(), 0);
        loop {
            let mut known = HashMap::new();
            let refine = |state: MachineState| {
                let fresh = known.len();
                *known.entry(state).or_insert(fresh)
            };
            let refined = self
                .rewired(|_, next| Some(classes[next?]))
                .map(refine)
                .collect();
            classes = refined;
            if std::mem::replace(&mut count, known.len()) == known.len() {
                return self.quotient(&classes);
            }
        }
    }

    /// A state for each class that can be reached, in the order in which they are met.
    fn quotient(&self, classes: &[usize]) -> Self {
        let (mut order, mut numbers, mut states) =
            (vec![0], HashMap::from([(classes[0], 0)]), Vec::new());
        while let Some(&old) = order.get(states.len()) {
            let MachineState { role, next } = self.states[old];
            let renumber = |next: Option<usize>| {
                let next = next?;
                Some(*numbers.entry(classes[next]).or_insert_with(|| {
                    order.push(next);
                    order.len() - 1
                }))
            };
            states.push(MachineState {
                role,
                next: next.map(renumber),
            });
        }
        Self { states }
    }
}
