//! Places on a plane whose distances are as near as can be to the warriors' own. The method is classical
//! multidimensional scaling.

use corehill_core::hill::{Distance, Duels, Seat};
use linfa_linalg::eigh::{EigSort, EighInto};
use ndarray::Array2;

/// A point for each of these members. The first point has no negative part, so that the map does not flip about.
pub fn map_points(duels: Duels, seats: &[Seat], distance: Distance) -> Vec<[f64; 2]> {
    let count = seats.len();
    if count < 2 {
        return vec![[0.0; 2]; count];
    }
    let squares = Array2::from_shape_fn((count, count), |(a, b)| {
        duels.distance(seats[a], seats[b], distance).powi(2)
    });
    let means: Vec<f64> = squares
        .rows()
        .into_iter()
        .map(|row| row.sum() / count as f64)
        .collect();
    let mean = means.iter().sum::<f64>() / count as f64;
    let centred = Array2::from_shape_fn((count, count), |(a, b)| {
        (means[a] + means[b] - mean - squares[(a, b)]) / 2.0
    });
    let (values, vectors) = centred
        .eigh_into()
        .expect("the matrix is square")
        .sort_eig_desc();
    let coordinate = |member: usize, axis: usize| {
        let scale = values[axis].max(0.0).sqrt() * vectors[(0, axis)].signum();
        vectors[(member, axis)] * scale
    };
    (0..count)
        .map(|member| [coordinate(member, 0), coordinate(member, 1)])
        .collect()
}
