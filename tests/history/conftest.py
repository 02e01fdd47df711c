import pytest

from tests.support.in_memory_campaign import InMemoryCampaign

PARTY_LINES = "add-character Brakka str=13; add-character Wren str=8 body=50kg"


@pytest.fixture(name="create_campaign")
def get_campaign_factory():
    def create_campaign(lines="", **options):
        """Add Brakka and Wren, then record `lines`, split also at `;`, from event 4 on."""
        return InMemoryCampaign(f"{PARTY_LINES}; {lines}".replace(";", "\n"), **options)

    return create_campaign
