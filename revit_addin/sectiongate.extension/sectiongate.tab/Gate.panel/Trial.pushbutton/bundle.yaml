title: "Trial\nloft"
tooltip: "Ask Revit to loft the sections, and report the volume. Nothing is kept."
