"""Ways to spoil a file. Each takes a seeded `random.Random`."""

import json
import re

ODD_BYTES = [b"\0", b"\xff", b"\xff\xff\xff\x7f", b"\xff\xff\xff\xff", b"\0\0\0\0", b"\x80", b"\1", b"\n"]
ODD_WORDS = [
    *(b"", b"0", b"-1", b"1.5", b"99999999999", b"1e999", b"1e300", b"1e-300", b"nan", b"x", b"A0"),
    *(b"XFD1048576", b"A1:XFD1048576", b"B3:A1", b"../..", b"(", b"'", b"\\U+D800", "폭".encode()),
]
ODD_DATA = [None, True, -1, 0, 0.5, 1e308, -1e308, 10**30, "", "x", "\0", [], [[]], [None], {}, {"": {}}]


def in_transit(chance, content):
    """What a failed copy or a bad disk does."""
    at, size = chance.randrange(len(content)), chance.choice([1, 2, 7, 64, 512])
    return chance.choice(
        [
            content[:at],
            content[:at] + bytes([content[at] ^ 1 << chance.randrange(8)]) + content[at + 1 :],
            content[:at] + bytes(size) + content[at + size :],
            content[:at] + content[at + size :],
        ]
    )


def in_bytes(chance, content):
    """Keeps the length, so that the rest of a binary file is still reached."""
    for _ in range(chance.randint(1, 4)):
        at, odd = chance.randrange(len(content)), chance.choice(ODD_BYTES)
        content = (content[:at] + odd + content[at + len(odd) :])[: len(content)]
    return content


def in_matches(chance, content, pattern, start=0):
    for _ in range(chance.randint(1, 3)):
        if found := list(re.compile(pattern).finditer(content, start)):
            match = chance.choice(found)
            new = chance.choice([chance.choice(ODD_WORDS), chance.choice(found)[0], b""])
            content = content[: match.start()] + new + content[match.end() :]
    return content


def in_xml(chance, content):
    """Mostly leaves it well formed."""
    values, elements = rb'(?<==")[^"]*|(?<=>)[^<]+', rb' [\w:]+="[^"]*"|<[^<>]*/>|<([\w:]+)[^<>]*>[^<]*</\1>'
    return in_matches(chance, content, chance.choice([values, elements]))


def in_json(chance, content):
    """Changes, drops or repeats one value, and leaves it valid JSON."""
    places = [([json.loads(content)], 0)]
    for holder, key in places:
        if isinstance(value := holder[key], dict | list):
            places += [(value, inner) for inner in (value if isinstance(value, dict) else range(len(value)))]
    (holder, key), (other, other_key) = chance.choice(places[1:]), chance.choice(places[1:])
    if chance.random() < 0.2:
        del holder[key]
    else:
        holder[key] = json.loads(json.dumps(chance.choice([chance.choice(ODD_DATA), other[other_key]])))
    return json.dumps(places[0][0][0]).encode()
