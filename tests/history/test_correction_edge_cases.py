"""Amending a name, inserting a session, and voiding an amended event."""

from tests.support.in_memory_campaign import InMemoryCampaign


def test_a_renamed_container_keeps_its_later_contents():
    campaign = InMemoryCampaign(
        "add-character Wren\npick-up Wren bakpack 1kg\npick-up Wren pot 1kg --in bakpack"
    )
    campaign.record_command("amend 3 pick-up Wren backpack 1kg")
    assert campaign.list_items("Wren") == ["backpack", "backpack/pot"]


def test_an_inserted_session_keeps_the_dates_in_order():
    campaign = InMemoryCampaign(
        "session --date 2026-01-01\nmark a\nmark b\nsession --date 2026-02-01\nmark c"
    )
    campaign.record_command("insert 3 session")
    assert [campaign.get_replay(day).at.event for day in ("2026-01-31", "today")] == [4, 6]


def test_void_describes_the_amended_version_of_the_event():
    campaign = InMemoryCampaign("find rock 8kg\namend 2 find rock 2kg")
    assert "finds rock (2 kg)" in str(campaign.record_command("void 2"))
