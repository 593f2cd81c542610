//! The report as a workbook: the findings, a sheet for each table, and how they were made.

use serde_json::Value;

use super::content::{Block, Column, Kind, Listing, Report};
use super::products::{Product, mapped};
use super::wording::capital;
use crate::write::Destination;
use crate::write::xlsx::{Book, Look, flat};
use crate::{Control, Result};

pub(super) fn write(report: &Report, to: &mut Destination, control: &Control) -> Result<()> {
    let mut book = Book::new()?;
    findings(report, &mut book)?;
    for listing in report.listings() {
        table(report, listing, &mut book, control)?;
    }
    let mut sheet = book.sheet("Methods")?;
    sheet.headings(["Table", "Thresholds", "Command"].map(|name| (name, Look::Wrapped)))?;
    for block in report.blocks() {
        let Block::Methods(methods) = block else { continue };
        for method in methods {
            sheet.row(&[&method.title, &method.notes.join("\n"), &method.command].map(text))?;
        }
    }
    book.add(sheet)?;
    book.save(to)
}

fn text(text: impl AsRef<str>) -> Value {
    text.as_ref().into()
}

/// The findings, and then all that the sections say in words.
fn findings(report: &Report, book: &mut Book) -> Result<()> {
    let mut sheet = book.sheet("Findings")?;
    let figures = report.figures.iter().map(|(label, figure)| format!("{label}: {figure}"));
    sheet.introduce(&report.title, &[&report.subtitle, &Vec::from_iter(figures).join(" · ")])?;
    sheet.headings(["Topic", "What the receipts show"].map(|name| (name, Look::Wrapped)))?;
    for (_, finding) in report.findings() {
        sheet.row(&[&finding.title, &finding.text].map(text))?;
    }
    for section in report.sections.iter().filter(|section| section.id != "look-up") {
        for block in &section.blocks {
            match block {
                Block::Text(words) | Block::Aside(words) => {
                    sheet.row(&[section.title.into(), text(words)])?;
                }
                Block::Cards(cards) => {
                    cards
                        .iter()
                        .try_for_each(|card| sheet.row(&[&card.title, &card.text].map(text)))?;
                }
                _ => {}
            }
        }
    }
    book.add(sheet)
}

fn table(report: &Report, listing: &Listing, book: &mut Book, control: &Control) -> Result<()> {
    let mut sheet = book.sheet(&capital(&listing.id.replace('-', " ")))?;
    let terms = listing.terms().map(|(term, meaning)| format!("{term}: {meaning}"));
    let lines: Vec<_> = std::iter::once(listing.caption.clone()).chain(terms).collect();
    sheet.introduce(&listing.title, &Vec::from_iter(lines.iter().map(String::as_str)))?;

    let columns: Vec<_> = listing.columns.iter().flat_map(|c| spelled_out(report, c)).collect();
    sheet.headings(columns.iter().map(|(name, look, _)| (name.as_str(), *look)))?;
    for row in 0..listing.len() {
        control.check()?;
        sheet.row(&Vec::from_iter(columns.iter().map(|(.., cells)| cells[row].clone())))?;
    }
    book.add(sheet)
}

/// A column's heading, look and cells. Products that have names get a second column for their ids.
fn spelled_out(report: &Report, column: &Column) -> Vec<(String, Look, Vec<Value>)> {
    let label = column.label.clone();
    let pattern = match column.kind {
        Kind::Text => return vec![(label, Look::Plain, column.values.clone())],
        Kind::Amount | Kind::Exact if report.wording.has_money() => "#,##0.00",
        Kind::Count | Kind::Amount | Kind::Exact => "#,##0",
        Kind::Share => "0.0%",
        Kind::Change => "+0.0%;-0.0%;0.0%",
        Kind::Times => "0.00",
        Kind::Product | Kind::Products => {
            let cells = |word: fn(&Product) -> &String| {
                let mut spell = |place: &Value| {
                    place
                        .as_u64()
                        .map(|place| text(word(report.products.at(place as usize))))
                        .into()
                };
                Vec::from_iter(column.values.iter().map(|cell| flat(mapped(cell, &mut spell))))
            };
            let (names, ids) = (cells(|p| p.name.as_ref().unwrap_or(&p.id)), cells(|p| &p.id));
            let ids = (ids != names).then(|| (format!("{label} (id)"), Look::Plain, ids));
            return std::iter::once((label, Look::Plain, names)).chain(ids).collect();
        }
    };
    vec![(label, Look::Number(pattern), column.values.clone())]
}
