"""Prints the hit rate at 10 on three shops, and the time that Python waits for one cart."""

import statistics
import time
from collections.abc import Iterator

import profset
from journey import cleaned_journey
from measuring import data_folder, print_header, print_row

CARTS = 1000


def shops() -> Iterator[tuple[str, profset.Shop]]:
    folder = data_folder() / "shops"
    ta_feng = folder / "ta_feng.csv.gz"
    yield "Ta-Feng", profset.read(ta_feng, quantity="AMOUNT", revenue="SALES_PRICE", cost="ASSET")
    yield "Journey, cleaned", profset.read(cleaned_journey())
    yield "Online Retail", profset.read(folder / "online_retail.csv.gz", returns="ignore")


def seconds_for(shop: profset.Shop, cart: list[str | int]) -> float:
    start = time.perf_counter()
    shop.recommend(cart=cart)
    return time.perf_counter() - start


def main() -> None:
    print_header("Data", "Hit rate", "Most popular", "First cart s", "Median ms", "99% ms")
    for name, shop in shops():
        summary = shop.recommend(evaluate=True).summary
        items = shop.items(sort="count", top=CARTS).to_polars()["item"].to_list()
        first = seconds_for(shop, items[:1])
        later = [1000 * seconds_for(shop, items[at : at + 1 + at % 20]) for at in range(CARTS)]
        print_row(
            name,
            f"{summary['hit_rate']:.1%}",
            f"{summary['popular_hit_rate']:.1%}",
            f"{first:.2f}",
            f"{statistics.median(later):.2f}",
            f"{statistics.quantiles(later, n=100)[-1]:.2f}",
        )


if __name__ == "__main__":
    main()
