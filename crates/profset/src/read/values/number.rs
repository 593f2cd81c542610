//! Amounts as people and their programs write them.

use multiversion::multiversion;

use super::{Cell, short_text};
use crate::read::DecimalMark;

/// Why a cell is no amount.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum BadNumber {
    NotANumber,
    /// Such as `1,234`, where the decimal mark is not known.
    Ambiguous,
    /// It has the other decimal mark than its column.
    OtherMark,
}

impl BadNumber {
    pub fn explain(self, cell: Cell<'_>) -> String {
        let problem = match self {
            Self::NotANumber => "is not a number; correct it, or use --ignore-column",
            Self::Ambiguous => {
                "may have decimals or thousands; pass --decimal point or --decimal comma"
            }
            Self::OtherMark => {
                "has another decimal mark than expected; correct it, or pass --decimal point or \
                 --decimal comma"
            }
        };
        format!("{} {problem}", cell.quoted())
    }
}

/// The value of a cell, or NaN if it is missing.
#[inline(always)]
pub(crate) fn number(cell: Cell<'_>, mark: Option<DecimalMark>) -> Result<f64, BadNumber> {
    match cell {
        Cell::Text(text) => plain(text, mark).map_or_else(|| written(cell, mark), Ok),
        Cell::Int(number) => Ok(number as f64),
        Cell::Float(number) if number.is_finite() => Ok(number),
        Cell::Blank => Ok(f64::NAN),
        _ => Err(BadNumber::NotANumber),
    }
}

/// The decimal mark that a cell proves.
pub(crate) fn mark_shown(cell: Cell<'_>) -> Option<DecimalMark> {
    if !matches!(cell, Cell::Text(text) if text.contains(&b'.') || text.contains(&b',')) {
        return None;
    }
    match (written(cell, Some(DecimalMark::Point)), written(cell, Some(DecimalMark::Comma))) {
        (Ok(_), Err(_)) => Some(DecimalMark::Point),
        (Err(_), Ok(_)) => Some(DecimalMark::Comma),
        _ => None,
    }
}

/// A one in each byte.
const EACH: u64 = u64::MAX / 255;

/// A text of up to eight bytes as [`short_decimals`] takes it: each byte's offset from `0`, with
/// the last in the highest bits. It is faster if `text` holds the cell.
#[inline(always)]
pub(crate) fn short_digits(cell: Cell<'_>, text: &[u8]) -> u64 {
    match cell {
        Cell::Text(own) if own.len() <= 8 => {
            (short_text(own, text) as u64 ^ (EACH * 0x30)).wrapping_shl(64 - 8 * own.len() as u32)
        }
        _ => u64::MAX,
    }
}

/// The values of digits with at most the known mark, several at a time, and NaN for anything else.
#[multiversion(targets("x86_64+avx2"))]
pub(crate) fn short_decimals(all: &[u64], mark: Option<DecimalMark>) -> Vec<f64> {
    #[inline(always)]
    fn whole(digits: u64) -> f64 {
        let pairs = (digits.wrapping_mul(10).wrapping_add(digits >> 8)) & 0x00ff_00ff_00ff_00ff;
        let fours = (pairs.wrapping_mul(100).wrapping_add(pairs >> 16)) & 0x0000_ffff_0000_ffff;
        f64::from((fours as u32 * 10_000 + (fours >> 32) as u32) as i32)
    }
    let mark = mark.map_or(b'0', |mark| if mark == DecimalMark::Point { b'.' } else { b',' });
    let (marks, mut values) = (EACH * u64::from(mark ^ b'0'), vec![0.0; all.len()]);
    for (value, &digits) in values.iter_mut().zip(all) {
        // A one in each byte that is no digit. As digits, that of a mark is the divisor.
        let others = (((digits & (EACH * 0x7f)) + EACH * 0x76) | digits) >> 7 & EACH;
        let (their_bytes, below) = (others * 0xff, others.wrapping_sub(1));
        let faults = (digits ^ marks) & their_bytes | others & below | others >> 56;
        // The digits before the mark move up into its place.
        let before = if others == 0 { 0 } else { below };
        let digits = ((digits & before) << 8 | digits & !(before | their_bytes)) & (EACH * 0x0f);
        let divisor = whole(if others == 0 { 1 << 56 } else { others });
        *value = if faults == 0 { whole(digits) / divisor } else { f64::NAN };
    }
    values
}

/// Digits with at most a minus and the known mark, as nearly all amounts are.
#[inline(always)]
fn plain(text: &[u8], mark: Option<DecimalMark>) -> Option<f64> {
    const TENS: [f64; 15] =
        [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14];
    let (sign, digits) = text.strip_prefix(b"-").map_or((1.0, text), |digits| (-1.0, digits));
    if digits.len() > 15 || !digits.last()?.is_ascii_digit() {
        return None;
    }
    let mark = mark.map(|mark| if mark == DecimalMark::Point { b'.' } else { b',' });
    let (mut value, mut decimals) = (0i64, 0);
    for (at, &byte) in digits.iter().enumerate() {
        match byte {
            b'0'..=b'9' => value = value * 10 + i64::from(byte - b'0'),
            _ if Some(byte) == mark && decimals == 0 => decimals = digits.len() - at - 1,
            _ => return None,
        }
    }
    Some(sign * value as f64 / TENS[decimals])
}

fn written(cell: Cell<'_>, mark: Option<DecimalMark>) -> Result<f64, BadNumber> {
    const DASHES: [char; 3] = ['-', '–', '—'];
    if cell.is_missing() {
        return Ok(f64::NAN);
    }
    let text = cell.text();
    let start = text.find(|c: char| c.is_ascii_digit());
    let (Some(mut start), Some(last)) = (start, text.rfind(|c: char| c.is_ascii_digit())) else {
        // Accountants' formats show zero as a currency sign and a dash.
        let is_zero = text.ends_with('-') && factor(&text, "").is_some();
        return if is_zero { Ok(0.0) } else { Err(BadNumber::NotANumber) };
    };
    let before = text[..start].strip_suffix(['.', ',']);
    start -= usize::from(before.is_some_and(|before| !before.ends_with(char::is_alphabetic)));
    // In `20.-` and `20,–` the dash stands for the cents, and is no minus.
    let after = &text[last + 1..];
    let dashes = after.strip_prefix(['.', ',']).filter(|rest| rest.starts_with(DASHES));
    let after = dashes.map_or(after, |rest| rest.trim_start_matches(DASHES));
    let factor = factor(&text[..start], after).ok_or(BadNumber::NotANumber)?;
    let digits = &text[start..=last];
    let value = match (grouped(digits, '.', ','), grouped(digits, ',', '.'), mark) {
        (None, None, _) => return Err(BadNumber::NotANumber),
        (point, _, Some(DecimalMark::Point)) => point.ok_or(BadNumber::OtherMark)?,
        (_, comma, Some(DecimalMark::Comma)) => comma.ok_or(BadNumber::OtherMark)?,
        (Some(point), Some(comma), None) if point != comma => return Err(BadNumber::Ambiguous),
        (Some(value), _, None) | (_, Some(value), None) => value,
    };
    Ok(factor * value)
}

/// What the signs, currency and unit around the digits multiply them by, if that is all they are.
fn factor(before: &str, after: &str) -> Option<f64> {
    const UNITS: &str = "usd eur gbp chf cad aud nzd jpy cny rmb inr brl mxn sek nok dkk pln czk huf \
        ron try rub zar sgd hkd twd krw idr myr php thb vnd aed sar euro euros kr zł kč ft fr rs rp \
        rm lei руб р 円 元 원 r us nt hk a c x pc pcs ea each unit units stk st kg lb lbs";
    let is_minus = |c: char| matches!(c, '-' | '−' | '–');
    let is_sign =
        |c: char| matches!(c, '$' | '¢'..='¥' | '₠'..='⃀' | '฿' | '￥' | '+' | '.' | '\'');
    let bracketed = before.contains('(') && after.contains(')');
    let is_filler = |c: char| {
        c.is_whitespace() || is_minus(c) || is_sign(c) || bracketed && matches!(c, '(' | ')')
    };
    let (after, scale) = after.strip_suffix('%').map_or((after, 1.0), |after| (after, 0.01));
    let mut words = before.split(is_filler).chain(after.split(is_filler)).filter(|w| !w.is_empty());
    // A letter before the digits is a currency only with its sign, as in R$; else it is a code.
    let is_unit = |word: &str| {
        (word.len() > 1 || before.contains('$') || word == "x")
            && UNITS.split_whitespace().any(|unit| unit.eq_ignore_ascii_case(word))
    };
    let minuses = before.chars().chain(after.chars()).filter(|&c| is_minus(c)).count();
    let sign = if minuses == 1 || bracketed { -scale } else { scale };
    (minuses <= 1 && words.all(is_unit)).then_some(sign)
}

/// Whether a cell is what a row of units has: a unit, a currency, or a sign that there is none.
pub(crate) fn is_unit(cell: Cell<'_>) -> bool {
    let text = cell.text().trim_matches(['(', ')', '[', ']']).to_lowercase();
    matches!(&*text, "#" | "text" | "date")
        || !matches!(&*text, "" | "x") && factor("", &text).is_some()
}

/// The value of digits in groups of three (or two, as in India), with decimals and an exponent.
fn grouped(digits: &str, mark: char, thousands: char) -> Option<f64> {
    let (digits, exponent) = digits.split_once(['e', 'E']).unwrap_or((digits, "0"));
    let (whole, decimals) = digits.split_once(mark).unwrap_or((digits, ""));
    let gaps = [thousands, ' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];
    let groups: Vec<&str> = whole.split(gaps).collect();
    if let [first, middle @ .., last] = &groups[..] {
        let leads = (1..=3).contains(&first.len()) && !first.starts_with('0');
        if !leads || last.len() != 3 || middle.iter().any(|group| !(2..=3).contains(&group.len())) {
            return None;
        }
    }
    let value: f64 = format!("0{}.{decimals}e{exponent}", groups.concat()).parse().ok()?;
    value.is_finite().then_some(value)
}

/// The units that a flag stands for: 0 or 1 for a word, or a count.
pub(crate) fn flag(cell: Cell<'_>, mark: Option<DecimalMark>) -> Option<f64> {
    const SET: [&str; 11] = ["true", "t", "yes", "y", "x", "✓", "✔", "wahr", "ja", "vrai", "oui"];
    const UNSET: [&str; 8] = ["false", "f", "no", "n", "falsch", "nein", "faux", "non"];
    let is_among = |words: &[&str]| matches!(cell, Cell::Text(text) if words.iter().any(|w| text.eq_ignore_ascii_case(w.as_bytes())));
    match cell {
        Cell::Text(b"1") => Some(1.0),
        _ if is_among(&SET) => Some(1.0),
        _ if is_among(&UNSET) || cell.is_missing() => Some(0.0),
        _ => number(cell, mark).ok().filter(|&count| count >= 0.0),
    }
}

/// Whether a cell says yes or no, rather than how many.
pub(crate) fn is_binary(cell: Cell<'_>, mark: Option<DecimalMark>) -> bool {
    flag(cell, mark).is_some_and(|count| count == 0.0 || count == 1.0)
}

#[test]
fn short_decimals_are_read_as_any_others() {
    for mark in [None, Some(DecimalMark::Point), Some(DecimalMark::Comma)] {
        for (case, len) in (0..40_000usize).map(|case| (case * 7919, 1 + case % 8)) {
            let letter = |at: u32| b"0123456789999.,:/"[case / 17usize.pow(at) % 17];
            let text: Vec<u8> = (0..len as u32).map(letter).collect();
            let short = short_decimals(&[short_digits(Cell::Text(&text), &[])], mark)[0];
            let short = Some(short).filter(|it| !it.is_nan());
            assert_eq!(short, plain(&text, mark), "{}", text.escape_ascii());
        }
    }
}
