use proptest::prelude::*;

use super::*;
use crate::{
    evidence::Color,
    testing::{block, evidence, painted, seeded},
};

/// The faults of blue buttons at these boxes.
fn faults_of(boxes: &[Rect]) -> Vec<(FaultKind, Rect)> {
    let pixels = painted(800, 800, &boxes.iter().map(|&rect| (rect, [37, 99, 235])).collect::<Vec<_>>());
    let label = |rect: &Rect| Block {
        color: Color([255; 3]),
        background: Color([37, 99, 235]),
        ..block("OK", rect.x + 8, rect.y + 8)
    };
    let evidence = evidence(800, 800, boxes.iter().map(label).collect());
    let page = Page::new(Canvas::new(&pixels, &evidence), &evidence, boxes);
    page.faults().into_iter().map(|fault| (fault.kind, fault.rect)).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, ..seeded() })]
    #[test]
    fn only_the_odd_one_of_a_row_or_column_is_at_fault(
        (count, gap, odd, by, is_column) in (4..8i32, 6..24i32, 1..4usize, 4..12i32, any::<bool>()),
    ) {
        let turned = |rect: Rect| if is_column { rect.transposed() } else { rect };
        let row = |edit: &dyn Fn(usize, Rect) -> Rect| -> Vec<Rect> {
            (0..count).map(|index| turned(edit(index as usize, Rect::new(20 + index * (60 + gap), 40, 60, 40)))).collect()
        };
        prop_assert_eq!(faults_of(&row(&|_, rect| rect)), []);
        let lowered = row(&|index, rect| Rect { y: rect.y + by * i32::from(index == odd), ..rect });
        let (dx, dy) = if is_column { (by, 0) } else { (0, by) };
        prop_assert_eq!(faults_of(&lowered), [(FaultKind::Misaligned { dx, dy }, lowered[odd])]);
        let pushed = row(&|index, rect| Rect { x: rect.x + by * i32::from(index >= odd), ..rect });
        prop_assert_eq!(faults_of(&pushed), [(FaultKind::UnevenGap { gap: gap + by, usual: gap }, pushed[odd])]);
    }
}

#[test]
fn groups_of_buttons_and_a_staircase_are_meant() {
    let at = |places: [(i32, i32); 4]| faults_of(&places.map(|(x, y)| Rect::new(x, y, 60, 40)));
    assert_eq!(at([(20, 40), (88, 40), (200, 40), (268, 40)]), []);
    assert_eq!(at([(20, 40), (88, 46), (156, 52), (224, 58)]), []);
}
