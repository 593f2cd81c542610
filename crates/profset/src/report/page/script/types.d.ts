// The scripts of this folder share one scope; html.rs joins them and writes this data.

type Kind =
  "product" | "products" | "text" | "count" | "amount" | "share" | "change" | "times" | "exact";

/** Products and texts are places in `Data.products` and `Data.texts`. */
type Cell = null | number | number[];

interface Column {
  key: string;
  label: string;
  kind: Kind;
  /** Whether it is left to the download and the charts. */
  hidden: boolean;
  values: Cell[];
}

interface Table {
  id: string;
  title: string;
  columns: Column[];
}

interface Data {
  /** What stands before an amount of money. */
  currency: string;
  texts: string[];
  products: { ids: string[]; names: (number | null)[]; categories: (number | null)[] };
  tables: Table[];
}

type Option = import("echarts").EChartsOption;

/** Lays a chart out for a width in pixels. */
type Drawing = (table: Table, width: number, marks: Record<string, number>) => Drawn;

interface Drawn {
  option: Option;
  height: number;
  /** The colour, shape and meaning of each kind of mark. */
  legend: [string, string, string][];
}

declare const echarts: Pick<typeof import("echarts"), "init">;
