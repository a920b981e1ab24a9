//! Finds the warriors that do what a given one does.

mod behaviour;

use std::collections::{BTreeMap, HashMap};

pub use behaviour::Behaviour;
use behaviour::{History, Symbol};

/// A string is cut shorter until so many warriors have it.
const ENOUGH: usize = 30;
/// Of a string that more warriors have, only the latest are looked at. This bounds the cost of a search.
const MOST: usize = 200;
const MATCHES: usize = 5;
/// Below either of these a strategy is too often wrong to be named. `benches/lab.py strategies` measures that.
const LEAST_LIKENESS: f64 = 0.6;
const LEAST_SHARE_OF_VOTE: f64 = 0.8;

#[derive(Default)]
struct Node {
    children: Vec<(Symbol, u32)>,
    /// Each warrior that runs the string that leads here, with the share of its time, in order of insertion.
    occurrences: Vec<(u32, f32)>,
}

/// A node that a search has come by.
struct Met {
    /// Its latest occurrences that the search may see.
    others: Vec<(u32, f32)>,
    /// The searching warrior's own.
    share: f32,
    /// Whether it is a longest match, or a shorter one that the search backs off to.
    is_needed: bool,
}

/// A tree of symbols over any number of warriors, each known by a `T`.
pub struct Index<T> {
    nodes: Vec<Node>,
    pub warriors: Vec<T>,
}

pub struct Match<'a, T> {
    pub warrior: &'a T,
    /// From 0 to 1.
    pub likeness: f64,
}

impl<T> Default for Index<T> {
    fn default() -> Self {
        Self {
            nodes: vec![Node::default()],
            warriors: Vec::new(),
        }
    }
}

impl<T> Index<T> {
    pub fn insert(&mut self, warrior: T, behaviour: &Behaviour) {
        let number = self.warriors.len() as u32;
        self.warriors.push(warrior);
        for &(history, share) in &behaviour.strings {
            let mut node = 0;
            for symbol in history {
                node = self.child(node, symbol).unwrap_or_else(|| {
                    let child = self.nodes.len();
                    self.nodes.push(Node::default());
                    self.nodes[node].children.push((symbol, child as u32));
                    child
                });
                match self.nodes[node].occurrences.last_mut() {
                    Some((last, total)) if *last == number => *total += share,
                    _ => self.nodes[node].occurrences.push((number, share)),
                }
            }
        }
    }

    fn child(&self, node: usize, symbol: Symbol) -> Option<usize> {
        self.nodes[node]
            .children
            .iter()
            .find(|child| child.0 == symbol)
            .map(|child| child.1 as usize)
    }

    /// The nodes of the starts of a string, shortest first.
    fn path(&self, history: History) -> Vec<usize> {
        history
            .into_iter()
            .scan(0, |node, symbol| {
                self.child(*node, symbol).inspect(|&child| *node = child)
            })
            .collect()
    }

    /// The most alike, best first. A warrior that is not `allowed` has no effect at all.
    pub fn search(&self, behaviour: &Behaviour, allowed: impl Fn(&T) -> bool) -> Vec<Match<'_, T>> {
        let mut met = BTreeMap::<usize, Met>::new();
        for &(history, share) in &behaviour.strings {
            let mut is_needed = true;
            for node in self.path(history).into_iter().rev() {
                let met = met.entry(node).or_insert_with(|| {
                    let latest = self.nodes[node].occurrences.iter().rev().copied();
                    let others = latest
                        .filter(|&(warrior, _)| allowed(&self.warriors[warrior as usize]))
                        .take(MOST);
                    Met {
                        others: others.collect(),
                        share: 0.0,
                        is_needed: false,
                    }
                });
                met.share += share;
                met.is_needed |= is_needed;
                is_needed &= met.others.len() < ENOUGH;
            }
        }
        let (mut shared, mut possible) = (HashMap::<u32, f64>::new(), 0.0);
        for Met { others, share, .. } in met
            .into_values()
            .filter(|met| met.is_needed && !met.others.is_empty())
        {
            possible += f64::from(share);
            for (warrior, theirs) in others {
                *shared.entry(warrior).or_default() += f64::from(share.min(theirs));
            }
        }
        let mut best: Vec<(u32, f64)> = shared.into_iter().collect();
        best.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        let found = |(warrior, shared): (u32, f64)| Match {
            warrior: &self.warriors[warrior as usize],
            likeness: shared / possible.max(1.0),
        };
        best.into_iter().take(MATCHES).map(found).collect()
    }
}

impl<T> Match<'_, T> {
    /// A close match counts for much more than a fair one.
    pub fn weight(&self) -> f64 {
        self.likeness.powi(4)
    }
}

/// The label that the matches have most of, and its share of the vote. `None` unless that is to be relied on.
pub fn vote<'a, T>(
    matches: &[Match<'a, T>],
    label: impl Fn(&'a T) -> Option<&'a str>,
) -> Option<(&'a str, f64)> {
    let mut votes = BTreeMap::<&str, f64>::new();
    for (label, found) in matches
        .iter()
        .filter_map(|found| Some((label(found.warrior)?, found)))
    {
        *votes.entry(label).or_default() += found.weight();
    }
    let total: f64 = votes.values().sum();
    let (winner, votes) = votes.into_iter().max_by(|a, b| a.1.total_cmp(&b.1))?;
    let is_close = matches
        .iter()
        .any(|found| label(found.warrior) == Some(winner) && found.likeness >= LEAST_LIKENESS);
    (is_close && votes / total >= LEAST_SHARE_OF_VOTE).then_some((winner, votes / total))
}
