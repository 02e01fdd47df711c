"""A newer copy of a file applies what the file changed, and never undoes play."""

import json
import shutil
from pathlib import Path

import pytest

from tests.importing.test_gcs import build_item, build_sheet
from tests.support.cli import get_json, run_tracker

HEADER = "Item,Qty,Weight,Who\n"
POTIONS_CSV = HEADER + "potion,3,0.5,Wren\nidol,1,2,Wren\n"


def run_script(lines):
    run_tracker("run -", stdin=lines.replace(";", "\n"))


def count_entries():
    return len(run_tracker("export").splitlines())


@pytest.mark.parametrize("correction", ["amend 4 pick-up Wren 3 potion 500g --note mine", "void 5"])
def test_correcting_an_imported_event_does_not_make_the_file_new(driver, correction):
    driver.import_file("loot.csv", POTIONS_CSV)
    run_tracker("use Wren 2 potion")
    run_tracker(correction)
    entry_count = count_entries()
    assert "has not changed" in driver.import_file("loot.csv", POTIONS_CSV)
    assert count_entries() == entry_count
    assert driver.import_events("loot.csv", POTIONS_CSV + "rope,1,1,Wren\n") == ["pick-up"]


def test_a_file_saved_with_crlf_does_not_duplicate_a_gift(driver):
    driver.import_file("loot.csv", HEADER + "sword,1,1,Wren\n")
    run_tracker("give Wren Brakka sword")
    assert (
        driver.import_events("loot.csv", HEADER.replace("\n", "\r\n") + "sword,1,1,Wren\r\n") == []
    )


def test_a_new_row_is_all_that_is_added(driver):
    driver.import_file("loot.csv", POTIONS_CSV)
    run_script("use Wren 3 potion; drop Wren idol")
    driver.import_file("loot.csv", POTIONS_CSV + "rope,1,1,Wren\n")
    assert (driver.list_items("Wren"), driver.list_place_items("start")) == (["rope"], ["idol"])


def test_a_sheet_changes_only_the_stat_that_it_changed(create_driver):
    driver, sheet = create_driver("gurps"), build_sheet(build_item("arrow", quantity=10))
    driver.import_file("wren.gcs", sheet)
    run_script("pick-up Wren idol 1lb; use Wren 4 arrow; set Wren move=3")
    stronger = sheet.replace('"value": 11', '"value": 12').replace("24 lb", "29 lb")
    assert driver.import_events("wren-2.gcs", stronger) == ["set"]
    assert driver.get_stats("Wren") == {"st": 12, "move": 3, "dodge": 9}
    assert driver.list_items("Wren") == ["arrow x6", "idol"]


def test_a_stat_that_both_sides_changed_is_left_and_named(create_driver):
    driver = create_driver("gurps", "add-character Wren st=14")
    assert "Wren's st (ST 14 here, ST 11 in the file)" in driver.import_file("w.gcs", build_sheet())
    assert driver.get_stats("Wren")["st"] == 14
    driver.import_file("w.gcs", build_sheet(), "--again")
    assert driver.get_stats("Wren")["st"] == 11


def test_a_newer_sheet_does_not_bring_back_a_retired_character(create_driver):
    driver = create_driver("gurps")
    driver.import_file("wren.gcs", build_sheet())
    run_tracker("retire Wren")
    assert "No longer in the story" in driver.import_file("wren.gcs", build_sheet(build_item("a")))
    assert not driver.campaign.state().characters


@pytest.mark.parametrize(("option", "expected_count"), [("", 300), ("--add", 350), ("--again", 50)])
def test_a_new_list_of_coins_that_the_owner_already_has(driver, option, expected_count):
    run_tracker("pick-up Wren 300 gp 10g")
    output = driver.import_file("new.csv", "Item,Qty,Who\ngp,50,Wren\n", option)
    assert sum(item.count for item in driver.get_character("Wren").items) == expected_count
    assert ("Wren's gp (300 here, 50 in the file)" in output) == (not option)


def test_add_and_again_are_refused_together(driver):
    assert "cannot be combined" in driver.expect_refusal("l.csv", POTIONS_CSV, "--add --again")


def test_add_packs_into_a_container_that_has_no_row(driver):
    run_tracker("pick-up Wren sack 1kg")
    for _ in range(2):
        driver.import_file("l.csv", "Item,Weight,Bag\ngem,1,sack\n", "--to Wren --add")
    assert driver.list_items("Wren") == ["sack", "sack/gem x2"]


def test_a_list_of_the_same_name_in_another_directory_is_another_list(driver):
    Path("evening2").mkdir()
    driver.import_file("loot.csv", HEADER + "sword,1,1,Wren\nrope,1,1,Wren\n")
    output = driver.import_file("evening2/loot.csv", HEADER + "rope,1,1,Wren\ngem,1,1,Wren\n")
    assert driver.list_items("Wren") == ["gem", "rope", "sword"]
    assert "added only with --add: rope." in output


def test_a_list_that_was_moved_and_edited_does_not_bring_back_used_items(driver):
    driver.import_file("loot.csv", POTIONS_CSV)
    run_tracker("use Wren 3 potion")
    output = driver.import_file("loot-1.csv", POTIONS_CSV + "rope,1,1,Wren\n")
    assert driver.list_items("Wren") == ["idol", "rope"]
    assert "most of the rows of loot.csv" in output


@pytest.mark.parametrize("moved_names", [["game.campaign"], ["game.campaign", "loot.csv"]])
def test_a_list_is_known_after_the_campaign_has_moved(driver, moved_names):
    driver.import_file("loot.csv", POTIONS_CSV)
    Path("loot.csv").write_text(POTIONS_CSV.replace("potion,3", "potion,5"))
    Path("moved").mkdir()
    for name in moved_names:
        shutil.move(name, "moved")
    run_tracker(f"-c moved/game.campaign import {'moved/' * (len(moved_names) - 1)}loot.csv")
    assert "potion × 5" in run_tracker("-c moved/game.campaign replay Wren")


def test_rows_that_need_no_event_are_stored_once_and_can_be_undone(driver):
    driver.import_file("loot.csv", POTIONS_CSV)
    run_tracker("use Wren 2 potion")
    entry_count, newer = count_entries(), POTIONS_CSV.replace("potion,3", "potion,1")
    assert "Imports loot.csv, which needs no event." in driver.import_file("loot.csv", newer)
    driver.import_file("loot.csv", newer)
    assert count_entries() == entry_count + 1
    run_tracker("undo")
    assert "1 here, 2 in the file" in driver.import_file("loot.csv", newer.replace(",1,0", ",2,0"))


def test_only_the_first_entry_stores_the_rows(driver):
    driver.import_file("loot.csv", POTIONS_CSV)
    first, second = (json.loads(line) for line in run_tracker("export").splitlines()[-3:-1])
    [owner] = first["origin"]["imported"].pop("contents")["owners"]
    assert owner["rows"][0] == ["potion", 3, 500_000_000_000, 0, None, {}, False]
    assert first["origin"] == second["origin"]


@pytest.mark.parametrize(
    ("play", "old_text", "new_text", "expected_items", "is_named"),
    [
        ("use Wren potion", "3,0.5", "3,1", ["idol", "potion x2"], False),
        ("use Wren potion", "potion,3", "potion,5", ["idol", "potion x2"], True),
        ("change Wren idol -w 9kg", "1,2,", "1,3,", ["idol", "potion x3"], True),
        ("drop Wren idol", "1,2,", "1,3,", ["potion x3"], True),
        ("drop Wren idol", "2,Wren", "2,Brakka", ["potion x3"], True),
        ("give Wren Brakka idol", "2,Wren", "2,Brakka", ["potion x3"], False),
        ("pack Wren 3 potion --in idol", "potion,3", "potion,4", ["idol", "idol/potion x4"], False),
        ("pack Wren 3 potion --in idol", "2,Wren", "2,Brakka", ["potion x3"], False),
    ],
)
def test_both_sides_change_one_item(driver, play, old_text, new_text, expected_items, is_named):
    driver.import_file("loot.csv", POTIONS_CSV)
    run_tracker(play)
    output = driver.import_file("loot.csv", POTIONS_CSV.replace(old_text, new_text))
    assert (driver.list_items("Wren"), "Left as it is" in output) == (expected_items, is_named)
    holdings = [*map(driver.list_items, ("Wren", "Brakka")), driver.list_place_items("start")]
    assert sum("idol" in items for items in holdings) == 1


def test_again_takes_back_what_was_given_or_dropped_and_removes_a_deleted_row(driver):
    driver.import_file("loot.csv", POTIONS_CSV + "rope,2,1,Wren\n")
    run_script("pick-up Brakka potion; give Wren Brakka potion; drop Wren idol; use Wren rope")
    assert "rope (1 here, 0 in the file)" in driver.import_file("loot.csv", POTIONS_CSV)
    driver.import_file("loot.csv", POTIONS_CSV, "--again")
    assert driver.list_items("Wren") == ["idol", "potion x3"]
    assert (driver.list_items("Brakka"), driver.list_place_items("start")) == (["potion"], [])


def test_an_import_that_was_merged_from_another_copy_is_known(driver):
    shutil.copy("game.campaign", "laptop.copy")
    Path("loot.csv").write_text(POTIONS_CSV)
    run_tracker("-c laptop.copy import loot.csv")
    run_tracker("pick-up Brakka rock 1kg")
    run_tracker("merge laptop.copy")
    run_tracker("use Wren 3 potion")
    driver.import_file("loot.csv", POTIONS_CSV.replace("idol,1", "idol,2"))
    assert driver.list_items("Wren") == ["idol x2"]


class TestExportedInventory:
    @pytest.fixture(name="export")
    def export_then_play(self, driver):
        run_script("pick-up Wren 3 potion 1kg; pick-up Wren sword 2kg; pick-up Brakka axe 2kg")
        export = run_tracker("export --format csv")
        run_script("use Wren 3 potion; give Wren Brakka sword; pick-up Wren gem 1kg")
        return export

    def test_an_unedited_export_records_nothing(self, driver, export):
        run_tracker("amend 6 pick-up Brakka axe 5kg")
        entry_count = count_entries()
        driver.import_file("old.csv", export)
        assert count_entries() == entry_count

    def test_only_its_edits_apply(self, driver, export):
        edited = export.replace("Brakka,character,axe", "Wren,character,axe")
        assert driver.import_events("old.csv", edited) == ["give"]
        assert driver.list_items("Wren") == ["axe", "gem"]
        assert driver.import_events("old.csv", edited.replace("axe,1", "axe,2")) == ["pick-up"]

    def test_again_restores_it(self, driver, export):
        driver.import_file("old.csv", export, "--again")
        assert driver.list_items("Wren") == ["potion x3", "sword"]
        assert driver.list_items("Brakka") == ["axe"]

    def test_without_its_point_it_keeps_the_campaign_and_names_the_doubts(self, driver, export):
        without_point = "".join(line.rpartition(",")[0] + "\n" for line in export.splitlines())
        assert "Wren's potion (0 here, 3 in the file)" in driver.import_file("o.csv", without_point)
        assert driver.list_items("Wren") == ["gem"]


@pytest.mark.parametrize("is_worn_first", [True, False])
def test_equal_stacks_at_a_place_are_retrieved_though_one_was_worn(driver, is_worn_first):
    drops = ["pick-up Wren cloak 1kg --worn; drop Wren cloak", "find cloak 1kg"]
    run_script(";".join(drops if is_worn_first else drops[::-1]))
    export = run_tracker("export --format csv").replace("start,place", "Brakka,character")
    driver.import_file("out.csv", export)
    assert (driver.list_items("Brakka"), driver.list_place_items("start")) == (["cloak x2"], [])


class TestImportsOfFormat1:
    """Wren had 5 torches and 10 gp. Then release 0.1.0 imported `LIST` and `SHEET`."""

    LIST = HEADER + (
        "potion,3,1,Wren\nidol,1,2,Wren\nsword,1,3,Wren\ntorch,5,1,Wren\ngp,40,0.01,Wren\nbell,1,1,\n"
    )
    SHEET = json.dumps(
        {
            "version": 5,
            "profile": {"name": "Odda"},
            "attributes": [{"attr_id": "st", "calc": {"value": 11}}],
            "equipment": [build_item("arrow", "0.1 lb", 10), build_item("bow", "2 lb")],
        }
    )

    @pytest.fixture(autouse=True)
    def restore_and_play(self, driver):
        Path("game.campaign").unlink()
        log = Path(__file__).with_name("format_1_imports.jsonl")
        run_tracker(["-c", "game.campaign", "restore", log])
        run_script("use Wren 3 potion; give Wren Aldo sword; use Wren 5 torch; arrive Town")
        run_script("use Odda 4 arrow; pick-up Odda gem 1lb")

    @pytest.mark.parametrize(
        ("file_name", "newline"), [("loot.csv", "\n"), ("loot.csv", "\r\n"), ("other.csv", "\r\n")]
    )
    def test_the_same_rows_record_nothing(self, driver, file_name, newline):
        entry_count = count_entries()
        output = driver.import_file(file_name, self.LIST.replace("\n", newline))
        assert count_entries() == entry_count
        # Only a file with the same bytes is sure to have listed the torches, which left no event.
        assert ("Wren's torch (0 here, 5 in the file)" in output) == (newline != "\n")

    def test_a_list_applies_what_it_changed(self, driver):
        newer = self.LIST.replace("idol,1,2", "rope,1,2").replace("gp,40", "gp,45")
        driver.import_file("loot.csv", newer)
        assert driver.list_items("Wren") == ["gp x45", "rope"]
        assert driver.list_place_items("Town") == []

    def test_another_list_of_that_name_removes_nothing(self, driver):
        output = driver.import_file("loot.csv", HEADER + "gp,7,0.01,Wren\nrope,1,1,Wren\n")
        assert driver.list_items("Wren") == ["gp x40", "idol", "rope"]
        assert "Wren's gp (40 here, 7 in the file)" in output

    def test_a_sheet_applies_what_it_changed(self, driver):
        assert driver.import_events("new.gcs", self.SHEET) == []
        assert driver.import_events("new.gcs", self.SHEET.replace("11", "12")) == ["set"]
        assert driver.list_items("Odda") == ["arrow x6", "bow", "gem"]
        assert get_json("log")["events"][-1]["note"] == "from new.gcs"
