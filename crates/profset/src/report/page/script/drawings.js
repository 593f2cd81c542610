// The bar and line charts.

const BARS = 20;
const BAR_HEIGHT = 25;

/** The most-bought products' own earnings beside those of their baskets. @type {Drawing} */
function drawProducts(table, width) {
  const rows = rowsOf(table).slice(0, BARS);
  const products = rows.map((row) => numbers(table, "item")[row]);
  const names = nameRoom(products, width);
  const panel = (width - names - 66) / 2;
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
    legend: losses ? [[ORANGE, "square", "A loss"]] : [],
    option: {
      tooltip: rowTooltip(table),
      grid: keys.map((_, side) => ({
        left: names + 10 + side * (panel + 40),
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
