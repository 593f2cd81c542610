//! Running the real binary.
#![allow(dead_code, reason = "each test binary uses a part")]

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;

/// A scratch folder in which `profset` runs.
pub struct Desk(tempfile::TempDir);

impl Desk {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// Adds a file.
    pub fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// `profset` with the words of `line`; single quotes keep spaces.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_profset"));
        for (place, piece) in line.split('\'').enumerate() {
            if place % 2 == 1 {
                command.arg(piece)
            } else {
                command.args(piece.split_whitespace())
            };
        }
        command.current_dir(self.0.path());
        command
    }

    pub fn run(&self, line: &str) -> Output {
        self.command(line).output().unwrap()
    }

    /// The stdout of a run that must succeed.
    #[track_caller]
    pub fn text(&self, line: &str) -> String {
        let output = self.run(line);
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    /// `{"summary", "rows"}` of a run that must succeed.
    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.text(&format!("{line} --format json"))).unwrap()
    }

    /// The stderr of a run that must end with `status` and no output.
    #[track_caller]
    pub fn failure(&self, line: &str, status: i32) -> String {
        let output = self.run(line);
        let message = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(status), "{line}: {message}");
        assert!(output.stdout.is_empty(), "{line} left output");
        message
    }
}

/// One column of a JSON result.
pub fn column(result: &Value, name: &str) -> Value {
    result["rows"].as_array().unwrap().iter().map(|row| row[name].clone()).collect()
}

/// The quoted path of examples/receipts.csv.
pub fn example() -> String {
    format!("'{}/../../examples/receipts.csv'", env!("CARGO_MANIFEST_DIR"))
}

/// The quoted path of a public data file. Without `PROFSET_DATA` it says that the test is skipped.
pub fn public_data(name: &str) -> Option<String> {
    let Some(folder) = std::env::var_os("PROFSET_DATA") else {
        // Written directly, because the test runner hides `eprintln!`.
        let _ = writeln!(std::io::stderr(), "skipped: {name} needs PROFSET_DATA");
        return None;
    };
    Some(format!("'{}'", Path::new(&folder).join(name).display()))
}
