// The strongest links as small groups of products, each drawn in a ring of its own.

const GROUPS = 8;
const GROUP_SIZE = 6;
const LINKS_READ = 120;
const GROUP_WIDTH = 420;
const GROUP_HEIGHT = 165;

/**
 * Joins the products of the best rules into groups that are small enough to read.
 * @param {Table} table
 */
function linkedGroups(table) {
  /** @type {Set<number>[]} */
  let groups = [];
  /** @type {Map<string, {ends: number[], row: number}>} */
  const links = new Map();
  for (const row of rowsOf(table).slice(0, LINKS_READ)) {
    const products = productsIn(table, row);
    const met = groups.filter((group) => products.some((product) => group.has(product)));
    const joined = new Set([...met.flatMap((group) => [...group]), ...products]);
    if (joined.size > GROUP_SIZE || (!met.length && groups.length === GROUPS)) continue;
    groups = met.length
      ? groups.map((group) => (group === met[0] ? joined : group))
      : [...groups, joined];
    groups = groups.filter((group) => !met.includes(group));
    const last = products[products.length - 1];
    for (const product of products.slice(0, -1)) {
      const ends = [product, last].sort((a, b) => a - b);
      if (!links.has(ends.join())) links.set(ends.join(), { ends, row });
    }
  }
  return { groups, links: [...links.values()] };
}

/** @type {Drawing} */
function drawNetwork(table, width) {
  const { groups, links } = linkedGroups(table);
  const across = Math.max(1, Math.floor(width / GROUP_WIDTH));
  const height = Math.ceil(groups.length / across) * GROUP_HEIGHT;
  const figure = (/** @type {number} */ product, /** @type {string} */ key) => {
    const own = ownRow(product);
    return (own && numbers(own.table, key)[own.row]) ?? 0;
  };
  const products = groups.flatMap((group) => [...group]);
  const mostBought = Math.max(1, ...products.map((product) => figure(product, "count")));
  const radius = width < NARROW ? 40 : 62;
  const counts = numbers(table, "count");
  const strongest = Math.max(...links.map(({ row }) => counts[row]));

  const nodes = groups.flatMap((group, place) =>
    [...group].map((product, seat) => {
      // With no seat at the top or the bottom of the ring, every name has room at its side.
      const angle = (2 * Math.PI * (seat + 0.5)) / (group.size + (group.size % 2));
      const [x, y] = [-Math.sin(angle), -Math.cos(angle)];
      const loses = figure(product, "utility") < 0;
      return {
        id: `${product}`,
        value: [
          (((place % across) + 0.5) * width) / across + radius * x,
          (Math.floor(place / across) + 0.5) * GROUP_HEIGHT + 56 * y,
        ],
        symbol: loses ? "diamond" : "circle",
        symbolSize:
          (loses ? 1.2 : 1) * (10 + 20 * Math.sqrt(figure(product, "count") / mostBought)),
        itemStyle: { color: loses ? ORANGE : BLUE },
        label: { position: /** @type {"left" | "right"} */ (x < 0 ? "left" : "right") },
      };
    }),
  );
  const edges = links.map(({ ends, row }) => ({
    source: `${ends[0]}`,
    target: `${ends[1]}`,
    row,
    lineStyle: { width: 1 + (6 * counts[row]) / strongest },
  }));
  const describe = (/** @type {any} */ mark) => {
    const own =
      mark.dataType === "edge" ? { table, row: mark.data.row } : ownRow(Number(mark.data.id));
    return own ? rowFacts(own.table, own.row) : element("span");
  };
  /** @type {Drawn["legend"]} */
  const losses = nodes.some(({ symbol }) => symbol === "diamond")
    ? [[ORANGE, "diamond", "Sold at a loss"]]
    : [];
  return {
    height,
    legend: [
      [BLUE, "circle", "Larger: in more baskets"],
      ...losses,
      ["#aab4bf", "solid", "Thicker: bought together more often"],
    ],
    option: {
      tooltip: tooltip(describe),
      grid: { left: 0, right: 0, top: 0, bottom: 0, outerBoundsMode: "none" },
      xAxis: { show: false, min: 0, max: width },
      yAxis: { show: false, min: 0, max: height, inverse: true },
      series: {
        type: "graph",
        coordinateSystem: "cartesian2d",
        data: nodes,
        links: edges,
        lineStyle: { color: "#aab4bf", opacity: 0.8 },
        label: {
          show: true,
          color: INK,
          fontSize: 12,
          width: width / across / 2 - radius - 26,
          height: 42,
          lineHeight: 14,
          overflow: "break",
          lineOverflow: "truncate",
          textBorderColor: "#fff",
          textBorderWidth: 3,
          formatter: (/** @type {any} */ mark) => productLabel(Number(mark.data.id)),
        },
      },
    },
  };
}
