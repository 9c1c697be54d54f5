//! The SVG of a game, read back with an XML parser.

use noughts_rules::{Position, Record};
use proptest::prelude::*;
use roxmltree::{Document, Node};

use crate::{ULTIMATE_WIN, any_position, position, seeded};

fn groups<'a>(svg: &'a Document, class: &'a str) -> impl Iterator<Item = Node<'a, 'a>> {
    svg.descendants().filter(move |node| node.attribute("class") == Some(class))
}

fn number(node: Node, attribute: &str) -> f32 {
    node.attribute(attribute).unwrap().parse().unwrap()
}

/// The name of the cell at a point, as a reader finds it: by the nearest letter and row number.
fn cell_at(svg: &Document, x: f32, y: f32) -> String {
    let nearest = |axis, to: f32, is_label: fn(&str) -> bool| {
        let labels = svg.root_element().children().filter(|node| node.has_tag_name("text"));
        let labels = labels.filter(|label| is_label(label.text().unwrap()));
        let distance = |label: &Node| (number(*label, axis) - to).abs() as u32;
        labels.min_by_key(distance).unwrap().text().unwrap()
    };
    let letter = nearest("x", x, |text| text.parse().is_ok_and(char::is_lowercase));
    format!("{letter}{}", nearest("y", y, |text| text.parse::<u8>().is_ok()))
}

fn struck_through(game: Position) -> Vec<String> {
    let text = Record::new(game).to_svg();
    let svg = Document::parse(&text).unwrap();
    let ends = |stroke: Node| {
        let numbers = stroke.attribute("d").unwrap()[1..].split([' ', 'L']);
        let at: Vec<f32> = numbers.map(|number| number.parse().unwrap()).collect();
        format!("{}-{}", cell_at(&svg, at[0], at[1]), cell_at(&svg, at[2], at[3]))
    };
    groups(&svg, "line")
        .flat_map(|line| line.children())
        .filter(Node::is_element)
        .map(ends)
        .collect()
}

#[test]
fn each_winning_line_is_struck_through_from_end_to_end() {
    assert_eq!(struck_through(position("classic", "2 5 3 6 4 8 7 9 1")), ["a1-c1", "a1-a3"]);
    assert_eq!(struck_through(position("4x5x3", "e1 a1 d2 a2 b4 e4 c3")), ["e1-b4"]);
    assert_eq!(struck_through(position("ultimate", ULTIMATE_WIN)), ["b2-b8"]);
    assert!(struck_through(position("classic", "1 2 3 5 4 6 8 7 9")).is_empty());
}

#[test]
fn names_stay_text() {
    let mut record = Record::new(position("classic", "b2"));
    record.names.x = Some("</text><script>&\0\u{ffff}".into());
    let text = record.to_svg();
    let svg = Document::parse(&text).unwrap();
    assert!(svg.descendants().any(|node| node.text() == Some("X: </text><script>&")));
    assert!(!svg.descendants().any(|node| node.has_tag_name("script")));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, ..seeded() })]

    #[test]
    fn each_move_has_its_mark_and_number_in_its_cell(game in any_position()) {
        let text = Record::new(game.clone()).to_svg();
        let svg = Document::parse(&text).unwrap();
        prop_assert_eq!(groups(&svg, "move").count(), game.moves().len());
        for (ply, (drawn, &cell)) in groups(&svg, "move").zip(game.moves()).enumerate() {
            let label = drawn.last_element_child().unwrap();
            prop_assert_eq!(label.text().unwrap(), (ply + 1).to_string());
            let place = cell_at(&svg, number(label, "x"), number(label, "y"));
            prop_assert_eq!(place, game.variant().cell_name(cell));
            prop_assert_eq!(drawn.children().any(|shape| shape.has_tag_name("circle")), ply % 2 == 1);
        }
    }
}
