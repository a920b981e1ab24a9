//! Every member's records against every other, and the distances between those rows.

use ndarray::Array2;

use super::distance::{Distance, Nearest, SquaredDistances};
use super::ids::Seat;
use super::record::Record;
use super::triangle::Triangle;

/// The results of a hill of duels. Members are numbered from the oldest.
///
/// Distances are kept up to date and not worked out anew, so a change costs the square of the number of members, and
/// not the cube.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Matrix {
    /// The record of the newer member of each pair against the older.
    records: Triangle<Record>,
    squared_distances: Triangle<SquaredDistances>,
    /// Each member's records against the benchmark. It is empty if the hill has no benchmark.
    benchmark_rows: Vec<Vec<Record>>,
}

impl Matrix {
    /// Gives the same as a [`Matrix::push`] of each row, but is many times quicker for a large hill.
    pub fn of_rows(rows: impl Iterator<Item = Vec<Record>>) -> Self {
        let mut matrix = Self::default();
        for row in rows {
            matrix.store_records(row);
        }
        matrix.measure_all_distances();
        matrix
    }

    /// The number of members.
    pub fn len(&self) -> usize {
        self.records.len()
    }

    pub fn record(&self, member: usize, opponent: usize) -> Record {
        let record = self.records.get(member, opponent);
        if member < opponent {
            record.mirrored()
        } else {
            record
        }
    }

    pub fn squared_distance(&self, a: usize, b: usize, distance: Distance) -> u64 {
        self.squared_distances.get(a, b).get(distance)
    }

    /// The sum of each member's records against all the others.
    pub fn totals_against_others(&self) -> Vec<Record> {
        let mut totals = vec![Record::default(); self.len()];
        for (newer, row) in self.records.rows().iter().enumerate() {
            let against_older = &row[..newer];
            totals[newer] = against_older.iter().copied().sum();
            for (total, record) in totals.iter_mut().zip(against_older) {
                *total += record.mirrored();
            }
        }
        totals
    }

    /// Each member's score against these opponents, which must be in rising order. Self-fights are left out.
    pub fn scores_against(&self, opponents: &[usize]) -> Vec<u64> {
        let mut scores = vec![0; self.len()];
        for (newer, row) in self.records.rows().iter().enumerate() {
            let older_count = opponents.partition_point(|&opponent| opponent < newer);
            let (older_opponents, other_opponents) = opponents.split_at(older_count);
            scores[newer] = older_opponents
                .iter()
                .map(|&older| row[older].score())
                .sum();
            if other_opponents.first() == Some(&newer) {
                for (score, record) in scores[..newer].iter_mut().zip(row) {
                    *score += record.mirrored().score();
                }
            }
        }
        scores
    }

    /// Each member's nearest, or `None` for a member that is alone. Of two that are equally near, it is the older.
    pub fn nearest(&self, distance: Distance) -> Vec<Option<Nearest>> {
        if self.len() == 1 {
            return vec![None];
        }
        let nobody_yet = Nearest {
            seat: Seat(0),
            squared_distance: u64::MAX,
        };
        let mut nearest = vec![nobody_yet; self.len()];
        // Each member meets the others from the oldest on, so the first of two equals is kept.
        for (newer, row) in self.squared_distances.rows().iter().enumerate() {
            for (older, squares) in row[..newer].iter().enumerate() {
                let squared_distance = squares.get(distance);
                keep_nearer(&mut nearest[newer], older, squared_distance);
                keep_nearer(&mut nearest[older], newer, squared_distance);
            }
        }
        nearest.into_iter().map(Some).collect()
    }

    /// Adds a member, given its records against the benchmark, then against all the members, and last against itself.
    pub fn push(&mut self, row: Vec<Record>) {
        let newcomer = self.len();
        self.store_records(row);
        let distances = if self.has_benchmark() {
            self.distances_by_benchmark(newcomer)
        } else {
            self.change_distances_by_opponent(newcomer, |squares, part| *squares += part);
            self.distances_by_members(newcomer)
        };
        self.squared_distances.push(distances);
    }

    pub fn remove(&mut self, member: usize) {
        if self.has_benchmark() {
            self.benchmark_rows.remove(member);
        } else {
            self.change_distances_by_opponent(member, |squares, part| *squares -= part);
        }
        self.records.remove(member);
        self.squared_distances.remove(member);
    }

    fn has_benchmark(&self) -> bool {
        !self.benchmark_rows.is_empty()
    }

    /// The first half of [`Matrix::push`], which leaves the distances behind.
    fn store_records(&mut self, mut row: Vec<Record>) {
        let newcomer = self.len();
        let benchmark_size = row.len() - newcomer - 1;
        if benchmark_size > 0 {
            self.benchmark_rows
                .push(row.drain(..benchmark_size).collect());
        }
        row[newcomer] = row[newcomer].evened();
        self.records.push(row);
    }

    /// The distances from the newest member to each member, by their records against the benchmark.
    fn distances_by_benchmark(&self, newcomer: usize) -> Vec<SquaredDistances> {
        let newcomer_row = &self.benchmark_rows[newcomer];
        let mut distances = vec![SquaredDistances::default(); self.len()];
        for (squares, other_row) in distances.iter_mut().zip(&self.benchmark_rows) {
            for (&own, &other) in newcomer_row.iter().zip(other_row) {
                *squares += SquaredDistances::between(own, other);
            }
        }
        distances
    }

    /// The distances from the newest member to each member, by their records against all the members.
    fn distances_by_members(&self, newcomer: usize) -> Vec<SquaredDistances> {
        let newcomer_row = &self.records.rows()[newcomer];
        let mut distances = vec![SquaredDistances::default(); self.len()];
        // The triangle is read in the order in which it is stored, and each record counts for both its members.
        for (newer, row) in self.records.rows().iter().enumerate() {
            for (older, record) in row[..newer].iter().enumerate() {
                distances[older] +=
                    SquaredDistances::between(record.mirrored(), newcomer_row[newer]);
            }
            for (&record, &own) in row.iter().zip(newcomer_row) {
                distances[newer] += SquaredDistances::between(record, own);
            }
        }
        distances
    }

    /// Calls `change` with each known distance, and with the part of it that comes from records against `opponent`.
    fn change_distances_by_opponent(
        &mut self,
        opponent: usize,
        change: impl Fn(&mut SquaredDistances, SquaredDistances),
    ) {
        let column: Vec<Record> = (0..self.len())
            .map(|member| self.record(member, opponent))
            .collect();
        for (row, &own) in self.squared_distances.rows_mut().zip(&column) {
            for (squares, &other) in row.iter_mut().zip(&column) {
                change(squares, SquaredDistances::between(own, other));
            }
        }
    }

    /// Works out every distance, in a matrix that has records but no distances yet.
    fn measure_all_distances(&mut self) {
        for member in 0..self.len() {
            self.squared_distances
                .push(vec![SquaredDistances::default(); member + 1]);
        }
        let count_in_both = |square| SquaredDistances {
            one: square,
            two: square,
        };
        let count_in_distance_1 = |square| SquaredDistances {
            one: square,
            two: 0,
        };
        self.add_squared_differences(|record| record.wins, count_in_both);
        self.add_squared_differences(|record| record.losses, count_in_both);
        self.add_squared_differences(|record| record.ties, count_in_distance_1);
    }

    /// Adds to every distance the part that comes from one field of the records, such as the wins.
    ///
    /// For two rows, |a - b|² is a·a + b·b - 2 a·b, and one product of matrices gives all of those dot products. They
    /// are whole numbers, and small enough for an `f64` to be exact.
    fn add_squared_differences(
        &mut self,
        field: impl Fn(Record) -> u32,
        to_part: impl Fn(u64) -> SquaredDistances,
    ) {
        let opponents = self.benchmark_rows.first().map_or(self.len(), Vec::len);
        let rows = Array2::from_shape_fn((self.len(), opponents), |(member, opponent)| {
            f64::from(field(self.measured_record(member, opponent)))
        });
        let products = rows.dot(&rows.t());
        for (newer, row) in self.squared_distances.rows_mut().enumerate() {
            for (older, squares) in row.iter_mut().enumerate() {
                let square = products[(newer, newer)] + products[(older, older)]
                    - 2.0 * products[(newer, older)];
                *squares += to_part(square as u64);
            }
        }
    }

    /// A record that distances are taken from. The opponent is in the benchmark if there is one, and else a member.
    fn measured_record(&self, member: usize, opponent: usize) -> Record {
        match self.benchmark_rows.get(member) {
            Some(row) => row[opponent],
            None => self.record(member, opponent),
        }
    }
}

fn keep_nearer(nearest: &mut Nearest, member: usize, squared_distance: u64) {
    if squared_distance < nearest.squared_distance {
        *nearest = Nearest {
            seat: Seat(member),
            squared_distance,
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const WIN: Record = Record::new(2, 0, 0);
    const LOSS: Record = Record::new(0, 2, 0);
    const TIE: Record = Record::new(0, 0, 2);

    #[test]
    fn of_two_equally_near_members_the_older_is_the_nearest() {
        let rows = [vec![TIE], vec![TIE, TIE], vec![TIE, TIE, TIE]];
        let nearest = Matrix::of_rows(rows.into_iter()).nearest(Distance::One);
        let seats: Vec<Seat> = nearest
            .iter()
            .map(|nearest| nearest.unwrap().seat)
            .collect();
        assert_eq!(seats, [Seat(1), Seat(0), Seat(0)]);
    }

    #[test]
    fn with_a_benchmark_only_the_records_against_it_make_the_distance() {
        // The first record of each row is against the benchmark.
        let rows = [vec![WIN, TIE], vec![TIE, LOSS, TIE]];
        let mut matrix = Matrix::default();
        for row in rows.clone() {
            matrix.push(row);
        }
        assert_eq!(matrix.squared_distance(0, 1, Distance::One), 8);
        assert_eq!(matrix.squared_distance(0, 1, Distance::Two), 4);
        assert_eq!(Matrix::of_rows(rows.into_iter()), matrix);
    }
}
