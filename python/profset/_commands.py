"""The typed calls. scripts/write_python_api.py writes this file from the Rust options."""

from collections.abc import Iterable, Mapping
from datetime import date, timedelta
from os import PathLike
from typing import Any, Generic, Literal, TypedDict, TypeVar

from profset import _native
from profset._shop import Keywords, ShopBase, read_shop, write_summarised
from profset._table import Table

Label = str | int
Path = str | PathLike[str]
Rows = TypeVar("Rows")


class Commands(Generic[Rows]):
    """The questions that one machine and a cluster both answer."""

    def _run(self, command: str, keywords: Keywords) -> Rows:
        raise NotImplementedError

    def items(
        self,
        *,
        min_support: float | str | None = None,
        min_count: int | None = None,
        min_customers: int | None = None,
        top: int | None = None,
        sort: Label | None = None,
        max_rows: int | None = None,
        threads: int | None = None,
    ) -> Rows:
        """What each product earns, alone and with its baskets.

        Args:
            min_support: Keep patterns in at least this share of the baskets, such as 0.01 or 1%.
            min_count: Keep patterns in at least this many baskets.
            min_customers: Keep patterns bought by at least this many different customers.
            top: Give only the best N rows; a short list has 100 unless told.
            sort: Put the best first by this column.
            max_rows: Refuse a result of more rows than this [default: 100000000].
            threads: Use this many threads; the result is the same.

        Example:
            >>> import profset
            >>> shop = profset.read("receipts.csv")
            >>> table = shop.items(sort='basket_utility', top=20)
        """
        return self._run("items", locals())

    def itemsets(
        self,
        *,
        min_support: float | str | None = None,
        min_count: int | None = None,
        min_customers: int | None = None,
        kind: Literal["all", "closed", "maximal"] | None = None,
        count_only: bool = False,
        min_len: int | None = None,
        max_len: int | None = None,
        containing: Label | Iterable[Label] | None = None,
        measures: str | Iterable[str] | None = None,
        top: int | None = None,
        sort: Label | None = None,
        max_rows: int | None = None,
        threads: int | None = None,
    ) -> Rows:
        """What is bought together.

        Args:
            min_support: Keep patterns in at least this share of the baskets, such as 0.01 or 1%.
            min_count: Keep patterns in at least this many baskets.
            min_customers: Keep patterns bought by at least this many different customers.
            kind: Which itemsets to keep [default: all].
            count_only: Give only the number of itemsets, however many there are.
            min_len: Keep patterns of at least this many items.
            max_len: Keep patterns of at most this many items.
            containing: Keep patterns that hold this item, by id or name; repeat it to require
                several.
            measures: Further columns: length, customers, utility.
            top: Give only the best N rows; a short list has 100 unless told.
            sort: Put the best first by this column.
            max_rows: Refuse a result of more rows than this [default: 100000000].
            threads: Use this many threads; the result is the same.

        Example:
            >>> import profset
            >>> shop = profset.read("receipts.csv")
            >>> table = shop.itemsets(min_support='1%', kind='closed')
        """
        return self._run("itemsets", locals())

    def rules(
        self,
        *,
        min_support: float | str | None = None,
        min_count: int | None = None,
        min_customers: int | None = None,
        min_confidence: float | str | None = None,
        min_lift: float | None = None,
        max_lift: float | None = None,
        instead: bool = False,
        antecedent: Label | Iterable[Label] | None = None,
        consequent: Label | Iterable[Label] | None = None,
        max_antecedent: int | None = None,
        max_consequent: int | None = None,
        sound: bool = False,
        non_redundant: bool = False,
        min_len: int | None = None,
        max_len: int | None = None,
        containing: Label | Iterable[Label] | None = None,
        measures: str | Iterable[str] | None = None,
        top: int | None = None,
        sort: Label | None = None,
        max_rows: int | None = None,
        threads: int | None = None,
    ) -> Rows:
        """What leads to what.

        Args:
            min_support: Keep patterns in at least this share of the baskets, such as 0.01 or 1%.
            min_count: Keep patterns in at least this many baskets.
            min_customers: Keep patterns bought by at least this many different customers.
            min_confidence: Keep rules that hold in at least this share of the antecedent's baskets
                [default: 0].
            min_lift: Keep rules with at least this plain lift.
            max_lift: Keep rules with at most this plain lift; below 1, the sides avoid each other.
            instead: List pairs that share significantly fewer baskets than chance would give them.
            antecedent: Keep rules whose antecedent holds this item; repeat it to require several.
            consequent: Keep rules whose consequent holds this item; repeat it to require several.
            max_antecedent: Keep rules with at most this many items in the antecedent.
            max_consequent: Keep rules with at most this many items in the consequent; a short list
                has 1 unless told.
            sound: Keep rules that chance, basket size and a few customers' habits cannot explain.
            non_redundant: Drop a rule if a smaller antecedent gives its consequent with as much
                confidence.
            min_len: Keep patterns of at least this many items.
            max_len: Keep patterns of at most this many items.
            containing: Keep patterns that hold this item, by id or name; repeat it to require
                several.
            measures: Further columns: count, support, confidence, lift, expected, adjusted_lift,
                excess, adjusted_p_value, confidence_without, antecedent_support,
                consequent_support, leverage, conviction, jaccard, cosine, kulczynski, zhang,
                certainty, odds_ratio, j_measure, implication_intensity, chi_squared, p_value,
                antecedent_only, consequent_only, neither, customers, utility, excess_utility,
                cells, all.
            top: Give only the best N rows; a short list has 100 unless told.
            sort: Put the best first by this column.
            max_rows: Refuse a result of more rows than this [default: 100000000].
            threads: Use this many threads; the result is the same.

        Example:
            >>> import profset
            >>> shop = profset.read("receipts.csv")
            >>> table = shop.rules()
            >>> table = shop.rules(min_count=30, min_confidence=0.5)
        """
        return self._run("rules", locals())

    def utility(
        self,
        *,
        min_utility: float | str | None = None,
        min_support: float | str | None = None,
        min_count: int | None = None,
        min_customers: int | None = None,
        kind: Literal["all", "closed"] | None = None,
        min_len: int | None = None,
        max_len: int | None = None,
        containing: Label | Iterable[Label] | None = None,
        measures: str | Iterable[str] | None = None,
        top: int | None = None,
        sort: Label | None = None,
        max_rows: int | None = None,
        threads: int | None = None,
    ) -> Rows:
        """Which combinations earn most.

        Args:
            min_utility: Keep itemsets that earn at least this: an amount, or a percentage of all
                positive utility.
            min_support: Keep patterns in at least this share of the baskets, such as 0.01 or 1%.
            min_count: Keep patterns in at least this many baskets.
            min_customers: Keep patterns bought by at least this many different customers.
            kind: Which itemsets to keep [default: all].
            min_len: Keep patterns of at least this many items.
            max_len: Keep patterns of at most this many items.
            containing: Keep patterns that hold this item, by id or name; repeat it to require
                several.
            measures: Further columns: support, length, customers.
            top: Give only the best N rows; a short list has 100 unless told.
            sort: Put the best first by this column.
            max_rows: Refuse a result of more rows than this [default: 100000000].
            threads: Use this many threads; the result is the same.

        Example:
            >>> import profset
            >>> shop = profset.read("receipts.csv")
            >>> table = shop.utility()
            >>> table = shop.utility(min_utility='0.5%')
        """
        return self._run("utility", locals())

    def bundles(
        self,
        *,
        min_utility: float | str | None = None,
        min_support: float | str | None = None,
        min_count: int | None = None,
        min_customers: int | None = None,
        mean: Literal["quadratic", "harmonic"] | None = None,
        min_len: int | None = None,
        max_len: int | None = None,
        containing: Label | Iterable[Label] | None = None,
        top: int | None = None,
        sort: Label | None = None,
        max_rows: int | None = None,
        threads: int | None = None,
    ) -> Rows:
        """What should be offered with what.

        Args:
            min_utility: Keep bundles that earn at least this: an amount, or a percentage of all
                positive utility.
            min_support: Keep patterns in at least this share of the baskets, such as 0.01 or 1%.
            min_count: Keep patterns in at least this many baskets.
            min_customers: Keep patterns bought by at least this many different customers.
            mean: How contribution and weight make the score [default: quadratic].
            min_len: Keep patterns of at least this many items.
            max_len: Keep patterns of at most this many items.
            containing: Keep patterns that hold this item, by id or name; repeat it to require
                several.
            top: Give only the best N rows; a short list has 100 unless told.
            sort: Put the best first by this column.
            max_rows: Refuse a result of more rows than this [default: 100000000].
            threads: Use this many threads; the result is the same.

        Example:
            >>> import profset
            >>> shop = profset.read("receipts.csv")
            >>> table = shop.bundles()
            >>> table = shop.bundles(min_count=30, mean='harmonic')
        """
        return self._run("bundles", locals())

    def classes(
        self,
        *,
        min_utility: float | str | None = None,
        min_support: float | str | None = None,
        min_count: int | None = None,
        min_customers: int | None = None,
        basis: Literal["total", "basket"] | None = None,
        in_class: str | Iterable[str] | None = None,
        max_rare_len: int | None = None,
        min_len: int | None = None,
        max_len: int | None = None,
        containing: Label | Iterable[Label] | None = None,
        top: int | None = None,
        sort: Label | None = None,
        max_rows: int | None = None,
        threads: int | None = None,
    ) -> Rows:
        """What is worth stocking deeply.

        Args:
            min_utility: High utility starts here: an amount, or a percentage of all positive
                utility [default: chosen].
            min_support: Keep patterns in at least this share of the baskets, such as 0.01 or 1%.
            min_count: Keep patterns in at least this many baskets.
            min_customers: Keep patterns bought by at least this many different customers.
            basis: What the utility threshold is compared with [default: total].
            in_class: Keep only this class; repeat it for several: HUHF, HULF, LUHF, LULF.
            max_rare_len: The most items in an itemset of the two rare classes [default: 2 for HULF,
                1 for LULF].
            min_len: Keep patterns of at least this many items.
            max_len: Keep patterns of at most this many items.
            containing: Keep patterns that hold this item, by id or name; repeat it to require
                several.
            top: Give only the best N rows; a short list has 100 unless told.
            sort: Put the best first by this column.
            max_rows: Refuse a result of more rows than this [default: 100000000].
            threads: Use this many threads; the result is the same.

        Example:
            >>> import profset
            >>> shop = profset.read("receipts.csv")
            >>> table = shop.classes()
            >>> table = shop.classes(min_utility=500, min_count=30, in_class=['HULF'])
        """
        return self._run("classes", locals())

    def customers(
        self,
        *,
        min_utility: float | str | None = None,
        min_support: float | str | None = None,
        min_count: int | None = None,
        min_customers: int | None = None,
        basis: Literal["total", "basket"] | None = None,
        in_class: str | Iterable[str] | None = None,
        max_rare_len: int | None = None,
        min_len: int | None = None,
        max_len: int | None = None,
        containing: Label | Iterable[Label] | None = None,
        rank_by: Literal["itemsets", "utility"] | None = None,
        top: int | None = None,
        sort: Label | None = None,
        max_rows: int | None = None,
        threads: int | None = None,
    ) -> Rows:
        """Who buys each stock class.

        Args:
            min_utility: High utility starts here: an amount, or a percentage of all positive
                utility [default: chosen].
            min_support: Keep patterns in at least this share of the baskets, such as 0.01 or 1%.
            min_count: Keep patterns in at least this many baskets.
            min_customers: Keep patterns bought by at least this many different customers.
            basis: What the utility threshold is compared with [default: total].
            in_class: Keep only this class; repeat it for several: HUHF, HULF, LUHF, LULF.
            max_rare_len: The most items in an itemset of the two rare classes [default: 2 for HULF,
                1 for LULF].
            min_len: Keep patterns of at least this many items.
            max_len: Keep patterns of at most this many items.
            containing: Keep patterns that hold this item, by id or name; repeat it to require
                several.
            rank_by: What puts a customer first; the other breaks ties [default: itemsets].
            top: Give only the best N rows; a short list has 100 unless told.
            sort: Put the best first by this column.
            max_rows: Refuse a result of more rows than this [default: 100000000].
            threads: Use this many threads; the result is the same.

        Example:
            >>> import profset
            >>> shop = profset.read("receipts.csv")
            >>> table = shop.customers()
            >>> table = shop.customers(in_class=['HULF'], top=500)
        """
        return self._run("customers", locals())

    def select(
        self,
        *,
        size: int | None = None,
        max_size: int | None = None,
        per_category: int | None = None,
        min_per_category: int | None = None,
        max_per_category: int | None = None,
        limits: Path | None = None,
        min_categories: int | None = None,
        max_categories: int | None = None,
        include: Label | Iterable[Label] | None = None,
        exclude: Label | Iterable[Label] | None = None,
        handling_cost: float | str | None = None,
        space: Label | None = None,
        max_space: float | None = None,
        min_support: float | str | None = None,
        min_count: int | None = None,
        min_customers: int | None = None,
        max_len: int | None = None,
        allocation: Literal["expected", "sampled", "whole-basket"] | None = None,
        seed: int | None = None,
        max_states: int | None = None,
        holdout: float | str | None = None,
        time_limit: float | None = None,
        work_limit: int | None = None,
        export: Path | None = None,
        timings: bool = False,
        top: int | None = None,
        sort: Label | None = None,
        max_rows: int | None = None,
        threads: int | None = None,
    ) -> Rows:
        """Which products go in the leaflet, the display or the range.

        Args:
            size: Pick exactly this many products.
            max_size: Pick at most this many products.
            per_category: Pick this many from each category, or all that it has.
            min_per_category: Pick at least this many from each category, or all that it has.
            max_per_category: Pick at most this many from each category.
            limits: A table of category, min and max, which overrides the three options above for
                those listed.
            min_categories: Pick from at least this many categories.
            max_categories: Pick from at most this many categories.
            include: Always pick this product, by id or name; repeat it for several.
            exclude: Never pick this product; repeat it for several.
            handling_cost: What carrying one product costs over the period of the data: an amount,
                or a column.
            space: The column with the shelf space that each product takes.
            max_space: The shelf space that the pick must fit.
            min_support: Keep patterns in at least this share of the baskets, such as 0.01 or 1%.
            min_count: Keep patterns in at least this many baskets.
            min_customers: Keep patterns bought by at least this many different customers.
            max_len: Credit only sets of at most this many products.
            allocation: How a basket's money reaches the sets in it [default: expected].
            seed: Another seed gives another draw with `allocation` sampled [default: 0].
            max_states: Allocate exactly every basket of up to this many states, however long that
                takes [default: 50000, or fewer where many baskets are that hard].
            holdout: Check the method on this last share of the baskets; 0 turns that off [default:
                25%].
            time_limit: Search for at most this long, then give the best pick so far and its gap
                [default: 30].
            work_limit: Search for this many million steps instead, which gives the same result on
                every run.
            export: Also write the model to this .lp file, for any mixed-integer solver.
            timings: Add the seconds that each stage took to the summary.
            top: Give only the best N rows; a short list has 100 unless told.
            sort: Put the best first by this column.
            max_rows: Refuse a result of more rows than this [default: 100000000].
            threads: Use this many threads; the result is the same.

        Example:
            >>> import profset
            >>> shop = profset.read("receipts.csv")
            >>> table = shop.select(size=20)
        """
        return self._run("select", locals())

    def curve(
        self,
        *,
        in_category: Label | None = None,
        handling_cost: float | str | None = None,
        min_support: float | str | None = None,
        min_count: int | None = None,
        min_customers: int | None = None,
        max_len: int | None = None,
        allocation: Literal["expected", "sampled", "whole-basket"] | None = None,
        seed: int | None = None,
        max_states: int | None = None,
        time_limit: float | None = None,
        work_limit: int | None = None,
        top: int | None = None,
        sort: Label | None = None,
        max_rows: int | None = None,
        threads: int | None = None,
    ) -> Rows:
        """How many products to carry.

        Args:
            in_category: Vary only this category's products, while the rest of the shop stays.
            handling_cost: What carrying one product costs over the period of the data: an amount,
                or a column.
            min_support: Keep patterns in at least this share of the baskets, such as 0.01 or 1%.
            min_count: Keep patterns in at least this many baskets.
            min_customers: Keep patterns bought by at least this many different customers.
            max_len: Credit only sets of at most this many products.
            allocation: How a basket's money reaches the sets in it [default: expected].
            seed: Another seed gives another draw with `allocation` sampled [default: 0].
            max_states: Allocate exactly every basket of up to this many states, however long that
                takes [default: 50000, or fewer where many baskets are that hard].
            time_limit: Search for at most this long, then give the best pick so far and its gap
                [default: 30].
            work_limit: Search for this many million steps instead, which gives the same result on
                every run.
            top: Give only the best N rows; a short list has 100 unless told.
            sort: Put the best first by this column.
            max_rows: Refuse a result of more rows than this [default: 100000000].
            threads: Use this many threads; the result is the same.

        Example:
            >>> import profset
            >>> shop = profset.read("receipts.csv")
            >>> table = shop.curve(handling_cost=40)
        """
        return self._run("curve", locals())

    def sequences(
        self,
        *,
        min_support: float | str | None = None,
        min_count: int | None = None,
        min_customers: int | None = None,
        min_gap: str | int | timedelta | None = None,
        max_gap: str | int | timedelta | None = None,
        window: str | int | timedelta | None = None,
        kind: Literal["all", "closed"] | None = None,
        due: bool = False,
        min_len: int | None = None,
        max_len: int | None = None,
        containing: Label | Iterable[Label] | None = None,
        measures: str | Iterable[str] | None = None,
        top: int | None = None,
        sort: Label | None = None,
        max_rows: int | None = None,
        threads: int | None = None,
    ) -> Rows:
        """What is bought later.

        Args:
            min_support: Keep patterns in at least this share of the baskets, such as 0.01 or 1%.
            min_count: Keep patterns in at least this many baskets.
            min_customers: Keep patterns bought by at least this many different customers.
            min_gap: The least time from one step to the next, such as 1d.
            max_gap: The most time from one step to the next, such as 30d.
            window: The most time from the first step to the last, such as 12w.
            kind: Which sequences to keep [default: all].
            due: List the customers who are due for the last step, with the date.
            min_len: Keep patterns of at least this many items.
            max_len: Keep patterns of at most this many items.
            containing: Keep patterns that hold this item, by id or name; repeat it to require
                several.
            measures: Further columns: length, confidence, lift, median_days.
            top: Give only the best N rows; a short list has 100 unless told.
            sort: Put the best first by this column.
            max_rows: Refuse a result of more rows than this [default: 100000000].
            threads: Use this many threads; the result is the same.

        Example:
            >>> import profset
            >>> shop = profset.read("receipts.csv")
            >>> table = shop.sequences(max_gap='30d')
        """
        return self._run("sequences", locals())


class Shop(ShopBase, Commands[Table]):
    """Receipts that `read` has read. Each method answers one question about them."""

    def report(
        self,
        path: Path = "report.html",
        *,
        title: Label | None = None,
        currency: Label | None = None,
        list_customers: bool = False,
        size: int | None = None,
        max_size: int | None = None,
        per_category: int | None = None,
        min_per_category: int | None = None,
        max_per_category: int | None = None,
        limits: Path | None = None,
        min_categories: int | None = None,
        max_categories: int | None = None,
        include: Label | Iterable[Label] | None = None,
        exclude: Label | Iterable[Label] | None = None,
        handling_cost: float | str | None = None,
        space: Label | None = None,
        max_space: float | None = None,
        threads: int | None = None,
    ) -> dict[str, Any]:
        """Writes every analysis to one .html or .xlsx file.

        Args:
            title: The heading of the report [default: What the receipts show].
            currency: Put this sign before amounts of money, such as £ or "CHF ".
            list_customers: List the top customers of each stock class by id; without this, the
                report names nobody.
            size: Pick exactly this many products.
            max_size: Pick at most this many products.
            per_category: Pick this many from each category, or all that it has.
            min_per_category: Pick at least this many from each category, or all that it has.
            max_per_category: Pick at most this many from each category.
            limits: A table of category, min and max, which overrides the three options above for
                those listed.
            min_categories: Pick from at least this many categories.
            max_categories: Pick from at most this many categories.
            include: Always pick this product, by id or name; repeat it for several.
            exclude: Never pick this product; repeat it for several.
            handling_cost: What carrying one product costs over the period of the data: an amount,
                or a column.
            space: The column with the shelf space that each product takes.
            max_space: The shelf space that the pick must fit.
            threads: Use this many threads; the result is the same.

        Example:
            >>> import profset
            >>> shop = profset.read("receipts.csv")
            >>> summary = shop.report()
            >>> summary = shop.report(size=20, currency='£')
        """
        return write_summarised(self._native.report, locals())

    def inspect(self, *, save: Path | None = None, threads: int | None = None) -> Table:
        """Show how the input was read, and reconcile its total.

        Args:
            save: Write the inputs and reading options to a .toml file, which every command takes as
                its input.
            threads: Use this many threads; the result is the same.

        Example:
            >>> import profset
            >>> shop = profset.read("receipts.csv")
            >>> table = shop.inspect(save='shop.toml')
        """
        return self._run("inspect", locals())

    def recommend(
        self,
        *,
        cart: Label | Iterable[Label] | None = None,
        carts: Path | Iterable[Iterable[Label]] | None = None,
        for_customers: bool = False,
        new_only: bool = False,
        evaluate: bool = False,
        rank_by: Literal["score", "utility"] | None = None,
        top: int | None = None,
        max_rows: int | None = None,
        seed: int | None = None,
        threads: int | None = None,
    ) -> Table:
        """What to offer next, for a cart or a customer.

        Args:
            cart: An item in the cart, by id or name; repeat it for several.
            carts: A CSV file with one cart on each line, as ids or names.
            for_customers: Make offers to every customer, from their history.
            new_only: With `for_customers`, offer only what the customer has never bought.
            evaluate: Score the offers on the last fifth of the data, beside simple baselines.
            rank_by: What puts one offer before another [default: score].
            top: The offers for each cart or customer [default: 10].
            max_rows: Refuse a result of more rows than this [default: 100000000].
            seed: Chooses the items that `evaluate` hides [default: 0].
            threads: Use this many threads; the result is the same.

        Example:
            >>> import profset
            >>> shop = profset.read("receipts.csv")
            >>> table = shop.recommend(cart=['Spaghetti', 'Gin'])
        """
        return self._run("recommend", locals())

    def compare(
        self,
        *,
        by: Label | None = None,
        group: Label | Iterable[Label] | None = None,
        during: str | tuple[str | date, str | date] | None = None,
        promoted: Label | Iterable[Label] | None = None,
        min_support: float | str | None = None,
        min_count: int | None = None,
        min_customers: int | None = None,
        min_len: int | None = None,
        max_len: int | None = None,
        containing: Label | Iterable[Label] | None = None,
        top: int | None = None,
        sort: Label | None = None,
        max_rows: int | None = None,
        threads: int | None = None,
    ) -> Table:
        """What differs between stores, segments or periods, and whether a promotion paid.

        Args:
            by: Compare the baskets by their value in this column, such as the store.
            group: A value of `by` to compare with the rest, or if given twice, the two to compare
                [default: the two with the most baskets].
            during: Compare these days, both included, with as many before them.
            promoted: An item that was promoted then, by id or name; repeat it for several.
            min_support: Keep patterns in at least this share of the baskets, such as 0.01 or 1%.
            min_count: Keep patterns in at least this many baskets.
            min_customers: Keep patterns bought by at least this many different customers.
            min_len: Keep patterns of at least this many items.
            max_len: Keep patterns of at most this many items.
            containing: Keep patterns that hold this item, by id or name; repeat it to require
                several.
            top: Give only the best N rows; a short list has 100 unless told.
            sort: Put the best first by this column.
            max_rows: Refuse a result of more rows than this [default: 100000000].
            threads: Use this many threads; the result is the same.

        Example:
            >>> import profset
            >>> shop = profset.read("receipts.csv")
            >>> table = shop.compare(during='2025-03-31..2025-04-27', promoted=['Ground coffee'])
        """
        return self._run("compare", locals())


class ReadKeywords(TypedDict, total=False):
    """The options of `read`."""

    layout: Literal["lines", "baskets", "flags", "attributes", "spmf"] | None
    basket: Label | Iterable[Label] | None
    item: Label | None
    name: Label | None
    category: Label | None
    customer: Label | None
    time: Label | None
    quantity: Label | None
    unit_price: Label | None
    unit_cost: Label | None
    revenue: Label | None
    cost: Label | None
    profit: Label | None
    discount: Label | None
    discount_rate: Label | None
    products: Any
    customers: Any
    returns: Literal["net", "ignore"] | None
    level: Literal["item", "category"] | None
    unit: Literal["basket", "customer"] | None
    virtual: Label | Iterable[Label] | None
    where: str | Iterable[str] | Mapping[str, Any] | None
    since: str | date | None
    until: str | date | None
    ignore: Label | Iterable[Label] | None
    ignore_column: Label | Iterable[Label] | None
    case_sensitive: bool
    keep_fees: bool
    sheet: Label | None
    header_line: int | None
    separator: Label | None
    encoding: Label | None
    decimal: Literal["point", "comma"] | None
    date_order: Literal["day-first", "month-first", "year-first"] | None


def read(
    data: Any,
    *,
    layout: Literal["lines", "baskets", "flags", "attributes", "spmf"] | None = None,
    basket: Label | Iterable[Label] | None = None,
    item: Label | None = None,
    name: Label | None = None,
    category: Label | None = None,
    customer: Label | None = None,
    time: Label | None = None,
    quantity: Label | None = None,
    unit_price: Label | None = None,
    unit_cost: Label | None = None,
    revenue: Label | None = None,
    cost: Label | None = None,
    profit: Label | None = None,
    discount: Label | None = None,
    discount_rate: Label | None = None,
    products: Any = None,
    customers: Any = None,
    returns: Literal["net", "ignore"] | None = None,
    level: Literal["item", "category"] | None = None,
    unit: Literal["basket", "customer"] | None = None,
    virtual: Label | Iterable[Label] | None = None,
    where: str | Iterable[str] | Mapping[str, Any] | None = None,
    since: str | date | None = None,
    until: str | date | None = None,
    ignore: Label | Iterable[Label] | None = None,
    ignore_column: Label | Iterable[Label] | None = None,
    case_sensitive: bool = False,
    keep_fees: bool = False,
    sheet: Label | None = None,
    header_line: int | None = None,
    separator: Label | None = None,
    encoding: Label | None = None,
    decimal: Literal["point", "comma"] | None = None,
    date_order: Literal["day-first", "month-first", "year-first"] | None = None,
    labels: Iterable[Label] | None = None,
    quiet: bool = False,
    threads: int | None = None,
) -> Shop:
    """Reads receipts, finding the layout and the columns' roles from headers and values.

    `data` is one path or several; a pandas or Polars frame, a dict of columns or anything with
    the Arrow stream interface; lists of items; or a NumPy or SciPy matrix with a row for each
    basket. `products` and `customers` take a frame as well as a path.

    Args:
        layout: What one row is [default: found from the headers and values].
        basket: The column or columns that tell baskets apart [default: else customer and time].
        item: The column of the item's id, or of its name if it has no id.
        name: The column of the item's name.
        category: The column of the item's category, in the input or in `products`.
        customer: The column of the customer's id.
        time: The column of the date, and of the time of day if that is apart.
        quantity: The column of the units sold.
        unit_price: The column of the price of one unit.
        unit_cost: The column of the cost of one unit.
        revenue: The column of the money taken for the whole line.
        cost: The column of the cost of the whole line.
        profit: The column of the profit on the whole line.
        discount: The column of an amount to take off the line's revenue.
        discount_rate: The column of a share to take off the line's revenue, as 0.1 or 10%.
        products: A table joined on the item: name, category, price, cost, handling cost, shelf
            space.
        customers: A table joined on the customer, for `virtual`, `where` and `by`.
        returns: What to do with lines of negative quantity [default: net].
        level: What counts as an item [default: item].
        unit: What counts as a basket [default: basket].
        virtual: Add COL=value to each basket, as an item without utility; may be repeated.
        where: Keep baskets that have this value; repeat it for other values or further columns.
        since: Keep baskets from this date on, such as 2024-03-01.
        until: Keep baskets up to and including this date.
        ignore: Leave out this item, by id or name; may be repeated.
        ignore_column: Read the input as if it lacked this column; may be repeated.
        case_sensitive: Keep items and categories apart that differ only in letter case.
        keep_fees: Treat postage, fees and adjustments as products in short lists and advice.
        sheet: The sheet of a workbook, by name or position [default: the one with receipt
            lines].
        header_line: The line that names the columns, or 0 if none does [default: found].
        separator: What separates the fields of a text file: one character, or `tab` [default:
            found].
        encoding: The encoding of a text file, such as windows-1252 [default: found].
        decimal: The decimal mark of numbers in text [default: found].
        date_order: How to read a date such as 01/02/2024 [default: found].
        labels: The items that a matrix's columns stand for.
        quiet: Show no progress, now or in this shop's commands.
        threads: Use this many threads; the result is the same.

    Example:
        >>> import profset
        >>> shop = profset.read("receipts.csv", level="category")
        >>> shop = profset.read({"order": [1, 1, 2], "sku": ["a", "b", "a"]}, basket="order")
    """
    return Shop(read_shop(locals()))


def sample(
    path: Path,
    *,
    lines: int | None = None,
    seed: int | None = None,
    product_count: int | None = None,
    customer_count: int | None = None,
    threads: int | None = None,
) -> dict[str, Any]:
    """Writes seeded, made-up receipts, and says what is planted in them.

    Args:
        lines: Write exactly this many receipt lines [default: 24000].
        seed: Another seed gives other receipts with the same patterns [default: 0].
        product_count: Sell this many products [default: grows with `lines`].
        customer_count: Draw on this many customers [default: one for every 70 lines].
        threads: Use this many threads; the result is the same.

    Example:
        >>> import profset
        >>> planted = profset.sample("made-up.csv", lines=100000)
    """
    return write_summarised(_native.sample, locals())
