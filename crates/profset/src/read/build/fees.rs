//! Postage, fees and adjustments, which look like products.

/// No product's name ends with one of these.
const ALWAYS: &str = "postage fee fees charges surcharge commission adjustment adjustments shipping \
    freight gratuity versandkosten";

/// These are fees only in the company of [`QUALIFIERS`]: a baby carriage is a product.
const ALONE: &str = "carriage delivery charge adjust manual discount discounts coupon voucher tip tips \
    tax vat rounding deposit samples handling porto versand pfand rabatt subtotal total refund \
    livraison envío envio post packing insurance";

const QUALIFIERS: &str = "next day standard express home free local international bad debt sales \
    service bank order cost costs and flat rate bottle cash manual amount de frais protection bag";

/// Whether a name or a code is that of a fee.
pub(super) fn is_fee(label: &str) -> bool {
    let is_in = |list: &str, word: &str| list.split(' ').any(|it| it.eq_ignore_ascii_case(word));
    let words = label.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    let Some(last) = words.clone().next_back() else { return false };
    // Most names fail here, at their last word.
    static KNOWN: std::sync::LazyLock<foldhash::HashSet<&str>> = std::sync::LazyLock::new(|| {
        [ALWAYS, ALONE, QUALIFIERS].iter().flat_map(|it| it.split(' ')).collect()
    });
    if last.len() < 3 || !KNOWN.contains(&*last.to_lowercase()) {
        return false;
    }
    is_in(ALWAYS, last)
        || words.clone().any(|word| is_in(ALONE, word) || is_in(ALWAYS, word))
            && words.clone().all(|word| KNOWN.contains(&*word.to_lowercase()))
}

#[test]
fn fees_are_told_from_products() {
    for fee in
        ["DOTCOM POSTAGE", "Next Day Carriage", "Adjust bad debt", "Manual", "Shipping costs"]
    {
        assert!(is_fee(fee), "{fee}");
    }
    for product in ["Baby carriage", "Coffee", "Shipping labels", "Colgate Total", "Bag", "1234"] {
        assert!(!is_fee(product), "{product}");
    }
}
