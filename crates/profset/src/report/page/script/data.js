// The report's data, and how its cells read.

/** @type {Data} */
const data = JSON.parse(document.getElementById("data")?.textContent ?? "");
const tables = new Map(data.tables.map((table) => [table.id, table]));

/**
 * The only way that anything reaches the page, so that text is never read as markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {(Node | string)[]} children
 */
function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** @param {Table} table */
const rowsOf = (table) => Array.from(table.columns[0].values.keys());

/** @param {Table} table @param {string} key */
const columnOf = (table, key) => table.columns.find((column) => column.key === key);

/** @param {Table} table @param {string} key */
const numbers = (table, key) => /** @type {number[]} */ (columnOf(table, key)?.values ?? []);

/** @param {Column} column */
const holdsProducts = ({ kind }) => kind === "product" || kind === "products";

/** @param {Column} column */
const holdsNumbers = (column) => column.kind !== "text" && !holdsProducts(column);

/** The products in a cell. @param {Cell} cell */
const productsOf = (cell) => [cell ?? []].flat();

/** Every product in a row. @param {Table} table @param {number} row */
const productsIn = (table, row) =>
  table.columns.filter(holdsProducts).flatMap(({ values }) => productsOf(values[row]));

/** @param {number | null} place */
const textAt = (place) => (place === null ? "" : data.texts[place]);

const namesakes = new Uint32Array(data.texts.length);
for (const name of data.products.names) if (name !== null) namesakes[name] += 1;

/** A product's name, with its id where the name alone would not tell which. @param {number} product */
function productLabel(product) {
  const [id, name] = [data.products.ids[product], data.products.names[product]];
  if (name === null) {
    const category = textAt(data.products.categories[product]);
    return /^\d+$/.test(id) && /\D/.test(category) ? `${id} (${category})` : id;
  }
  return namesakes[name] > 1 ? `${textAt(name)} (${id})` : textAt(name);
}

/** What a search for a product looks through. @param {number} product */
function productWords(product) {
  const { ids, names, categories } = data.products;
  return `${textAt(names[product])} ${ids[product]} ${textAt(categories[product])}`;
}

/** Text without letter case or accents. @param {string} text */
const searchable = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/** A test for searchable text that holds every word typed. @param {string} typed */
function matcher(typed) {
  const words = searchable(typed).split(/\s+/);
  return (/** @type {string} */ text) => words.every((word) => text.includes(word));
}

const withDecimals = [0, 1, 2].map(
  (digits) =>
    new Intl.NumberFormat("en", { minimumFractionDigits: digits, maximumFractionDigits: digits }),
);
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

/** @param {number} value @param {Intl.NumberFormat} format */
function signed(value, format, sign = "") {
  const digits = format.format(Math.abs(value));
  return `${value < 0 && /[1-9]/.test(digits) ? "−" : ""}${sign}${digits}`;
}

/** @param {number} value */
const shortAmount = (value) => signed(value, compact, data.currency);

/** @param {number} value @param {Kind} kind */
function formatted(value, kind) {
  const size = Math.abs(value);
  switch (kind) {
    case "amount":
      return signed(value, withDecimals[size < 10 && size % 1 ? 2 : 0], data.currency);
    case "exact":
      return signed(value, withDecimals[2], data.currency);
    case "share":
      return `${signed(value * 100, withDecimals[size < 0.0995 ? 1 : 0])}%`;
    case "change":
      return `${value >= 0.0005 ? "+" : ""}${signed(value * 100, withDecimals[1])}%`;
    case "times":
      return `${signed(value, withDecimals[size < 1 ? 2 : size < 100 ? 1 : 0])}×`;
    default:
      return signed(value, withDecimals[size < 10 && size % 1 ? 1 : 0]);
  }
}

/** A cell as a person reads it. @param {Column} column @param {number} row */
function cellText(column, row) {
  const cell = column.values[row];
  if (holdsProducts(column)) return productsOf(cell).map(productLabel).join(" + ");
  if (typeof cell !== "number") return "";
  return column.kind === "text" ? textAt(cell) : formatted(cell, column.kind);
}

/** A row's shown cells, each with its heading. @param {Table} table @param {number} row */
function rowFacts(table, row) {
  const facts = table.columns.filter(({ hidden, values }) => !hidden && values[row] !== null);
  const fact = (/** @type {Column} */ column) =>
    element("div", {}, element("dt", {}, column.label), element("dd", {}, cellText(column, row)));
  return element("dl", { class: "facts" }, ...facts.map(fact));
}
