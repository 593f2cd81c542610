//! What the usual names of columns mean.

use std::sync::LazyLock;

use foldhash::HashMap;

use crate::text::folded;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Meaning {
    Basket,
    ItemId,
    /// An item's id or its name.
    Item,
    ItemName,
    /// Several items.
    Items,
    Category,
    Customer,
    Store,
    Time,
    Quantity,
    UnitPrice,
    /// Of a unit or of the line.
    Price,
    /// Of the line.
    Revenue,
    /// Of a unit, the line or the whole order; `amount` may even be the quantity.
    Total,
    UnitCost,
    /// Of a unit or of the line.
    Cost,
    LineCost,
    Profit,
    Discount,
    DiscountRate,
    /// An amount or a rate, of the line or of the order.
    SomeDiscount,
    /// Of anything.
    Id,
    /// Of anything.
    Name,
}

/// Each meaning's names, likeliest first. `a|b+c|d` stands for `ac`, `ad`, `bc` and `bd`.
const NAMES: [(Meaning, &str); 23] = [
    (
        Meaning::Basket,
        "basket|receipt|transaction|invoice|order|ticket|bill|cart|trans|txn|trx|tx|sale|sales|\
         salesorder|purchase|check|bon|beleg|session|visit|document|doc+id|no|number|num|nr|key|code|ref \
         basket|receipt|transaction|invoice|order|ticket|bill|cart|txn|tid|bon|beleg|session \
         bon|beleg|rechnungs|bestell|auftrags|kassenbon+nummer|nr \
         commande|facture|pedido|factura|ordine|scontrino|rechnung|bestellung+|id|no",
    ),
    (
        Meaning::ItemId,
        "product|prod|article+id|code|key|no|number|num|nr|ref stock+code|id|no \
         |product|item|lineitem|variant+sku sku+id|code|no|number item+id|code|key \
         upc|ean|gtin|barcode|plu|asin|isbn artikel|produkt+nummer|nr|id item+no|number|num|nr|nbr",
    ),
    (
        Meaning::Item,
        "item|product|article|artikel|produkt|produit|producto|produto|articulo|prodotto",
    ),
    (
        Meaning::ItemName,
        "product|item|lineitem|article|sku|orderitem|prod+name|title|description|desc|detail \
         description|desc|bezeichnung|designation|désignation|descripcion|descripción|title \
         artikel|produkt+name|bezeichnung",
    ),
    (Meaning::Items, "items|products|itemlist|itemset|articles|groceries|basketitems|productlist"),
    (
        Meaning::Category,
        "|product|item|prod+subcategory|subclass|subcat|category|cat|department|dept|aisle+|name|desc|id|code \
         product|item+type|group|class|line|family commodity|subcommodity+|desc \
         kategorie|warengruppe|categorie|catégorie|categoria|categoría|rayon",
    ),
    (
        Meaning::Customer,
        "customer|cust|client|member|household|user|shopper|buyer|loyalty|loyaltycard|card+id|key|no|number|num|nr|code \
         customer|client|member|household|user|shopper|buyer|kunde|cliente kunden+nummer|nr|id \
         |customer|billing|buyer+email customer|client|buyer+name",
    ),
    (
        Meaning::Store,
        "store|shop|branch|outlet|location|till|register|filiale+|id|no|number|name|code",
    ),
    (
        Meaning::Time,
        "order|invoice|transaction|trans|tran|txn|receipt|sale|sales|purchase|bill|basket|+datetime|timestamp|date|dt \
         created|ordered|purchased|sold|processed+at|on|date datecreated|orderpurchasetimestamp|tdat \
         datum|fecha|data|bestelldatum|belegdatum|rechnungsdatum day paid+at|date \
         order|invoice|transaction|trans|sale|purchase|event|+time uhrzeit|zeit|heure|hora",
    ),
    (
        Meaning::Quantity,
        "|lineitem|item|product|order|sales|line|transaction|net+quantity|qty \
         quantity|qty|units+sold|ordered|purchased units|pieces|count|qnt \
         menge|anzahl|quantité|quantite|qté|cantidad|quantidade|quantità|aantal",
    ),
    (
        Meaning::UnitPrice,
        "unit|lineitem+price|sellingprice|saleprice|salesprice|retail price+perunit|each|peritem|unit \
         einzelpreis|stückpreis|prixunitaire|preciounitario|prezzounitario",
    ),
    (
        Meaning::Price,
        "|sale|sales|selling|item|product|net|retail|list+price preis|prix|precio|preço|preco|prezzo|prijs|rate",
    ),
    (
        Meaning::Revenue,
        "net+sales|revenue line|lineitem|item+total|amount|revenue|value|totalprice \
         |total|product|productnet+revenue|sales sales|sale+value|amount|amt \
         extended|ext+price|amount umsatz|turnover|gesamtpreis gross+sales|revenue line|item+subtotal",
    ),
    (
        Meaning::Total,
        "net+amount|total|value|amt total+|price|amount|value|amt|spent amount|amt|value|spend|subtotal|sum|net \
         betrag|summe|gesamt|montant|importe|valor",
    ),
    (
        Meaning::UnitCost,
        "unit+cost|costprice cost+perunit|each|peritem|price einkaufspreis|standardcost",
    ),
    (
        Meaning::Cost,
        "|item|product|purchase+cost cogs|costs|kosten|coût|cout|costo|coste|costofgoods|costofgoodssold",
    ),
    (Meaning::LineCost, "line|total|extended|totalproduct+cost|cogs cost+amount|total|value"),
    (
        Meaning::Profit,
        "|line|net|gross|total+profit margin|profit+amount|value gewinn|deckungsbeitrag",
    ),
    (Meaning::Discount, "lineitem|line|item+discount|discountamount discount+amount|amt|value"),
    (Meaning::DiscountRate, "discount+rate|pct|percent|percentage"),
    (Meaning::SomeDiscount, "discount|discounts|rabatt|remise|descuento"),
    (
        Meaning::Id,
        "id|index|row|rowid|rowno|no|nr|rid|recordid|unnamed0|indexlevel0|vin|vehicle|vehicleid",
    ),
    (Meaning::Name, "name"),
];

/// A column's name without case, spaces, punctuation, or a unit in brackets.
pub(crate) fn plain(name: &str) -> String {
    let name = folded(name).replace('#', "no").replace('%', "pct").replace("(pct)", "pct");
    let before_unit = name.split(['(', '[']).next().filter(|start| !start.is_empty());
    let name: String =
        before_unit.unwrap_or(&name).chars().filter(|c| c.is_alphanumeric()).collect();
    let without_currency =
        ["usd", "eur", "gbp", "chf"].iter().find_map(|code| name.strip_suffix(code));
    without_currency
        .filter(|rest| meaning(rest).is_some())
        .map_or_else(|| name.clone(), String::from)
}

/// What a [`plain`] name means, and its rank among the names of that meaning.
pub(crate) fn meaning(plain: &str) -> Option<(Meaning, usize)> {
    static MEANINGS: LazyLock<HashMap<String, (Meaning, usize)>> = LazyLock::new(|| {
        let mut meanings = HashMap::default();
        for (meaning, patterns) in NAMES {
            for pattern in patterns.split_whitespace() {
                let names = pattern.split('+').fold(vec![String::new()], |starts, ends| {
                    let join =
                        |start: &String| ends.split('|').map(|end| [start, end].concat()).collect();
                    starts.iter().flat_map::<Vec<_>, _>(join).collect()
                });
                for name in names {
                    let rank = meanings.len();
                    meanings.entry(name).or_insert((meaning, rank));
                }
            }
        }
        meanings
    });
    MEANINGS.get(plain).copied()
}

/// Whether a [`plain`] name is like `item3`, one of a row of places for items.
pub(crate) fn is_item_slot(plain: &str) -> bool {
    let stem = plain.trim_end_matches(|c: char| c.is_ascii_digit());
    stem.len() < plain.len()
        && matches!(meaning(stem), Some((Meaning::Item | Meaning::ItemId | Meaning::Items, _)))
}
