"""A spreadsheet imported again, after it or the campaign has changed."""

import json

import pytest

from tests.support.cli import get_json, run_tracker

LOOT_CSV = """\
Item,Qty,Weight,Who
spear,1,2,Brakka
Torches,5,0.5,Brakka
sack,1,0.2,Wren
idol,1,,Wren
anvil,2,30,Cached
bell,1,0.1,
"""


@pytest.fixture(autouse=True)
def import_first_version(driver):
    run_tracker("pick-up Brakka cloak 1kg --worn")
    driver.import_file("loot.csv", LOOT_CSV)


@pytest.mark.parametrize(
    ("old_text", "new_text", "expected_kinds", "expected_items"),
    [
        ("Torches,5", "torch,7", ["pick-up"], ["spear", "torch x7"]),
        ("Torches,5", "Torches,2", ["use"], ["spear", "torch x2"]),
        ("Torches,5", "Torches,0", ["use"], ["spear"]),
        ("spear,1,2,Brakka\n", "", ["use"], ["torch x5"]),
        ("2,Brakka", "2,Wren", ["give"], ["torch x5"]),
        ("2,Brakka", "2,Cached", ["find", "use"], ["torch x5"]),
        ("30,Cached", "30,Brakka", ["pick-up"], ["anvil x2", "spear", "torch x5"]),
    ],
)
def test_only_the_difference_is_recorded(
    driver, old_text, new_text, expected_kinds, expected_items
):
    new_version = LOOT_CSV.replace(old_text, new_text)
    assert driver.import_events("loot.csv", new_version) == expected_kinds
    assert driver.list_items("Brakka") == sorted([*expected_items, "cloak (worn)"])
    assert driver.import_events("loot.csv", new_version) == []


def test_an_item_retrieved_from_a_place_is_removed_from_it(driver):
    driver.import_file("loot.csv", LOOT_CSV.replace("30,Cached", "30,Brakka"))
    assert driver.list_place_items("Cached") == []


def test_the_audit_never_counts_an_item_together_with_its_replacement(driver):
    for weapon in ("maul", "pike"):
        driver.import_file("loot.csv", LOOT_CSV.replace("spear,1,2", f"{weapon},1,10"))
    assert driver.list_items("Brakka") == ["cloak (worn)", "pike", "torch x5"]
    assert get_json("audit Brakka")["spells"] == []


def test_a_new_weight_records_a_change_event(driver):
    assert driver.import_events("loot.csv", LOOT_CSV.replace("idol,1,,", "idol,1,4,")) == ["change"]
    assert (driver.get_character("Wren").weight_kg, driver.get_character("Wren").unknown_count) == (
        4.2,
        0,
    )


def test_attributes_that_the_file_does_not_specify_are_preserved(driver):
    script = "pack Wren idol --in sack\nwear Wren sack\nchange Wren idol -w 4kg --buoyant"
    run_tracker("run -", stdin=script)
    assert driver.import_events("loot.csv", LOOT_CSV) == []


def test_worn_and_container_columns_are_applied(driver):
    run_tracker("pack Wren idol --in sack")
    contents = "Item,Who,Worn,Container\nsack,Wren,yes,\nidol,Wren,,\n"
    assert driver.import_events("kit.csv", contents, "--again") == ["wear", "unpack"]


def test_a_removed_container_is_unpacked_first(driver):
    run_tracker("pack Wren idol --in sack")
    output = driver.import_file("loot.csv", LOOT_CSV.replace("sack,1,0.2,Wren\n", ""))
    assert driver.list_items("Wren") == ["idol"]
    assert "Not in the file, so removed from Wren: sack." in output


def test_a_container_is_transferred_with_its_contents(driver):
    run_tracker("pack Wren idol --in sack")
    assert driver.import_events("loot.csv", LOOT_CSV.replace("Wren", "Brakka")) == ["give"]
    assert "sack/idol" in driver.list_items("Brakka")


def test_an_unrelated_file_with_the_same_name_removes_nothing(driver):
    assert driver.import_events("loot.csv", "Item,Weight,Who\nspear,2,Wren\n") == ["pick-up"]
    assert driver.import_events("loot.csv", "Item,Weight,Who\nspear,2,Wren\n", "--again") == []
    assert "spear" in driver.list_items("Brakka")


def test_a_deleted_row_does_not_remove_an_item_that_was_not_imported(driver):
    run_tracker("run -", stdin="use Brakka spear\npick-up Brakka spear 2kg")
    assert driver.import_events("loot.csv", LOOT_CSV.replace("spear,1,2,Brakka\n", "")) == []


def test_unowned_items_are_not_duplicated_after_the_party_moves(driver):
    run_tracker("arrive Town")
    assert driver.import_events("loot.csv", LOOT_CSV, "--again") == []
    for options in ("", "--again"):
        driver.import_file("loot.csv", LOOT_CSV + "horn,1,1,\n", options)
        assert driver.list_place_items("start") == ["bell"]
        assert driver.list_place_items("Town") == ["horn"]


def test_a_surplus_at_a_place_is_reported(driver):
    output = driver.import_file("loot.csv", LOOT_CSV.replace("anvil,2", "anvil,1"))
    assert "cannot be changed at Cached until it is picked up: anvil." in output


def test_a_container_path_may_exceed_the_length_limit_of_a_name(driver):
    name = "c" * 200
    contents = f"Item,Weight,Bag\n{name},1,\nbox,1,\n{name},1,box\ngem,1,{name}\n"
    driver.import_file("kit.csv", contents, "--to Brakka")
    assert f"box/{name}#1/gem" in driver.list_items("Brakka")


def test_an_import_stores_the_same_selector_as_the_equivalent_command(driver):
    """The two gems are interchangeable, but have different kind ids."""
    script = "pick-up Wren gem 1kg\npick-up Wren gem 2kg\nchange Wren gem#2 -w 1kg"
    run_tracker("run -", stdin=script)
    run_tracker("wear Wren gem")
    expected = _read_last_selector()
    run_tracker("undo")
    assert driver.import_events("kit.csv", "Item,Who,Worn\ngem,Wren,yes\ngem,Wren,\n") == ["wear"]
    assert _read_last_selector() == expected


def _read_last_selector():
    *_, last_entry, _ = run_tracker("export").splitlines()
    return json.loads(last_entry)["entry"]["what"]
