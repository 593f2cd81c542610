"""Times one miner on one workload, in this process, and prints the seconds and the rows.

    python miners.py MINER FILE COMMAND [OPTION VALUE]...

Each miner gets its input as it likes it best, made before the clock starts. profset gets lists.
"""

import gc
import sys
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

Options = dict[str, Any]
#: Mines, and gives something with a length.
Job = Callable[[], Any]


def numbers(line: str) -> list[int]:
    return [int(word) for word in line.split()]


def profset_job(lines: list[str], command: str, options: Options) -> Job:
    import profset

    baskets = [numbers(line) for line in lines]
    return lambda: getattr(profset.read(baskets), command)(**options)


def pyfim_job(algorithm: str) -> Callable[[list[str], str, Options], Job]:
    def job(lines: list[str], command: str, options: Options) -> Job:
        import fim

        baskets = [numbers(line) for line in lines]
        settings: Options = {"supp": -options["min_count"]}
        if "max_len" in options:
            settings["zmax"] = options["max_len"]
        if command == "rules":
            percent = 100 * options.get("min_confidence", 0)
            settings |= {"target": "r", "mode": "o", "zmin": 2, "conf": percent}
        else:
            targets = {"all": "s", "closed": "c", "maximal": "m"}
            settings |= {"target": targets[options.get("kind", "all")], "zmin": 1}
        return lambda: getattr(fim, algorithm)(baskets, **settings)

    return job


def rusket_job(lines: list[str], command: str, options: Options) -> Job:
    import numpy as np
    import pandas  # noqa: F401  (rusket would import it on the clock)
    import pyarrow  # noqa: F401
    import rusket
    from scipy.sparse import csr_matrix

    if command == "utility":
        fields = [line.split(":") for line in lines]
        items = [numbers(field[0]) for field in fields]
        utilities = [[float(u) for u in field[2].split()] for field in fields]
        return lambda: rusket.hupm(items, utilities, options["min_utility"])
    if command == "sequences":
        sequences = [[item for item in numbers(line) if item >= 0] for line in lines]
        return lambda: rusket.prefixspan(sequences, options["min_count"])

    baskets = [numbers(line) for line in lines]
    columns = np.concatenate([np.array(basket, dtype=np.int32) for basket in baskets])
    starts = np.cumsum([0] + [len(basket) for basket in baskets])
    matrix = csr_matrix((np.ones(len(columns), dtype=bool), columns, starts))
    support = (options["min_count"] - 0.5) / len(baskets)

    def mine() -> Any:
        found = rusket.mine(matrix, min_support=support, method="fpgrowth", use_colnames=False)
        if command == "itemsets":
            return found
        return rusket.association_rules(
            found,
            num_itemsets=len(baskets),
            min_threshold=options["min_confidence"] - 1e-9,
            return_metrics=["support", "confidence", "lift"],
        )

    return mine


def fastapriori_job(lines: list[str], _command: str, options: Options) -> Job:
    import pandas as pd
    from fastapriori import find_associations

    pairs = [(basket, item) for basket, line in enumerate(lines) for item in numbers(line)]
    frame = pd.DataFrame(pairs, columns=["t", "i"])
    support = (options["min_count"] - 0.5) / len(lines)
    settings = {"min_confidence": 0, "min_conviction": None, "sorted_by": None}
    return lambda: find_associations(frame, "t", "i", k=2, min_support=support, **settings)


JOBS = {
    "profset": profset_job,
    "pyfim-eclat": pyfim_job("eclat"),
    "pyfim-fpgrowth": pyfim_job("fpgrowth"),
    "rusket": rusket_job,
    "fastapriori": fastapriori_job,
}


def keywords(words: list[str]) -> Options:
    """`--min-count 5` as `{"min_count": 5}`."""

    def value(text: str) -> int | float | str:
        return int(text) if text.isdigit() else float(text) if text[0].isdigit() else text

    pairs = zip(words[::2], words[1::2], strict=True)
    return {name.removeprefix("--").replace("-", "_"): value(text) for name, text in pairs}


def main() -> None:
    miner, path, command, *words = sys.argv[1:]
    warnings.simplefilter("ignore")
    job = JOBS[miner](Path(path).read_text().splitlines(), command, keywords(words))
    # A collection while millions of tuples are made would slow the peers unfairly.
    gc.disable()
    start = time.perf_counter()
    result = job()
    print(time.perf_counter() - start, len(result))


if __name__ == "__main__":
    main()
