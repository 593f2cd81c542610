//! The files of folders, and the columns that the names of folders hold.

use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;

use crate::read::values::names;
use crate::{Error, Result};

/// The paths, with each folder replaced by its data files in the order of their names.
pub(crate) fn files(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        let before = files.len();
        if path.is_dir() {
            add_members(path, &mut files)?
        } else {
            files.push(path.clone())
        }
        if files.len() == before {
            return Err(Error::Input(format!("the folder {} holds no data file", path.display())));
        }
    }
    let mut seen = foldhash::HashSet::<PathBuf>::default();
    let mut is_new = |file: &&PathBuf| seen.insert(file.canonicalize().unwrap_or((*file).clone()));
    match files.iter().find(|file| !is_new(file)) {
        Some(twice) => {
            Err(Error::Input(format!("{} is given twice; name it once", twice.display())))
        }
        None if files.is_empty() => Err(Error::Usage("name a file to read".into())),
        None => Ok(files),
    }
}

fn add_members(folder: &Path, files: &mut Vec<PathBuf>) -> Result<()> {
    const DATA: [&str; 14] = [
        "csv", "tsv", "tab", "txt", "dat", "gz", "parquet", "pq", "xlsx", "xlsm", "xlsb", "xls",
        "ods", "arff",
    ];
    const ARCHIVES: [&str; 8] = ["zip", "7z", "rar", "zst", "bz2", "xz", "lz4", "snappy"];
    let members =
        std::fs::read_dir(folder).and_then(|members| members.collect::<Result<Vec<_>, _>>());
    let mut members = members.map_err(Error::io(format!("cannot read {}", folder.display())))?;
    members.sort_by_key(|member| member.file_name());
    if members.iter().any(|member| member.file_name() == "_delta_log") {
        return Err(Error::Input(format!(
            "{} is a Delta table, whose folder keeps rows that were replaced; export it, or read it \
             with profset.spark",
            folder.display()
        )));
    }
    for member in members {
        let (path, name) = (member.path(), member.file_name().to_string_lossy().to_lowercase());
        // Hidden files, Spark's markers and Excel's locks.
        if name.starts_with(['.', '_', '~']) || name.starts_with("readme") {
            continue;
        }
        let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
        if member.file_type().is_ok_and(|kind| kind.is_dir()) {
            add_members(&path, files)?;
        } else if ARCHIVES.contains(&extension) {
            let name = path.display();
            return Err(Error::Input(format!("{name} may hold data; unpack it, or move it away")));
        } else if DATA.contains(&extension) && !path.metadata().is_ok_and(|it| it.len() == 0) {
            files.push(path);
        }
    }
    Ok(())
}

/// A column that a file lacks because its folder is named `column=value`, and that value.
pub(super) type Partition = (String, Option<String>);

/// The partitions of each file that tell something: those of several values, and those of a known
/// name below the path that was `given`.
pub(super) fn partitions(given: &[PathBuf], files: &[PathBuf]) -> Vec<Vec<Partition>> {
    let of_folder = |path: &Path| {
        let pairs = path.iter().filter_map(|folder| folder.to_str()?.split_once('='));
        let decoded = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let value = |text: &str| (text != "__HIVE_DEFAULT_PARTITION__").then(|| decoded(text));
        Vec::from_iter(pairs.map(|(name, text)| (decoded(name), value(text))))
    };
    let mut all = Vec::from_iter(files.iter().map(|file| of_folder(file.parent().unwrap_or(file))));
    let above = given.first().map(|path| of_folder(path)).unwrap_or_default();
    let mut idle = all.first().cloned().unwrap_or_default();
    idle.retain(|it| {
        (above.contains(it) || names::meaning(&names::plain(&it.0)).is_none())
            && all.iter().all(|own| own.contains(it))
    });
    all.iter_mut().for_each(|own| own.retain(|partition| !idle.contains(partition)));
    all
}
