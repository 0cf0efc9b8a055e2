"""Dynamo's geometry library, whose namespace exists only once its assembly is referenced."""

import clr

clr.AddReference("ProtoGeometry")
# After `from Autodesk.DesignScript import Geometry`, pythonnet 3.0 would leave the types that are used
# here out of every later `import *` in the user's own nodes.
import Autodesk.DesignScript.Geometry as proto  # noqa: E402

__all__ = ["proto"]
