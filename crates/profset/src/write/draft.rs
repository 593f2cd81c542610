//! A file in the making, beside the one that it will replace.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

/// On Linux it has no name until it is whole, so even a process that is killed leaves nothing.
#[derive(Debug)]
pub(super) struct Draft {
    #[cfg(target_os = "linux")]
    pub file: File,
    #[cfg(not(target_os = "linux"))]
    pub file: NamedTempFile,
    target: PathBuf,
}

#[cfg(target_os = "linux")]
impl Draft {
    pub(super) fn new(target: PathBuf) -> io::Result<Self> {
        Ok(Self { file: tempfile::tempfile_in(folder(&target))?, target })
    }

    pub(super) fn commit(mut self) -> io::Result<()> {
        use std::io::Seek;
        use std::os::fd::AsRawFd;

        use rustix::fs::{AtFlags, CWD, linkat};

        let own = format!("/proc/self/fd/{}", self.file.as_raw_fd());
        let link = |name: &Path| {
            linkat(CWD, &own, CWD, name, AtFlags::SYMLINK_FOLLOW)?;
            self.file.try_clone()
        };
        // Some file systems, such as NFS, cannot give a name to a file that has none.
        let named = beside(&self.target, link).or_else(|_| {
            let mut copy = beside(&self.target, |name| File::create_new(name))?;
            self.file.rewind()?;
            io::copy(&mut self.file, copy.as_file_mut()).map(|_| copy)
        })?;
        named.persist(&self.target).map(drop).map_err(|failure| failure.error)
    }
}

#[cfg(not(target_os = "linux"))]
impl Draft {
    pub(super) fn new(target: PathBuf) -> io::Result<Self> {
        Ok(Self { file: beside(&target, |name| File::create_new(name))?, target })
    }

    pub(super) fn commit(self) -> io::Result<()> {
        self.file.persist(&self.target).map(drop).map_err(|failure| failure.error)
    }
}

fn folder(target: &Path) -> &Path {
    target.parent().unwrap_or(target)
}

/// A hidden file with the permissions of `target`, or else the usual ones.
fn beside(target: &Path, make: impl FnMut(&Path) -> io::Result<File>) -> io::Result<NamedTempFile> {
    let named = tempfile::Builder::new().prefix(".profset-").make_in(folder(target), make)?;
    if let Ok(existing) = fs::metadata(target) {
        named.as_file().set_permissions(existing.permissions())?;
    }
    Ok(named)
}
