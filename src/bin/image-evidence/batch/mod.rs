//! Many images in, one JSON line each out.

mod history;
mod inputs;
mod large;
mod ordered;
mod output;
mod progress;
mod record;
mod report;
mod tables;

use std::{
    io::Write,
    num::NonZeroUsize,
    panic::{AssertUnwindSafe, catch_unwind},
    path::PathBuf,
};

use image_evidence::Engine;

use self::{
    history::History,
    inputs::Input,
    output::Output,
    progress::Progress,
    record::{Outcome, Record},
    report::Report,
    tables::Format,
};
use crate::{args::EngineArgs, failure::Failure, paths};

#[derive(clap::Args)]
pub struct Args {
    /// Images, and folders to search for them at any depth
    #[arg(required_unless_present = "files_from", value_name = "DIR|FILE")]
    inputs: Vec<PathBuf>,
    /// Also read the paths in this list, one to a line; - for standard input
    #[arg(long, value_name = "LIST")]
    files_from: Option<PathBuf>,
    /// Append to this file, skipping the images that it already holds, so that a stopped run resumes
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Also write one HTML page with thumbnails, text search, and the evidence drawn over each image
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// What to print. Tables are printed once all images are read
    #[arg(long, default_value = "json")]
    format: Format,
    /// How many images to read at a time [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    engine: EngineArgs,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    return_pictures_to_the_system();
    let inputs = inputs::collect(&args.inputs, args.files_from.as_deref())?;
    refuse_overwriting(args, &inputs)?;
    let engine = args.engine.build()?;
    let report = args.report.as_deref().map(Report::prepare).transpose()?;
    let has_tables = args.format != Format::Json;
    let is_kept = report.is_some() || has_tables;
    let (mut output, earlier) = Output::open(args.output.as_deref(), &engine.fingerprint(), is_kept, !has_tables)?;
    // An output that was a link to nowhere has only now become a file.
    refuse_overwriting(args, &[])?;
    let jobs = args.jobs.map_or_else(rayon::current_num_threads, NonZeroUsize::get).min(inputs.len().max(1));

    let mut progress = Progress::new(inputs.len());
    let finished: Result<(), Failure> = ordered::for_each(
        inputs,
        jobs,
        |input| outcome(&engine, input, &earlier),
        |outcome| {
            if let Outcome::New(record) = &outcome {
                progress.aside(|| output.write(record))?;
            }
            progress.count(&outcome);
            Ok(())
        },
    );
    let summary = progress.finish();
    finished?;
    if is_kept {
        let mut records = output.into_records()?;
        report.into_iter().try_for_each(|report| report.write(&mut records, &engine.fingerprint(), jobs))?;
        if has_tables {
            let printed = tables::print(&mut records, &engine.fingerprint(), args.format);
            printed.map_err(|error| Failure::writing("standard output", &error))?;
        }
    }
    if summary.has_failures {
        return Err(Failure::Failed(summary.text));
    }
    if summary.is_wanted {
        let _ = writeln!(std::io::stderr(), "image-evidence: {}", summary.text);
    }
    Ok(())
}

/// Left alone, glibc keeps freed pictures in the heap of each thread, and over thousands of images the heaps grow.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn return_pictures_to_the_system() {
    // SAFETY: it only sets a number, and no other thread has started.
    unsafe { libc::mallopt(libc::M_MMAP_THRESHOLD, 2 << 20) };
}

/// What is already in a file protects it too, but an empty or missing input has only its name.
fn refuse_overwriting(args: &Args, inputs: &[Input]) -> Result<(), Failure> {
    let read = || inputs.iter().map(|input| input.path.as_path()).chain(args.files_from.as_deref());
    for (target, other_target) in [(&args.output, None), (&args.report, args.output.as_deref())] {
        let Some(target) = target else { continue };
        if read().chain(other_target).any(paths::is_overwritten_by(target)) {
            return Err(Failure::Usage(format!("{} is named twice; write to a file of its own", target.display())));
        }
    }
    Ok(())
}

fn outcome(engine: &Engine, Input { path, unlisted }: Input, earlier: &History) -> Outcome {
    let _turn = large::turn(&path);
    if earlier.has_evidence(&path) {
        return Outcome::Kept { failed: false };
    }
    let (code, message) = match unlisted {
        Some(cause) => ("io".into(), format!("{}: {cause}", path.display())),
        None => match catch_unwind(AssertUnwindSafe(|| engine.read_path(&path))) {
            Ok(Ok(evidence)) => return Outcome::New(Record::success(evidence)),
            Ok(Err(error)) => (serde_json::json!(error.kind()).as_str().unwrap_or_default().into(), error.to_string()),
            Err(_) => (String::from("internal"), format!("{}: this image shows a bug", path.display())),
        },
    };
    // A failure is always tried again, since a download may have finished, but is recorded only once.
    if earlier.has_failure(&path, &code) {
        Outcome::Kept { failed: true }
    } else {
        Outcome::New(Record::failure(&path, code, message))
    }
}
