"""Seeded properties of importing again, whatever play has done in between."""

import random
from collections import Counter
from contextlib import suppress
from pathlib import Path

import pytest

from tests.support.in_memory_campaign import InMemoryCampaign
from tracker.domain import inventory
from tracker.domain.errors import Refusal
from tracker.formats.inventory_csv import dump_inventory
from tracker.history.replayer import Replayer

OWNERS = ["Wren", "Aldo", "Mule"]
NAMES = ["potion", "idol", "rope", "torch", "gem", "sword", "sack", "box"]
CONTAINERS = NAMES[-2:]


def create_campaign():
    return InMemoryCampaign("\n".join(f"add-character {owner}" for owner in OWNERS))


def create_rows(generator):
    """Return [count, weight, container] by owner and name."""
    rows = {}
    for owner in OWNERS:
        names = generator.sample(NAMES, 6)
        containers = [name for name in names if name in CONTAINERS]
        for name in names:
            is_container = name in CONTAINERS
            count = 1 if is_container else generator.randint(1, 4)
            container = "" if is_container else generator.choice(["", *containers])
            rows[owner, name] = [count, generator.randint(1, 3), container]
    return rows


def save_rows(generator, rows, path):
    """Write `rows` in a random order, column order, delimiter, unit, newline and encoding."""
    delimiter, columns = generator.choice(",;\t"), generator.sample(range(5), 5)
    suffix = generator.choice(["", " kg", "000 g", ".0"])
    table = [
        [name, str(count), f"{weight}{suffix}", owner, container]
        for (owner, name), (count, weight, container) in rows.items()
    ]
    generator.shuffle(table)
    lines = [
        delimiter.join(cells[column] for column in columns)
        for cells in [["Item", "Qty", "Weight", "Who", "Container"], *table]
    ]
    text = generator.choice(["\n", "\r\n"]).join([*lines, ""])
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_bytes(text.encode(generator.choice(["utf-8", "utf-8-sig", "utf-16"])))


def play_randomly(generator, campaign, command_count=12):
    for _ in range(command_count):
        owner, other = generator.sample(OWNERS, 2)
        name = generator.choice(NAMES) + generator.choice(["", "", "#1", "#2"])
        number = generator.randint(5, max(5, len(campaign.model.stream.entries)))
        container = generator.choice(CONTAINERS) + generator.choice(["", "#1", "#2"])
        lines = [
            *(f"{verb} {owner} {name}" for verb in ("use", "drop", "wear", "unpack", "pick-up")),
            f"give {owner} {other} {name}",
            f"pack {owner} {name} --in {container}",
            f"pick-up {owner} {generator.choice(NAMES)} 2kg --new",
            f"change {owner} {name} -w 7kg",
            f"strip {owner}",
            f"dress {owner}",
            f"arrive room{number}",
            f"void {number}",
        ]
        with suppress(Refusal):
            campaign.record_command(generator.choice(lines))


def describe_holdings(campaign):
    """Return the count of each (weight, is_worn, container), by owner and name."""
    state, holdings = campaign.model.current_state, {}
    roots = {other.name: other.inventory for other in state.characters.values()} | state.places
    for owner, root in roots.items():
        for parent, stack in root.list_all_stacks():
            path = root.find_path(parent)
            variant = stack.item.weight, stack.is_worn, path[-1][1].item.name if path else ""
            holdings.setdefault((owner, stack.item.name), Counter())[variant] += stack.count
    return holdings


def import_then_play(seed):
    generator, campaign = random.Random(seed), create_campaign()
    rows = create_rows(generator)
    save_rows(generator, rows, "loot.csv")
    campaign.record_command("import loot.csv")
    imported = describe_holdings(campaign)
    play_randomly(generator, campaign)
    return generator, campaign, rows, imported


@pytest.mark.parametrize("seed", range(25))
def test_the_same_rows_record_nothing(seed):
    generator, campaign, rows, _ = import_then_play(seed)
    with suppress(Refusal):
        campaign.record_command(generator.choice(["retire Mule", "rules use hero6e"]))
    for path in ("loot.csv", "elsewhere/copy.tsv"):
        save_rows(generator, rows, path)
        assert campaign.record_command(f"import {path}").events == []


@pytest.mark.parametrize("seed", range(60))
def test_changed_rows_change_only_what_the_file_changed(seed):
    generator, campaign, rows, imported = import_then_play(seed)
    keys = [(generator.choice(OWNERS), name) for name in generator.sample(NAMES[:-2], 3)]
    for key in keys:
        if key not in rows:
            rows[key] = [2, 1, ""]
        elif (field_index := generator.randrange(3)) < 2:
            rows[key][field_index] += 10
        else:
            del rows[key]
    before = describe_holdings(campaign)
    save_rows(generator, rows, "loot.csv")
    output = " ".join(str(campaign.record_command("import loot.csv")).split())
    after = describe_holdings(campaign)

    for key in (before.keys() | after.keys()) - set(keys):
        assert after.get(key) == before.get(key), key
    for key in keys:
        old, played, new = (holdings.get(key, Counter()) for holdings in (imported, before, after))
        count, weight, _ = rows.get(key, (0, 0, ""))
        is_named = f"{key[0]}'s {key[1]}" in output.partition("Left as it is")[2]
        if played == old and not is_named:
            assert new.total() == count
            assert {variant[0] for variant in new} <= {weight * 10**12}
        elif played.total() != old.total():
            assert new.total() == played.total()
            assert is_named or count in (old.total(), played.total())
        assert not (is_named and played == old and count >= old.total())


@pytest.mark.parametrize("seed", range(12))
def test_an_index_changes_no_result(seed, monkeypatch):
    """Record with every inventory indexed, and replay with none."""
    monkeypatch.setattr(inventory, "MAX_UNINDEXED_CONTAINERS", 0)
    generator, campaign, _, _ = import_then_play(seed)
    for _ in range(3):
        save_rows(generator, create_rows(generator), "loot.csv")
        campaign.record_command(f"import loot.csv {generator.choice(['--add', '--again'])}")
        play_randomly(generator, campaign, 20)

    def replay_stream():
        replayer = Replayer(campaign.model.stream)
        state, results = replayer.get_state(0), []
        for _ in replayer.replay_without_snapshots(state, 0, len(replayer.stream)):
            for root in (other.inventory for other in state.characters.values()):
                sacks = [stack.variant_key for _, stack in root.find_stacks("sack")]
                results.append((repr(root.get_totals()), sacks))
        is_indexed = any(other.inventory.index for other in state.characters.values())
        return is_indexed, results, dump_inventory(state, "")

    is_indexed, *indexed_results = replay_stream()
    monkeypatch.setattr(inventory, "MAX_UNINDEXED_CONTAINERS", 10**6)
    assert is_indexed
    assert replay_stream() == (False, *indexed_results)


def test_many_sacks_are_imported_and_changed_without_searching_them_all(monkeypatch):
    searched_counts, find_stacks = [], inventory.Inventory.find_stacks

    def count_found_stacks(root, name):
        searched_counts.append(len(locations := find_stacks(root, name)))
        return locations

    monkeypatch.setattr(inventory.Inventory, "find_stacks", count_found_stacks)
    campaign, row_count = create_campaign(), 1000
    for weight in (1, 2):
        rows = (f"gem{row % 5},{weight},sack" if row % 5 else "sack,1," for row in range(row_count))
        Path("sacks.csv").write_text("\n".join(["Item,Weight,Bag", *rows, ""]))
        campaign.record_command("import sacks.csv --to Mule")
        root = campaign.model.current_state.characters[4].inventory
        weights = [contents.get_totals().weight for contents in root.containers]
        assert weights == [4 * weight * 10**12] * (row_count // 5)
    assert sum(searched_counts) < 30 * row_count
