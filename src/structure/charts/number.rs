//! Numbers as charts print them.

use std::sync::LazyLock;

use regex::Regex;

use crate::geometry::median;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Number {
    /// With any multiplier applied: 1.5k is 1500.
    pub value: f64,
    /// The currency or unit; empty when there is none.
    pub unit: String,
    /// As it is printed.
    pub text: String,
}

impl Number {
    /// The printed text, where that is more than the plain number.
    pub fn spelling(&self) -> Option<String> {
        (self.text != self.value.to_string()).then(|| self.text.clone())
    }
}

const CURRENCIES: &str = "$€£¥￥₹";
const MINUS_SIGNS: [char; 3] = ['-', '−', '–'];
const MULTIPLIERS: [(&str, f64); 8] =
    [("k", 1e3), ("K", 1e3), ("M", 1e6), ("bn", 1e9), ("T", 1e12), ("千", 1e3), ("万", 1e4), ("亿", 1e8)];
/// A unit is a sign or one short word.
const LONGEST_UNIT: usize = 8;

/// Digits in threes after commas, spaces or points; or plain, with a decimal point or comma and an exponent.
static DIGITS: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?x-u)^(?:
        (?<grouped>[1-9]\d{0,2}(?:(?:,\ ?|\ )\d{3})+(?:\.\d+)?) | (?<dotted>[1-9]\d{0,2}(?:\.\d{3}){2,})
        | (?<plain>(?:\d+(?:[.,]\ ?\d+)?|\.\d+)(?:[eE][-+]?\d{1,2})?))";
    Regex::new(pattern).expect("the pattern is valid")
});

/// The number that is all of `text`.
pub(super) fn parse(text: &str) -> Option<Number> {
    let is_prefix = |c: char| MINUS_SIGNS.contains(&c) || CURRENCIES.contains(c) || c == '+' || c == ' ';
    let rest = text.trim_start_matches(is_prefix);
    let prefix = &text[..text.len() - rest.len()];
    if !rest.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
        return None;
    }
    let found = DIGITS.captures(rest)?;
    let digits = match (found.name("grouped"), found.name("dotted")) {
        (Some(_), _) => found[0].replace([',', ' '], ""),
        (_, Some(_)) => found[0].replace('.', ""),
        _ => found[0].replace(',', ".").replace(' ', ""),
    };
    // A tick mark beside the number is often read as a sign.
    let suffix = rest[found[0].len()..].trim_matches(|c: char| !c.is_alphanumeric() && !"%‰°$€£¥".contains(c));
    if suffix.contains(|c: char| c.is_numeric() || c == ' ') || suffix.chars().count() > LONGEST_UNIT {
        return None;
    }
    let scaled = |&(sign, factor): &(&str, f64)| {
        Some((suffix.strip_prefix(sign).filter(|rest| rest.is_empty() || !sign.is_ascii())?, factor))
    };
    // Without a currency, B may be bytes.
    let billions = (suffix == "B" && prefix.contains(|c| CURRENCIES.contains(c))).then_some(("", 1e9));
    let (suffix, factor) = billions.or_else(|| MULTIPLIERS.iter().find_map(scaled)).unwrap_or((suffix, 1.0));
    let sign = if prefix.contains(MINUS_SIGNS) { -1.0 } else { 1.0 };
    let value = sign * digits.parse::<f64>().ok()?;
    Some(Number {
        value: if factor == 1.0 { value } else { (value * factor * 1e3).round() / 1e3 },
        unit: prefix.chars().filter(|&c| CURRENCIES.contains(c)).chain(suffix.chars()).collect(),
        text: text.into(),
    })
}

/// Units that one axis may mix, each with its size in the first.
const UNIT_FAMILIES: [&[(&str, f64)]; 3] = [
    &[("B", 1.0), ("kB", 1e3), ("KB", 1e3), ("MB", 1e6), ("GB", 1e9), ("TB", 1e12)],
    &[("B", 1.0), ("KiB", 1024.0), ("MiB", 1_048_576.0), ("GiB", 1_073_741_824.0), ("TiB", 1_099_511_627_776.0)],
    &[("ns", 1.0), ("µs", 1e3), ("μs", 1e3), ("us", 1e3), ("ms", 1e6), ("s", 1e9), ("min", 6e10), ("h", 3.6e12)],
];

/// The values of an axis's numbers in the unit that most of them have, and that unit.
///
/// Beside 500M, 1B is a billion; beside 0 B or 1 kB it is a byte.
pub(super) fn in_one_unit(numbers: &[&Number]) -> (Vec<f64>, Option<String>) {
    let counts = numbers.iter().any(|number| number.text.ends_with(['K', 'k', 'M', 'T']));
    let is_billions = |number: &Number| counts && number.unit == "B";
    let units = numbers
        .iter()
        .filter(|number| number.value != 0.0)
        .map(|number| if is_billions(number) { "" } else { number.unit.as_str() });
    let unit = median(units).unwrap_or_default();
    let value = |number: &&Number| {
        let size = |family: &[(&str, f64)], name: &str| family.iter().find(|unit| unit.0 == name).map(|unit| unit.1);
        let factor = UNIT_FAMILIES.iter().find_map(|family| Some(size(family, &number.unit)? / size(family, unit)?));
        number.value * if is_billions(number) { 1e9 } else { factor.unwrap_or(1.0) }
    };
    (numbers.iter().map(value).collect(), (!unit.is_empty()).then(|| unit.to_owned()))
}

/// A name and the number before or after it, as in "Beef 26%" or "Beef (26%)". Either may be missing.
pub(super) fn split_off(text: &str) -> (Option<String>, Option<Number>) {
    let bare = |text: &str| parse(text.trim_matches(['(', ')', '（', '）', ' ']));
    let name = |text: &str| {
        let text = text.trim_matches([' ', ',', ':', ';', '：', '，', '-']);
        text.contains(char::is_alphanumeric).then(|| text.to_owned())
    };
    if let Some(number) = bare(text).filter(|number| number.unit.chars().count() <= 1) {
        return (None, Some(number));
    }
    let may_part = |&(at, c): &(usize, char)| {
        " (（:：".contains(c) || c.is_ascii_digit() && text[..at].ends_with(char::is_alphabetic) && text.ends_with('%')
    };
    let cuts = || text.char_indices().filter(may_part).map(|(at, _)| text.split_at(at));
    let trailing =
        cuts().find_map(|(head, tail)| Some((name(head), Some(bare(tail.trim_start_matches([':', '：']))?))));
    let leading = || cuts().find_map(|(head, tail)| Some((name(tail), Some(bare(head).filter(|n| n.unit == "%")?))));
    trailing.or_else(leading).unwrap_or((name(text), None))
}

/// Rounds to the greatest step of 1, 2 or 5 times a power of ten that is no coarser than `resolution`.
pub(super) fn rounded(value: f64, resolution: f64) -> f64 {
    let resolution = resolution.abs().max(1e-12);
    let exponent = resolution.log10().floor() as i32;
    let power = 10f64.powi(exponent.abs());
    let in_powers = |value: f64| if exponent < 0 { value * power } else { value / power };
    let step = [5.0, 2.0].into_iter().find(|&step| step <= in_powers(resolution)).unwrap_or(1.0);
    let steps = (in_powers(value) / step).round() * step;
    // Adding zero turns -0 into 0.
    0.0 + if exponent < 0 { steps / power } else { steps * power }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    #[test]
    fn reads_numbers_as_charts_print_them() {
        let cases = [
            ("41%", 41.0, "%"),
            ("−3.1%", -3.1, "%"),
            ("$20,000", 20000.0, "$"),
            ("48 082", 48082.0, ""),
            ("1.000.000", 1e6, ""),
            ("0,125", 0.125, ""),
            ("2.500e+9", 2.5e9, ""),
            ("1.1k", 1100.0, ""),
            ("3万元", 30000.0, "元"),
            ("700 B", 700.0, "B"),
            ("$1.5B", 1.5e9, "$"),
            ("20 MB", 20.0, "MB"),
            ("12.6 liters", 12.6, "liters"),
            ("14% -", 14.0, "%"),
        ];
        for (text, value, unit) in cases {
            assert_eq!(parse(text), Some(Number { value, unit: unit.into(), text: text.into() }), "{text}");
        }
        for text in ["Q1", "2013/14", "10:30", "50 - 70", "3 new messages", "", "."] {
            assert_eq!(parse(text), None, "{text}");
        }
    }

    #[test]
    fn an_axis_may_mix_units() {
        let read = |texts: [&str; 3]| in_one_unit(&texts.map(|text| parse(text).unwrap()).each_ref());
        assert_eq!(read(["500 ms", "750 ms", "1 s"]), (vec![500.0, 750.0, 1000.0], Some("ms".into())));
        assert_eq!(read(["0 B", "200 B", "400 B"]), (vec![0.0, 200.0, 400.0], Some("B".into())));
        assert_eq!(read(["500M", "1B", "1.5B"]), (vec![5e8, 1e9, 1.5e9], None));
    }

    #[test]
    fn parts_a_name_from_its_value() {
        let cases = [
            ("Windows 10 26%", Some("Windows 10"), Some(26.0)),
            ("Beef (26.5%)", Some("Beef"), Some(26.5)),
            ("华东：35%", Some("华东"), Some(35.0)),
            ("72% Better off", Some("Better off"), Some(72.0)),
            ("Rent", Some("Rent"), None),
            ("5%", None, Some(5.0)),
        ];
        for (text, name, value) in cases {
            let (found, number) = split_off(text);
            assert_eq!((found.as_deref(), number.map(|number| number.value)), (name, value), "{text}");
        }
    }

    proptest! {
        #![proptest_config(seeded())]
        #[test]
        fn a_printed_number_reads_back(hundredths in -10_000_000..10_000_000) {
            let value = f64::from(hundredths) / 100.0;
            prop_assert_eq!(parse(&format!("{value:.2}%")).map(|number| number.value), Some(value));
        }

        #[test]
        fn any_text_gives_a_finite_number_or_none(text in "[-−0-9 .,e%$万(：a]{0,12}") {
            prop_assert!(split_off(&text).1.is_none_or(|number| number.value.is_finite()));
        }
    }
}
