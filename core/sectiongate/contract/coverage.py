"""Which parts and parameters the tables outside [parts] speak for."""

from sectiongate.contract.schema import Contract


def _named_outside_parts(contract: Contract, kind: str) -> set[str]:
    references = contract.all_references()
    return {ref.name for place, ref in references if ref.kind == kind and not place.startswith("parts.")}


def parts_named_elsewhere(contract: Contract) -> set[str]:
    """By a drawing, a relation or a loft."""
    return _named_outside_parts(contract, "part")


def parts_without_controls(contract: Contract) -> set[str]:
    """Covered parts of which nothing says which parameters may move them."""
    unchecked = {name for name, part in contract.parts.items() if part.unchecked}
    return unchecked | (parts_named_elsewhere(contract) - contract.parts.keys())


def used_by_rules(contract: Contract) -> set[str]:
    """Parameters such as a least clearance, which a relation or a loft reads and need move nothing."""
    return _named_outside_parts(contract, "parameter")
