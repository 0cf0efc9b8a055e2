"""The catalogue of finding codes. `explain`, the reports and docs/codes.md all read it."""

from sectiongate.codes import drawings, guard, hosts, lofts, relations, sources, wiring
from sectiongate.codes.entry import Code

AREAS: dict[str, dict[str, Code]] = {
    "Sources": sources.CODES,
    "Dimensions and wiring": wiring.CODES,
    "Drawings": drawings.CODES,
    "Relations": relations.CODES,
    "Lofts": lofts.CODES,
    "Hosts": hosts.CODES,
    "The gate itself": guard.CODES,
}
CATALOGUE: dict[str, Code] = {name: code for area in AREAS.values() for name, code in area.items()}
