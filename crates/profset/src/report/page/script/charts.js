// What all charts share. The colours are Okabe and Ito's, which colour-blind readers can tell apart.

const [BLUE, SKY, ORANGE, GREEN, PINK] = ["#0072b2", "#56b4e9", "#d55e00", "#009e73", "#cc79a7"];
const [INK, MUTED, RULE] = ["#1d2733", "#55616e", "#e3e6ea"];
const NARROW = 560;

/** @param {Drawn["legend"]} entries */
function legend(entries) {
  const entry = (/** @type {Drawn["legend"][0]} */ [colour, shape, meaning]) => {
    const mark = element("i", { class: shape });
    mark.style.background = colour;
    return element("li", {}, mark, meaning);
  };
  return element("ul", { class: "legend" }, ...entries.map(entry));
}

/** A tooltip made of nodes: ECharts would read a string as markup. @param {(mark: any) => HTMLElement} content */
const tooltip = (content) => ({ confine: true, formatter: content, className: "tooltip" });

/** @param {Table} table */
const rowTooltip = (table) => tooltip((mark) => rowFacts(table, mark.data.row));

/** @param {string} name @param {(value: number) => string} formatter */
const valueAxis = (name, formatter) => ({
  type: /** @type {const} */ ("value"),
  name,
  nameLocation: /** @type {const} */ ("middle"),
  nameGap: 30,
  nameTextStyle: { color: MUTED, fontSize: 13 },
  axisLabel: { color: MUTED, formatter, hideOverlap: true },
  axisLine: { show: false },
  axisTick: { show: false },
  splitLine: { lineStyle: { color: RULE } },
});

/** @param {{xAxis?: number, yAxis?: number, name?: string}[]} lines */
const markLines = (lines) => ({
  silent: true,
  symbol: "none",
  precision: 6,
  lineStyle: { color: INK, type: /** @type {const} */ ("dashed") },
  label: { color: INK, formatter: "{b}" },
  data: /** @type {any[]} */ (lines),
});

/** Products down the side of a bar chart. @param {number[]} products @param {number} width */
const productAxis = (products, width) => ({
  type: /** @type {const} */ ("category"),
  inverse: true,
  data: products.map(productLabel),
  axisLine: { lineStyle: { color: MUTED } },
  axisTick: { show: false },
  axisLabel: { color: INK, interval: 0, width, overflow: /** @type {const} */ ("truncate") },
});

/** Room for the names of some products. @param {number[]} products @param {number} width */
function nameRoom(products, width) {
  const longest = Math.max(...products.map((product) => productLabel(product).length));
  return Math.round(Math.min(longest * 7.6 + 4, width * 0.32));
}

/** @param {HTMLElement} place @param {Table} table @param {Drawing} drawing */
function showChart(place, table, drawing) {
  const description = `A chart of figures from the table “${table.title}”`;
  const canvas = element("div", { role: "img", "aria-label": description });
  const key = element("div");
  place.append(key, canvas);
  const marks = JSON.parse(place.dataset.marks ?? "{}");
  const textStyle = { fontFamily: getComputedStyle(place).fontFamily };
  const chart = echarts.init(canvas, null, { renderer: "svg", width: 1, height: 1 });
  let drawnAt = 0;
  const draw = () => {
    const width = place.clientWidth;
    if (width === drawnAt || width === 0) return;
    drawnAt = width;
    const drawn = drawing(table, width, marks);
    key.replaceChildren(legend(drawn.legend));
    chart.resize({ width, height: drawn.height });
    chart.setOption({ animation: false, textStyle, ...drawn.option }, true);
    // With a view box the picture shrinks to fit a printed page.
    canvas.querySelector("svg")?.setAttribute("viewBox", `0 0 ${width} ${drawn.height}`);
  };
  draw();
  addEventListener("resize", draw);
}
