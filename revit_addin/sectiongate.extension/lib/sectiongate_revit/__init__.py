"""The Revit add-in. It converts, calls the core and shows the answer; it decides nothing."""
