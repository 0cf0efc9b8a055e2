title: "Export\nfor CI"
tooltip: "Save what the last check measured, so that it can be checked again without Revit."
