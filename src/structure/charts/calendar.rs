//! Labels that count something: dates, times, quarters and numbered names. Reads them, and writes those between.

use std::sync::LazyLock;

use regex::{Captures, Regex};

const MONTHS: [&str; 12] = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
/// The groups that a pattern may have.
const FIELDS: [&str; 9] = ["year", "quarter", "month", "name", "day", "hour", "minute", "second", "count"];
/// Dates with no year are tried in each of these: the leap day comes a year later, at once, or not at all.
pub(super) const ASSUMED_YEARS: [i64; 3] = [2022, 2024, 2023];

static PATTERNS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    let patterns = [
        "YEAR[-/.年] ?MONTH[-/.月] ?DAY日?",
        "YEAR[-/年] ?MONTH月?",
        "MONTH[-/月]DAY日?(?:/YEAR)?",
        "NAME ?DAY(?:, YEAR)?",
        "DAY[.]? NAME(?: YEAR)?",
        "NAME(?:[ -]YEAR)?",
        "MONTH月",
        "(?<hour>[0-2]?[0-9]):(?<minute>[0-5][0-9])(?::(?<second>[0-5][0-9]))?",
        "YEAR[- ]?Q(?<quarter>[1-4])",
        "Q(?<quarter>[1-4])[- ]YEAR",
        "[^-0-9]{1,8}(?<count>[0-9]{1,4})[^0-9]{0,2}",
    ];
    let compile = |pattern: &str| {
        let pattern = (pattern.replace("YEAR", "(?<year>[12][0-9]{3})").replace("MONTH", "(?<month>0?[1-9]|1[0-2])"))
            .replace("DAY", "(?<day>0?[1-9]|[12][0-9]|3[01])")
            .replace("NAME", &format!("(?<name>{})", MONTHS.join("|")));
        Regex::new(&format!("^{pattern}$")).expect("the pattern is valid")
    };
    patterns.map(compile).into()
});

fn month_lengths(year: i64) -> [i64; 12] {
    let is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    [31, 28 + i64::from(is_leap), 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]
}

/// Days from the start of year 1. Months and days count from 1.
fn day_number(year: i64, month: i64, day: i64) -> i64 {
    let past = year - 1;
    365 * past + past / 4 - past / 100
        + past / 400
        + month_lengths(year)[..month as usize - 1].iter().sum::<i64>()
        + day
}

fn date_of(number: i64) -> (i64, i64, i64) {
    let year = (number / 366..).find(|&year| day_number(year + 1, 1, 1) > number).unwrap_or(1);
    let month = (1..=12).rfind(|&month| day_number(year, month, 1) <= number).unwrap_or(1);
    (year, month, number - day_number(year, month, 0))
}

fn field(found: &Captures, name: &str) -> Option<i64> {
    let text = found.name(name)?.as_str();
    text.parse().ok().or_else(|| Some(MONTHS.iter().position(|&month| month == text)? as i64 + 1))
}

/// The way in which the labels of one axis are written.
#[derive(Clone, Debug)]
pub(super) struct Calendar {
    pattern: &'static Regex,
    /// One of the labels, whose fields are replaced to write another.
    example: String,
    /// The fields that are written with a leading zero.
    padded: Vec<&'static str>,
}

impl Calendar {
    /// The way in which most of `labels` are written, if that is a known one.
    pub fn of(labels: &[&str]) -> Option<Self> {
        let matches = |pattern: &'static Regex| labels.iter().filter_map(move |label| pattern.captures(label));
        let pattern = PATTERNS.iter().find(|pattern| 2 * matches(pattern).count() > labels.len())?;
        let is_season = |found: Captures| field(&found, "year").map(|year| (year + 1) % 100) == field(&found, "month");
        let is_padded = |name: &&str| {
            let texts = || matches(pattern).filter_map(|found| Some(found.name(name)?.as_str()));
            texts().any(|text| text.len() == 2 && text.starts_with('0'))
                || texts().all(|text| text.len() == 2) && !pattern.as_str().contains("Jan") && *name != "count"
        };
        let example = matches(pattern).next()?;
        // 2010/11, 2011/12 are seasons, not months.
        (example.name("month").is_none() || !matches(pattern).all(is_season)).then(|| Self {
            pattern,
            example: example[0].into(),
            padded: FIELDS.into_iter().filter(is_padded).collect(),
        })
    }

    pub fn is_clock(&self) -> bool {
        self.pattern.captures(&self.example).is_some_and(|found| found.name("hour").is_some())
    }

    /// The number of a label, in its smallest unit, after `laps` passings of midnight or of New Year.
    pub fn count(&self, label: &str, assumed_year: i64, laps: i64) -> Option<i64> {
        let (found, example) = (self.pattern.captures(label)?, self.pattern.captures(&self.example)?);
        FIELDS.iter().all(|name| found.name(name).is_some() == example.name(name).is_some()).then_some(())?;
        let get = |name: &str| field(&found, name);
        let year = get("year").unwrap_or(assumed_year + laps);
        match (get("month").or(get("name")), get("day"), get("quarter"), get("hour")) {
            (Some(month), Some(day), ..) => Some(day_number(year, month, day)),
            (Some(month), ..) => Some(12 * year + month - 1),
            (_, _, Some(quarter), _) => Some(4 * year + quarter - 1),
            (.., Some(hour)) => {
                let minutes = 60 * (24 * laps + hour) + get("minute")?;
                Some(get("second").map_or(minutes, |second| 60 * minutes + second))
            }
            _ => get("count").filter(|&count| self.label(count) == label),
        }
    }

    /// The label with this number.
    pub fn label(&self, count: i64) -> String {
        let Some(example) = self.pattern.captures(&self.example) else { return String::new() };
        let has = |name: &str| example.name(name).is_some();
        let (year, month, day) = match (has("day"), has("quarter")) {
            (true, _) => date_of(count.clamp(1, day_number(9999, 1, 1))),
            (_, true) => (count / 4, 1, 1),
            _ => (count / 12, count.rem_euclid(12) + 1, 1),
        };
        let minutes = if has("second") { count.div_euclid(60) } else { count };
        let (hour, quarter) = (minutes.div_euclid(60).rem_euclid(24), count.rem_euclid(4) + 1);
        let values = [year, quarter, month, month, day, hour, minutes.rem_euclid(60), count.rem_euclid(60), count];
        let mut fields: Vec<_> = FIELDS
            .iter()
            .zip(values)
            .filter_map(|(name, value)| Some((example.name(name)?.range(), *name, value)))
            .collect();
        fields.sort_by_key(|(range, ..)| std::cmp::Reverse(range.start));
        let mut label = self.example.clone();
        for (range, name, value) in fields {
            let width = if self.padded.contains(&name) { 2 } else { 1 };
            let text = if name == "name" { MONTHS[value as usize - 1].into() } else { format!("{value:0width$}") };
            label.replace_range(range, &text);
        }
        label
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    #[test]
    fn writes_the_label_that_comes_next() {
        let cases = [
            ("2024-02-28", "2024-02-29"),
            ("2023-12", "2024-01"),
            ("Mar 31", "Apr 1"),
            ("09/30", "10/01"),
            ("3月9日", "3月10日"),
            ("23:59", "00:00"),
            ("Q4 2021", "Q1 2022"),
            ("Week 9", "Week 10"),
        ];
        for (label, next) in cases {
            let calendar = Calendar::of(&[label]).unwrap();
            assert_eq!(calendar.label(calendar.count(label, 2022, 0).unwrap() + 1), next);
        }
        assert!(Calendar::of(&["2010/11", "2011/12"]).is_none() && Calendar::of(&["Oslo", "Lisbon"]).is_none());
    }

    proptest! {
        #![proptest_config(seeded())]
        #[test]
        fn a_date_reads_back(number in day_number(1000, 1, 1)..day_number(2999, 1, 1)) {
            let calendar = Calendar::of(&["2024-01-05"]).unwrap();
            prop_assert_eq!(calendar.count(&calendar.label(number), 2022, 0), Some(number));
        }
    }
}
