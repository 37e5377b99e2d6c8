//! Where an icon of some name stands.

use serde::Serialize;

use super::{Answer, MAX_RESULTS, Scope, invalid, place, tally};
use crate::{Error, Evidence, colors, evidence::Icon, render::escape};

/// What the icon namer tells apart. The evidence names the circled ones by their colour, and a dot by its place.
const SEEN: &str = include_str!("../../models/icons.txt");
const DERIVED: [&str; 2] = ["error", "breakpoint"];

/// The icons of one name, in reading order.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct IconMatches {
    /// What was looked for.
    pub name: String,
    /// How many there are.
    pub total: usize,
    /// The first of them.
    pub matches: Vec<IconMatch>,
}

/// One icon.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct IconMatch {
    /// Its box, name and colour.
    #[serde(flatten)]
    pub icon: Icon,
    /// The middle of its box, as (x, y).
    pub center: (i32, i32),
}

/// Finds the icons that have this name, or a name that starts with it: `arrow` finds `arrow-left`. `any` finds all.
pub fn find_icon(evidence: &Evidence, name: &str, scope: &Scope) -> Result<IconMatches, Error> {
    let area = scope.area((evidence.metadata.width, evidence.metadata.height))?;
    let name = name.trim().to_lowercase().replace([' ', '_'], "-");
    let known: Vec<&str> = SEEN.lines().filter(|name| !name.starts_with("circled-")).chain(DERIVED).collect();
    let is_family = !known.contains(&name.as_str());
    let is_meant = |own: &str| name == "any" || own == name || is_family && own.split('-').next() == Some(&name);
    if !known.iter().any(|own| is_meant(own)) {
        let mut nearest = known;
        nearest.sort_by(|a, b| strsim::jaro_winkler(b, &name).total_cmp(&strsim::jaro_winkler(a, &name)));
        let nearest = nearest[..3].join(", ");
        return Err(invalid(format!("no icon is named {name:?}: try {nearest}, or any to list those in the image")));
    }
    let found = evidence.icons.iter().filter(|icon| is_meant(&icon.name));
    let found = found.filter(|icon| area.contains_point(icon.rect.center()) && scope.admits(icon.rect));
    let mut matches: Vec<_> = found.map(|icon| IconMatch { icon: icon.clone(), center: icon.rect.center() }).collect();
    let total = matches.len();
    matches.truncate(MAX_RESULTS);
    Ok(IconMatches { name, total, matches })
}

impl Answer for IconMatches {
    fn lines(&self) -> Vec<String> {
        let line = |IconMatch { icon, center }: &IconMatch| {
            format!("«{} {} icon {}»", colors::name(icon.color), escape::content(&icon.name), place(icon.rect, *center))
        };
        let heading = tally(self.total, &format!("the icon {}", escape::quoted(&self.name)), "earliest");
        std::iter::once(heading).chain(self.matches.iter().map(line)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{evidence::Rect, testing::evidence};

    #[test]
    fn a_name_finds_its_icons_or_its_family_and_a_wrong_one_gets_advice() {
        let mut page = evidence(200, 40, Vec::new());
        let icon = |(name, x): (&str, i32)| Icon {
            rect: Rect::new(x, 8, 16, 16),
            name: name.into(),
            color: Default::default(),
        };
        page.icons = [("eye", 0), ("eye-off", 20), ("arrow-left", 40), ("arrow-right", 60)].map(icon).to_vec();
        let find = |name| find_icon(&page, name, &Scope::default());
        let places = |name| find(name).unwrap().matches.iter().map(|found| found.center.0).collect::<Vec<_>>();
        assert_eq!([places("eye"), places("Arrow left"), places("arrow")], [vec![8], vec![48], vec![48, 68]]);
        assert_eq!((places("any").len(), places("error").len()), (4, 0));
        assert!(find("setings").unwrap_err().to_string().contains("try settings"));
    }
}
