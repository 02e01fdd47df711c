"""Resolving equipment aliases, renamed items and character names of several words."""

from tests.support.in_memory_campaign import InMemoryCampaign


def test_an_equipment_alias_resolves_to_the_same_item():
    campaign = InMemoryCampaign("add-character Wren\nfind 100 gp\nfind gold idol 22kg")
    campaign.record_command("pick-up wren 50 gold")
    campaign.record_command("use wren 10 gold pieces")
    assert (campaign.list_items("Wren"), campaign.list_place_items()) == (
        ["gp x40"],
        ["gold idol", "gp x50"],
    )


def test_a_renamed_item_stays_in_the_catalog_after_its_pick_up_is_amended():
    campaign = InMemoryCampaign("""
        add-character Wren
        pick-up Wren vial 1kg
        change Wren vial --name elixir
        amend 3 pick-up Wren vial 2kg
    """)
    campaign.record_command("pick-up Wren elixir")
    assert campaign.get_character("Wren").weight_kg == 4


def test_a_character_name_of_two_words_needs_no_quotes_before_an_item():
    campaign = InMemoryCampaign("add-character Brother Aldous\npick-up brother aldous old mace 2kg")
    assert campaign.list_items("Brother Aldous") == ["old mace"]
