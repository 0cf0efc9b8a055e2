title: "Self-check"
tooltip: "Show the versions, and send a test shape to the core and back."
context: zero-doc
