//! Running under a cap on memory.
#![cfg(target_os = "linux")]

use std::path::Path;
use std::process::{Command, Output};

use crate::common::{Desk, example};
use crate::shop_of;

const PROGRAM: &str = env!("CARGO_BIN_EXE_profset");

/// Linux enforces the first two by failing an allocation. It ignores `-m`, which the command must
/// then watch as it does a cgroup's limit.
const CAPS: [&str; 3] = ["-v", "-d", "-m"];

fn capped(desk: &Desk, cap: &str, megabytes: u32, line: &str) -> Output {
    let script = format!("ulimit {cap} {} && exec \"$0\" {line} --threads 1", megabytes << 10);
    let mut shell = Command::new("sh");
    shell.args(["-c", &script, PROGRAM]).current_dir(desk.path(""));
    shell.output().unwrap()
}

#[test]
fn a_cap_that_is_too_small_ends_with_a_message_and_no_file() {
    let desk = shop_of(&["a|b"]).with("out.csv", "old");
    for cap in CAPS {
        let line = "sample --product-count 1000000 --lines 1000 -o out.csv";
        // Only `-v` counts the program's own code.
        let code = Path::new(PROGRAM).metadata().unwrap().len() as u32 >> 20;
        let output = capped(&desk, cap, 160 + if cap == "-v" { code } else { 0 }, line);
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(1), "ulimit {cap}: {message}");
        assert!(message.starts_with("error: out of memory"), "ulimit {cap}: {message}");
        assert_eq!(std::fs::read_dir(desk.path("")).unwrap().count(), 2);
        assert_eq!(std::fs::read(desk.path("out.csv")).unwrap(), b"old");
    }
}

#[test]
fn a_cap_that_is_large_enough_changes_nothing() {
    let (desk, line) = (Desk::new(), format!("rules {} --quiet", example()));
    let free = desk.text(&line);
    // The allocator likes to reserve a gigabyte, which must not crowd out the threads' stacks.
    for megabytes in [400, 1090, 1120, 1150] {
        for cap in CAPS {
            let output = capped(&desk, cap, megabytes, &line);
            let message = String::from_utf8_lossy(&output.stderr);
            assert!(output.stdout == free.as_bytes(), "ulimit {cap} at {megabytes} MB: {message}");
        }
    }
}
