//! Lists a unit as text: `pub fn unit(unit: &Unit) -> String`.
