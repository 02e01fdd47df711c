"""`decide_events` for the commands that create, retrieve and change items."""

import pytest
from msgspec.structs import replace

from tests.domain.scenario import (
    BRAKKA,
    IDOL,
    LISTED_TORCH,
    NEXT_NUMBER,
    ROPE,
    SACK,
    WREN,
    Scenario,
    select_item,
)
from tracker.domain import events
from tracker.domain.commands import (
    AcquireItems,
    ChangeItems,
    DropItems,
    FindItems,
    GiveItems,
    NewItems,
    PackItems,
    RetrieveItems,
    SetStats,
    StartEffect,
    UseItems,
)
from tracker.domain.errors import Refusal
from tracker.domain.items import MAX_COUNT, Item, ItemPatch
from tracker.domain.ruleset import Effect
from tracker.domain.weights import KG, MAX_WEIGHT

ONE_KG = ItemPatch(weight=KG)
ONE_ROPE, ONE_SACK, ONE_IDOL = select_item(ROPE), select_item(SACK), select_item(IDOL)
INVALID_PATCHES = [
    (ItemPatch(weight=-1), "cannot be negative"),
    (ItemPatch(weight=MAX_WEIGHT + 1), "over the limit of 1,000,000,000 kg"),
    (ItemPatch(weight=KG, ignored_weight=-1), "cannot be negative"),
    (ItemPatch(weight=KG, capacity=-1), "cannot be negative"),
    (ItemPatch(weight=KG, capacity=MAX_WEIGHT + 1), "over the limit"),
    (ItemPatch(weight=KG, contents_percent=-1), "from 0 to 100, not -1"),
    (ItemPatch(weight=KG, contents_percent=101), "from 0 to 100, not 101"),
]


@pytest.mark.parametrize(
    ("items", "item", "weight_source"),
    [
        (NewItems("Ropes"), ROPE, "campaign"),
        (NewItems("torches"), replace(LISTED_TORCH, kind_id=NEXT_NUMBER), "list"),
        (NewItems("rope", traits=ItemPatch(weight=ROPE.weight)), ROPE, ""),
        (NewItems("rope", traits=ONE_KG), Item("rope", NEXT_NUMBER, KG), ""),
        (NewItems("rope", is_weight_unknown=True), Item("rope", NEXT_NUMBER, None), ""),
        (NewItems("air", traits=ItemPatch(weight=0)), Item("air", NEXT_NUMBER, 0), ""),
        (NewItems("gp", traits=ONE_KG), Item("gp", NEXT_NUMBER, KG, is_coin=True), ""),
        (
            NewItems("rope", traits=ItemPatch(is_buoyant=True)),
            replace(ROPE, kind_id=NEXT_NUMBER, is_buoyant=True),
            "campaign",
        ),
    ],
)
def test_a_new_item_gets_its_weight_traits_and_kind_id(items, item, weight_source):
    assert Scenario().decide_events(AcquireItems(BRAKKA, items)) == [
        events.ItemsAcquired(BRAKKA, item, weight_source=weight_source)
    ]
    assert Scenario().decide_events(FindItems(items)) == [
        events.ItemsFound(item, weight_source=weight_source)
    ]


@pytest.mark.parametrize(
    ("items", "expected_total"),
    [
        (NewItems("gem", 3, ONE_KG, total_weight=3 * KG), None),
        (NewItems("gem", 3, ONE_KG, total_weight=3 * KG + 1), 3 * KG + 1),
        (NewItems("gem", MAX_COUNT, ONE_KG), None),
        (NewItems("gem", 1, ItemPatch(weight=MAX_WEIGHT)), None),
    ],
)
def test_the_total_weight_is_stored_only_if_it_is_not_implied(items, expected_total):
    [event] = Scenario().decide_events(AcquireItems(WREN, items))
    assert (event.count, event.total_weight) == (items.count, expected_total)


@pytest.mark.parametrize(
    ("items", "message"),
    [
        (NewItems("rope", 0), "from 1 to 1,000,000,000, not 0"),
        (NewItems("rope", -1), "from 1 to 1,000,000,000, not -1"),
        (NewItems("rope", MAX_COUNT + 1), "not 1,000,000,001"),
        (NewItems("rope", MAX_COUNT), "over the limit of 1,000,000,000 kg"),
        (NewItems("rope", total_weight=-1), "cannot be negative"),
        (NewItems("rope", total_weight=MAX_WEIGHT + 1), "over the limit"),
        (NewItems(" ", traits=ONE_KG), "cannot be empty"),
        (NewItems("x" * 201, traits=ONE_KG), "the limit is 200"),
        (NewItems("anvil"), "What does 'anvil' weigh?"),
        (NewItems("tor"), "Did you mean 'torch'?"),
        *((NewItems("gem", traits=patch), message) for patch, message in INVALID_PATCHES),
    ],
)
def test_invalid_new_items_are_refused(items, message):
    for command in (AcquireItems(WREN, items), FindItems(items)):
        with pytest.raises(Refusal) as refusal:
            Scenario().decide_events(command)
        assert message in str(refusal.value)


def test_a_name_with_two_known_weights_needs_an_explicit_weight():
    scenario = Scenario(events.ItemsFound(Item("rope", 9, KG)))
    with pytest.raises(Refusal, match="has seen rope at 1 kg and 2 kg"):
        scenario.decide_events(AcquireItems(WREN, NewItems("rope")))


@pytest.mark.parametrize(
    ("amended_event", "name", "former_kind_ids"),
    [
        (events.ItemsAcquired(WREN, SACK), "sack", (SACK.kind_id,)),
        (events.ItemsAcquired(WREN, Item("bakpack", 9, KG)), "backpack", (9,)),
        (events.ItemsFound(IDOL), "idol", (IDOL.kind_id,)),
        (events.ItemsRetrieved(WREN, ONE_IDOL), "idol", (IDOL.kind_id,)),
        (events.ItemsAcquired(WREN, SACK), "anvil", (SACK.kind_id,)),
        (events.ItemsFound(Item("gem", 10, KG, former_kind_ids=(9,))), "gem", (9, 10)),
        (events.NoteAdded("text"), "anvil", ()),
    ],
)
def test_a_changed_amendment_gets_a_new_kind_and_lists_the_former_ones(
    amended_event, name, former_kind_ids
):
    scenario = Scenario(amended_number=9, amended_event=amended_event)
    items = NewItems(name, traits=ItemPatch(weight=5 * KG))
    assert scenario.decide_events(AcquireItems(WREN, items)) == [
        events.ItemsAcquired(WREN, Item(name, NEXT_NUMBER, 5 * KG, former_kind_ids=former_kind_ids))
    ]


def test_an_amendment_of_only_the_count_keeps_the_kind():
    scenario = Scenario(amended_number=9, amended_event=events.ItemsAcquired(WREN, SACK))
    items = NewItems("sack", 3, traits=ItemPatch(weight=SACK.weight))
    assert scenario.decide_events(AcquireItems(WREN, items)) == [
        events.ItemsAcquired(WREN, SACK, 3)
    ]


@pytest.mark.parametrize(
    ("fields", "is_worn"),
    [({}, True), ({"is_worn": False}, False), ({"container": ONE_SACK}, False)],
)
def test_underwear_is_worn_by_default_unless_it_is_packed(fields, is_worn):
    command = AcquireItems(WREN, NewItems("underwear", traits=ONE_KG), **fields)
    [event] = Scenario().decide_events(command)
    assert (event.item.is_underwear, event.is_worn) == (True, is_worn)


@pytest.mark.parametrize(
    "command",
    [
        AcquireItems(WREN, NewItems("rope"), is_worn=True, container=ONE_SACK),
        RetrieveItems(WREN, ONE_IDOL, "start", is_worn=True, container=ONE_SACK),
        ChangeItems(WREN, ONE_ROPE, is_worn=True, container=ONE_SACK),
    ],
)
def test_an_item_cannot_be_both_worn_and_packed(command):
    with pytest.raises(Refusal, match="both worn and packed"):
        Scenario().decide_events(command)


@pytest.mark.parametrize(
    "command",
    [
        FindItems(NewItems("rope"), container=ONE_SACK),
        AcquireItems(WREN, NewItems("rope"), container=ONE_SACK),
        RetrieveItems(WREN, ONE_IDOL, "start", container=ONE_SACK),
        GiveItems(WREN, ONE_ROPE, BRAKKA, ONE_SACK),
        PackItems(WREN, ONE_ROPE, ONE_SACK),
        ChangeItems(WREN, ONE_ROPE, container=ONE_SACK),
    ],
    ids=lambda command: type(command).__name__,
)
@pytest.mark.parametrize(
    ("label", "amended_number", "expected_label"),
    [("", None, str(NEXT_NUMBER)), ("", 9, "9"), ("7", None, "7")],
)
def test_an_unlabelled_container_gets_the_event_number(
    command, label, amended_number, expected_label
):
    command = replace(command, container=select_item(SACK, container_label=label))
    [event] = Scenario(amended_number=amended_number).decide_events(command)
    assert event.container == select_item(SACK, container_label=expected_label)


@pytest.mark.parametrize(
    ("given_events", "is_place_fixed", "stored_place"),
    [([], True, "start"), ([], False, None), ([events.PartyArrived("Inn")], False, "start")],
)
def test_a_retrieval_stores_its_place_if_fixed_or_remote(
    given_events, is_place_fixed, stored_place
):
    command = RetrieveItems(WREN, ONE_IDOL, "start", is_place_fixed)
    assert Scenario(*given_events).decide_events(command) == [
        events.ItemsRetrieved(WREN, ONE_IDOL, stored_place)
    ]


def test_a_retrieval_requires_the_expected_traits():
    command = RetrieveItems(WREN, ONE_IDOL, "start", expected_traits=ItemPatch(is_buoyant=False))
    assert Scenario().decide_events(command) == [events.ItemsRetrieved(WREN, ONE_IDOL, "start")]
    with pytest.raises(Refusal, match="not as those options describe"):
        Scenario().decide_events(replace(command, expected_traits=ItemPatch(is_buoyant=True)))
    with pytest.raises(Refusal, match="Cave has no idol"):
        Scenario().decide_events(replace(command, place="Cave"))


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (ChangeItems(WREN, ONE_ROPE), "changes nothing"),
        (ChangeItems(WREN, ONE_ROPE, ONE_KG, total_weight=-1), "cannot be negative"),
        (ChangeItems(WREN, ONE_ROPE, ItemPatch(name=" ")), "cannot be empty"),
        (ChangeItems(WREN, ONE_IDOL, ONE_KG), "Wren has no idol"),
        (ChangeItems(WREN, select_item(ROPE, 4), ONE_KG), "only rope × 3, not 4"),
        *((ChangeItems(WREN, ONE_ROPE, patch), message) for patch, message in INVALID_PATCHES),
    ],
)
def test_an_invalid_change_is_refused(command, message):
    with pytest.raises(Refusal, match=message):
        Scenario().decide_events(command)


@pytest.mark.parametrize(
    ("count", "total_weight", "stored_total"),
    [(3, 3 * KG, None), (3, 3 * KG + 1, 3 * KG + 1), (None, 3 * KG, 3 * KG)],
)
def test_a_change_omits_an_implied_total_unless_it_selects_all(count, total_weight, stored_total):
    selector = select_item(ROPE, count)
    assert Scenario().decide_events(ChangeItems(WREN, selector, ONE_KG, total_weight)) == [
        events.ItemsChanged(WREN, selector, ONE_KG, NEXT_NUMBER, stored_total)
    ]


@pytest.mark.parametrize(("name", "stored_name"), [("IDOLS", "idol"), ("Rope", "Rope")])
def test_a_rename_uses_the_known_spelling_of_another_item(name, stored_name):
    [event] = Scenario().decide_events(ChangeItems(WREN, ONE_ROPE, ItemPatch(name=name)))
    assert event.patch == ItemPatch(name=stored_name)


def test_renaming_an_item_with_its_own_weight_stores_it_as_the_exemplar():
    scenario = Scenario(events.ItemsChanged(WREN, ONE_SACK, ItemPatch(weight=3 * KG), 9))
    [event] = scenario.decide_events(ChangeItems(WREN, ONE_SACK, ItemPatch(name="bag")))
    assert event.selector.exemplar == replace(SACK, weight=3 * KG, change_id=9, has_own_weight=True)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (DropItems(WREN, select_item(ROPE, 0)), "from 1 to 1,000,000,000, not 0"),
        (UseItems(WREN, select_item(ROPE, -5)), "from 1 to 1,000,000,000, not -5"),
        (AcquireItems(WREN, NewItems("a", 1, ItemPatch("\x1b", KG))), "traits.name"),
        (AcquireItems(WREN, NewItems("a", 2, ItemPatch(weight=KG), 0)), "total weight is 0"),
        (ChangeItems(WREN, select_item(ROPE), ItemPatch("b"), KG), "requires `patch.weight`"),
        (SetStats(WREN, frozendict(lift=float("nan"))), "finite number"),
        (SetStats(WREN, frozendict(lift=float("inf"))), "finite number"),
        (StartEffect(WREN, Effect("hex", additions=(("luck", 1),))), "no stat 'luck'"),
    ],
)
def test_an_inconsistent_command_is_refused(command, message):
    with pytest.raises(Refusal, match=message):
        Scenario().decide_events(command)
