//! How unlike the results of two warriors are.

use std::ops::{AddAssign, SubAssign};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::ids::Seat;
use super::record::Record;

/// One of the two measures in Astolfi's article. Each is the Euclidean distance between two warriors' rows of results.
///
/// It is written and stored as `1` or `2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, strum::Display)]
#[serde(try_from = "u8", into = "u8")]
pub enum Distance {
    /// Counts wins, losses and ties.
    #[strum(to_string = "1")]
    One,
    /// Counts only wins and losses, which puts all ties midway between all wins and all losses.
    #[strum(to_string = "2")]
    Two,
}

impl Distance {
    /// Distance 1, and then distance 2.
    pub const BOTH: [Self; 2] = [Self::One, Self::Two];
}

/// A number or a text is not that of a [`Distance`].
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("the distance is 1 or 2")]
pub struct NoSuchDistance;

impl FromStr for Distance {
    type Err = NoSuchDistance;

    fn from_str(text: &str) -> Result<Self, NoSuchDistance> {
        match text {
            "1" => Ok(Self::One),
            "2" => Ok(Self::Two),
            _ => Err(NoSuchDistance),
        }
    }
}

impl TryFrom<u8> for Distance {
    type Error = NoSuchDistance;

    fn try_from(number: u8) -> Result<Self, NoSuchDistance> {
        match number {
            1 => Ok(Self::One),
            2 => Ok(Self::Two),
            _ => Err(NoSuchDistance),
        }
    }
}

impl From<Distance> for u8 {
    fn from(distance: Distance) -> u8 {
        match distance {
            Distance::One => 1,
            Distance::Two => 2,
        }
    }
}

/// The squares of both distances. Unlike the distances, they are whole numbers, and add up opponent by opponent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct SquaredDistances {
    pub one: u64,
    pub two: u64,
}

impl SquaredDistances {
    /// The part that comes from two warriors' records against one opponent.
    #[inline]
    pub fn between(a: Record, b: Record) -> Self {
        let wins = squared_difference(a.wins, b.wins);
        let losses = squared_difference(a.losses, b.losses);
        let ties = squared_difference(a.ties, b.ties);
        Self {
            one: wins + losses + ties,
            two: wins + losses,
        }
    }

    #[inline]
    pub fn get(self, distance: Distance) -> u64 {
        match distance {
            Distance::One => self.one,
            Distance::Two => self.two,
        }
    }
}

#[inline]
fn squared_difference(a: u32, b: u32) -> u64 {
    u64::from(a.abs_diff(b)).pow(2)
}

impl AddAssign for SquaredDistances {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        self.one += other.one;
        self.two += other.two;
    }
}

impl SubAssign for SquaredDistances {
    #[inline]
    fn sub_assign(&mut self, other: Self) {
        self.one -= other.one;
        self.two -= other.two;
    }
}

/// The member whose results are most like those of another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Nearest {
    /// Which member it is.
    pub seat: Seat,
    pub(super) squared_distance: u64,
}

impl Nearest {
    /// How far away it is.
    pub fn distance(self) -> f64 {
        (self.squared_distance as f64).sqrt()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_distance_1_counts_ties() {
        let squares = SquaredDistances::between(Record::new(10, 0, 0), Record::new(0, 0, 10));
        assert_eq!(squares.get(Distance::One), 200);
        assert_eq!(squares.get(Distance::Two), 100);
    }

    #[test]
    fn a_distance_is_read_as_it_is_written() {
        for distance in Distance::BOTH {
            assert_eq!(distance.to_string().parse(), Ok(distance));
            assert_eq!(Distance::try_from(u8::from(distance)), Ok(distance));
        }
    }

    #[test]
    fn there_is_no_distance_3() {
        assert_eq!("3".parse::<Distance>(), Err(NoSuchDistance));
        assert_eq!(Distance::try_from(3), Err(NoSuchDistance));
    }
}
