// Fills each place that the page marks. Tables come first, so that they answer while charts are drawn.

/** @type {Record<string, Drawing>} */
const DRAWINGS = {
  products: drawProducts,
  network: drawNetwork,
  classes: drawClasses,
  selection: drawSelection,
  curve: drawCurve,
};

async function fillPage() {
  /** @param {string} selector */
  const places = (selector) => [
    .../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(selector)),
  ];
  /** @param {HTMLElement} place */
  const tableFor = (place) => /** @type {Table} */ (tables.get(place.dataset.table ?? ""));

  for (const place of places(".table")) showTable(place, tableFor(place));
  const rules = tables.get("rules");
  for (const place of places(".look-up")) showLookUp(place, rules ? productsIn(rules, 0)[0] : 0);
  for (const place of places(".chart")) {
    await new Promise((resume) => setTimeout(resume));
    const kind = place.dataset.chart ?? "";
    if (kind === "matrix") showMatrix(place, tableFor(place));
    else showChart(place, tableFor(place), DRAWINGS[kind]);
  }
  document.body.dataset.ready = "";
}

fillPage();
