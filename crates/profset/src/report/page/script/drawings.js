// The bar, quadrant and line charts.

const BARS = 20;
const BAR_HEIGHT = 25;

/** The most-bought products' own earnings beside those of their baskets. @type {Drawing} */
function drawProducts(table, width) {
  const rows = rowsOf(table).slice(0, BARS);
  const products = rows.map((row) => numbers(table, "item")[row]);
  const names = nameRoom(products, width);
  const panel = (width - names - 52) / 2;
  const keys = columnOf(table, "basket_utility") ? ["utility", "basket_utility"] : ["count"];
  const losses = keys.some((key) => rows.some((row) => numbers(table, key)[row] < 0));
  const bar = (
    /** @type {number} */ value,
    /** @type {number} */ row,
    /** @type {number} */ side,
  ) => ({
    value,
    row,
    itemStyle: { color: value < 0 ? ORANGE : [BLUE, SKY][side] },
  });
  return {
    height: rows.length * BAR_HEIGHT + 56,
    legend: losses ? [[ORANGE, "square", "Sold at a loss"]] : [],
    option: {
      tooltip: rowTooltip(table),
      grid: keys.map((_, side) => ({
        left: names + 10 + side * (panel + 26),
        width: (panel * 2) / keys.length,
        top: 50,
        bottom: 4,
        outerBoundsMode: "none",
      })),
      xAxis: keys.map((key, side) => ({
        ...valueAxis(
          columnOf(table, key)?.label ?? "",
          key === "count" ? compact.format : shortAmount,
        ),
        gridIndex: side,
        position: "top",
        splitNumber: width < NARROW ? 2 : 4,
      })),
      yAxis: keys.map((_, side) => {
        const axis = productAxis(products, names);
        return { ...axis, gridIndex: side, axisLabel: { ...axis.axisLabel, show: side === 0 } };
      }),
      series: keys.map((key, side) => ({
        type: "bar",
        xAxisIndex: side,
        yAxisIndex: side,
        barWidth: 14,
        data: rows.map((row) => bar(numbers(table, key)[row], row, side)),
      })),
    },
  };
}

/** What the best picks earn alone and with the other picks. @type {Drawing} */
function drawSelection(table, width) {
  const rows = rowsOf(table).slice(0, BARS);
  const products = rows.map((row) => numbers(table, "item")[row]);
  const names = nameRoom(products, width);
  const parts = [
    ["own", BLUE],
    ["cross", SKY],
  ];
  return {
    height: rows.length * BAR_HEIGHT + 36,
    legend: parts.map(([key, colour]) => [colour, "square", columnOf(table, key)?.label ?? ""]),
    option: {
      tooltip: rowTooltip(table),
      grid: { left: names + 10, right: 20, top: 30, bottom: 4, outerBoundsMode: "none" },
      xAxis: { ...valueAxis("", shortAmount), position: "top" },
      yAxis: productAxis(products, names),
      series: parts.map(([key, color]) => ({
        type: "bar",
        stack: "total",
        color,
        barWidth: 14,
        data: rows.map((row) => ({ value: numbers(table, key)[row], row })),
      })),
    },
  };
}

const POINTS_A_CLASS = 400;
const NAMED_A_CLASS = 3;

/** Amounts span many sizes and both signs, so each step of an axis is ten times the last. */
const squeezed = (/** @type {number} */ value) =>
  Math.sign(value) * Math.log10(Math.max(1, Math.abs(value)));
const stretched = (/** @type {number} */ step) => Math.sign(step) * 10 ** Math.abs(step);

/** The four stock classes, with a line at each threshold. @type {Drawing} */
function drawClasses(table, width, marks) {
  const [counts, utilities, classes] = ["count", "utility", "class"].map((key) =>
    numbers(table, key),
  );
  const [x, y] = [squeezed(marks.count), squeezed(marks.utility)];
  const byUtility = rowsOf(table).sort((a, b) => utilities[b] - utilities[a]);
  const corners = [
    { high: true, often: true, color: BLUE, symbol: "circle" },
    { high: true, often: false, color: GREEN, symbol: "diamond" },
    { high: false, often: true, color: ORANGE, symbol: "triangle" },
    { high: false, often: false, color: PINK, symbol: "rect" },
  ].map((corner) => ({
    ...corner,
    rows: byUtility.filter(
      (row) =>
        utilities[row] >= marks.utility === corner.high &&
        counts[row] >= marks.count === corner.often,
    ),
  }));
  const filled = corners.filter(({ rows }) => rows.length);
  const point = (/** @type {number} */ row, /** @type {number} */ place) => ({
    value: [squeezed(counts[row]), squeezed(utilities[row])],
    row,
    label: { show: place < NAMED_A_CLASS && width >= NARROW },
  });
  /** An even spread of a class, after its first few. @param {number[]} rows */
  const spread = (rows) => {
    const step = Math.ceil(rows.length / POINTS_A_CLASS);
    return rows.filter((_, place) => place < POINTS_A_CLASS / 4 || place % step === 0);
  };
  /** @param {string} name @param {(value: number) => string} format @param {number} mark */
  const axis = (name, format, mark) => ({
    ...valueAxis(name, (step) => format(stretched(step))),
    interval: 1,
    min: (/** @type {{min: number}} */ { min }) => Math.floor(Math.min(min, mark)),
    max: (/** @type {{max: number}} */ { max }) => Math.ceil(Math.max(max, mark)),
  });
  const utility = columnOf(table, "utility")?.label ?? "";
  return {
    height: Math.min(480, width * 1.1),
    legend: filled.map(({ color, symbol, rows }) => [color, symbol, textAt(classes[rows[0]])]),
    option: {
      tooltip: rowTooltip(table),
      grid: { left: 70, right: 20, top: 12, bottom: 48 },
      xAxis: axis("Baskets", compact.format, x),
      yAxis: { ...axis(utility, shortAmount, y), nameGap: 52 },
      series: filled.map(({ color, symbol, rows }, place) => ({
        type: "scatter",
        color,
        symbol,
        symbolSize: rows.length > POINTS_A_CLASS ? 6 : 9,
        itemStyle: { opacity: 0.7 },
        data: spread(rows).map(point),
        label: {
          position: "top",
          color: INK,
          opacity: 1,
          width: 150,
          overflow: "truncate",
          textBorderColor: "#fff",
          textBorderWidth: 3,
          formatter: (/** @type {any} */ mark) => cellText(table.columns[0], mark.data.row),
        },
        labelLayout: { hideOverlap: true },
        markLine: markLines(place ? [] : [{ xAxis: x }, { yAxis: y }]),
      })),
    },
  };
}

/** @param {{xAxis?: number, yAxis?: number, name?: string}[]} lines */
const markLines = (lines) => ({
  silent: true,
  symbol: "none",
  precision: 6,
  lineStyle: { color: INK, type: /** @type {const} */ ("dashed") },
  label: { color: INK, formatter: "{b}" },
  data: /** @type {any[]} */ (lines),
});

/** What a range earns, against its size. @type {Drawing} */
function drawCurve(table, width, marks) {
  const sizes = numbers(table, "size");
  const lines = [
    ["revenue", BLUE, "solid"],
    ["cost", ORANGE, "dotted"],
    ["margin", GREEN, "dashed"],
  ].filter(([key]) => columnOf(table, key));
  const label = (/** @type {string} */ key) => columnOf(table, key)?.label ?? "";
  return {
    height: Math.min(380, width),
    legend: lines.map(([key, colour, style]) => [colour, style, label(key)]),
    option: {
      tooltip: { ...tooltip(([mark]) => rowFacts(table, mark.dataIndex)), trigger: "axis" },
      grid: { left: 56, right: 24, top: 28, bottom: 48 },
      xAxis: { ...valueAxis(label("size"), compact.format), max: "dataMax", minInterval: 1 },
      yAxis: valueAxis("", shortAmount),
      series: lines.map(([key, color, style], place) => ({
        type: "line",
        color,
        showSymbol: false,
        lineStyle: { width: 2.5, type: /** @type {"solid"} */ (style) },
        data: numbers(table, key).map((value, row) => [sizes[row], value]),
        markLine: markLines(
          place ? [] : Object.entries(marks).map(([name, xAxis]) => ({ name, xAxis })),
        ),
      })),
    },
  };
}
