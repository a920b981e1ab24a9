//! A trie of the histories that warriors run, and the search in it.

use std::collections::{BTreeMap, HashMap};

use super::behaviour::{Behaviour, History};
use super::symbol::Symbol;

/// A search tries ever shorter prefixes of a history until this many warriors have one.
const ENOUGH_WARRIORS: usize = 30;
/// A search looks only at the latest warriors of each node, which bounds its cost.
const MAX_WARRIORS_PER_NODE: usize = 200;
const MAX_MATCHES: usize = 5;
const ROOT: usize = 0;

/// The behaviours of any number of warriors. `T` is whatever the caller wants to get back for a warrior.
pub struct Index<T> {
    nodes: Vec<Node>,
    /// The indexed warriors, in order of insertion.
    pub warriors: Vec<T>,
}

/// A warrior that a search has found.
pub struct Match<'a, T> {
    /// The value that was inserted for it.
    pub warrior: &'a T,
    /// The share of their time that the two warriors spend on the same things, from 0 to 1.
    pub likeness: f64,
}

/// Stands for the prefix of a history that leads to it from the root.
#[derive(Default)]
struct Node {
    children: Vec<Edge>,
    /// In order of insertion.
    occurrences: Vec<Occurrence>,
}

struct Edge {
    symbol: Symbol,
    node: u32,
}

/// A warrior that runs a node's prefix, and the share of its time that it spends on that.
#[derive(Clone, Copy)]
struct Occurrence {
    warrior: u32,
    share: f32,
}

/// What a search knows of a node that it has reached.
struct VisitedNode {
    /// The share of the warrior whose lookalikes are wanted.
    own_share: f32,
    /// The latest occurrences that the search is allowed to see.
    others: Vec<Occurrence>,
    /// False if each history that leads through this node has found enough warriors with a longer prefix.
    is_needed: bool,
}

impl Node {
    fn child(&self, symbol: Symbol) -> Option<usize> {
        let edge = self.children.iter().find(|edge| edge.symbol == symbol)?;
        Some(edge.node as usize)
    }

    /// Several histories of one warrior may share this prefix, and then their shares add up.
    fn add_occurrence(&mut self, warrior: u32, share: f32) {
        match self.occurrences.last_mut() {
            Some(last) if last.warrior == warrior => last.share += share,
            _ => self.occurrences.push(Occurrence { warrior, share }),
        }
    }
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
    /// Adds a warrior.
    pub fn insert(&mut self, warrior: T, behaviour: &Behaviour) {
        let number = self.warriors.len() as u32;
        self.warriors.push(warrior);
        for pattern in &behaviour.patterns {
            let mut node = ROOT;
            for symbol in pattern.history {
                node = self.find_or_add_child(node, symbol);
                self.nodes[node].add_occurrence(number, pattern.share);
            }
        }
    }

    fn find_or_add_child(&mut self, parent: usize, symbol: Symbol) -> usize {
        if let Some(child) = self.nodes[parent].child(symbol) {
            return child;
        }
        let child = self.nodes.len();
        self.nodes.push(Node::default());
        self.nodes[parent].children.push(Edge {
            symbol,
            node: child as u32,
        });
        child
    }

    /// Up to five warriors that behave most like this, best first.
    ///
    /// A warrior that is not `allowed` has no effect on the result, so a search reveals nothing about it.
    pub fn search(&self, behaviour: &Behaviour, allowed: impl Fn(&T) -> bool) -> Vec<Match<'_, T>> {
        let mut overlaps = HashMap::<u32, f64>::new();
        let mut possible_overlap = 0.0;
        for node in self.visit_nodes(behaviour, &allowed).into_values() {
            if !node.is_needed || node.others.is_empty() {
                continue;
            }
            possible_overlap += f64::from(node.own_share);
            for other in node.others {
                let overlap = node.own_share.min(other.share);
                *overlaps.entry(other.warrior).or_default() += f64::from(overlap);
            }
        }
        largest_first(overlaps)
            .into_iter()
            .take(MAX_MATCHES)
            .map(|(warrior, overlap)| Match {
                warrior: &self.warriors[warrior as usize],
                likeness: overlap / possible_overlap.max(1.0),
            })
            .collect()
    }

    /// The map is ordered, so that shares are always summed in the same order.
    fn visit_nodes(
        &self,
        behaviour: &Behaviour,
        allowed: &impl Fn(&T) -> bool,
    ) -> BTreeMap<usize, VisitedNode> {
        let mut visited_nodes = BTreeMap::new();
        for pattern in &behaviour.patterns {
            let mut has_enough = false;
            for node in self.path(pattern.history).into_iter().rev() {
                let visited = visited_nodes.entry(node).or_insert_with(|| VisitedNode {
                    own_share: 0.0,
                    others: self.latest_occurrences(node, allowed),
                    is_needed: false,
                });
                visited.own_share += pattern.share;
                if !has_enough {
                    visited.is_needed = true;
                    has_enough = visited.others.len() >= ENOUGH_WARRIORS;
                }
            }
        }
        visited_nodes
    }

    /// The nodes of those prefixes of a history that are in the trie, shortest first.
    fn path(&self, history: History) -> Vec<usize> {
        let mut path = Vec::new();
        let mut node = ROOT;
        for symbol in history {
            let Some(child) = self.nodes[node].child(symbol) else {
                break;
            };
            path.push(child);
            node = child;
        }
        path
    }

    fn latest_occurrences(&self, node: usize, allowed: &impl Fn(&T) -> bool) -> Vec<Occurrence> {
        let latest_first = self.nodes[node].occurrences.iter().rev().copied();
        latest_first
            .filter(|occurrence| allowed(&self.warriors[occurrence.warrior as usize]))
            .take(MAX_WARRIORS_PER_NODE)
            .collect()
    }
}

/// Of two warriors with the same overlap, the one that was inserted first comes first.
fn largest_first(overlaps: HashMap<u32, f64>) -> Vec<(u32, f64)> {
    let mut overlaps: Vec<_> = overlaps.into_iter().collect();
    overlaps.sort_unstable_by(|(a, a_overlap), (b, b_overlap)| {
        b_overlap.total_cmp(a_overlap).then(a.cmp(b))
    });
    overlaps
}
