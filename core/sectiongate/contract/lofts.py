"""[[lofts]]: parts that will be lofted through the frames."""

from sectiongate.contract.terms import Terms


class LoftPolicy(Terms, rename="camel"):
    short_curve_mm: float = 0.7804


class Loft(Terms):
    part: str
