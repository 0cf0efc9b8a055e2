"""[relations]: how parts must stand to each other."""

from sectiongate.contract.terms import Terms


class RelationPolicy(Terms, rename="camel"):
    meet_mm: float = 2.0


class Relation(Terms):
    part: str
