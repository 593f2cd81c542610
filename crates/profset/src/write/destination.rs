use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tempfile::SpooledTempFile;

use super::draft::Draft;
use crate::{Error, Result};

/// Where output goes. Nothing arrives there before [`commit`](Self::commit), so a run that fails
/// leaves no partial output, and an existing file is replaced only by a whole one.
///
/// ```
/// use profset::analysis::items::ItemsOptions;
/// use profset::write::{Destination, Format};
/// use profset::{Control, Input, Shop};
///
/// let (control, folder) = (Control::default(), tempfile::tempdir()?);
/// let input = Input::Paths(vec!["../../examples/receipts.csv".into()]);
/// let shop = Shop::read(input, &Default::default(), &control)?;
///
/// let path = folder.path().join("items.csv");
/// let mut to = Destination::file(&path)?;
/// shop.write(&ItemsOptions::default(), Format::Csv, &mut to, &control)?;
/// assert!(!path.exists());
/// to.commit()?;
/// assert!(path.exists());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Destination {
    name: String,
    /// The file that it will replace or make.
    target: Option<PathBuf>,
    store: Store,
}

#[derive(Debug)]
enum Store {
    File(Draft),
    /// For standard output, or a device or pipe, none of which can be replaced.
    Spool(SpooledTempFile, Option<PathBuf>),
}

/// Files that no output may replace, known by where they are and not by their names.
#[derive(Clone, Debug, Default)]
pub(crate) struct Files(Arc<[PathBuf]>);

impl Files {
    /// `-` is the file that standard input comes from, if it is one.
    pub(crate) fn of(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let find = |path: &Path| resolved(if path == "-" { "/dev/stdin".as_ref() } else { path });
        Self(paths.into_iter().map(|path| find(path.as_ref())).collect())
    }

    pub(crate) fn and(&self, more: &[&Path]) -> Self {
        match more {
            [] => self.clone(),
            _ => Self([&self.0[..], &Self::of(more).0].concat().into()),
        }
    }

    pub(crate) fn only(&self, keep: impl Fn(&Path) -> bool) -> Self {
        Self(self.0.iter().filter(|path| keep(path)).cloned().collect())
    }
}

/// A path without links, whether or not its file exists yet.
fn resolved(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or(path.into());
    let in_folder = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(in_folder).unwrap_or(path)
}

const SPOOLED_IN_MEMORY: usize = 16 << 20;

impl Destination {
    /// Standard output.
    pub fn stdout() -> Self {
        let spool = SpooledTempFile::new(SPOOLED_IN_MEMORY);
        Self { name: "the output".into(), target: None, store: Store::Spool(spool, None) }
    }

    /// A file. Fails at once if it cannot be written.
    pub fn file(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        let store = store_for(path).map_err(Error::io(format_args!("cannot write {name}")))?;
        let target = matches!(store, Store::File(_)).then(|| resolved(path));
        Ok(Self { name, target, store })
    }

    /// Fails if it would replace one of `files`.
    pub(crate) fn spare(&self, files: &Files) -> Result<()> {
        match &self.target {
            Some(target) if files.0.contains(target) => Err(Error::Input(format!(
                "{} is an input or another output; give this output another name",
                self.name
            ))),
            _ => Ok(()),
        }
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
