//! What to do with each class, after section 4 of Reddy and Reddy (2013).

use profset_core::utility::classes::Class;

pub(super) struct Advice {
    pub name: &'static str,
    pub stock: &'static str,
    pub promotion: &'static str,
}

pub(super) fn of(class: Class) -> Advice {
    let [name, stock, promotion] = match class {
        Class::Huhf => [
            "high utility, high frequency",
            "Stock deeply, store with care and never run out.",
            "Give their keenest buyers your best service, and reward them to keep them.",
        ],
        Class::Hulf => [
            "high utility, low frequency",
            "Hold a few and guard them: each sale counts.",
            "Aim campaigns at the few who buy them, not at everyone.",
        ],
        Class::Luhf => [
            "low utility, high frequency",
            "Keep them on the shelf, at the least cost of holding.",
            "They bring people in: offer high-utility products to their buyers.",
        ],
        Class::Lulf => [
            "low utility, low frequency",
            "Stock little.",
            "Give any surplus as a gift to the best HUHF customers, who may come to buy it.",
        ],
    };
    Advice { name, stock, promotion }
}
