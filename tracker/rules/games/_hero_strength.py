"""The base of the HERO rulesets: the strength table, and band edges as percentages of lift."""

from decimal import Decimal
from fractions import Fraction
from functools import cached_property

from tracker.domain.numbers import format_signed, simplify_number
from tracker.domain.ruleset import Stats
from tracker.domain.weights import KG
from tracker.rules.base import (
    Band,
    PenaltyDisplay,
    RuleInput,
    Rules,
    RulesTable,
    parse_strength_table,
    round_half_up,
)


class HeroLiftTable(RulesTable, frozen=True, kw_only=True):
    at_zero: Fraction
    doubles_every: Fraction
    nothing_below: int | None = None
    kg: dict[str, Fraction]

    def __post_init__(self) -> None:
        parse_strength_table(self.kg, "lift.kg")
        if self.doubles_every < 1:
            raise ValueError("`doubles_every` must be at least 1")


class HeroStrength[B: Band](Rules[B], frozen=True, kw_only=True, dict=True):
    game = "HERO System"
    required_stats = ("str", "running", "swimming")

    lift: HeroLiftTable

    @cached_property
    def _lift_by_strength(self) -> dict[Fraction, Fraction]:
        return parse_strength_table(self.lift.kg, "lift.kg")

    def calculate_lift(self, strength: Fraction) -> Fraction:
        if strength in self._lift_by_strength:
            return self._lift_by_strength[strength] * KG
        if self.lift.nothing_below is not None and strength < self.lift.nothing_below:
            return Fraction()
        doublings = strength / self.lift.doubles_every
        kg = self.lift.at_zero * Fraction(
            2 ** (Decimal(doublings.numerator) / doublings.denominator)
        )
        precision = Fraction(1, 10) if strength < 0 else Fraction(1)
        return round_half_up(kg / precision) * precision * KG

    def calculate_edge_unit(self, lift: Fraction, stats: Stats, *, is_in_water: bool) -> Fraction:
        return lift / 100

    def explain_load(self, rule_input: RuleInput[B]) -> str:
        lift_text = (
            f"STR {rule_input.stats['str']} lifts {rule_input.format_weight(rule_input.lift)}"
        )
        if not rule_input.lift:
            return lift_text
        # Rounded up, so that a load just above an edge is not displayed as equal to it.
        percent = simplify_number(Fraction(-(-rule_input.load * 1000 // rule_input.lift), 10))
        return f"{lift_text}, and the load is {percent}% of that"


def build_dcv_and_dex_displays(dcv: int, dex: int) -> list[PenaltyDisplay]:
    if dcv == dex:
        return [PenaltyDisplay("DCV and DEX", format_signed(dcv), column="DCV")]
    return [
        PenaltyDisplay("DCV", format_signed(dcv), column="DCV"),
        PenaltyDisplay("DEX", format_signed(dex)),
    ]
