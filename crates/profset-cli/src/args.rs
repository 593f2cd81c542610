//! The command line: each analysis's own options, plus where to read and write.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand};
use profset::report::ReportOptions;
use profset::sample::SampleOptions;
use profset::write::Format;
use profset::{ReadOptions, Request};

/// Market basket analysis that counts money
#[derive(Parser)]
#[command(name = "profset", bin_name = "profset", version, max_term_width = 100)]
#[command(after_help = "Start with:\n  profset report receipts.csv -o report.html")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
#[allow(clippy::large_enum_variant, reason = "there is one for each run")]
pub(crate) enum Command {
    /// Every analysis on one page, as HTML or a workbook
    Report(ReportOptions),
    #[command(flatten)]
    Analysis(Request),
    /// Write seeded, made-up receipts with known patterns
    Sample(SampleOptions),
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  source <(profset completions bash)")]
    Completions { shell: clap_complete::Shell },
}

#[derive(Args, Default)]
pub(crate) struct Source {
    /// Files, a folder, - for standard input, or a .toml from `inspect --save`
    #[arg(value_name = "INPUT", required = true)]
    pub inputs: Vec<PathBuf>,

    #[command(flatten)]
    pub options: ReadOptions,
}

#[derive(Args, Default)]
#[command(next_help_heading = "Output")]
pub(crate) struct Output {
    /// Write to a .csv, .json, .parquet or .xlsx file; a report to .html or .xlsx
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,

    /// How to write the result [default: by the file's name; a table on a terminal, else CSV]
    #[arg(long)]
    pub format: Option<Format>,

    /// Use this many threads; the result is the same [default: one for each core]
    #[arg(long, value_name = "N")]
    pub threads: Option<NonZeroUsize>,

    /// Print no notes or progress
    #[arg(short, long)]
    pub quiet: bool,
}

pub(crate) struct Invocation {
    pub command: Command,
    pub source: Source,
    pub output: Output,
}

pub(crate) fn definition() -> clap::Command {
    Cli::command().mut_subcommands(|command| {
        // Adding a struct's options would also take its description.
        let about = command.get_about().cloned().unwrap_or_default();
        let command = match command.get_name() {
            "completions" => command,
            "sample" => Output::augment_args(command),
            _ => Source::augment_args(Output::augment_args(command).next_help_heading(None)),
        };
        let is_report = command.get_name() == "report";
        let command = command.mut_args(|arg| {
            if is_report && arg.get_id() == "format" { arg.hide(true) } else { arg }
        });
        command.about(about).long_about(None)
    })
}

pub(crate) fn parse(args: impl IntoIterator<Item = OsString>) -> Result<Invocation, clap::Error> {
    let matches = definition().try_get_matches_from(args)?;
    let command = Cli::from_arg_matches(&matches)?.command;
    let own = matches.subcommand().map_or(&matches, |(_, own)| own);
    let (source, output) = match command {
        Command::Completions { .. } => Default::default(),
        Command::Sample(_) => (Source::default(), Output::from_arg_matches(own)?),
        _ => (Source::from_arg_matches(own)?, Output::from_arg_matches(own)?),
    };
    Ok(Invocation { command, source, output })
}

#[test]
fn no_two_options_clash() {
    definition().debug_assert();
}
