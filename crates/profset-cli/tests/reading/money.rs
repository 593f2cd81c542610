//! Unit prices, totals, returns, discounts and fees.

use super::*;

#[test]
fn the_data_tells_a_unit_price_from_a_line_total() {
    let file = |second| format!("order,item,qty,price\n1,tea,1,2\n2,tea,3,{second}\n");
    assert_eq!(utilities(file(2), ""), json!({"tea": 8.0}));
    assert_eq!(utilities(file(6), ""), json!({"tea": 8.0}));
    assert_refused(
        "order,item,qty,price\n1,tea,2,4\n1,milk,3,6\n",
        "",
        &["--unit-price", "--revenue"],
    );
    assert_refused("order,item,amount,price\n1,tea,2,4\n", "", &["--quantity \"amount\""]);
}

#[test]
fn an_orders_total_is_not_taken_for_the_lines() {
    let file = "order,item,total\n1,a,9\n1,b,9\n2,a,7\n2,c,7\n";
    assert_eq!(inspect(file, "")["utility"], "units");
}

#[test]
fn a_return_cancels_its_own_basket_then_the_same_price_then_the_latest() {
    let file = |last: &str| {
        format!(
            "order,customer,date,item,qty,unit price\n1,ann,2024-01-01,tea,1,2\n\
             2,ann,2024-01-02,tea,1,3\n3,ann,2024-01-03,tea,1,5\n4,,2024-01-03,tea,1,7\n{last}\n"
        )
    };
    for (last, left) in [
        ("1,ann,2024-01-01,tea,-1,5", 15.0),
        ("5,ann,2024-01-04,tea,-1,3", 14.0),
        ("5,ann,2024-01-04,tea,(1),4", 12.0),
        ("5,ann,2024-01-04,tea,-9,4", 7.0),
        ("5,ann,2023-01-04,tea,-1,3", 17.0),
        ("5,,2024-01-04,tea,-1,7", 17.0),
        ("2,ann,2024-01-02,tea,1,-0.5", 16.5),
        ("5,ann,2024-01-04,tea,1,-0.5", 17.0),
    ] {
        assert_eq!(inspect(file(last), "")["total_utility"], left, "{last}");
    }
    assert_eq!(
        inspect(file("5,ann,2024-01-04,tea,-1,3"), "--returns ignore")["total_utility"],
        17.0
    );
}

#[test]
fn the_order_of_a_baskets_lines_does_not_change_what_a_return_cancels() {
    let total = |[first, second]: [u32; 2]| {
        let file = format!(
            "order,customer,date,item,qty,unit price\n1,ann,2024-01-01,tea,1,{first}\n\
             1,ann,2024-01-01,tea,1,{second}\n2,ann,2024-01-02,tea,-1,4\n"
        );
        inspect(file, "")["total_utility"].as_f64()
    };
    assert_eq!([total([2, 3]), total([3, 2])], [Some(2.0); 2]);
}

#[test]
fn losses_stay_and_lines_without_money_are_counted() {
    let file = "order,item,qty,revenue,unit cost\n1,tea,2,3,2\n1,milk,1,,1\n1,jam,0,4,1\n";
    assert_eq!(utilities(file, ""), json!({"tea": -1.0}));
    assert_eq!(inspect(file, "")["set_aside"].as_array().unwrap().len(), 2);
    assert_refused("order,item,revenue\n1,a,3e14\n1,b,3e14\n", "", &["trillion"]);
}

#[test]
fn usual_exports_need_no_options() {
    let square = "Date,Time,Category,Item,Qty,SKU,Gross Sales,Discounts,Net Sales,Tax,Transaction ID\n\
        2024-03-01,9:05:00,Drinks,Latte,2,,$8.00,-$1.00,$7.00,$0.60,xA1\n";
    assert_eq!(utilities(square, ""), json!({"Latte": 7.0}));
    let woo = "Order Number,Order Date,Order Total Amount,Item #,Item Name,Quantity (- Refund),Item Cost\n\
        1,2024-03-01,11,1,Mug,2,4\n1,2024-03-01,11,2,Pen,1,3\n2,2024-03-02,13,1,Pen,3,3\n2,2024-03-02,13,2,Mug,1,4\n";
    assert_eq!(utilities(woo, ""), json!({"Mug": 12.0, "Pen": 12.0}));
}

#[test]
fn fees_stay_in_the_total_and_are_listed() {
    let summary = inspect("order,item,revenue\n1,Baby carriage,90\n1,Postage,5\n", "--keep-fees");
    assert_eq!(summary["fees"], json!([{"item": "Postage", "name": "Postage", "utility": 5.0}]));
    assert_eq!(summary["total_utility"], 95.0);
}
