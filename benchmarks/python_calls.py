"""What the Python layer costs: reading lists, and a call on a tiny shop."""

import gc
import gzip
import timeit
from collections.abc import Callable

import fim

import profset
from measuring import data_folder, print_header, print_row


def milliseconds(call: Callable[[], object], times: int) -> str:
    return f"{1000 * min(timeit.repeat(call, number=times, repeat=7)) / times:.3f}"


def main() -> None:
    with gzip.open(data_folder() / "bench" / "itemsets" / "retail.dat.gz", "rt") as file:
        retail = [[int(word) for word in line.split()] for line in file]
    named = [[f"item {item}" for item in basket] for basket in retail]
    five = [["a", "b"], ["a", "b", "c"], ["a", "c"], ["b", "c", "d"], ["a", "b"]]
    tiny = profset.read(five)
    gc.disable()
    print_header("Call", "ms")
    for name, call, times in [
        ("pyfim on retail at 88", lambda: fim.eclat(retail, supp=-88, zmin=1), 1),
        ("`read`, retail as lists of integers", lambda: profset.read(retail), 1),
        ("`read`, retail as lists of strings", lambda: profset.read(named), 1),
        ("`read`, five baskets", lambda: profset.read(five), 200),
        ("`rules(min_count=2)`, five baskets", lambda: tiny.rules(min_count=2), 200),
        ("`rules()`, five baskets", tiny.rules, 200),
        ("`utility()`, five baskets", tiny.utility, 200),
        ("`select(size=2)`, five baskets", lambda: tiny.select(size=2), 200),
    ]:
        print_row(name, milliseconds(call, times))


if __name__ == "__main__":
    main()
