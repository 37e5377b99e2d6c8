//! From the first head's probabilities, step by step along a line, to one choice of classes for each glyph.

/// The first head's classes are blank, printable ASCII, and these three.
pub(super) const ICON_CLASS: usize = 96;
pub(super) const FOREIGN_CLASS: usize = 97;
/// A character that the second head names.
pub(super) const WIDE_CLASS: usize = 98;
pub(super) const CLASSES: usize = WIDE_CLASS + 1;
const SPACE_CLASS: usize = 1;

type Step = [f32; CLASSES];

/// One glyph.
#[derive(Clone, Debug)]
pub(super) struct Spike {
    /// In steps from the start of the line.
    pub center: f32,
    /// (class, probability), likeliest first.
    pub options: Vec<(usize, f32)>,
    /// That there is exactly one glyph between here and the next spike.
    pub presence: f32,
}

fn likeliest(step: &Step) -> usize {
    let ink = || (1..CLASSES).max_by(|&a, &b| step[a].total_cmp(&step[b])).unwrap_or(0);
    if step[0] > 0.5 { 0 } else { ink() }
}

/// Whether two neighbouring steps waver over one glyph, as opposed to seeing two.
fn see_one_glyph(a: &Step, b: &Step) -> bool {
    let shared: f32 = a[1..].iter().zip(&b[1..]).map(|(a, b)| (a * b).sqrt()).sum();
    shared > 0.62 * ((1.0 - a[0]) * (1.0 - b[0])).sqrt()
}

pub(super) fn decode(steps: &[Step]) -> Vec<Spike> {
    let mut best: Vec<(usize, &Step)> = steps.iter().map(|step| (likeliest(step), step)).collect();
    // A glyph that falls between two steps may win neither of them.
    for at in 1..steps.len() {
        let (a, b) = (&steps[at - 1], &steps[at]);
        let is_isolated =
            |class: usize| best[at.saturating_sub(2)..(at + 2).min(steps.len())].iter().all(|near| near.0 != class);
        if best[at - 1].0 == 0
            && best[at].0 == 0
            && a[0] * b[0] < 0.5
            && let Some(class) = (1..CLASSES).max_by(|&x, &y| (a[x] + b[x]).total_cmp(&(a[y] + b[y])))
            && a[class] + b[class] > 0.5
            && is_isolated(class)
        {
            best[at - usize::from(a[class] > b[class])].0 = class;
        }
    }
    let same =
        |a: &(usize, &Step), b: &(usize, &Step)| a.0 == b.0 || a.0.min(b.0) > SPACE_CLASS && see_one_glyph(a.1, b.1);
    let (mut spikes, mut start) = (Vec::<Spike>::new(), 0);
    for run in best.chunk_by(same) {
        let end = start + run.len();
        if run[0].0 != 0 {
            let mass: Step = std::array::from_fn(|class| run.iter().map(|step| step.1[class]).sum());
            let total: f32 = mass[1..].iter().sum();
            let mut options: Vec<_> =
                (1..CLASSES).map(|class| (class, mass[class] / total)).filter(|option| option.1 > 0.002).collect();
            options.sort_by(|a, b| b.1.total_cmp(&a.1));
            let class = options.first().map_or(run[0].0, |option| option.0);
            let around = start.saturating_sub(1)..(end + 1).min(steps.len());
            let moment: f32 = around.clone().map(|at| (at as f32 + 0.5) * steps[at][class]).sum();
            let center = moment / around.clone().map(|at| steps[at][class]).sum::<f32>();
            // Blank beside a glyph is doubt about where it is, not whether it is.
            let absent: f32 = around
                .map(|at| if (start..end).contains(&at) { steps[at][0] } else { 1.0 - steps[at][class] })
                .product();
            spikes.push(Spike { center, options, presence: 1.0 - absent });
        } else if let Some(last) = spikes.last_mut().filter(|_| run.len() > 2) {
            // A glyph that was nearly seen here counts against the one before.
            last.presence *=
                steps[start + 1..end - 1].iter().map(|step| step[0] + step[SPACE_CLASS]).fold(1.0, f32::min);
        }
        start = end;
    }
    spikes.retain(|spike| !spike.options.is_empty());
    spikes
}

#[cfg(test)]
mod tests {
    use super::*;

    fn classes(steps: &[&[(usize, f32)]]) -> Vec<usize> {
        let step = |given: &&[(usize, f32)]| {
            let mut step = [0.0; CLASSES];
            given.iter().for_each(|&(class, probability)| step[class] = probability);
            step[0] = 1.0 - step.iter().sum::<f32>();
            step
        };
        decode(&steps.iter().map(step).collect::<Vec<_>>()).iter().map(|spike| spike.options[0].0).collect()
    }

    #[test]
    fn wavering_steps_are_one_glyph_and_firm_ones_two() {
        assert_eq!(classes(&[&[], &[(5, 0.7), (6, 0.3)], &[(5, 0.45), (6, 0.55)], &[]]), [5]);
        assert_eq!(classes(&[&[], &[(5, 0.4)], &[(5, 0.45)], &[]]), [5]);
        assert_eq!(classes(&[&[(5, 0.99)], &[(6, 0.99)], &[], &[(6, 0.99)]]), [5, 6, 6]);
    }
}
