// The four stock classes, with a line at each threshold.

const POINTS_A_CLASS = 300;
const NAMED_A_CLASS = 2;

/**
 * An axis for figures of many sizes and both signs: even up to `knee`, logarithmic beyond.
 * @param {number[]} values
 * @param {number} threshold
 * @param {number} knee
 * @param {(value: number) => string} format
 */
function squeezedAxis(values, threshold, knee, format) {
  const place = (/** @type {number} */ value) => Math.asinh(value / knee);
  const low = place(values.reduce((a, b) => Math.min(a, b), Math.min(0, threshold)));
  const high = place(values.reduce((a, b) => Math.max(a, b), threshold));
  const margin = (high - low) * 0.05 || 1;
  const [min, max] = [low < 0 ? low - margin : 0, high + margin];
  const first = Math.floor(Math.log10(knee));
  const sizes = Array.from({ length: 16 }, (_, step) => 10 ** (first + step));
  const ticks = sizes.flatMap((size) => [size, 3 * size]).filter((size) => size >= knee / 2);
  const customValues = [0, ...ticks, ...ticks.map((size) => -size)]
    .map(place)
    .filter((tick) => min <= tick && tick <= max)
    .sort((a, b) => a - b);
  const plain = valueAxis("", (tick) => format(Math.sinh(tick) * knee));
  const axisLabel = { ...plain.axisLabel, customValues };
  const lines = {
    splitLine: { show: false },
    axisLine: { show: true, lineStyle: { color: RULE } },
  };
  return { place, axis: { ...plain, ...lines, min, max, axisLabel } };
}

/** The ends of a ranked class, and an even spread of the rest. @param {number[]} rows */
function thinned(rows) {
  const [step, ends] = [Math.ceil(rows.length / POINTS_A_CLASS), POINTS_A_CLASS / 10];
  return rows.filter((_, rank) => rank < ends || rank >= rows.length - ends || rank % step === 0);
}

/** @type {Drawing} */
function drawClasses(table, width, marks) {
  const [counts, utilities, classes] = ["count", "utility", "class"].map((key) =>
    numbers(table, key),
  );
  const x = squeezedAxis(counts, marks.count, Math.max(2, marks.count / 4), compact.format);
  const y = squeezedAxis(utilities, marks.utility, Math.abs(marks.utility) / 3 || 1, shortAmount);
  const ranked = rowsOf(table).sort((a, b) => utilities[b] - utilities[a]);
  const isHigh = (/** @type {number} */ row) => utilities[row] >= marks.utility;
  const isOften = (/** @type {number} */ row) => counts[row] >= marks.count;
  const corners = [
    { high: true, often: true, color: BLUE, symbol: "circle" },
    { high: true, often: false, color: GREEN, symbol: "diamond" },
    { high: false, often: true, color: ORANGE, symbol: "triangle" },
    { high: false, often: false, color: PINK, symbol: "rect" },
  ]
    .map((corner) => ({
      ...corner,
      rows: ranked.filter((row) => isHigh(row) === corner.high && isOften(row) === corner.often),
    }))
    .filter(({ rows }) => rows.length);
  const point = (/** @type {number} */ row, /** @type {number} */ rank) => ({
    value: [x.place(counts[row]), y.place(utilities[row])],
    row,
    label: { show: rank < NAMED_A_CLASS && isHigh(row) && width >= NARROW },
  });
  const thresholds = [{ xAxis: x.place(marks.count) }, { yAxis: y.place(marks.utility) }];
  return {
    height: Math.min(480, width * 1.1),
    legend: corners.map(({ color, symbol, rows }) => [color, symbol, textAt(classes[rows[0]])]),
    option: {
      tooltip: rowTooltip(table),
      grid: { left: 70, right: width < NARROW ? 12 : 60, top: 16, bottom: 48 },
      xAxis: { ...x.axis, name: "Baskets" },
      yAxis: { ...y.axis, name: columnOf(table, "utility")?.label, nameGap: 52 },
      series: corners.map(({ color, symbol, rows }, place) => ({
        type: "scatter",
        color,
        symbol,
        symbolSize: ranked.length > POINTS_A_CLASS ? 7 : 10,
        itemStyle: { opacity: 0.7 },
        data: thinned(rows).map(point),
        label: {
          position: "top",
          color: INK,
          opacity: 1,
          width: 170,
          overflow: "truncate",
          textBorderColor: "#fff",
          textBorderWidth: 3,
          formatter: (/** @type {any} */ mark) => cellText(table.columns[0], mark.data.row),
        },
        labelLayout: { hideOverlap: true },
        markLine: markLines(place ? [] : thresholds),
      })),
    },
  };
}
