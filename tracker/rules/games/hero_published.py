"""The encumbrance table of the HERO System's 5th and 6th editions."""

from fractions import Fraction
from typing import Literal

from tracker.domain.events import WaterStatus
from tracker.domain.numbers import simplify_number
from tracker.rules.base import Band, Modifier, NonNegativeInt, PenaltyDisplay, RuleInput, RuleResult
from tracker.rules.games._hero_strength import HeroStrength, build_dcv_and_dex_displays


class PublishedBand(Band, frozen=True, kw_only=True):
    dcv: Modifier
    dex: Modifier
    movement_lost: NonNegativeInt
    end_per_turn: NonNegativeInt


class HeroPublished(HeroStrength[PublishedBand], frozen=True, kw_only=True, dict=True):
    moves_in: Literal["inches", "metres"]

    @property
    def movement(self) -> str:
        return self.moves_in

    def calculate_penalties(self, rule_input: RuleInput[PublishedBand]) -> RuleResult:
        band, unit = rule_input.band, '"' if self.moves_in == "inches" else " m"

        def calculate_movement(
            stat: str, band: PublishedBand, is_over_limit: bool
        ) -> tuple[int | float, str]:
            if is_over_limit:
                return 0, ""
            base, reduction = rule_input.stats[stat], band.movement_lost
            movement = simplify_number(max(Fraction(), rule_input.get_stat(stat) - reduction))
            return movement, f"{stat.title()} {base}{unit} less {reduction}{unit}"

        move, move_explanation = calculate_movement("running", band, rule_input.is_over_limit)
        swim, swim_explanation = calculate_movement(
            "swimming", rule_input.water_band, rule_input.is_over_water_limit
        )
        water: WaterStatus = (
            "sinks" if rule_input.is_over_water_limit else "swims" if swim else "treads"
        )
        return RuleResult(
            penalties={
                "dcv": band.dcv,
                "dex": band.dex,
                "move": move,
                "swim": swim,
                "end_per_turn": band.end_per_turn,
            },
            water_status=water,
            displays=[
                *build_dcv_and_dex_displays(band.dcv, band.dex),
                PenaltyDisplay("move", f"{move}{unit}", move_explanation, column="Move"),
                PenaltyDisplay("END a Turn", str(band.end_per_turn), column="END"),
                PenaltyDisplay("swim", f"{swim}{unit}", swim_explanation),
            ],
            water_explanation=rule_input.describe_water_load(),
        )


RULES = HeroPublished
