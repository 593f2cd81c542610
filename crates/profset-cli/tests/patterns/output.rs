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
#[cfg(target_os = "linux")]
fn ctrl_c_leaves_no_file() {
    let desk = Desk::new();
    let mut child =
        desk.command("sample --lines 2000000000 -o big.csv").stderr(Stdio::null()).spawn().unwrap();
    let folder = desk.path("").canonicalize().unwrap();
    let is_draft =
        |file: std::fs::DirEntry| file.path().read_link().is_ok_and(|to| to.starts_with(&folder));
    while !std::fs::read_dir(format!("/proc/{}/fd", child.id())).unwrap().flatten().any(is_draft) {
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
#[cfg(unix)]
fn a_replaced_file_keeps_its_permissions() {
    use std::os::unix::fs::PermissionsExt;
    let desk = shop_of(&["a|b"]).with("private.csv", "old").with("usual", "");
    let mode = |name| desk.path(name).metadata().unwrap().permissions().mode() & 0o777;
    std::fs::set_permissions(desk.path("private.csv"), PermissionsExt::from_mode(0o600)).unwrap();
    desk.text("items shop.csv -o private.csv");
    desk.text("items shop.csv -o new.csv");
    assert_eq!((mode("private.csv"), mode("new.csv")), (0o600, mode("usual")));
    assert!(std::fs::read_to_string(desk.path("private.csv")).unwrap().starts_with("item,"));
}

#[test]
fn parquet_has_the_same_rows_and_bytes_on_any_number_of_threads() {
    let desk = Desk::new();
    let bytes = ["1", "3"].map(|threads| {
        desk.text(&format!("sample --lines 300000 --threads {threads} -o lines.parquet"));
        std::fs::read(desk.path("lines.parquet")).unwrap()
    });
    assert!(bytes[0] == bytes[1]);
    desk.text("sample --lines 300000 -o lines.csv");
    assert_eq!(desk.text("items lines.parquet"), desk.text("items lines.csv"));
}

#[test]
fn shells_get_completions() {
    assert!(Desk::new().text("completions bash").contains("--min-confidence"));
}

#[test]
fn no_output_replaces_a_file_that_the_run_reads_or_writes() {
    let lines = "order,item,category,revenue\n1,tea,drinks,2\n1,jam,food,3\n";
    let desk = Desk::new().with("in.csv", lines).with("carts.csv", "tea\n");
    let desk = desk.with("limits.csv", "category,min,max\nfood,1,1\n");
    for line in [
        "recommend in.csv --carts carts.csv -o carts.csv",
        "select in.csv --limits limits.csv -o ./limits.csv",
        "inspect in.csv --save a.toml -o a.toml --format csv",
        "select in.csv --export model.lp -o model.lp --format csv",
    ] {
        assert!(desk.failure(line, 1).contains("another name"), "{line}");
    }
    if cfg!(target_os = "linux") {
        let input = std::fs::File::open(desk.path("in.csv")).unwrap();
        let piped = desk.command("items - -o in.csv").stdin(input).output().unwrap();
        assert_eq!(piped.status.code(), Some(1));
    }
    assert_eq!(std::fs::read_to_string(desk.path("in.csv")).unwrap(), lines);
    desk.text("inspect in.csv --save shop.toml");
    desk.text("inspect shop.toml --level category --save shop.toml");
}
