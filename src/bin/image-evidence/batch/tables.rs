//! The tables of a whole batch, made from its current records.

use std::io::{self, BufRead, Seek, Write};

use image_evidence::{Evidence, evidence::BatchLine, render};

use super::history;

#[derive(clap::ValueEnum, Clone, Copy, Debug, PartialEq)]
pub enum Format {
    /// One line of evidence for each image
    Json,
    /// Every table's rows, each after its image's path and the table's number
    Csv,
    /// Every table, under its image's path
    Markdown,
}

pub fn print(records: &mut (impl BufRead + Seek), fingerprint: &str, format: Format) -> io::Result<()> {
    let mut output = io::stdout().lock();
    for line in history::current_records(records, fingerprint)?.1 {
        let evidence = match serde_json::from_str::<BatchLine<Evidence>>(&line?)? {
            BatchLine::ImageEvidence(evidence) => evidence,
            BatchLine::Error(error) => {
                writeln!(io::stderr(), "image-evidence: {}", render::printable(&error.message))?;
                continue;
            }
        };
        let path = evidence.source.path.as_deref().unwrap_or_default();
        for (table, number) in evidence.tables.iter().zip(1..) {
            match format {
                Format::Markdown => writeln!(
                    output,
                    "## {}, table {number}\n\n{}",
                    render::markdown_text(path),
                    render::markdown(table)
                )?,
                _ => write!(output, "{}", render::csv(table, &[path, &format!("{number}")]))?,
            }
        }
    }
    Ok(())
}
