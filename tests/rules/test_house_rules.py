import re
from pathlib import Path

import pytest

from tests.support.cli import expect_refusal, get_json, run_tracker
from tracker.rules import list_ruleset_names, load_ruleset, parse_ruleset


def write_house_rules(old, new, base="hero", encoding="utf-8"):
    source = run_tracker(f"rules show {base} --toml")
    assert old in source
    Path("house.toml").write_text(source.replace(old, new, 1), encoding=encoding)


def get_wren_data(at="now"):
    return get_json(f"replay Wren --at {at}")["characters"][0]


@pytest.mark.parametrize("name", list_ruleset_names())
def test_the_printed_file_is_the_ruleset(name):
    assert parse_ruleset(run_tracker(f"rules show {name} --toml")) == load_ruleset(name)
    assert load_ruleset(name).title in run_tracker(f"rules show {name}")


def test_earlier_sessions_keep_their_rules_and_the_file_is_not_needed_again(campaign):
    campaign.run("session\npick-up Wren ore 9kg\nsession")
    write_house_rules("up_to = 10\n", "up_to = 15\n")
    assert "unencumbered" in run_tracker("rules use house.toml")
    Path("house.toml").unlink()
    assert (get_wren_data("session1")["band"], get_wren_data()["band"]) == (
        "burdened",
        "unencumbered",
    )
    assert "when the rules changed" in run_tracker("audit")
    assert "up_to = 15" in run_tracker("rules show --toml")


@pytest.mark.parametrize(
    ("old", "new", "key", "value"),
    [
        ('overloaded_from = "burdened"', 'overloaded_from = "heavy"', "overloaded", False),
        ("weightless_coins = false", "weightless_coins = true", "load_kg", 0),
        ("noncombat_multiple = 2", "noncombat_multiple = 1.25", "water", "struggles"),
        ("\n8 = 75\n", "\n8 = 80\n", "limit_kg", 80),
        (
            '[[bands]]\nname = "burdened"',
            '[[bands]]\nname = "laden"\nbelow = 20\ndcv = -1\ndex = 0\nmove_percent = 90\n'
            '[[bands]]\nname = "burdened"',
            "band",
            "laden",
        ),
    ],
)
def test_a_house_rule_changes_the_result(old, new, key, value):
    write_house_rules(old, new)
    run_tracker("init House --rules house.toml")
    run_tracker("run -", "add-character Wren str=8\npick-up Wren 1,000 gp")
    assert get_wren_data()[key] == value


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_the_file_encoding_is_detected(encoding):
    write_house_rules('name = "heavy"', 'name = "écrasé"', encoding=encoding)
    assert "écrasé" in run_tracker("rules show house.toml")


@pytest.mark.parametrize(
    ("base", "old", "new", "message_pattern"),
    [
        ("hero", "dcv = -2", "dvc = -2", r"Unknown key `dvc`, in band 2 \(burdened\)"),
        ("hero", "dex = -4\n", "", r"Missing key `dex`, in band 3 \(heavy\)"),
        (
            "hero",
            "up_to = 50",
            "up_to = 20",
            "out of order.*heavy, 20, must be above burdened's 25",
        ),
        ("hero", "dcv = -2", "dcv = -2.5", "Expected a whole number, got a decimal number"),
        ("hero", "up_to = 50\n", "", "needs exactly one of `up_to` and `below`"),
        ("hero", "up_to = 50", "up_to = nan", "Expected a number.*`up_to` of band 3"),
        ("hero", "up_to = 50", 'up_to = "__import__(1)"', "Expected a number.*`up_to`"),
        ("hero", 'name = "heavy"', 'name = "Burdened"', "must have unique names"),
        ("hero", '_from = "burdened"', '_from = "tired"', "`overloaded_from` must be one of"),
        ("hero", 'system = "hero"', 'system = "os"', "`system` must be"),
        ("hero", "[stats]", "[stats", "not valid TOML.*line"),
        ("hero", "default = 10", "default = 999", "`stats.str.default`"),
        ("hero", "\n8 = 75", "\neight = 75", "key of `lift.kg` must be a number"),
        ("age-of-magic", '"2.5" = 10', '"2.5" = -10', "Expected a number.*`lift.kg`"),
        ("gurps", "lift_divisor = 5", "lift_divisor = 0", "`lift_divisor` must be above 0"),
        ("dnd5e", "tiny = 0.5\n", "", "`stats.size.choices` must be"),
    ],
)
def test_an_invalid_value_is_refused_with_its_key(tmp_path, base, old, new, message_pattern):
    write_house_rules(old, new, base)
    assert re.search(
        f"^house.toml: .*{message_pattern}", expect_refusal("init House --rules house.toml")
    )
    assert not list(tmp_path.glob("*.campaign"))


@pytest.mark.parametrize(
    ("rules", "reason"), [("gurps", "another game"), ("hero6e", "move in metres")]
)
def test_rules_that_would_misread_stats_are_refused_once_there_are_characters(rules, reason):
    run_tracker("init Test")
    run_tracker(f"rules use {rules}")
    run_tracker("rules use hero5e")
    run_tracker("add-character Wren")
    assert reason in expect_refusal(f"rules use {rules}")
    run_tracker("rules use hero")
