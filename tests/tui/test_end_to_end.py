from tests.support.cli import get_json


async def test_a_session_is_recorded_with_the_keyboard_only(run_tui):
    async with run_tui(None) as driver:
        await driver.press_keys("Marsh<enter><enter>")
        assert "add-character Wren str=10" in driver.text

        await driver.press_keys(
            ":add-character Ulla str=12<enter>add-character Pim str=8<enter><escape>"
        )
        await driver.record_lines(
            "session Gong", "pick-up all underwear 200g", "find bronze gong 14kg"
        )

        await driver.press_keys("2pgo<tab>")
        assert driver.bar_text == 'pick-up Pim "bronze gong" '
        assert '0.2 → 14.2 kg: burdened, DCV and DEX -2, move 5". Would struggle.' in driver.text
        assert driver.get_party_row("Pim").startswith("Pim 0.2 unencumbered")
        await driver.press_keys("<enter>")
        assert driver.get_party_row("Pim").startswith('Pim 14.2 burdened -2 5" 4.55 would struggle')

        await driver.press_keys("s<enter>w<enter>")
        assert driver.get_party_row("Pim").startswith('Pim 0.2 unencumbered 0 6" 7.3 ≈swims')
        await driver.press_keys("w<enter>s<enter>")
        assert driver.get_party_row("Pim").startswith("Pim 14.2 burdened")
        await driver.press_keys("u")
        assert driver.get_party_row("Pim").startswith("Pim 0.2 unencumbered")
        await driver.press_keys("<ctrl+r>")

        await driver.press_keys("<home>]jje")
        assert driver.bar_text == 'amend 7 find "bronze gong" -n 1 -w 14kg'
        await driver.press_keys("<backspace><backspace><backspace><backspace>20kg<enter>")
        await driver.press_keys("<end>")
        assert driver.get_party_row("Pim").startswith("Pim 20.2 heavy -4")

        await driver.press_keys("ak")
        assert (
            "Pim became overloaded in session 1 at event 8, picking up bronze gong" in driver.text
        )
        await driver.press_keys("<enter>")
        assert "PAST · event 8" in driver.text

    kinds = [event["kind"] for event in get_json("log --all")["events"]]
    assert kinds == [
        *("init", "add-character", "add-character", "session", "pick-up", "pick-up"),
        *("find", "find", "amend", "pick-up", "strip", "enter-water", "leave-water"),
        *("dress", "undo", "redo"),
    ]
    intervals = [(data["from_event"], data["until_event"]) for data in get_json("audit")["spells"]]
    assert intervals == [(8, 9), (12, None)]


async def test_setup_requires_a_name_and_never_overwrites_a_file(run_tui, tmp_path):
    (tmp_path / "taken.campaign").write_text("mine")
    async with run_tui(None, (80, 24)) as driver:
        await driver.press_keys("<enter><enter>")
        assert "A name cannot be empty" in driver.text
        await driver.press_keys("Taken<enter><enter>")
        assert "taken.campaign already exists" in driver.text
        await driver.press_keys(" Two<enter><down><enter>")
        assert "Taken Two · age-of-magic" in driver.text
    assert (tmp_path / "taken.campaign").read_text() == "mine"
