//! Tables as CSV and as Markdown, for spreadsheets and documents.

use std::sync::LazyLock;

use csv_core::{QuoteStyle, WriterBuilder};
use regex::Regex;

use super::printable;
use crate::evidence::Table;

/// A signed amount and nothing else, such as `-1,250.00`, `-$5`, `+3.5%` or `-1.2e-3`.
static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^[-+]\p{Sc}? ?[0-9.,][0-9., ]*([eE][-+]?[0-9]+)? ?[%\p{Sc}]?$").expect("it is valid")
});

/// A spreadsheet runs a cell that starts with one of these, also in its full-width form.
const FORMULA_SIGNS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

/// The cell, with an apostrophe before what a spreadsheet would run as a formula.
fn inert(cell: &str) -> String {
    let cell = printable(&cell.replace(['\n', '\r', '\t'], " "));
    let bare = cell.trim();
    // A spreadsheet does not know the true minus sign.
    let signed = bare.strip_prefix('\u{2212}').map_or(bare.into(), |rest| format!("-{rest}"));
    if NUMBER.is_match(&signed) {
        signed
    } else if bare.starts_with(FORMULA_SIGNS) && bare.chars().count() > 1 {
        format!("'{cell}")
    } else {
        cell
    }
}

/// A table as CSV, with the `leading` cells at the start of each row. No cell can run as a formula.
pub fn csv(table: &Table, leading: &[&str]) -> String {
    // A spreadsheet that parts cells at semicolons must not find the start of one inside ours.
    let has_semicolon =
        table.rows.iter().flatten().map(String::as_str).chain(leading.iter().copied()).any(|it| it.contains(';'));
    let quoting = if has_semicolon { QuoteStyle::Always } else { QuoteStyle::Necessary };
    let (mut writer, mut bytes) = (WriterBuilder::new().quote_style(quoting).build(), Vec::new());
    for row in &table.rows {
        let cells: Vec<String> = leading.iter().copied().chain(row.iter().map(String::as_str)).map(inert).collect();
        for (cell, number) in cells.iter().zip(1..) {
            // At most, each character is a quote that is doubled, and there are two more and a comma.
            let mut buffer = vec![0; 2 * cell.len() + 3];
            let (_, _, length) = writer.field(cell.as_bytes(), &mut buffer);
            let rest = &mut buffer[length..];
            let (_, end) = if number < cells.len() { writer.delimiter(rest) } else { writer.terminator(rest) };
            bytes.extend(&buffer[..length + end]);
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

/// Text in which Markdown finds no markup, HTML or link.
pub fn markdown_text(text: &str) -> String {
    let mut safe = String::new();
    for c in printable(&text.replace(['\n', '\r', '\t'], " ")).chars() {
        if "\\`*_[]<>|&~$".contains(c) {
            safe.push('\\');
        }
        safe.push(c);
    }
    safe
}

/// A table in GitHub's Markdown, with its first row as the heading.
pub fn markdown(table: &Table) -> String {
    let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
    let mut lines: Vec<String> =
        table.rows.iter().map(|row| line(row.iter().map(|it| markdown_text(it)).collect())).collect();
    if let Some(heading) = table.rows.first() {
        lines.insert(1, line(vec!["---".into(); heading.len()]));
    }
    lines.concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn table(rows: &[&[&str]]) -> Table {
        Table {
            rect: Default::default(),
            rows: rows.iter().map(|row| row.iter().map(|&cell| cell.into()).collect()).collect(),
        }
    }

    #[test]
    fn a_formula_stays_text_and_a_negative_number_a_number() {
        for formula in ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =HYPERLINK(B2)", "-1+cmd|' /C calc'!A0", "＝1+1", "\t=1"]
        {
            assert_eq!(inert(formula), format!("'{}", formula.replace('\t', " ")));
        }
        for plain in ["-5", "-1,250.00", "+3.5%", "-$12", "-1.2e-3", "-", "a=b", "007"] {
            assert_eq!(inert(plain), plain);
        }
        assert_eq!(inert("\u{2212}4.5"), "-4.5");
        let written = csv(&table(&[&["Name", "Sum"], &["say \"hi\"", "-1,250.00"]]), &["=a.png"]);
        assert_eq!(written, "'=a.png,Name,Sum\n'=a.png,\"say \"\"hi\"\"\",\"-1,250.00\"\n");
        assert_eq!(csv(&table(&[&["a;=1+1", "b"]]), &[]), "\"a;=1+1\",\"b\"\n");
    }

    #[test]
    fn markup_in_a_cell_stays_text() {
        let written = markdown(&table(&[&["a|b", "<img src=x>"], &["![](u)", "-5"]]));
        assert_eq!(written, "| a\\|b | \\<img src=x\\> |\n| --- | --- |\n| !\\[\\](u) | -5 |\n");
    }
}
