//! The `image-evidence` command.

mod agent;
mod annotate;
mod batch;
mod draft;
mod engine_args;
mod failure;
mod models;

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
    process::ExitCode,
};

use clap::{CommandFactory, Parser, Subcommand};
use image_evidence::Picture;

use crate::{engine_args::EngineArgs, failure::Failure};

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
    /// The image, or - for standard input
    #[arg(required = true)]
    file: Option<PathBuf>,
    /// Also save the image with what was found drawn over it
    #[arg(long, value_name = "OUT.png")]
    annotate: Option<PathBuf>,
    #[command(flatten)]
    output: agent::OutputArgs,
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
    Agent(agent::Command),
    /// Print a completion script for a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

fn main() -> ExitCode {
    run(Cli::parse()).map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}

fn run(cli: Cli) -> Result<(), Failure> {
    match &cli.command {
        Some(Command::Batch(args)) => batch::run(args),
        Some(Command::Models(command)) => models::run(command),
        Some(Command::Agent(command)) => command.run(),
        Some(Command::Completions { shell }) => print_completions(*shell),
        None => read_one(&cli),
    }
}

fn read_one(cli: &Cli) -> Result<(), Failure> {
    let file = cli.file.as_deref().expect("clap requires a file when there is no subcommand");
    cli.annotate.iter().try_for_each(|target| annotate::check(file, target))?;
    let (engine, picture) = rayon::join(|| cli.engine.build(), || load(file));
    let (engine, picture) = (engine?, picture?);
    let image_evidence = engine.read(&picture)?;
    cli.annotate.iter().try_for_each(|target| annotate::save(&picture, &image_evidence, target))?;
    print(&cli.output.write(image_evidence, &picture)?)
}

/// Loads the image that an argument names: a path, or `-` for standard input.
fn load(file: &Path) -> Result<Picture, image_evidence::Error> {
    if file == Path::new("-") { Picture::from_reader(io::stdin().lock()) } else { Picture::open(file) }
}

/// Writes a line to standard output. Unlike `println!`, it does not panic when the reader has left.
fn print(text: &str) -> Result<(), Failure> {
    writeln!(io::stdout().lock(), "{text}").map_err(|error| Failure::writing("standard output", &error))
}

fn print_completions(shell: clap_complete::Shell) -> Result<(), Failure> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "image-evidence", &mut script);
    print(String::from_utf8_lossy(&script).trim_end())
}
