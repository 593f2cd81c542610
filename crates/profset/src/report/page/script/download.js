// A whole table as a CSV file, with the separators and guards of profset's own CSV.

/** @param {string} text */
function csvText(text) {
  const guarded = /^'*[=+\-@\t\r]/.test(text) ? `'${text}` : text;
  return /[,"\n\r;\t]/.test(guarded) ? `"${guarded.replaceAll('"', '""')}"` : guarded;
}

/**
 * The heading and cells of a column, followed by those of its products' ids if they have names.
 * @param {Column} column
 * @returns {string[][]}
 */
function csvColumns(column) {
  const { label, kind, values } = column;
  if (holdsNumbers(column)) return [[csvText(label), ...values.map((cell) => `${cell ?? ""}`)]];
  if (kind === "text")
    return [[label, ...values.map((_, row) => cellText(column, row))].map(csvText)];

  const { ids, names } = data.products;
  const escaped = (/** @type {string} */ text) =>
    kind === "product" ? text : text.replace(/[\\|]/g, "\\$&");
  /** @param {(product: number) => string} word */
  const cells = (word) => values.map((cell) => productsOf(cell).map(word).map(escaped).join("|"));
  const byName = cells((product) => textAt(names[product]) || ids[product]);
  const byId = cells((product) => ids[product]);
  const named = byName.some((text, row) => text !== byId[row]);
  const columns = [[label, ...byName], ...(named ? [[`${label} (id)`, ...byId]] : [])];
  return columns.map((texts) => texts.map(csvText));
}

/** @param {Table} table */
function download(table) {
  const columns = table.columns.flatMap(csvColumns);
  const lines = columns[0].map((_, line) => `${columns.map((cells) => cells[line]).join(",")}\r\n`);
  // The byte order mark tells Excel that the text is UTF-8.
  const href = URL.createObjectURL(new Blob(["\ufeff", lines.join("")], { type: "text/csv" }));
  element("a", { href, download: `${table.id}.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
