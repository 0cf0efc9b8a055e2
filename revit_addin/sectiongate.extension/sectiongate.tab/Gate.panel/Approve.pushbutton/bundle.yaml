title: "Approve"
tooltip: "Record, under your Revit user name, that you approve the last passing result."
