title: "Validate"
tooltip: "Check the selected sections against the contract, mutation test included. With no contract, find what would stop a loft. The model is left as it was."
