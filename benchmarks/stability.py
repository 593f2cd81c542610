"""Repeats the stability experiment of Shao, Yin, Liu and Cao (2015).

The baskets are shuffled and cut into growing tenths. For each ranking it prints how many of the
top 100 patterns of one part are also in the top 100 of the next.
"""

import argparse
import csv
import gzip
import json
import random
import statistics
import tempfile
from collections import defaultdict
from itertools import pairwise
from pathlib import Path

from measuring import data_folder, print_header, print_row, run

TOP = 100
PARTS = 10


def retail_synth() -> list[str]:
    """One SPMF line for each basket."""
    with gzip.open(data_folder() / "bench/utility/retail_synth.txt.gz", "rt") as file:
        return list(file)


def ta_feng() -> list[str]:
    """One SPMF line for each customer's day, with profit as utility."""
    baskets: dict[tuple[str, str], dict[int, int]] = defaultdict(lambda: defaultdict(int))
    with gzip.open(data_folder() / "shops/ta_feng.csv.gz", "rt", encoding="utf-8-sig") as file:
        for line in csv.DictReader(file):
            basket = baskets[line["CUSTOMER_ID"], line["TRANSACTION_DT"]]
            basket[int(line["PRODUCT_ID"])] += int(line["SALES_PRICE"]) - int(line["ASSET"])
    return [
        f"{' '.join(map(str, basket))}:{sum(basket.values())}:"
        f"{' '.join(map(str, basket.values()))}\n"
        for basket in baskets.values()
    ]


def top_patterns(path: Path, command: str, *options: str) -> set[str]:
    done = run(["profset", command, path, *options, "--top", str(TOP), "--format", "json"])
    sides = ["items"] if command == "utility" else ["base", "addition"]
    return {str([row[side] for side in sides]) for row in json.loads(done.stdout)["rows"]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--min-support", default="0.1%", help="what makes a bundle frequent")
    parser.add_argument("--seed", type=int, default=1, help="shuffles the baskets")
    args = parser.parse_args()
    frequent = ["--min-support", args.min_support]
    rankings = {
        "quadratic mean": ["bundles", *frequent, "--mean", "quadratic"],
        "harmonic mean": ["bundles", *frequent, "--mean", "harmonic"],
        "plain utility": ["utility"],
        "plain utility, frequent, 2+ items": ["utility", *frequent, "--min-len", "2"],
    }
    print_header("Data", "Ranking", *(f"{n}→{n + 1}" for n in range(1, PARTS)), "Mean")
    for name, read in {"retail_synth": retail_synth, "Ta-Feng": ta_feng}.items():
        baskets = read()
        random.Random(args.seed).shuffle(baskets)
        tops = defaultdict(list)
        with tempfile.TemporaryDirectory() as scratch:
            path = Path(scratch) / "part.txt"
            for part in range(1, PARTS + 1):
                path.write_text("".join(baskets[: len(baskets) * part // PARTS]))
                for ranking, words in rankings.items():
                    tops[ranking].append(top_patterns(path, *words))
        for ranking, found in tops.items():
            shares = [len(a & b) / max(len(a), len(b), 1) for a, b in pairwise(found)]
            print_row(name, ranking, *(f"{s:.0%}" for s in [*shares, statistics.mean(shares)]))


if __name__ == "__main__":
    main()
