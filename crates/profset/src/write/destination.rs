use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, SpooledTempFile};

use crate::{Error, Result};

/// Where output goes. Nothing arrives there before [`commit`](Self::commit), so a run that fails
/// leaves no partial output, and an existing file is replaced only by a whole one.
#[derive(Debug)]
pub struct Destination {
    name: String,
    draft: Draft,
}

#[derive(Debug)]
enum Draft {
    /// Beside the file that it will replace.
    File(NamedTempFile, PathBuf),
    /// For standard output, or a device or pipe, none of which can be replaced.
    Spool(SpooledTempFile, Option<PathBuf>),
}

const SPOOLED_IN_MEMORY: usize = 16 << 20;

impl Destination {
    /// Standard output.
    pub fn stdout() -> Self {
        let spool = SpooledTempFile::new(SPOOLED_IN_MEMORY);
        Self { name: "the output".into(), draft: Draft::Spool(spool, None) }
    }

    /// A file. Fails at once if it cannot be written.
    pub fn file(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        let draft = draft_for(path).map_err(Error::io(format_args!("cannot write {name}")))?;
        Ok(Self { name, draft })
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
        let deliver = || match self.draft {
            Draft::File(draft, path) => draft.persist(path).map(drop).map_err(|e| e.error),
            Draft::Spool(mut spool, path) => {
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

fn draft_for(path: &Path) -> io::Result<Draft> {
    let existing = fs::metadata(path).ok();
    let path = match &existing {
        Some(found) if found.is_dir() => return Err(io::ErrorKind::IsADirectory.into()),
        Some(found) if !found.is_file() => {
            return Ok(Draft::Spool(SpooledTempFile::new(SPOOLED_IN_MEMORY), Some(path.into())));
        }
        Some(_) => {
            // Renaming would replace a read-only file, and a link rather than its target.
            File::options().append(true).open(path)?;
            path.canonicalize()?
        }
        None => std::path::absolute(path)?,
    };
    // `make_in` leaves a new file the usual permissions, where `tempfile_in` makes it private.
    let mut builder = tempfile::Builder::new();
    let folder = path.parent().unwrap_or(&path);
    let draft = builder.prefix(".profset-").make_in(folder, |path| File::create_new(path))?;
    if let Some(found) = existing {
        draft.as_file().set_permissions(found.permissions())?;
    }
    Ok(Draft::File(draft, path))
}

impl Write for Destination {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match &mut self.draft {
            Draft::File(draft, _) => draft.as_file_mut().write(bytes),
            Draft::Spool(spool, _) => spool.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
