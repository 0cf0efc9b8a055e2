"""Every threshold that a verdict rests on. The lock holds them, and each report prints them."""

from sectiongate.contract.drawings import RasterPolicy
from sectiongate.contract.lofts import LoftPolicy
from sectiongate.contract.parts import WiringPolicy
from sectiongate.contract.relations import RelationPolicy
from sectiongate.contract.revit import RevitPolicy
from sectiongate.contract.terms import Terms


class Policy(Terms, rename="camel"):
    distance_metric: str = "cityblock_px"
    wiring: WiringPolicy = WiringPolicy()
    raster: RasterPolicy = RasterPolicy()
    relations: RelationPolicy = RelationPolicy()
    lofts: LoftPolicy = LoftPolicy()
    revit: RevitPolicy = RevitPolicy()


POLICY = Policy()
