use serde_json::{Value, json};

use crate::common::{Desk, column};

const FIVE_BASKETS: &str = "basket,customer,item,profit\n\
    1,x,a,6\n1,x,b,4\n2,x,a,6\n2,x,b,4\n2,x,c,-3\n3,y,a,3\n3,y,c,2\n\
    4,,b,2\n4,,c,-1\n4,,d,20\n5,x,a,3\n5,x,b,2\n";

fn items(options: &str) -> Value {
    Desk::new().with("a.csv", FIVE_BASKETS).json(&format!("items a.csv {options}"))
}

#[test]
fn items_earn_alone_and_with_their_baskets() {
    let result = items("");
    assert_eq!(column(&result, "item"), json!(["d", "a", "b", "c"]));
    assert_eq!(column(&result, "count"), json!([1, 4, 4, 3]));
    assert_eq!(column(&result, "utility"), json!([20.0, 18.0, 12.0, -2.0]));
    assert_eq!(column(&result, "basket_utility"), json!([21.0, 27.0, 43.0, 33.0]));
    assert_eq!(result["summary"]["total_utility"], 48.0);
}

#[test]
fn items_take_the_shared_options() {
    assert_eq!(column(&items("--sort basket_utility --top 2"), "item"), json!(["b", "c"]));
    assert_eq!(column(&items("--min-count 4"), "item"), json!(["a", "b"]));
    assert_eq!(column(&items("--min-customers 2"), "item"), json!(["a", "c"]));
}
