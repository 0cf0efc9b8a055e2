"""What the Dynamo and Revit adapters share. Standard library only, Python 3.9."""
