// Categories against categories, as a table whose colours only repeat its numbers.

/** @param {number} lift */
function matrixShade(lift) {
  const strength = Math.min(1, Math.abs(Math.log2(lift)) / 1.6);
  const [red, green, blue] = lift >= 1 ? [86, 160, 211] : [240, 160, 80];
  return `rgb(${red} ${green} ${blue} / ${strength.toFixed(2)})`;
}

/** @param {HTMLElement} place @param {Table} table */
function showMatrix(place, table) {
  const [first, second, lifts] = ["first", "second", "adjusted_lift"].map((key) =>
    numbers(table, key),
  );
  const categories = [...new Set([...first, ...second])];
  categories.sort((a, b) => collator.compare(productLabel(a), productLabel(b)));
  const cell = (/** @type {number} */ a, /** @type {number} */ b) => {
    const row = first.findIndex(
      (one, at) => (one === a && second[at] === b) || (one === b && second[at] === a),
    );
    if (row < 0 || lifts[row] === null) return element("td", {}, a === b ? "" : "·");
    const made = element("td", { title: `${productLabel(a)} + ${productLabel(b)}` });
    made.append(lifts[row].toFixed(lifts[row] < 9.95 ? 1 : 0));
    made.style.background = matrixShade(lifts[row]);
    return made;
  };
  const heading = (/** @type {string} */ scope) => (/** @type {number} */ category) =>
    element(
      "th",
      { scope },
      element("span", { title: productLabel(category) }, productLabel(category)),
    );
  const head = element("tr", {}, element("td"), ...categories.map(heading("col")));
  const lines = categories.map((a) =>
    element("tr", {}, heading("row")(a), ...categories.map((b) => cell(a, b))),
  );
  const grid = element(
    "table",
    { class: "matrix" },
    element("thead", {}, head),
    element("tbody", {}, ...lines),
  );
  place.append(
    legend([
      [matrixShade(3), "square", "Together more often than expected"],
      [matrixShade(1 / 3), "square", "Less often"],
    ]),
    element(
      "div",
      { class: "scroll", tabindex: "0", role: "group", "aria-label": table.title },
      grid,
    ),
  );
}
