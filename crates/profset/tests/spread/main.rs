//! Every analysis gives on a cluster what it gives on one machine, in any number of parts.

mod cluster;
mod receipts;

use arrow_array::RecordBatch;
use clap::Parser;
use cluster::Pretend;
use profset::{Control, Input, ReadOptions, Request, Shop, Table, cell};
use receipts::{Size, receipts};
use serde_json::Value;

#[derive(Parser)]
#[command(no_binary_name = true)]
struct Reading {
    #[command(flatten)]
    options: ReadOptions,
}

#[derive(Parser)]
#[command(no_binary_name = true)]
struct Asking {
    #[command(subcommand)]
    request: Request,
}

fn options(words: &str) -> ReadOptions {
    let usual = ["cost", "name"].into_iter().filter(|column| !words.contains(column));
    let usual = usual.map(|column| format!("--{column}={column}"));
    Reading::parse_from(words.split_whitespace().map(String::from).chain(usual)).options
}

fn rows(batches: &[RecordBatch]) -> Vec<Vec<Value>> {
    let row = |batch: &RecordBatch, row| batch.columns().iter().map(|it| cell(it, row)).collect();
    batches.iter().flat_map(|batch| (0..batch.num_rows()).map(move |at| row(batch, at))).collect()
}

/// A long listing comes in no order, and neither do the items of its itemsets.
fn unordered(batches: &[RecordBatch]) -> Vec<String> {
    let text = |mut value: Value| {
        if let Value::Array(items) = &mut value
            && items.iter().all(Value::is_string)
        {
            items.sort_by(|a, b| a.as_str().cmp(&b.as_str()));
        }
        value.to_string()
    };
    let mut rows =
        Vec::from_iter(rows(batches).into_iter().map(|row| row.into_iter().map(text).collect()));
    rows.sort_unstable();
    rows
}

/// Holds the rows, the summary or the refusal of each command to those of one machine. Returns the
/// number of rows of each.
fn compare(lines: &RecordBatch, reading: &str, parts: &[u32], commands: &[&str]) -> Vec<usize> {
    let (control, options) = (Control::default(), options(reading));
    let one = Shop::read(Input::Arrow(vec![lines.clone()]), &options, &control).unwrap();
    let requests = commands.iter().map(|it| Asking::parse_from(it.split_whitespace()).request);
    let answers: Vec<_> = requests.map(|it| (one.run(&it, &control), it)).collect();
    for &parts in parts {
        let (spread, cluster) = Pretend::read(lines, &options, parts).unwrap();
        assert_eq!(spread.reading_notes(), one.reading_notes(), "{reading} in {parts} parts");
        for (command, (expected, request)) in commands.iter().zip(&answers) {
            let case = format!("{command} {reading} in {parts} parts");
            match (spread.run(request, &control), expected) {
                (Ok(found), Ok(expected)) => {
                    assert_eq!(found.schema(), expected.schema(), "{case}");
                    match cluster.rows.lock().unwrap().take() {
                        Some(long) => {
                            assert!(unordered(&long) == unordered(expected.batches()), "{case}")
                        }
                        None => {
                            assert_eq!(rows(found.batches()), rows(expected.batches()), "{case}")
                        }
                    }
                    assert_eq!(found.summary(), expected.summary(), "{case}");
                }
                (found, expected) => {
                    let [found, expected] = [&found, expected]
                        .map(|it| it.as_ref().map(Table::len).map_err(ToString::to_string));
                    assert_eq!(found, expected, "{case}");
                }
            }
        }
    }
    answers.iter().map(|(answer, _)| answer.as_ref().map_or(0, Table::len)).collect()
}

const LISTINGS: &[&str] = &[
    "items --min-customers 2",
    "itemsets --min-count 2 --measures length,customers,utility",
    "itemsets --min-count 1 --kind closed",
    "itemsets --min-count 2 --kind maximal --min-len 2",
    "itemsets --min-count 2 --containing p1 --kind closed",
    "itemsets --min-count 1 --containing p1 --containing p2 --max-len 4",
    "itemsets --min-count 2 --min-customers 3 --count-only",
    "itemsets --min-count 2 --sort utility --top 7",
    "itemsets --top 9",
    "rules --min-count 2 --measures all",
    "rules --min-count 2 --min-confidence 0.6 --non-redundant --min-lift 1",
    "rules --min-count 1 --antecedent p1 --consequent p3 --measures all",
    "rules --min-count 2 --containing p2 --min-customers 2 --max-len 3",
    "utility --min-utility 20",
    "utility --min-utility=-5 --kind closed --measures support,customers",
    "utility --min-count 2 --containing p0",
    "utility --top 12 --measures customers",
    "utility",
    "bundles --min-count 2",
    "bundles --min-utility 30 --containing p1 --mean harmonic",
    "classes",
    "classes --min-count 4 --min-utility 6 --basis basket",
    "classes --basis basket --top 10",
    "customers --min-count 3 --min-utility 5%",
    "customers --rank-by utility --top 9",
    "sequences --min-count 3 --max-len 3 --measures confidence,lift,median_days",
    "sequences --min-count 4 --kind closed --max-gap 20d --max-len 3",
    "sequences --min-count 3 --containing p1 --max-len 3 --window 30d",
    "sequences --min-count 3 --max-len 3 --due",
    "sequences --kind all --top 8",
    "select --size 3 --min-count 2",
    "select --min-count 3 --allocation whole-basket",
    "curve --min-count 2",
];

#[test]
fn listings_are_those_of_one_machine() {
    let mut totals = vec![0; LISTINGS.len()];
    for seed in 0..6 {
        let lines =
            receipts(seed, Size { baskets: 20 + 6 * seed as usize, items: 8, customers: 8 });
        let parts = [[1, 3], [2, 5], [3, 18]][seed as usize % 3];
        let found = compare(&lines, "", &parts, LISTINGS);
        totals.iter_mut().zip(found).for_each(|(total, rows)| *total += rows);
    }
    assert!(totals.iter().all(|&rows| rows > 0), "{totals:?}");
}

#[test]
fn short_lists_are_those_of_one_machine() {
    let lines = receipts(9, Size { baskets: 3000, items: 60, customers: 500 });
    let commands = [
        "rules",
        "rules --min-len 3 --sort lift",
        "rules --containing p10",
        "rules --min-count 20 --sound",
        "rules --instead",
        "bundles",
        "sequences",
        "sequences --due",
        "select",
    ];
    let found = compare(&lines, "", &[3], &commands);
    assert!(found.iter().all(|&rows| rows > 0), "{found:?}");
}

#[test]
fn a_long_listing_stays_on_the_cluster_and_a_longer_one_is_refused() {
    let lines = receipts(2, Size { baskets: 170, items: 18, customers: 30 });
    let commands = [
        "rules --min-count 1 --max-len 5",
        "rules --min-count 1 --max-rows 900",
        "itemsets --min-count 1 --max-rows 100",
        "utility --min-utility 1 --max-rows 100",
        "sequences --min-count 2 --max-len 3 --max-rows 100",
        "itemsets --min-count 1 --sort nothing",
    ];
    let found = compare(&lines, "", &[3], &commands);
    assert!(found[0] > 50_000 && found[1..] == [0; 5], "{found:?}");
}

#[test]
fn reading_options_mean_the_same() {
    let lines = receipts(4, Size { baskets: 60, items: 12, customers: 12 });
    let commands =
        ["items", "rules --min-count 2 --max-len 3 --measures all", "customers", "select"];
    for reading in [
        "--level category --virtual store",
        "--unit customer --returns ignore",
        "--where store=far --since 2024-01-03",
        "--ignore p2 --ignore old --case-sensitive",
        "--basket customer_id,date --ignore-column cost",
        "--ignore-column customer_id --ignore-column name",
    ] {
        assert!(compare(&lines, reading, &[4, 40], &commands)[0] > 0);
    }
}

#[test]
fn what_no_part_has_is_refused_as_on_one_machine() {
    let lines = receipts(4, Size { baskets: 30, items: 8, customers: 6 });
    for reading in ["--where store=nowhere", "--since 2030-01-01", "--item sku2", "--revenue name"]
    {
        let refusal = Pretend::read(&lines, &options(reading), 3).map(drop).unwrap_err();
        let wanted = match reading {
            "--where store=nowhere" => "no basket has \"nowhere\" as its store",
            "--since 2030-01-01" => "leaves no item to analyse",
            "--item sku2" => "has no column \"sku2\" for --item",
            _ => "column name: its type is Utf8, and --revenue takes numbers",
        };
        assert!(refusal.to_string().contains(wanted), "{refusal}");
    }
}

#[test]
fn what_the_driver_gets_does_not_grow_with_the_input() {
    let collected = |baskets: usize| {
        let lines = receipts(1, Size { baskets, items: 30, customers: baskets as i64 / 5 });
        let (shop, cluster) = Pretend::read(&lines, &options(""), 2).unwrap();
        for command in ["rules --min-support 5%", "utility --top 9", "customers --top 9"] {
            let request = Asking::parse_from(command.split_whitespace()).request;
            assert!(!shop.run(&request, &Control::default()).unwrap().is_empty());
        }
        *cluster.collected.lock().unwrap()
    };
    let (small, large) = (collected(300), collected(6000));
    assert!(large < 2 * small, "{small} bytes, and then {large}");
}
