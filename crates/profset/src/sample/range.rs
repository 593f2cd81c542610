//! The products of the made-up shop.

/// A product's name, its price and cost in cents, and how often it is picked.
pub(super) type Basic = (&'static str, u32, u32, u32);

/// Each category with its products. Those picked 0 times are sold only as the start of a follow-up.
#[rustfmt::skip]
pub(super) const RANGE: &[(&str, &[Basic])] = &[
    ("Dairy", &[
        ("Whole milk", 99, 112, 150), ("Oat drink", 189, 121, 75), ("Butter", 279, 214, 45),
        ("Eggs", 299, 221, 70), ("Plain yogurt", 119, 82, 40), ("Cheddar", 389, 262, 36),
        ("Parmesan", 449, 285, 7), ("Mozzarella", 159, 108, 9), ("Cream", 139, 97, 12),
    ]),
    ("Bakery", &[
        ("White bread", 129, 104, 85), ("Rye bread", 249, 141, 30), ("Croissants", 219, 108, 28),
        ("Burger buns", 169, 88, 6), ("Bagels", 199, 110, 14), ("Muffins", 279, 139, 12),
        ("Pizza dough", 179, 101, 20), ("Scones", 229, 117, 6),
    ]),
    ("Fruit", &[
        ("Bananas", 129, 101, 110), ("Apples", 229, 152, 62), ("Oranges", 249, 171, 32),
        ("Strawberries", 329, 231, 26), ("Grapes", 279, 188, 24), ("Limes", 99, 55, 8),
        ("Avocados", 239, 160, 10), ("Pears", 219, 149, 11),
    ]),
    ("Vegetables", &[
        ("Tomatoes", 199, 129, 58), ("Potatoes", 219, 139, 48), ("Onions", 109, 66, 44),
        ("Carrots", 99, 61, 38), ("Lettuce", 119, 74, 28), ("Peppers", 189, 124, 24),
        ("Mushrooms", 169, 111, 18), ("Fresh basil", 149, 72, 5),
    ]),
    ("Meat and fish", &[
        ("Chicken breast", 599, 452, 44), ("Minced beef", 499, 389, 30), ("Bacon", 329, 224, 24),
        ("Beef burgers", 549, 342, 8), ("Salmon fillet", 799, 588, 15), ("Ham", 259, 170, 28),
        ("Sausages", 379, 251, 20), ("Sirloin steak", 1399, 920, 5),
    ]),
    ("Pantry", &[
        ("Spaghetti", 109, 78, 44), ("Pasta sauce", 229, 128, 10), ("Rice", 189, 122, 30),
        ("Olive oil", 699, 489, 14), ("Flour", 99, 72, 16), ("Sugar", 119, 94, 18),
        ("Baked beans", 89, 58, 24), ("Tinned tuna", 159, 106, 18), ("Hot chili sauce", 299, 161, 0),
    ]),
    ("Breakfast", &[
        ("Cornflakes", 279, 158, 12), ("Muesli", 349, 213, 18), ("Porridge oats", 149, 90, 16),
        ("Strawberry jam", 219, 129, 13), ("Honey", 429, 281, 9), ("Peanut butter", 289, 181, 12),
    ]),
    ("Hot drinks", &[
        ("Ground coffee", 599, 372, 42), ("Instant coffee", 479, 301, 70), ("Cocoa", 299, 183, 7),
        ("Black tea", 229, 130, 24), ("Green tea", 249, 134, 10),
    ]),
    ("Soft drinks", &[
        ("Cola", 179, 122, 80), ("Diet cola", 179, 119, 70), ("Orange juice", 239, 163, 40),
        ("Still water", 69, 38, 46), ("Tonic water", 129, 68, 5), ("Lemonade", 119, 71, 14),
    ]),
    ("Beer and spirits", &[
        ("Lager", 649, 522, 36), ("Pale ale", 799, 570, 12), ("Red wine", 899, 601, 22),
        ("White wine", 799, 540, 17), ("Gin", 1799, 1490, 16), ("Champagne", 3499, 2150, 2),
    ]),
    ("Snacks", &[
        ("Tortilla chips", 169, 101, 34), ("Salsa", 219, 112, 5), ("Salted crisps", 149, 86, 44),
        ("Milk chocolate", 139, 84, 48), ("Biscuits", 129, 77, 34), ("Peanuts", 159, 93, 15),
        ("Popcorn", 119, 60, 9),
    ]),
    ("Frozen", &[
        ("Frozen pizza", 329, 203, 30), ("Ice cream", 399, 238, 24), ("Frozen peas", 139, 88, 19),
        ("Fish fingers", 299, 199, 13), ("Oven fries", 199, 121, 18),
    ]),
    ("Household", &[
        ("Toilet paper", 499, 371, 36), ("Dish soap", 169, 101, 18), ("Bin bags", 219, 119, 12),
        ("Laundry powder", 799, 561, 14), ("Coffee filters", 199, 79, 3), ("Descaler", 549, 241, 1),
        ("Batteries", 499, 236, 6),
    ]),
    ("Health and baby", &[
        ("Diapers", 899, 965, 26), ("Baby wipes", 299, 129, 4), ("Baby lotion", 549, 251, 2),
        ("Toothpaste", 229, 131, 18), ("Shampoo", 349, 198, 15), ("Antacid tablets", 449, 204, 1),
        ("Plasters", 249, 117, 4),
    ]),
    ("Home and garden", &[
        ("Charcoal", 449, 499, 22), ("Firelighters", 299, 118, 2), ("Candles", 399, 171, 6),
        ("Coffee machine", 4999, 3850, 0), ("Printer", 4499, 4190, 0), ("Printer ink", 1899, 870, 1),
        ("Light bulbs", 449, 228, 5), ("Cast-iron pan", 3999, 2050, 1),
    ]),
];

/// What tells the further versions of a product apart, in a larger shop.
const VERSIONS: [&str; 8] =
    ["Value", "Premium", "Classic", "Family", "Select", "Everyday", "Mini", "Large"];

/// One product for sale.
pub(super) struct Product {
    pub id: String,
    pub name: String,
    pub category: &'static str,
    /// In cents.
    pub price: u32,
    pub cost: u32,
    pub popularity: f64,
}

fn basics() -> impl Iterator<Item = (&'static str, &'static Basic)> + Clone {
    RANGE.iter().flat_map(|(category, products)| products.iter().map(|basic| (*category, basic)))
}

/// The number of products before versions are added.
pub(super) fn basic_count() -> usize {
    basics().count()
}

/// The place of a basic product.
pub(super) fn place(name: &str) -> usize {
    basics().position(|(_, basic)| basic.0 == name).expect("planted products are in the range")
}

/// The basic products, then version after version of them, each less popular than the last.
pub(super) fn products(count: usize) -> Vec<Product> {
    let per_version = basic_count();
    let product = |(place, (category, &(name, price, cost, picks))): (usize, (_, &Basic))| {
        let version = place / per_version;
        let name = match version.checked_sub(1).map(|v| (VERSIONS[v % 8], v / 8)) {
            None => name.to_owned(),
            Some((word, 0)) => format!("{word} {}", name.to_lowercase()),
            Some((word, round)) => format!("{word} {} no. {}", name.to_lowercase(), round + 1),
        };
        let percent = if version == 0 { 100 } else { 80 + (place as u32 * 37) % 61 };
        Product {
            id: format!("P{}", 1001 + place),
            name,
            category,
            price: price * percent / 100,
            cost: cost * percent / 100,
            popularity: f64::from(picks.max(u32::from(version > 0))) / (version + 1) as f64,
        }
    };
    basics().cycle().take(count).enumerate().map(product).collect()
}
