//! The `profset` command. It is a library so that the Python package can install it too.

mod args;
mod memory;
mod progress;

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::Path;
use std::sync::Arc;

use args::{Command, Invocation, Output, Source};
pub use memory::{Allocator, Thrift};
use profset::write::{Destination, Format};
use profset::{Analysis, Control, Error, Input, Result, Shop, Summary};
use progress::{tell, watched};

/// Runs a command line, whose first word is the program's name, and returns the exit status: 0 for
/// done, 1 for bad input, a refusal or a lack of memory, 2 for bad usage and 130 for Ctrl-C.
pub fn run(args: impl IntoIterator<Item = OsString>) -> u8 {
    memory::guard();
    let invocation = match args::parse(args) {
        Ok(invocation) => invocation,
        Err(error) => {
            let _ = error.print();
            return if error.use_stderr() { 2 } else { 0 };
        }
    };
    let control = Arc::new(Control::default());
    cancel_on_interrupt(control.clone());
    let outcome = profset::thread_pool(invocation.output.threads)
        .and_then(|pool| pool.install(|| execute(invocation, &control)));
    match outcome {
        Ok(()) => 0,
        // Whoever reads the output, such as `head`, has seen enough.
        Err(Error::Io { source, .. }) if source.kind() == io::ErrorKind::BrokenPipe => 0,
        Err(error) => {
            format!("error: {error}").lines().for_each(tell);
            match error {
                Error::Usage(_) => 2,
                Error::Cancelled => INTERRUPTED,
                _ => 1,
            }
        }
    }
}

const INTERRUPTED: u8 = 130;

fn cancel_on_interrupt(control: Arc<Control>) {
    // Without a handler Ctrl-C still ends the process, so failing to set one is no error.
    let _ = ctrlc::set_handler(move || {
        control.cancel();
        // A run that waits on standard input or a full pipe never sees the request.
        std::thread::sleep(std::time::Duration::from_secs(2));
        std::process::exit(INTERRUPTED.into());
    });
}

fn execute(invocation: Invocation, control: &Control) -> Result<()> {
    let Invocation { command, source, output } = invocation;
    let tell_all = |notes: &[String]| notes.iter().filter(|_| !output.quiet).for_each(|n| tell(n));
    let read = |source: Source, to: &Destination| {
        let input = Input::Paths(source.inputs);
        input.check_output(&source.options, to)?;
        let shop = watched(control, output.quiet, || Shop::read(input, &source.options, control))?;
        tell_all(&shop.reading_notes());
        // The process ends soon, and faster if it frees nothing.
        Ok::<_, Error>(&*Box::leak(Box::new(shop)))
    };
    let summary = match command {
        Command::Report(options) => {
            if output.format.is_some() {
                let advice = "a report's format follows its name: -o report.html or -o report.xlsx";
                return Err(Error::Usage(advice.into()));
            }
            let path = output.output.as_deref().unwrap_or(Path::new("report.html"));
            let shop = read(source, &Destination::file(path)?)?;
            let _thrift = Thrift::for_report(shop);
            watched(control, output.quiet, || shop.report(&options, path, control))?
        }
        Command::Analysis(request) => {
            request.check()?;
            let usual = if io::stdout().is_terminal() { Format::Table } else { Format::Csv };
            let (format, mut to) = open(&output, usual)?;
            let shop = read(source, &to)?;
            let summary =
                watched(control, output.quiet, || shop.write(&request, format, &mut to, control))?;
            to.commit()?;
            summary
        }
        Command::Sample(options) => {
            let (format, mut to) = open(&output, Format::Csv)?;
            let summary =
                watched(control, output.quiet, || options.write(format, &mut to, control))?;
            to.commit()?;
            summary
        }
        Command::Completions { shell } => {
            let mut to = Destination::stdout();
            clap_complete::generate(shell, &mut args::definition(), "profset", &mut to);
            to.commit()?;
            Summary::default()
        }
    };
    tell_all(summary.notes());
    Ok(())
}

/// The format and place of the output, where `usual` is the format of standard output.
fn open(output: &Output, usual: Format) -> Result<(Format, Destination)> {
    match &output.output {
        Some(path) if !matches!(path.to_str(), Some("-" | "/dev/stdout")) => {
            let format = output.format.map_or_else(|| Format::of_path(path), Ok)?;
            Ok((format, Destination::file(path)?))
        }
        _ => match output.format.unwrap_or(usual) {
            Format::Parquet | Format::Xlsx if io::stdout().is_terminal() => {
                Err(Error::Usage("that format is not text; name a file with -o".into()))
            }
            format => Ok((format, Destination::stdout())),
        },
    }
}
