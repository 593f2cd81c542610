//! What a person sees on stderr while a run lasts.

use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use profset::{Control, printable};

const TICK: Duration = Duration::from_millis(100);

/// Runs shorter than this show no bar.
const QUIET_TICKS: u32 = 5;

/// Prints one line on stderr. A closed stderr is no reason to stop.
pub(crate) fn tell(line: &str) {
    let _ = writeln!(io::stderr(), "{}", printable(line));
}

/// Runs `work`, with a progress bar if it takes long and someone is watching.
pub(crate) fn watched<T>(control: &Control, quiet: bool, work: impl FnOnce() -> T) -> T {
    if quiet || !io::stderr().is_terminal() {
        return work();
    }
    let (running, finished) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        // The work can do without a bar whose thread cannot start.
        let _ = std::thread::Builder::new().spawn_scoped(scope, move || {
            let bar = ProgressBar::no_length();
            let mut ticks = 0;
            while finished.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                ticks += 1;
                if ticks >= QUIET_TICKS {
                    draw(&bar, control);
                }
            }
            bar.finish_and_clear();
        });
        let _running = running;
        work()
    })
}

fn draw(bar: &ProgressBar, control: &Control) {
    let progress = control.progress();
    let template = match progress.total {
        0 => "{spinner} {msg} {elapsed}",
        _ => "{spinner} {msg} {bar:30} {percent}% {elapsed}",
    };
    if let Ok(style) = ProgressStyle::with_template(template) {
        bar.set_style(style);
    }
    bar.set_length(progress.total);
    bar.set_position(progress.done);
    bar.set_message(progress.stage);
}
