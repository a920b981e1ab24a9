//! Who is like whom: the map, the tree, and score against distance.

use uuid::Uuid;

use super::plot::{Labeller, Scale, WIDTH, extent};
use super::{Geometry, Picture, Point, label, label_room};
use crate::clusters::Clusters;
use crate::map::map_points;
use crate::table::{Column, Table, Value};
use corehill_core::hill::{Distance, Duels, Hill, Seat};

/// A larger hill is drawn by its best.
const MAX_DRAWN: usize = 200;

/// The warriors to point out.
#[derive(Clone, Copy, Default)]
pub struct Marks {
    /// Who has just come, and what to say of it.
    pub newcomer: Option<(Uuid, &'static str)>,
    /// Who goes, and what to say of it.
    pub loser: Option<(Uuid, &'static str)>,
}

impl Marks {
    /// The newest member, and the one that is next to go.
    pub fn of(hill: &Hill) -> Self {
        let newest = hill
            .members()
            .last()
            .map(|member| (member.entrant.warrior.id, "newest"));
        Self {
            newcomer: newest,
            loser: hill
                .next_to_go()
                .map(|member| (hill.warrior(member).id, "next to go")),
        }
    }
}

pub struct SimilarityPictures<'a> {
    hill: &'a Hill,
    duels: Duels<'a>,
    distance: Distance,
    members: &'a [Seat],
    clusters: Clusters,
    marks: Marks,
}

impl<'a> SimilarityPictures<'a> {
    /// `None` if there are no distances to draw.
    pub fn of(hill: &'a Hill, distance: Distance, marks: Marks) -> Option<Self> {
        let members = &hill.ranking()[..hill.members().len().min(MAX_DRAWN)];
        let duels = hill.duels()?;
        (members.len() > 1).then(|| Self {
            hill,
            duels,
            distance,
            members,
            clusters: Clusters::of(duels, members, distance),
            marks,
        })
    }

    fn caption(&self, text: &str) -> String {
        let is_cut = self.members.len() < self.hill.members().len();
        format!(
            "{text}{}",
            if is_cut {
                format!(" Only the best {MAX_DRAWN} are drawn.")
            } else {
                String::new()
            }
        )
    }

    fn nearest(&self, member: Seat) -> (Seat, f64) {
        self.hill
            .figures(member)
            .nearest(self.distance)
            .map_or((member, 0.0), |nearest| (nearest.seat, nearest.distance()))
    }

    pub fn map(&self) -> Picture {
        let caption = "Warriors that get much the same results lie close together, and a line joins each to its nearest. Colours are the groups.";
        let mut picture = Picture::new("Map of the hill", self.caption(caption), [WIDTH, 460.0]);
        let places = map_points(self.duels, self.members, self.distance);
        let [xs, ys] = [0, 1].map(|axis| extent(places.iter().map(|place| place[axis])));
        // One scale for both axes, or the distances would be false.
        let zoom =
            ((WIDTH - 120.0) / (xs[1] - xs[0]).max(1.0)).min(400.0 / (ys[1] - ys[0]).max(1.0));
        let place = |&[x, y]: &Point| {
            [
                WIDTH / 2.0 + zoom * (x - xs[0].midpoint(xs[1])),
                230.0 - zoom * (y - ys[0].midpoint(ys[1])),
            ]
        };
        let points: Vec<Point> = places.iter().map(place).collect();
        for (&member, &point) in self.members.iter().zip(&points) {
            if let Some(nearest) = self
                .members
                .iter()
                .position(|&other| other == self.nearest(member).0)
            {
                picture.add("edge", Geometry::Line(vec![point, points[nearest]]));
            }
        }
        self.dots(&mut picture, &points);
        picture
    }

    pub fn score_against_distance(&self) -> Picture {
        let figures = |&member: &Seat| {
            [
                self.nearest(member).1,
                self.hill.figures(member).score as f64,
            ]
        };
        let values: Vec<Point> = self.members.iter().map(figures).collect();
        let decides = self.hill.rules().goes_by_discriminant(self.distance);
        let caption = format!(
            "Up is strong, and right is unlike any other. Along each curve the discriminant is the same. {}",
            if decides {
                "When the hill is full, whoever is on the lowest curve goes."
            } else {
                "The bold one is the lowest."
            }
        );
        let mut picture = Picture::new(
            format!("Score against distance {}", self.distance),
            self.caption(&caption),
            [WIDTH, 460.0],
        );
        let ranges = [0, 1]
            .map(|axis| extent(values.iter().map(|value| value[axis])))
            .map(|[low, high]| [0.7 * low, 1.1 * high]);
        let [x, y] = picture.axes(["Distance to the nearest", "Score"], ranges, false);
        let [lowest, highest] = extent(values.iter().map(|[distance, score]| distance * score));
        for step in (0..4).rev() {
            let level = lowest + (highest - lowest) * f64::from(step) / 3.0;
            picture
                .add(
                    if step == 0 { "curve lowest" } else { "curve" },
                    curve(level, x, y),
                )
                .tip(format!("Discriminant {level:.0}"));
        }
        self.dots(
            &mut picture,
            &values
                .iter()
                .map(|&[distance, score]| [x.at(distance), y.at(score)])
                .collect::<Vec<_>>(),
        );
        picture
    }

    /// A dot for each warrior, and as many names as there is room for: those that are marked first, then the best.
    fn dots(&self, picture: &mut Picture, points: &[Point]) {
        let remark = |index: usize| {
            let id = self.hill.warrior(self.members[index]).id;
            let as_loser = self
                .marks
                .loser
                .filter(|&(loser, _)| loser == id)
                .map(|(_, words)| ("loser", words));
            let as_newcomer = self.marks.newcomer.filter(|&(newcomer, _)| newcomer == id);
            as_loser.or(as_newcomer.map(|(_, words)| ("challenger", words)))
        };
        for (index, (&member, &point)) in self.members.iter().zip(points).enumerate() {
            let (warrior, (nearest, distance), group) = (
                self.hill.warrior(member),
                self.nearest(member),
                self.clusters.groups[index],
            );
            if let Some((class, _)) = remark(index) {
                picture.add(&format!("ring {class}"), Geometry::Circle(point, 9.0));
            }
            let (score, nearest) = (
                self.hill.figures(member).score,
                &self.hill.warrior(nearest).name,
            );
            let tip = format!(
                "{}: group {}, score {score}, {distance:.2} from {nearest}",
                warrior.name,
                group + 1
            );
            picture
                .add(&format!("dot group{group}"), Geometry::Circle(point, 5.5))
                .about(warrior)
                .tip(tip);
        }
        let mut order: Vec<usize> = (0..points.len()).collect();
        order.sort_by_key(|&index| remark(index).is_none());
        let mut labeller = Labeller::around(points);
        for index in order {
            let (warrior, remark) = (self.hill.warrior(self.members[index]), remark(index));
            let text = label(&warrior.name)
                + &remark
                    .map(|(_, words)| format!(" ({words})"))
                    .unwrap_or_default();
            if let Some(shape) = labeller.write(
                picture,
                remark.map_or("", |(class, _)| class),
                points[index],
                text,
                remark.is_some(),
            ) {
                shape.about(warrior);
            }
        }
    }

    pub fn tree(&self) -> Picture {
        const ROW: f64 = 18.0;
        let Clusters {
            merges,
            order,
            groups,
        } = &self.clusters;
        let caption = self.caption("The sooner two branches join, the more alike they are. Cutting the tree where it parts best gives the groups.");
        let mut picture = Picture::new(
            "Family tree",
            caption,
            [WIDTH, ROW * order.len() as f64 + 56.0],
        );
        let left = label_room(self.members.iter().map(|&member| self.hill.warrior(member))) + 8.0;
        let x = picture.x_axis(
            "Distance, by Ward's linkage",
            [0.0, merges.last().map_or(1.0, |merge| merge.height)],
            left,
            8.0,
        );
        // Each cluster's place, and its group if it lies within one.
        let mut nodes = vec![([0.0; 2], None); order.len()];
        for (row, &index) in order.iter().enumerate() {
            let (y, warrior) = (
                ROW * (row as f64 + 1.0),
                self.hill.warrior(self.members[index]),
            );
            nodes[index] = ([left, y], Some(groups[index]));
            picture
                .text("end", [left - 10.0, y], label(&warrior.name))
                .about(warrior);
            picture.add(
                &format!("dot group{}", groups[index]),
                Geometry::Circle([left, y], 4.0),
            );
        }
        for merge in merges {
            let ([(a, group), (b, other)], fork) =
                (merge.parts.map(|part| nodes[part]), x.at(merge.height));
            let group = group.filter(|_| group == other);
            let class = group.map_or("edge".to_owned(), |group| format!("branch group{group}"));
            picture
                .add(
                    &class,
                    Geometry::Line(vec![a, [fork, a[1]], [fork, b[1]], b]),
                )
                .tip(format!("{:.2}", merge.height));
            nodes.push(([fork, a[1].midpoint(b[1])], group));
        }
        picture
    }

    pub fn groups(&self) -> Table {
        let row = |&index: &usize| {
            let (member, group) = (self.members[index], self.clusters.groups[index] as u64 + 1);
            let rank = self.hill.figures(member).rank;
            vec![
                Value::Count(group),
                Value::Warrior(self.hill.warrior(member).clone()),
                Value::from(rank),
            ]
            .into()
        };
        let columns = vec![
            Column::number("group", "Group"),
            Column::text("warrior", "Warrior"),
            Column::number("rank", "Rank"),
        ];
        Table {
            title: "Groups".into(),
            columns,
            rows: self.clusters.order.iter().map(row).collect(),
        }
    }
}

/// Where distance times score is `level`, within the axes.
fn curve(level: f64, x: Scale, y: Scale) -> Geometry {
    let level = level.max(1e-3);
    let (first, last) = (
        x.values[0].max(level / y.values[1]),
        x.values[1].min(level / y.values[0]),
    );
    let point = |step: i32| first * (last / first).powf(f64::from(step) / 60.0);
    Geometry::Line(
        (0..=60)
            .map(point)
            .map(|distance| [x.at(distance), y.at(level / distance)])
            .collect(),
    )
}
