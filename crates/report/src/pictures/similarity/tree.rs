//! The tree of clusters, with its leaves on the left.

use super::members::SimilarityPictures;
use crate::clusters::Merge;
use crate::pictures::labels::label_column_width;
use crate::pictures::picture::{Geometry, Picture};
use crate::pictures::plot::{Scale, WIDTH};

const ROW_HEIGHT: f64 = 18.0;
const AXIS_HEIGHT: f64 = 56.0;

/// Where a cluster is drawn.
#[derive(Clone, Copy, Default)]
struct Node {
    x: f64,
    y: f64,
    /// `None` if the cluster has members of several groups.
    group: Option<usize>,
}

impl SimilarityPictures<'_> {
    /// Draws the tree in which the members that are most alike join first.
    pub fn tree(&self) -> Picture {
        let caption = self.caption(
            "The sooner two branches join, the more alike they are. \
             Cutting the tree where it parts best gives the groups.",
        );
        let height = ROW_HEIGHT * self.members.len() as f64 + AXIS_HEIGHT;
        let mut picture = Picture::new("Family tree", caption, [WIDTH, height]);
        let warriors = self.members.iter().map(|&member| self.hill.warrior(member));
        let left = label_column_width(warriors) + 8.0;
        let merges = &self.clusters.merges;
        let root_height = merges.last().map_or(1.0, |merge| merge.height);
        let x = picture.x_axis("Distance, by Ward's linkage", [0.0, root_height], left, 8.0);
        let mut nodes = self.draw_leaves(&mut picture, left);
        for merge in merges {
            let joined = draw_merge(&mut picture, merge, &nodes, x);
            nodes.push(joined);
        }
        picture
    }

    /// Gives the node of each member, by its index.
    fn draw_leaves(&self, picture: &mut Picture, x: f64) -> Vec<Node> {
        let mut nodes = vec![Node::default(); self.members.len()];
        for (row, &index) in self.clusters.order.iter().enumerate() {
            let y = ROW_HEIGHT * (row as f64 + 1.0);
            let group = self.clusters.groups[index];
            picture.row_label([x - 10.0, y], self.warrior(index));
            picture.add(&format!("dot group{group}"), Geometry::Circle([x, y], 4.0));
            nodes[index] = Node {
                x,
                y,
                group: Some(group),
            };
        }
        nodes
    }
}

/// Joins two nodes, and gives the node of the cluster that they make.
fn draw_merge(picture: &mut Picture, merge: &Merge, nodes: &[Node], scale: Scale) -> Node {
    let a = nodes[merge.first];
    let b = nodes[merge.second];
    let x = scale.at(merge.height);
    let group = if a.group == b.group { a.group } else { None };
    let class = match group {
        Some(group) => format!("branch group{group}"),
        None => "edge".to_owned(),
    };
    let fork = vec![[a.x, a.y], [x, a.y], [x, b.y], [b.x, b.y]];
    picture
        .add(&class, Geometry::Line(fork))
        .tip(format!("{:.2}", merge.height));
    Node {
        x,
        y: a.y.midpoint(b.y),
        group,
    }
}
