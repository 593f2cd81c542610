"""Complete Journey as the selection and recommendation benchmarks use it."""

import pandas as pd

from measuring import data_folder


def cleaned_journey() -> pd.DataFrame:
    """The lines with their category, without fuel and lines that sold nothing."""
    folder = data_folder() / "shops" / "journey"
    lines = pd.read_parquet(folder / "transactions.parquet")
    lines = lines.merge(pd.read_parquet(folder / "products.parquet"), on="product_id")
    sold = (lines["quantity"] > 0) & (lines["sales_value"] > 0)
    goods = lines["product_category"].notna() & (lines["product_type"] != "GASOLINE-REG UNLEADED")
    ids = ["basket_id", "household_id", "product_id", "product_category"]
    return lines.loc[sold & goods, [*ids, "quantity", "sales_value", "transaction_timestamp"]]
