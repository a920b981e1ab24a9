//! Places warriors on a plane, so that their distances there are as true as they can be. The method is classical
//! multidimensional scaling.

use corehill_core::hill::{Distance, Duels, Seat};
use linfa_linalg::eigh::{EigSort, EighInto};
use ndarray::Array2;

/// An `[x, y]` for each of these members.
pub fn map_points(duels: Duels, members: &[Seat], distance: Distance) -> Vec<[f64; 2]> {
    let count = members.len();
    if count < 2 {
        return vec![[0.0, 0.0]; count];
    }
    let squared_distances = Array2::from_shape_fn((count, count), |(a, b)| {
        duels.distance(members[a], members[b], distance).powi(2)
    });
    let (values, vectors) = double_centred(&squared_distances)
        .eigh_into()
        .expect("the matrix is square")
        .sort_eig_desc();
    // The sign keeps the first member on the positive side of each axis, so that the map does not flip about.
    let scale = |axis: usize| values[axis].max(0.0).sqrt() * vectors[(0, axis)].signum();
    let x_scale = scale(0);
    let y_scale = scale(1);
    vectors
        .rows()
        .into_iter()
        .map(|row| [row[0] * x_scale, row[1] * y_scale])
        .collect()
}

/// Turns squared distances into the dot products of points whose centre is the origin.
fn double_centred(squares: &Array2<f64>) -> Array2<f64> {
    let count = squares.nrows() as f64;
    let row_means: Vec<f64> = squares
        .rows()
        .into_iter()
        .map(|row| row.sum() / count)
        .collect();
    let mean = row_means.iter().sum::<f64>() / count;
    Array2::from_shape_fn(squares.dim(), |(a, b)| {
        (row_means[a] + row_means[b] - mean - squares[(a, b)]) / 2.0
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_hills::hill_of_three_kinds;

    #[test]
    fn a_map_of_three_keeps_their_distances() {
        let hill = hill_of_three_kinds(7);
        let duels = hill.duels().unwrap();
        let seats: Vec<Seat> = hill.seats().take(3).collect();
        let points = map_points(duels, &seats, Distance::Two);
        for (a, b) in [(0, 1), (0, 2), (1, 2)] {
            let [a_x, a_y] = points[a];
            let [b_x, b_y] = points[b];
            let drawn = (a_x - b_x).hypot(a_y - b_y);
            let real = duels.distance(seats[a], seats[b], Distance::Two);
            assert!((drawn - real).abs() < 1e-6, "{drawn} for {real}");
        }
    }
}
