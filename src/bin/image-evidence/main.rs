//! The `image-evidence` command.

mod agent;
mod annotate;
mod args;
mod batch;
mod clipboard;
mod draft;
mod failure;
mod models;
mod paths;
mod proxy;
mod sources;
mod stdio;

use std::{path::PathBuf, process::ExitCode};

use clap::{CommandFactory, Parser, Subcommand};
use image_evidence::{evidence::Rect, query, render::printable};

use crate::{
    args::{EngineArgs, ReadingArgs},
    failure::Failure,
    stdio::{load, print},
};

/// Reads an image into evidence that a text-only language model can reason from: exact text with
/// coordinates, colours, layout and structure, all measured locally.
#[derive(Parser)]
#[command(
    name = "image-evidence",
    version,
    args_conflicts_with_subcommands = true,
    subcommand_negates_reqs = true,
    arg_required_else_help = true,
    after_help = "Exit status: 0 when all was read, 1 when an image failed, 2 for a wrong call."
)]
struct Cli {
    /// The image: a path, a file:// or data: URL, clipboard:, or - for standard input
    #[arg(required = true)]
    file: Option<PathBuf>,
    /// Also save the image with what was found drawn over it
    #[arg(long, value_name = "OUT.png")]
    annotate: Option<PathBuf>,
    #[command(flatten)]
    reading: ReadingArgs,
    /// Report only this part, in the whole image's coordinates
    #[arg(long, value_name = "X,Y,W,H", value_parser = query::parse_region, allow_hyphen_values = true)]
    region: Option<Rect>,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Read many images: one JSON line each, in path order
    Batch(batch::Args),
    /// Download the models of the other OCR engines
    #[command(subcommand)]
    Models(models::Command),
    #[command(flatten)]
    Agent(Box<agent::Command>),
    /// Stand between an agent and its model's API, and turn the images in requests into evidence
    Proxy(proxy::Args),
    /// Print a completion script for a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

fn main() -> ExitCode {
    run(parse()).map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}

/// clap quotes a wrong argument as it is, and that may be a file's name. So it is shown a printable copy to quote.
fn parse() -> Cli {
    Cli::try_parse().unwrap_or_else(|error| {
        let arguments = std::env::args_os().map(|argument| printable(&argument.to_string_lossy()));
        Cli::try_parse_from(arguments).err().unwrap_or_else(|| clap::Error::new(error.kind())).exit()
    })
}

fn run(mut cli: Cli) -> Result<(), Failure> {
    match cli.command.take() {
        Some(Command::Batch(args)) => batch::run(&args),
        Some(Command::Models(command)) => models::run(&command),
        Some(Command::Agent(command)) => command.run(),
        Some(Command::Proxy(args)) => proxy::run(&args),
        Some(Command::Completions { shell }) => print_completions(shell),
        None => read_one(&cli),
    }
}

fn read_one(cli: &Cli) -> Result<(), Failure> {
    let file = cli.file.as_deref().expect("clap requires a file when there is no subcommand");
    cli.annotate.iter().try_for_each(|target| annotate::check(file, target))?;
    let (engine, picture) = rayon::join(|| cli.engine.build(), || load(file));
    let (engine, picture) = (engine?, picture?);
    let mut image_evidence = engine.read(&picture)?;
    cli.reading.add_detail(&picture, &mut image_evidence)?;
    cli.annotate.iter().try_for_each(|target| annotate::save(&picture, &image_evidence, target))?;
    let written = cli.reading.style().part(image_evidence, &picture, cli.region)?;
    // Only an export of tables can be empty.
    if written.is_empty() { Err(Failure::Failed("no table was found".into())) } else { print(&written) }
}

fn print_completions(shell: clap_complete::Shell) -> Result<(), Failure> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "image-evidence", &mut script);
    print(String::from_utf8_lossy(&script).trim_end())
}
