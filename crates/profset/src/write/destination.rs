use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use tempfile::SpooledTempFile;

use super::draft::Draft;
use crate::{Error, Result};

/// Where output goes. Nothing arrives there before [`commit`](Self::commit), so a run that fails
/// leaves no partial output, and an existing file is replaced only by a whole one.
#[derive(Debug)]
pub struct Destination {
    name: String,
    store: Store,
}

#[derive(Debug)]
enum Store {
    File(Draft),
    /// For standard output, or a device or pipe, none of which can be replaced.
    Spool(SpooledTempFile, Option<PathBuf>),
}

const SPOOLED_IN_MEMORY: usize = 16 << 20;

impl Destination {
    /// Standard output.
    pub fn stdout() -> Self {
        let spool = SpooledTempFile::new(SPOOLED_IN_MEMORY);
        Self { name: "the output".into(), store: Store::Spool(spool, None) }
    }

    /// A file. Fails at once if it cannot be written.
    pub fn file(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        let store = store_for(path).map_err(Error::io(format_args!("cannot write {name}")))?;
        Ok(Self { name, store })
    }

    /// Adds bytes.
    pub fn put(&mut self, bytes: &[u8]) -> Result<()> {
        self.write_all(bytes).map_err(|error| self.failure(error))
    }

    /// A failed write as an error that names the output.
    pub(crate) fn failure(&self, source: io::Error) -> Error {
        Error::Io { action: format!("cannot write {}", self.name), source }
    }

    /// Delivers the whole output.
    pub fn commit(self) -> Result<()> {
        let deliver = || match self.store {
            Store::File(draft) => draft.commit(),
            Store::Spool(mut spool, path) => {
                spool.rewind()?;
                let mut to: Box<dyn Write> = match path {
                    Some(path) => Box::new(File::create(path)?),
                    None => Box::new(io::stdout().lock()),
                };
                io::copy(&mut io::BufReader::with_capacity(1 << 20, spool), &mut to)?;
                to.flush()
            }
        };
        deliver().map_err(Error::io(format_args!("cannot write {}", self.name)))
    }
}

fn store_for(path: &Path) -> io::Result<Store> {
    let path = match fs::metadata(path).ok() {
        Some(found) if found.is_dir() => return Err(io::ErrorKind::IsADirectory.into()),
        Some(found) if !found.is_file() => {
            return Ok(Store::Spool(SpooledTempFile::new(SPOOLED_IN_MEMORY), Some(path.into())));
        }
        Some(_) => {
            // Renaming would replace a read-only file, and a link rather than its target.
            File::options().append(true).open(path)?;
            path.canonicalize()?
        }
        None => std::path::absolute(path)?,
    };
    Draft::new(path).map(Store::File)
}

impl Write for Destination {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match &mut self.store {
            Store::File(draft) => draft.file.write(bytes),
            Store::Spool(spool, _) => spool.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
