"""The peer: the `eventsourcing` library on SQLite, with its default settings.

Its model is simpler than tracker's: six characters add and remove items, with no containers,
places, rules or corrections. `peer.py FILE POSITION` prints the characters at that position.
"""

import sys
from uuid import NAMESPACE_OID, uuid5

from eventsourcing.application import Application
from eventsourcing.domain import Aggregate, event

if __name__ == "__main__":  # Stored events name this module, so it must keep its name.
    __name__ = "tests.benchmarks.peer"
    sys.modules[__name__] = sys.modules["__main__"]
    IS_SCRIPT = True
else:
    IS_SCRIPT = False

CHARACTER_NAMES = "ABCDEF"


class Character(Aggregate):
    def __init__(self, name):
        self.name, self.items, self.grams = name, {}, 0

    @staticmethod
    def create_id(name):
        return uuid5(NAMESPACE_OID, name)

    @event("Added")
    def add_item(self, key, name, grams):
        self.items[key] = [name, grams]
        self.grams += grams

    @event("Removed")
    def remove_item(self, key):
        self.grams -= self.items.pop(key)[1]


class Party(Application):
    name = "Party"

    def __init__(self, path):
        super().__init__({"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": str(path)})

    def append_operations(self, operations):
        characters = {name: Character(name) for name in CHARACTER_NAMES}
        self.save(*characters.values())
        for start in range(0, len(operations), 5_000):
            events = []
            for name, key, *item in operations[start : start + 5_000]:
                character = characters[name]
                character.add_item(key, *item) if item else character.remove_item(key)
                events += character.collect_events()
            self.save(*events, *characters.values())

    def load_characters(self, position):
        """Load each aggregate at the version that it had at `position` of the global log."""
        versions = {}
        while position > 0 and len(versions) < len(CHARACTER_NAMES):
            page = self.recorder.select_notifications(max(1, position - 29), 30, position)
            versions = {
                notification.originator_id: notification.originator_version for notification in page
            } | versions
            position -= 30
        return [self.repository.get(key, version=version) for key, version in versions.items()]


class PartyWithSnapshots(Party):
    name = "Party"
    snapshotting_intervals = {Character: 100}  # noqa: RUF012


def generate_operations(count, seed):
    """Return `(name, key, item name, grams)` for each addition, `(name, key)` for each removal."""
    import random  # Not at the top, where it would add to the measured start-up of the script.

    rng, keys_by_name, operations = random.Random(seed), {name: [] for name in CHARACTER_NAMES}, []
    for number in range(count):
        name = rng.choice(CHARACTER_NAMES)
        keys = keys_by_name[name]
        if len(keys) < rng.randint(30, 50):
            keys.append(str(number))
            operations.append(
                (name, keys[-1], f"thing {rng.randrange(300)}", rng.randint(40, 1000))
            )
        else:
            operations.append((name, keys.pop(rng.randrange(len(keys)))))
    return operations


if IS_SCRIPT:
    party = (PartyWithSnapshots if "snapshots" in sys.argv[1] else Party)(sys.argv[1])
    for character in party.load_characters(int(sys.argv[2])):
        print(character.name, len(character.items), character.grams)
