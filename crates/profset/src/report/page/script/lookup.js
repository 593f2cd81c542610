// Everything that the report says about one product.

const SUGGESTIONS = 8;
const LOOKED_THROUGH = ["rules", "instead", "bundles", "later", "combinations", "selection"];

/** A product's row in the table of products or of categories. @param {number} product */
function ownRow(product) {
  for (const table of [tables.get("products"), tables.get("categories")]) {
    const row = table ? numbers(table, "item").indexOf(product) : -1;
    if (table && row >= 0) return { table, row };
  }
  return null;
}

/** The entry that stands for a product's category, where patterns are among categories. @param {number} product */
function categoryEntry(product) {
  const [categories, name] = [tables.get("categories"), textAt(data.products.categories[product])];
  return (
    categories && numbers(categories, "item").find((entry) => data.products.ids[entry] === name)
  );
}

/** @param {number} product */
function showProduct(product) {
  const own = ownRow(product);
  const category = categoryEntry(product);
  /** @type {Node[]} */
  const parts = [element("h3", { tabindex: "-1" }, productLabel(product))];
  if (own) {
    const facts = rowFacts(own.table, own.row);
    facts.firstChild?.remove();
    parts.push(facts);
  }
  const without = [];
  for (const table of LOOKED_THROUGH.flatMap((id) => tables.get(id) ?? [])) {
    const rows = rowsOf(table).filter((row) =>
      productsIn(table, row).some((held) => held === product || held === category),
    );
    const own = rows.some((row) => productsIn(table, row).includes(product));
    const title = own ? table.title : `${table.title}, for its category`;
    if (rows.length) parts.push(element("h4", {}, title), ...tableView(table, rows).parts);
    else without.push(`“${table.title}”`);
  }
  if (without.length) {
    const lists = new Intl.ListFormat("en-GB", { type: "disjunction" }).format(without);
    parts.push(element("p", { class: "aside" }, `It does not appear in ${lists}.`));
  }
  document.getElementById("found")?.replaceChildren(...parts);
}

/** Opens a product from anywhere on the page. @param {number} product */
function lookUp(product) {
  showProduct(product);
  // An entry in the history lets the back button return to the table.
  location.hash = "";
  location.hash = "look-up";
  document.getElementById("found")?.querySelector("h3")?.focus({ preventScroll: true });
}

/** @param {HTMLElement} place @param {number} first The product that is open at the start. */
function showLookUp(place, first) {
  const label = element("label", { for: "wanted" }, "Name, id or category");
  const search = element("input", { id: "wanted", type: "search", autocomplete: "off" });
  const choices = element("div", { class: "choices", role: "status" });
  /** @type {string[] | undefined} */
  let words;
  let found = /** @type {number[]} */ ([]);
  const choice = (/** @type {number} */ product) => {
    const button = element("button", { type: "button" }, productLabel(product));
    button.addEventListener("click", () => showProduct(product));
    return button;
  };
  search.addEventListener("input", () => {
    words ??= data.products.ids.map((_, product) => searchable(productWords(product)));
    const [typed, matches] = [searchable(search.value.trim()), matcher(search.value)];
    found = typed ? words.flatMap((text, product) => (matches(text) ? [product] : [])) : [];
    const exact = found.filter((product) =>
      [productLabel(product), data.products.ids[product]].some((own) => searchable(own) === typed),
    );
    found = [...new Set([...exact, ...found.slice(0, SUGGESTIONS)])].slice(0, SUGGESTIONS);
    choices.replaceChildren(...found.map(choice));
    if (found.length) showProduct(found[0]);
    else if (typed) choices.append("No product matches.");
  });
  place.append(label, search, choices, element("div", { id: "found" }));
  showProduct(first);
}
