//! Keeping users' text as text.

use super::Style;

/// Between the items of an itemset in a cell.
pub(in crate::write) const ITEM_SEPARATOR: &str = "|";

/// Between the steps of a sequence in a cell.
pub(in crate::write) const STEP_SEPARATOR: &str = " > ";

/// A label within a list, where a backslash keeps it from being read as a separator.
pub(in crate::write) fn list_item(label: &str, in_sequence: bool) -> String {
    let label = label.replace('\\', "\\\\").replace('|', "\\|");
    if in_sequence { label.replace('>', "\\>") } else { label }
}

/// Whether a CSV cell that starts with `text` needs a leading `'`, without which a spreadsheet
/// would run it. Text that already has quotes before such a start gets one more, so that the
/// original can always be told.
pub(super) fn looks_like_formula(text: &str) -> bool {
    text.trim_start_matches('\'').starts_with(['=', '+', '-', '@', '\t', '\r'])
}

/// Semicolons and tabs count because some spreadsheets split on them.
pub(super) fn needs_quotes(text: &str) -> bool {
    text.bytes().any(|byte| matches!(byte, b',' | b'"' | b'\n' | b'\r' | b';' | b'\t'))
}

/// Appends a whole cell of text.
pub(super) fn push_text(text: &str, style: Style, to: &mut String) {
    if style == Style::Json {
        match text.bytes().any(|byte| byte < b' ' || byte == b'"' || byte == b'\\') {
            true => to.push_str(&serde_json::Value::from(text).to_string()),
            false => to.extend(["\"", text, "\""]),
        }
        return;
    }
    let guard = if looks_like_formula(text) { "'" } else { "" };
    match needs_quotes(text) {
        true => to.extend(["\"", guard, &text.replace('"', "\"\""), "\""]),
        false => to.extend([guard, text]),
    }
}
