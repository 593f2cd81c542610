//! Files that the tests write themselves, and the same rows in any order and format.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};

use arrow_array::{Date32Array, Int64Array, StringArray, TimestampMillisecondArray};
use parquet::arrow::ArrowWriter;
use parquet::basic::Compression;
use parquet::data_type::{Int64Type, Int96, Int96Type};
use parquet::file::properties::{WriterProperties, WriterVersion};
use parquet::file::writer::SerializedFileWriter;
use profset::analysis::items::ItemsOptions;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use serde_json::{Value, json};

use super::*;

#[test]
fn an_open_document_sheet_is_read_like_text() {
    let text = |text| {
        format!(
            r#"<table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell>"#
        )
    };
    let line = |order, day, item, price| {
        format!(
            r#"<table:table-row><table:table-cell office:value-type="float" office:value="{order}"/><table:table-cell office:value-type="date" office:date-value="{day}"/>{}<table:table-cell office:value-type="currency" office:currency="EUR" office:value="{price}"/><table:table-cell table:number-columns-repeated="1020"/></table:table-row>"#,
            text(item)
        )
    };
    let header = ["Order", "Date", "Product", "Revenue"].map(text).concat();
    let lines = [
        line(1, "2024-03-14", "Tea", 3.25),
        line(1, "2024-03-14", "Jam", 2.5),
        line(2, "2024-04-02T09:30:00", "Tea", 3.25),
    ];
    let content = format!(
        r#"<office:document-content><office:body><office:spreadsheet><table:table table:name="Sales"><table:table-row>{header}</table:table-row>{}</table:table></office:spreadsheet></office:body></office:document-content>"#,
        lines.concat()
    );
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in [
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
        ("META-INF/manifest.xml", "<manifest:manifest></manifest:manifest>"),
        ("content.xml", &content),
    ] {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    let summary =
        inspect_text(zip.finish().unwrap().into_inner(), &ReadOptions::default()).unwrap();
    let facts = ["baskets", "items", "total_utility", "last_date"].map(|key| summary.get(key));
    assert_eq!(json!(facts), json!([2, 2, 9.0, "2024-04-02"]));
}

#[test]
fn the_old_timestamps_of_spark_are_dates() {
    let schema =
        "message lines { required int64 order; required int64 item; required int96 time; }";
    let schema = Arc::new(parquet::schema::parser::parse_message_type(schema).unwrap());
    let mut file = SerializedFileWriter::new(Vec::new(), schema, Default::default()).unwrap();
    let mut group = file.next_row_group().unwrap();
    // The last nanosecond of Julian day 2,460,384, and the first of the day before.
    let last = 86_400_000_000_000u64 - 1;
    let times = [vec![last as u32, (last >> 32) as u32, 2_460_384], vec![0, 0, 2_460_383]];
    for place in 0..3 {
        let mut column = group.next_column().unwrap().unwrap();
        match place {
            2 => {
                column.typed::<Int96Type>().write_batch(&times.clone().map(Int96::from), None, None)
            }
            _ => column.typed::<Int64Type>().write_batch(&[1, 2], None, None),
        }
        .unwrap();
        column.close().unwrap();
    }
    group.close().unwrap();
    let summary = inspect_text(file.into_inner().unwrap(), &ReadOptions::default()).unwrap();
    let days = ["first_date", "last_date"].map(|key| summary.get(key));
    assert_eq!(json!(days), json!(["2024-03-13", "2024-03-14"]));
}

/// An order, an item, its units and its price in cents; the order decides the rest.
type Line = (i64, u32, i32, Option<i32>);

fn lines(random: &mut Pcg64, count: usize) -> Vec<Line> {
    let (mut lines, mut order, gap) = (Vec::new(), 0, 1 << random.random_range(0..12));
    while lines.len() < count {
        order += random.random_range(1..=gap);
        let most = *[3, 3, 12, 300].get(random.random_range(0..40)).unwrap_or(&8);
        for _ in 0..random.random_range(1..most) {
            let price = random.random_bool(0.98).then(|| random.random_range(1..900));
            lines.push((order, random.random_range(0..400), random.random_range(0..9), price));
        }
    }
    lines
}

fn name(item: u32) -> String {
    format!("{item}{}", "-tea".repeat(item as usize % 7))
}

fn customer(order: i64) -> Option<String> {
    (order % 5 != 0).then(|| name(order as u32 % 97))
}

fn frame(lines: &[Line]) -> RecordBatch {
    let all = || lines.iter();
    let times = TimestampMillisecondArray::from_iter_values(all().map(|it| it.0 * 60_000));
    RecordBatch::try_from_iter([
        ("order", Arc::new(Int64Array::from_iter_values(all().map(|it| it.0))) as ArrayRef),
        ("item", Arc::new(StringArray::from_iter_values(all().map(|it| name(it.1))))),
        ("customer", Arc::new(StringArray::from_iter(all().map(|it| customer(it.0))))),
        ("date", Arc::new(times)),
        ("store", Arc::new(Date32Array::from_iter(all().map(|it| (it.0 % 2 == 0).then_some(7))))),
        ("qty", Arc::new(Int32Array::from_iter_values(all().map(|it| it.2)))),
        (
            "unit price",
            Arc::new(Float64Array::from_iter(all().map(|it| Some(f64::from(it.3?) / 100.0)))),
        ),
    ])
    .unwrap()
}

fn csv(lines: &[Line]) -> String {
    let line = |&(order, item, units, price): &Line| {
        let time = chrono::DateTime::from_timestamp(order * 60, 0).unwrap().naive_utc();
        let price = price.map_or(String::new(), |cents| (f64::from(cents) / 100.0).to_string());
        format!(
            "{order},{},{},{time},{units},{price}\n",
            name(item),
            customer(order).unwrap_or_default()
        )
    };
    "order,item,customer,date,qty,unit price\n".to_owned()
        + &lines.iter().map(line).collect::<String>()
}

fn parquet(frame: &RecordBatch, random: &mut Pcg64) -> Vec<u8> {
    let version = [WriterVersion::PARQUET_1_0, WriterVersion::PARQUET_2_0];
    let properties = WriterProperties::builder()
        .set_writer_version(version[random.random_range(0..2)])
        .set_compression(
            [Compression::UNCOMPRESSED, Compression::SNAPPY][random.random_range(0..2)],
        )
        .set_dictionary_enabled(random.random_bool(0.8))
        .set_dictionary_page_size_limit(1 << random.random_range(6..20))
        .set_write_batch_size(61)
        .set_data_page_row_count_limit(random.random_range(1..=frame.num_rows()))
        .set_max_row_group_row_count(Some(frame.num_rows().div_ceil(random.random_range(1..4))));
    let mut file =
        ArrowWriter::try_new(Vec::new(), frame.schema(), Some(properties.build())).unwrap();
    file.write(frame).unwrap();
    file.into_inner().unwrap()
}

/// Each item's baskets, revenue and baskets' revenue in cents, and the shop's baskets, customers
/// and last day.
type Figures = (BTreeMap<String, [i64; 3]>, Value);

fn expected(lines: &[Line]) -> Figures {
    let mut baskets = BTreeMap::<i64, BTreeMap<u32, i64>>::new();
    for &(order, item, units, price) in lines.iter().filter(|it| it.2 > 0 && it.3.is_some()) {
        *baskets.entry(order).or_default().entry(item).or_default() +=
            i64::from(units * price.unwrap());
    }
    let mut items = BTreeMap::<_, [i64; 3]>::new();
    for basket in baskets.values() {
        for (&item, cents) in basket {
            let [count, own, whole] = items.entry(name(item)).or_default();
            (*count, *own, *whole) =
                (*count + 1, *own + cents, *whole + basket.values().sum::<i64>());
        }
    }
    let customers: std::collections::BTreeSet<_> =
        baskets.keys().filter_map(|&it| customer(it)).collect();
    let last = chrono::DateTime::from_timestamp(baskets.keys().max().unwrap() * 60, 0).unwrap();
    let customers = Some(customers.len()).filter(|&count| count > 0);
    (items, json!([baskets.len(), customers, last.date_naive().to_string()]))
}

fn found(input: Input) -> Figures {
    let control = Control::default();
    let shop = Shop::read(input, &ReadOptions::default(), &control).unwrap();
    let item = |row: serde_json::Map<String, Value>| {
        let whole = |key: &str, scale: f64| (row[key].as_f64().unwrap() * scale).round() as i64;
        let figures =
            [whole("count", 1.0), whole("utility", 100.0), whole("basket_utility", 100.0)];
        (row["item"].as_str().unwrap().to_owned(), figures)
    };
    let items = shop.run(&ItemsOptions::default(), &control).unwrap().records().map(item).collect();
    let table = shop.run(&InspectOptions::default(), &control).unwrap();
    (items, json!(["baskets", "customers", "last_date"].map(|key| table.summary().get(key))))
}

fn assert_read_alike(seed: u64, count: usize) {
    let mut random = Pcg64::seed_from_u64(seed);
    let mut lines = lines(&mut random, count);
    let expected = expected(&lines);
    let shuffled = [0, lines.len() / 2, lines.len()][seed as usize % 3];
    lines[shuffled..].shuffle(&mut random);
    let frame = frame(&lines);
    for bytes in [csv(&lines).into_bytes(), parquet(&frame, &mut random)] {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, bytes).unwrap();
        assert_eq!(found(Input::Paths(vec![file.path().into()])), expected, "seed {seed}");
    }
    assert_eq!(found(Input::Arrow(vec![frame])), expected, "seed {seed}");
}

#[test]
fn many_blocks_on_many_threads_give_the_plain_sums() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(5).build().unwrap();
    (0..3).for_each(|seed| pool.install(|| assert_read_alike(seed, 30_000)));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: config().cases / 8, ..config() })]

    #[test]
    fn any_order_and_any_pages_give_the_plain_sums(seed: u64, count in 100..600usize) {
        assert_read_alike(seed, count);
    }

    #[test]
    fn damaged_pages_are_refused_or_read(seed: u64) {
        let mut random = Pcg64::seed_from_u64(seed);
        let mut bytes = parquet(&frame(&lines(&mut random, 200)), &mut random);
        let footer = u32::from_le_bytes(*bytes[bytes.len() - 8..].first_chunk().unwrap()) as usize;
        let pages = 4..bytes.len() - 8 - footer;
        bytes[random.random_range(pages)] = random.random();
        prop_assert!(!matches!(inspect_text(bytes, &ReadOptions::default()), Err(profset::Error::Internal(_))));
    }
}
