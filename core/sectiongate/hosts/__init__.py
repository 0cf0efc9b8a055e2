"""The core's side of Dynamo and Revit: requests, installation and graph audits."""
