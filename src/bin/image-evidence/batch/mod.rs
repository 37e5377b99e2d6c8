//! Many images in, one JSON line each out.

mod inputs;
mod ordered;
mod output;
mod progress;
mod record;
mod report;

use std::{
    io::Write,
    num::NonZeroUsize,
    panic::{AssertUnwindSafe, catch_unwind},
    path::{Path, PathBuf},
    sync::Mutex,
};

use image_evidence::{Engine, Evidence, Picture};

use self::{
    inputs::Input,
    output::{Earlier, Output},
    progress::Progress,
    record::Record,
    report::Report,
};
use crate::{engine_args::EngineArgs, failure::Failure};

/// Images with more pixels than this take turns, since each needs hundreds of megabytes.
const LARGE_PIXELS: u64 = 30_000_000;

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
    let reader = Reader { engine: args.engine.build()?, large_turn: Mutex::new(()) };
    let report = args.report.as_deref().map(Report::prepare).transpose()?;
    let (mut output, earlier) = Output::open(args.output.as_deref(), &reader.engine.ocr_name(), report.is_some())?;
    let jobs = args.jobs.map_or_else(rayon::current_num_threads, NonZeroUsize::get).min(inputs.len().max(1));

    let mut progress = Progress::new(inputs.len());
    let finished: Result<(), Failure> = ordered::for_each(
        inputs,
        jobs,
        |input| reader.outcome(input, &earlier),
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
    if let Some(report) = report {
        report.write(&mut output.into_records()?, jobs)?;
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
        let place = inputs::absolute(target);
        if read().chain(other_target).any(|path| inputs::absolute(path) == place) {
            return Err(Failure::Usage(format!("{} is named twice; write to a file of its own", target.display())));
        }
    }
    Ok(())
}

enum Outcome {
    New(Record),
    /// The output file already holds this image.
    Kept {
        failed: bool,
    },
}

struct Reader {
    engine: Engine,
    large_turn: Mutex<()>,
}

impl Reader {
    fn outcome(&self, Input { path, unlisted }: Input, earlier: &Earlier) -> Outcome {
        if let Some(failed) = earlier.has_failed(&path) {
            return Outcome::Kept { failed };
        }
        if let Some(cause) = unlisted {
            return Outcome::New(Record::failure(&path, "io", &format!("{}: {cause}", path.display())));
        }
        Outcome::New(match catch_unwind(AssertUnwindSafe(|| self.read(&path))) {
            Ok(Ok(evidence)) => Record::success(evidence),
            Ok(Err(error)) => Record::failure(&path, error.kind(), &error.to_string()),
            Err(_) => Record::failure(&path, "internal", &format!("{}: this image shows a bug", path.display())),
        })
    }

    fn read(&self, path: &Path) -> Result<Evidence, image_evidence::Error> {
        let picture = Picture::open(path)?;
        let pixels = u64::from(picture.metadata().width) * u64::from(picture.metadata().height);
        let _turn = (pixels > LARGE_PIXELS).then(|| self.large_turn.lock());
        self.engine.read(&picture)
    }
}
