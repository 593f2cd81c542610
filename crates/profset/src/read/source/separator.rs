//! What separates the fields of a text file.

use crate::read::values::names;
use crate::{Error, Result};

/// The separator that an option names.
pub(super) fn named(name: &str) -> Result<u8> {
    match name.as_bytes() {
        b"tab" | b"\\t" => Ok(b'\t'),
        b"space" => Ok(b' '),
        &[byte] if !matches!(byte, b'"' | b'\n' | b'\r') => Ok(byte),
        _ => {
            Err(Error::Usage(format!("--separator is one ASCII character or `tab`, not {name:?}")))
        }
    }
}

/// The sniffer chooses among the usual separators that occur. Left free, it splits ragged baskets
/// at the spaces and slashes in their names.
pub(super) fn sniff(head: &[u8]) -> u8 {
    if let Some(&[separator, b'\r' | b'\n', ..]) = head.strip_prefix(b"sep=") {
        return separator;
    }
    // Each line is one list, as programs print them; the unit separator never splits it.
    if head.starts_with(b"['") || head.starts_with(b"[\"") || head.starts_with(b"{'") {
        return 0x1f;
    }
    let count = |byte: &u8| memchr::memchr_iter(*byte, head).count();
    let present: Vec<u8> = b",|;\t".iter().copied().filter(|byte| count(byte) > 0).collect();
    match present[..] {
        [] if head.split(|&byte| byte == b'\n').filter(|line| line.contains(&b' ')).count() > 1 => {
            b' '
        }
        [] => b',',
        [only] => only,
        _ => {
            // Among decimal commas, one line without a separator misleads the sniffer.
            let lines = head.split_inclusive(|&byte| byte == b'\n');
            let rows = Vec::from_iter(lines.filter(|it| it.iter().any(|it| present.contains(it))));
            let sniffed = || {
                let found = csv_nose::Sniffer::new().sniff_bytes(&rows.concat()).ok()?;
                Some(found.dialect.delimiter).filter(|separator| present.contains(separator))
            };
            let commonest = || present.iter().copied().max_by_key(count);
            of_header(&rows, &present).or_else(sniffed).or_else(commonest).unwrap_or(b',')
        }
    }
}

/// The one of some `separators` that splits an early row into known names of columns.
fn of_header(rows: &[&[u8]], separators: &[u8]) -> Option<u8> {
    let gives_names = |row: &[u8], separator: u8| {
        let cells = row.split(|&byte| byte == separator).take(200).map(String::from_utf8_lossy);
        cells.filter(|cell| names::meaning(&names::plain(cell)).is_some()).count() >= 2
    };
    rows.iter().take(10).find_map(|row| separators.iter().copied().find(|&it| gives_names(row, it)))
}
