"""Dynamo's geometry library, whose namespace exists only once its assembly is referenced."""

import clr

clr.AddReference("ProtoGeometry")
from Autodesk.DesignScript import Geometry as proto  # noqa: E402

__all__ = ["proto"]
