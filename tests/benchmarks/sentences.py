"""A seeded script of name-first sentences, each of which records one event."""

import random

from tests.benchmarks.campaigns import (
    EVENTS_PER_SESSION,
    ITEM_NAMES,
    STACKS_PER_CHARACTER,
    STRENGTH_BY_NAME,
)


def generate_sentence_script(line_count, seed):
    rng, items_by_holder = random.Random(seed), {name: [] for name in STRENGTH_BY_NAME}
    lines = [f"add {name} str {strength}" for name, strength in STRENGTH_BY_NAME.items()]
    lines += [f"{name} gets a backpack" for name in STRENGTH_BY_NAME]
    while len(lines) < line_count:
        subject, other = rng.sample(list(items_by_holder), 2)
        items = items_by_holder[subject]
        if len(lines) % EVENTS_PER_SESSION == 0:
            lines.append(f"we go to Place {len(lines)}")
        elif rng.random() > len(items) / (2 * STACKS_PER_CHARACTER):
            items.append(name := rng.choice(ITEM_NAMES))
            container = rng.choice(["", "", " in her backpack"])
            lines.append(f"{subject} {'puts' if container else 'takes'} a {name} 200g{container}")
        else:
            name = items.pop(rng.randrange(len(items)))
            template = rng.choice(["drops a {}", "loses her {}", "gives the {} to {}"])
            lines.append(f"{subject} {template.format(name, other)}")
            items_by_holder[other] += [name] if template.startswith("gives") else []
    return "\n".join(lines)
