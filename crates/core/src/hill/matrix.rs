//! Every member's results against every other, and the distances between those rows.

use ndarray::Array2;

use super::record::Record;
use super::rules::Distance;
use super::triangle::Triangle;

/// Members are numbered from the oldest. Distances are kept up to date, not taken anew, so a change costs the
/// square of the number of members and not the cube.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Matrix {
    /// Each as the newer of the two saw it.
    cells: Triangle<Record>,
    /// The squares of distances 1 and 2, which are whole numbers.
    gaps: Triangle<[u64; 2]>,
    /// Each member's cells against the benchmark, if distances are taken against one.
    profiles: Vec<Vec<Record>>,
}

fn add(gap: &mut [u64; 2], part: [u64; 2]) {
    *gap = [gap[0] + part[0], gap[1] + part[1]];
}

impl Matrix {
    pub fn len(&self) -> usize {
        self.cells.len()
    }

    pub fn record(&self, member: usize, opponent: usize) -> Record {
        let cell = self.cells.get(member, opponent);
        if member < opponent {
            cell.mirrored()
        } else {
            cell
        }
    }

    pub fn squared_distance(&self, a: usize, b: usize, distance: Distance) -> u64 {
        self.gaps.get(a, b)[distance.index()]
    }

    /// Each member's results over its whole row.
    pub fn totals(&self, with_self_fight: bool) -> Vec<Record> {
        let mut totals = vec![Record::default(); self.len()];
        for (newer, row) in self.cells.rows().iter().enumerate() {
            totals[newer] = row[..newer + usize::from(with_self_fight)]
                .iter()
                .copied()
                .sum();
            totals[..newer]
                .iter_mut()
                .zip(row)
                .for_each(|(total, cell)| *total = *total + cell.mirrored());
        }
        totals
    }

    /// Each member's score against these opponents, which are in rising order. Self-fights are left out.
    pub fn scores_against(&self, opponents: &[usize]) -> Vec<u64> {
        let mut scores = vec![0; self.len()];
        for (newer, row) in self.cells.rows().iter().enumerate() {
            let older = opponents.partition_point(|&opponent| opponent < newer);
            scores[newer] += opponents[..older]
                .iter()
                .map(|&opponent| row[opponent].score())
                .sum::<u64>();
            if opponents.get(older) == Some(&newer) {
                scores[..newer]
                    .iter_mut()
                    .zip(row)
                    .for_each(|(score, cell)| *score += cell.mirrored().score());
            }
        }
        scores
    }

    /// For each member, the squared distance to its nearest and who that is. Of two equally near, the older.
    pub fn nearest(&self, distance: Distance) -> Vec<Option<(u64, usize)>> {
        let mut nearest = vec![(u64::MAX, usize::MAX); self.len()];
        for (newer, row) in self.gaps.rows().iter().enumerate() {
            for (older, gap) in row[..newer]
                .iter()
                .map(|gap| gap[distance.index()])
                .enumerate()
            {
                nearest[newer] = nearest[newer].min((gap, older));
                nearest[older] = nearest[older].min((gap, newer));
            }
        }
        nearest
            .into_iter()
            .map(|found| (found.1 != usize::MAX).then_some(found))
            .collect()
    }

    /// The same as pushing each row. It is many times quicker for a large hill, since the products of all the rows
    /// with each other are one product of matrices. They are whole numbers, and small enough for `f64` to be exact.
    pub fn of_rows(rows: impl Iterator<Item = Vec<Record>>) -> Self {
        let mut matrix = Self::default();
        for row in rows {
            matrix.store(row);
            matrix.gaps.push(vec![[0; 2]; matrix.len()]);
        }
        let (members, opponents) = (
            matrix.len(),
            matrix.profiles.first().map_or(matrix.len(), Vec::len),
        );
        // Wins, losses and ties, each with the distances that count it.
        for (part, counts_in) in [[1, 1], [1, 1], [1, 0]].into_iter().enumerate() {
            let counts = Array2::from_shape_fn((members, opponents), |(member, opponent)| {
                let cell = matrix
                    .profiles
                    .get(member)
                    .map_or_else(|| matrix.record(member, opponent), |row| row[opponent]);
                f64::from(<[u32; 3]>::from(cell)[part])
            });
            let products = counts.dot(&counts.t());
            for (newer, row) in matrix.gaps.rows_mut().enumerate() {
                for (older, gap) in row.iter_mut().enumerate() {
                    let square = products[(newer, newer)] + products[(older, older)]
                        - 2.0 * products[(newer, older)];
                    add(gap, counts_in.map(|times| times * square as u64));
                }
            }
        }
        matrix
    }

    /// Adds a member, given its cells against the benchmark if there is one, all the others, and last itself.
    pub fn push(&mut self, row: Vec<Record>) {
        let newcomer = self.len();
        self.store(row);
        if self.profiles.is_empty() {
            self.measure_against_hill(newcomer)
        } else {
            self.measure_against_benchmark(newcomer)
        }
    }

    fn store(&mut self, mut row: Vec<Record>) {
        let newcomer = self.len();
        let profile: Vec<Record> = row.drain(..row.len() - newcomer - 1).collect();
        self.profiles
            .extend((!profile.is_empty()).then_some(profile));
        row[newcomer] = row[newcomer].evened();
        self.cells.push(row);
    }

    fn measure_against_benchmark(&mut self, newcomer: usize) {
        let mut gaps = vec![[0; 2]; self.len()];
        for (gap, other) in gaps.iter_mut().zip(&self.profiles) {
            self.profiles[newcomer]
                .iter()
                .zip(other)
                .for_each(|(own, &other)| add(gap, own.gap(other)));
        }
        self.gaps.push(gaps);
    }

    fn measure_against_hill(&mut self, newcomer: usize) {
        self.count_column(newcomer, add);
        let row = &self.cells.rows()[newcomer];
        let mut gaps = vec![[0; 2]; newcomer + 1];
        for (newer, cells) in self.cells.rows().iter().enumerate() {
            for (older, cell) in cells[..newer].iter().enumerate() {
                add(&mut gaps[older], cell.mirrored().gap(row[newer]));
            }
            cells
                .iter()
                .zip(row)
                .for_each(|(cell, &own)| add(&mut gaps[newer], cell.gap(own)));
        }
        self.gaps.push(gaps);
    }

    pub fn remove(&mut self, member: usize) {
        if self.profiles.is_empty() {
            self.count_column(member, |gap, part| {
                *gap = [gap[0] - part[0], gap[1] - part[1]]
            });
        } else {
            self.profiles.remove(member);
        }
        self.cells.remove(member);
        self.gaps.remove(member);
    }

    /// Applies to each known gap the part of it that comes from results against `opponent`.
    fn count_column(&mut self, opponent: usize, apply: impl Fn(&mut [u64; 2], [u64; 2])) {
        let column: Vec<Record> = (0..self.len())
            .map(|member| self.record(member, opponent))
            .collect();
        for (row, &own) in self.gaps.rows_mut().zip(&column) {
            row.iter_mut()
                .zip(&column)
                .for_each(|(gap, &other)| apply(gap, own.gap(other)));
        }
    }
}
