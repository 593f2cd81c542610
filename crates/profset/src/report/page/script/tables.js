// Tables that search, sort and grow on request.

const FIRST_ROWS = 10;
const MORE_ROWS = 40;
const collator = new Intl.Collator("en", { numeric: true, sensitivity: "base" });

/** A button that opens a product in the look-up. @param {number} product */
function productButton(product) {
  const button = element("button", { class: "product", type: "button" }, productLabel(product));
  button.addEventListener("click", () => lookUp(product));
  return button;
}

/** @param {Column} column @param {number} row */
function tableCell(column, row) {
  const cell = column.values[row];
  if (!holdsProducts(column)) {
    const loss = column.kind === "amount" && Number(cell) < 0 ? " loss" : "";
    return element(
      "td",
      holdsNumbers(column) ? { class: `number${loss}` } : {},
      cellText(column, row),
    );
  }
  const made = element("td", { class: "products" });
  for (const product of productsOf(cell)) {
    if (made.firstChild) made.append(element("span", { class: "join" }, " + "));
    made.append(productButton(product));
  }
  return made;
}

/** `rows` in a column's order, with empty cells last. @param {Column} column @param {number[]} rows @param {number} direction */
function sortedRows(column, rows, direction) {
  const { values } = column;
  const texts = holdsNumbers(column) ? null : values.map((_, row) => cellText(column, row));
  return rows.sort((a, b) => {
    if (values[a] === null || values[b] === null) {
      return Number(values[a] === null) - Number(values[b] === null);
    }
    const order = texts
      ? collator.compare(texts[a], texts[b])
      : Number(values[a]) - Number(values[b]);
    return direction * order || a - b;
  });
}

/** What a search looks through, for each row. @param {Table} table */
function rowWords(table) {
  const texts = table.columns.filter((column) => column.kind === "text");
  const words = (/** @type {number} */ row) => [
    ...productsIn(table, row).map(productWords),
    ...texts.map((column) => cellText(column, row)),
  ];
  return rowsOf(table).map((row) => searchable(words(row).join(" ")));
}

/**
 * Some rows of a table, with headings that sort them and a button for more.
 * @param {Table} table
 * @param {number[]} rows
 */
function tableView(table, rows) {
  const columns = table.columns.filter((column) => !column.hidden);
  const body = element("tbody");
  const status = element("span", { role: "status" });
  const more = element("button", { type: "button" }, "Show more");
  let shown = FIRST_ROWS;
  let wanted = (/** @type {number} */ _) => true;

  const draw = () => {
    const found = rows.filter(wanted);
    const line = (/** @type {number} */ row) =>
      element("tr", {}, ...columns.map((column) => tableCell(column, row)));
    body.replaceChildren(...found.slice(0, shown).map(line));
    const [some, all] = [shown, found.length].map((count) => formatted(count, "count"));
    more.hidden = found.length <= shown;
    if (!more.hidden) status.textContent = `The first ${some} of ${all} rows`;
    else status.textContent = found.length ? "" : "No row matches the search.";
  };
  more.addEventListener("click", () => {
    shown += MORE_ROWS;
    draw();
  });

  const headings = columns.map((column) => {
    const button = element("button", { type: "button" }, column.label);
    const heading = element("th", { scope: "col" }, button);
    heading.classList.toggle("number", holdsNumbers(column));
    button.addEventListener("click", () => {
      const before = heading.getAttribute("aria-sort");
      const descending = before ? before === "ascending" : holdsNumbers(column);
      for (const other of headings) other.removeAttribute("aria-sort");
      heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
      sortedRows(column, rows, descending ? -1 : 1);
      draw();
    });
    return heading;
  });
  draw();

  const head = element("thead", {}, element("tr", {}, ...headings));
  const grid = element("table", { "aria-label": table.title }, head, body);
  return {
    parts: [
      element("div", { class: "scroll" }, grid),
      element("p", { class: "more" }, status, more),
    ],
    /** @param {(row: number) => boolean} test */
    keep(test) {
      [wanted, shown] = [test, FIRST_ROWS];
      draw();
    },
  };
}

/** @param {HTMLElement} place @param {Table} table */
function showTable(place, table) {
  const rows = rowsOf(table);
  const view = tableView(table, rows);
  const tools = element("div", { class: "tools" });
  if (rows.length > FIRST_ROWS && !table.columns.every(holdsNumbers)) {
    const label = `Search: ${table.title}`;
    const search = element("input", { type: "search", placeholder: "Search", "aria-label": label });
    /** @type {string[] | undefined} */
    let words;
    search.addEventListener("input", () => {
      words ??= rowWords(table);
      const [known, matches] = [words, matcher(search.value)];
      view.keep((row) => matches(known[row]));
    });
    tools.append(search);
  }
  const label = `Download CSV: ${table.title}`;
  const save = element("button", { type: "button", "aria-label": label }, "Download CSV");
  save.addEventListener("click", () => download(table));
  tools.append(save);
  place.querySelector("header")?.append(tools);
  place.querySelector("header")?.after(...view.parts);
}
