title: "Show"
tooltip: "Select and zoom to the elements behind a finding of the last check."
