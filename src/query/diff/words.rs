//! A diff in the text form.

use super::{Change, ChangeKind, Diff, Subject};
use crate::{
    colors,
    query::Answer,
    render::{counted, escape, spelled},
    style::css,
};

/// The most subjects that one change names.
const MAX_SUBJECTS: usize = 4;

fn subjects(subjects: &[Subject]) -> String {
    let name = |Subject { kind, text }: &Subject| {
        let Some(text) = text else { return kind.clone() };
        let is_container =
            ["area", "panel", "bar", "card", "dialog", "bubble", "picture", "shape"].contains(&kind.as_str());
        let is_cut = (is_container || subjects.len() > 1) && kind != "row" && text.chars().count() > 40;
        let text = if is_cut { text.chars().take(36).chain(['…']).collect() } else { text.clone() };
        format!("{kind} {}{}", if is_container { "with " } else { "" }, escape::quoted(&text))
    };
    let named = subjects.iter().take(MAX_SUBJECTS).map(name).collect::<Vec<_>>().join(", ");
    match subjects.len().saturating_sub(MAX_SUBJECTS) {
        0 => named,
        more => format!("{named} and {more} more"),
    }
}

/// `3 px left and 4 px down`.
fn way(dx: i32, dy: i32) -> String {
    let steps = [(dx, "left", "right"), (dy, "up", "down")].into_iter().filter(|step| step.0 != 0);
    let steps = steps.map(|(by, back, on)| format!("{} px {}", by.abs(), if by < 0 { back } else { on }));
    steps.collect::<Vec<_>>().join(" and ")
}

fn line(change: &Change) -> String {
    let (what, rect) = (subjects(&change.subjects), change.rect);
    let changed = |property: &str, from: String, to: String| format!("{what} changed {property} from {from} to {to}");
    let sentence = match &change.kind {
        ChangeKind::Text { from, to } => {
            format!("text changed from {} to {}", escape::quoted(from), escape::quoted(to))
        }
        ChangeKind::State { to } => format!("{what} turned {}", spelled(to)),
        ChangeKind::Appeared => format!("{what} appeared"),
        ChangeKind::Vanished => format!("{what} vanished"),
        ChangeKind::Color { from, to } => {
            format!("{what} changed colour from {} {from} to {} {to}", colors::name(*from), colors::name(*to))
        }
        ChangeKind::Resized { from } => {
            format!("{what} changed size from {}x{} to {}x{}", from.width, from.height, rect.width, rect.height)
        }
        ChangeKind::Moved { dx, dy } => format!("{what} moved {}", way(*dx, *dy)),
        ChangeKind::Scrolled { dx, dy } => {
            let new = if what.is_empty() { String::new() } else { format!(", and {what} came into view") };
            format!("scrolled: the content moved {}{new}", way(*dx, *dy))
        }
        ChangeKind::Inserted { dy } | ChangeKind::Removed { dy } => {
            let verb = if matches!(change.kind, ChangeKind::Inserted { .. }) { "inserted" } else { "removed" };
            let rest = if *dy == 0 { String::new() } else { format!(", and what is below moved {}", way(0, *dy)) };
            format!("{what} {} {verb}{rest}", if change.subjects.len() == 1 { "was" } else { "were" })
        }
        ChangeKind::Radius { from, to } => changed("border-radius", css::shorthand(*from), css::shorthand(*to)),
        ChangeKind::Border { from, to } => changed("border", css::border(*from), css::border(*to)),
        ChangeKind::Shadow { from, to } => changed("box-shadow", css::shadow(*from), css::shadow(*to)),
        ChangeKind::FontSize { from, to } => changed("font-size", format!("{from}px"), format!("{to}px")),
        ChangeKind::FontWeight { from, to } => changed("font-weight", from.to_string(), to.to_string()),
        ChangeKind::Icon { from, to } if from == to => format!("{what} is drawn differently"),
        ChangeKind::Icon { from, to } => {
            let [from, to] = [from, to].map(|name| name.as_deref().map_or("an unnamed one".into(), escape::quoted));
            format!("icon changed from {from} to {to}")
        }
        ChangeKind::Other => format!("{what} looks different; how was not determined"),
    };
    format!("«{sentence}, at {rect}»")
}

impl Answer for Diff {
    fn lines(&self) -> Vec<String> {
        let ((old_width, old_height), (width, height)) = (self.before, self.after);
        let mut lines = Vec::new();
        if self.before != self.after {
            let how = match self.scale {
                Some(scale) => format!("the second is scaled by {scale}; boxes are in the first's pixels"),
                None => "they are aligned at the top left".into(),
            };
            lines.push(format!("«the size went from {old_width}x{old_height} to {width}x{height}; {how}»"));
        }
        lines.extend(self.region.map(|region| format!("«only {region} is reported»")));
        lines.push(match self.changes.len() {
            0 if self.identical => "«the images are identical»".into(),
            0 if self.region.is_some() => "«no change there»".into(),
            0 if self.before != self.after => "«no change in what both images show»".into(),
            0 => "«no change: the pixels differ by no more than noise»".into(),
            count => format!("«{} from the first image to the second»", counted(count, "change")),
        });
        lines.extend(self.changes.iter().map(line));
        lines
    }
}
