//! Weka's ARFF, dense or sparse, as delimited text with the same line numbers.

use super::delimited::Delimited;
use super::workbook::push_quoted;
use super::{CHUNK_BYTES, Document};
use crate::read::ReadOptions;
use crate::read::values::list::split_quoted;
use crate::{Control, Error, Result};

/// Whether a file that starts with `head` is ARFF.
pub(crate) fn is_arff(head: &[u8]) -> bool {
    let mut lines = head.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
    let first = lines.find(|line| !line.is_empty() && !line.starts_with(b"%"));
    first.is_some_and(|line| after_keyword(&String::from_utf8_lossy(line), "@relation").is_some())
}

fn after_keyword<'a>(line: &'a str, keyword: &str) -> Option<&'a str> {
    let (start, rest) = line.split_at_checked(keyword.len())?;
    start.eq_ignore_ascii_case(keyword).then_some(rest.trim())
}

pub(crate) fn open(file: &Document, control: &Control) -> Result<Delimited> {
    // Each attribute's name, and the value that a sparse row leaves unsaid.
    let mut attributes: Vec<(String, String)> = Vec::new();
    let (mut text, mut header_line) = (Vec::new(), None);
    for chunk in file.chunks(CHUNK_BYTES, None)? {
        let chunk = chunk?;
        for (number, line) in (chunk.first_line..).zip(String::from_utf8_lossy(&chunk.text).lines())
        {
            control.check()?;
            let broken = |problem| Error::Input(format!("{}, line {number}: {problem}", file.name));
            let line = line.trim();
            if line.is_empty() || line.starts_with('%') {
            } else if header_line.is_some() {
                if text.capacity() - text.len() < CHUNK_BYTES {
                    control.require_memory(text.len() as u64, "reading the ARFF file")?;
                }
                push_row(&mut text, &values(line, &attributes).map_err(broken)?);
            } else if let Some(declaration) = after_keyword(line, "@attribute") {
                attributes.push(
                    attribute(declaration).ok_or_else(|| broken("expected a name and a type"))?,
                );
            } else if after_keyword(line, "@data").is_some() {
                let names: Vec<_> = attributes.iter().map(|(name, _)| name.as_str()).collect();
                push_row(&mut text, &names);
                header_line = Some(number);
            }
            text.push(b'\n');
        }
    }
    let (Some(line), false) = (header_line, attributes.is_empty()) else {
        return Err(Error::Input(format!("{} lacks its @attribute or @data lines", file.name)));
    };
    // Counting lines from the header leaves no blank rows above it to report.
    let mut document = Document::in_memory(file.name.clone(), text.split_off(line as usize - 1));
    document.lines_before = line - 1;
    let options = ReadOptions { header_line: Some(1), ..ReadOptions::default() };
    Ok(Delimited { format: "ARFF".into(), ..Delimited::open(document, Some(b','), &options)? })
}

fn attribute(declaration: &str) -> Option<(String, String)> {
    let (name, kind) = match declaration.chars().next()? {
        quote @ ('\'' | '"') => declaration[1..].split_once(quote)?,
        _ => declaration.split_at(declaration.find([' ', '\t', '{'])?),
    };
    let nominal = kind.trim().strip_prefix('{').and_then(|values| values.split('}').next());
    let values: Vec<_> = nominal.into_iter().flat_map(|values| split_quoted(values, ',')).collect();
    // Left unsaid, an attribute has its first value; one whose only value is a mark is not set.
    let unsaid = match values[..] {
        [] => "0",
        [_] => "?",
        [first, ..] => first,
    };
    Some((name.to_owned(), unsaid.to_owned()))
}

fn values<'a>(
    line: &'a str,
    attributes: &'a [(String, String)],
) -> Result<Vec<&'a str>, &'static str> {
    let Some(sparse) = line.strip_prefix('{') else {
        let values: Vec<_> = split_quoted(line, ',').collect();
        let fits = values.len() == attributes.len();
        return fits.then_some(values).ok_or("it has not one value for each @attribute");
    };
    let mut values: Vec<_> = attributes.iter().map(|(_, unsaid)| unsaid.as_str()).collect();
    let mut rest = sparse.strip_suffix('}').ok_or("a sparse row must end with }")?.trim();
    while !rest.is_empty() {
        let (place, after) = rest.split_once([' ', '\t']).ok_or("expected a number and a value")?;
        let slot = place.parse().ok().and_then(|place: usize| values.get_mut(place));
        let mut parts = split_quoted(after, ',');
        *slot.ok_or("it has a number that no @attribute has")? = parts.next().unwrap_or_default();
        rest = parts.rest().trim_start();
    }
    Ok(values)
}

fn push_row(text: &mut Vec<u8>, values: &[&str]) {
    for (place, value) in values.iter().enumerate() {
        text.extend((place > 0).then_some(b','));
        if value.len() == 1 && !value.contains([',', '"']) {
            text.extend(value.bytes());
        } else {
            push_quoted(text, value);
        }
    }
}
