title: "Loft"
tooltip: "Create the solid, only if the geometry as it is now has passed and been approved. This is the only button that changes the model."
