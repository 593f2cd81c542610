//! Reading options as a TOML file and as the words of a command line.

use std::io::Write;
use std::path::{Path, PathBuf};

use toml::{Table, Value};

use super::{Origin, ReadOptions};
use crate::write::Destination;
use crate::{Error, Result};

/// Raise it only when a key changes its meaning, and keep reading every earlier one.
const FORMAT: i64 = 1;
const LISTS: [&str; 6] = ["inputs", "basket", "virtual", "where", "ignore", "ignore-column"];
/// Giving one of a group replaces the others that were saved.
const RIVALS: [&[&str]; 2] = [&["unit-price", "revenue"], &["unit-cost", "cost", "profit"]];

pub(super) fn is_saved(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
}

/// The options that are set.
fn table(options: &ReadOptions) -> Result<Table> {
    let not_text =
        |_| Error::Input("the name of --products or --customers is not valid Unicode".into());
    let mut table = Table::try_from(options).map_err(not_text)?;
    table.retain(|_, value| {
        value.as_bool() != Some(false) && value.as_array().is_none_or(|it| !it.is_empty())
    });
    Ok(table)
}

/// The data files and options that `paths` and `given` come to. Options that are given win over
/// saved ones, and data files that are given replace the saved ones.
pub(super) fn resolve(
    paths: &[PathBuf],
    given: &ReadOptions,
) -> Result<(Vec<PathBuf>, ReadOptions)> {
    let (saved, data): (Vec<_>, Vec<_>) = paths.iter().cloned().partition(|path| is_saved(path));
    let path = match &saved[..] {
        [] => return Ok((data, given.clone())),
        [path] => path,
        _ => return Err(Error::Usage("name at most one .toml file".into())),
    };
    let name = path.display();
    let broken = |problem: &dyn std::fmt::Display| {
        Error::Input(format!("{name}: {}", problem.to_string().trim()))
    };
    let text = std::fs::read_to_string(path).map_err(Error::io(format!("cannot read {name}")))?;
    let written: Table = text.parse().map_err(|error| broken(&error))?;
    let mut all: Table = written.into_iter().map(normal).collect();
    if all.remove("format").is_some_and(|format| format.as_integer() != Some(FORMAT)) {
        return Err(broken(&"its format is that of a later profset; upgrade, or save it again"));
    }
    let inputs = all
        .remove("inputs")
        .map(Value::try_into::<Vec<PathBuf>>)
        .transpose()
        .map_err(|it| broken(&it))?;
    let folder = path.parent().unwrap_or(Path::new(""));
    for key in ["products", "customers"] {
        if let Some(Value::String(file)) = all.get_mut(key) {
            *file = folder.join(&*file).to_string_lossy().into_owned();
        }
    }
    let over = table(given)?;
    for rivals in RIVALS.iter().filter(|rivals| rivals.iter().any(|&key| over.contains_key(key))) {
        all.retain(|key, _| !rivals.contains(&key));
    }
    all.extend(over);
    let mut options: ReadOptions = all.try_into().map_err(|error| broken(&error))?;
    (options.products_table, options.customers_table) =
        (given.products_table.clone(), given.customers_table.clone());
    match inputs {
        _ if !data.is_empty() => Ok((data, options)),
        Some(inputs) => Ok((inputs.iter().map(|input| folder.join(input)).collect(), options)),
        None => Err(broken(
            &"it names no inputs; add inputs = [\"receipts.csv\"], or name the data after it",
        )),
    }
}

/// A key and value as they are saved, from how a person may type them.
fn normal((key, value): (String, Value)) -> (String, Value) {
    let key = if key == "input" { "inputs".into() } else { key.replace('_', "-") };
    let text = |value| match value {
        Value::Integer(position) => Value::String(position.to_string()),
        Value::Datetime(date) => Value::String(date.to_string()),
        other => other,
    };
    let value = match value {
        Value::Array(values) => Value::Array(values.into_iter().map(text).collect()),
        value if LISTS.contains(&&*key) => Value::Array(vec![text(value)]),
        value if key == "format" || key == "header-line" => value,
        value => text(value),
    };
    (key, value)
}

/// Writes a file that [`resolve`] reads from any working directory.
pub(crate) fn save(to: &Path, origin: &Origin, options: &ReadOptions) -> Result<()> {
    if !is_saved(to) {
        return Err(Error::Usage(format!(
            "--save takes a name that ends in .toml, not {}",
            to.display()
        )));
    }
    let failed = || Error::io(format!("cannot write {}", to.display()));
    let parent = to.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let folder = parent.canonicalize().map_err(failed())?;
    // Relative where the data lies below the file, so that their folder can be moved.
    let portable = |path: &Path| {
        let whole = origin
            .folder
            .join(path)
            .canonicalize()
            .ok()
            .filter(|it| it.is_file() || it.is_dir())?;
        let path = whole.strip_prefix(&folder).unwrap_or(&whole).to_str()?;
        Some(Value::from(if path.is_empty() { "." } else { path }))
    };
    let mut head = Table::from_iter([("format".to_owned(), Value::from(FORMAT))]);
    let inputs: Vec<_> = origin.paths.iter().filter_map(|input| portable(input)).collect();
    head.extend((!inputs.is_empty()).then(|| ("inputs".to_owned(), Value::Array(inputs))));
    let mut body = table(options)?;
    for (key, path) in [("products", &options.products), ("customers", &options.customers)] {
        body.extend(path.as_deref().and_then(portable).map(|path| (key.to_owned(), path)));
    }
    let mut file = Destination::file(to)?;
    file.spare(&origin.files.only(|path| !is_saved(path)))?;
    write!(file, "{head}\n{body}").map_err(failed())?;
    file.commit()
}

/// The options as they are typed.
pub(crate) fn words(options: &ReadOptions) -> Vec<String> {
    let mut words = Vec::new();
    for (key, value) in table(options).unwrap_or_default() {
        for value in value.as_array().cloned().unwrap_or(vec![value]) {
            match value {
                Value::Boolean(_) => words.push(format!("--{key}")),
                Value::String(text) if text.starts_with('-') => {
                    words.push(format!("--{key}={text}"))
                }
                Value::String(text) => words.extend([format!("--{key}"), text]),
                number => words.extend([format!("--{key}"), number.to_string()]),
            }
        }
    }
    words
}
