//! Users' text stays text, and output ends cleanly.

use std::process::Stdio;

use serde_json::json;

use crate::common::{Desk, column, example};
use crate::shop_of;

const HOSTILE: &str = "order_id,item\n1,=1+1\n1,\"a|b, \"\"c\"\"\\\"\n2,\u{1b}[2Jx\n";

#[test]
fn csv_loses_nothing_and_runs_nothing() {
    let desk = Desk::new().with("shop.csv", HOSTILE);
    let pair = desk.text("itemsets shop.csv --min-count 1 --min-len 2");
    assert_eq!(pair, "items,count,support\n\"'=1+1|a\\|b, \"\"c\"\"\\\\\",1,0.5\n");
    assert!(desk.text("items shop.csv").contains("\n'=1+1,"));
}

#[test]
fn json_holds_the_labels_as_they_are() {
    let result =
        Desk::new().with("shop.csv", HOSTILE).json("itemsets shop.csv --min-count 1 --min-len 2");
    assert_eq!(column(&result, "items"), json!([["=1+1", "a|b, \"c\"\\"]]));
    assert_eq!(result["summary"]["result_rows"], 1);
}

#[test]
fn a_table_cannot_steer_the_terminal() {
    let table = Desk::new()
        .with("shop.csv", HOSTILE)
        .text("itemsets shop.csv --min-count 1 --format table");
    assert!(table.contains("\\u{1b}[2Jx") && !table.contains('\u{1b}'), "{table}");
}

#[test]
fn a_table_shows_the_best_rows_and_counts_them_all() {
    let (desk, line) = (Desk::new(), format!("itemsets {} --min-count 3", example()));
    let all = desk.json(&line);
    let table = desk.text(&format!("{line} --format table"));
    assert!(
        table.lines().nth(1).unwrap().contains(all["rows"][0]["items_names"][0].as_str().unwrap())
    );
    assert!(
        table.replace(',', "").contains(&format!("100 of {} rows", all["summary"]["result_rows"]))
    );
}

#[test]
fn an_empty_result_has_its_columns_and_says_why() {
    let output = shop_of(&["a|b"]).run("rules shop.csv --min-count 2");
    assert_eq!(output.stdout, b"antecedent,consequent,count,support,confidence,lift\n");
    assert!(output.status.success() && String::from_utf8_lossy(&output.stderr).contains("No rule"));
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let desk = Desk::new();
    let mut command = desk.command(&format!("itemsets {} --min-count 2 --quiet", example()));
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error() {
    let message = shop_of(&["a|b"]).failure("itemsets shop.csv --format csv -o /dev/full", 1);
    assert!(message.contains("cannot write /dev/full"), "{message}");
}

#[test]
#[cfg(unix)]
fn ctrl_c_leaves_no_file() {
    let desk = Desk::new();
    let mut child =
        desk.command("sample --lines 2000000000 -o big.csv").stderr(Stdio::null()).spawn().unwrap();
    while std::fs::read_dir(desk.path("")).unwrap().count() == 0 {
        std::thread::yield_now();
    }
    std::process::Command::new("sh")
        .args(["-c", &format!("kill -INT {}", child.id())])
        .status()
        .unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(std::fs::read_dir(desk.path("")).unwrap().count(), 0);
}

#[test]
fn shells_get_completions() {
    assert!(Desk::new().text("completions bash").contains("--min-confidence"));
}
