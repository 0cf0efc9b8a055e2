title: "Contract"
tooltip: "Choose the gate.toml for this document. It is remembered on this computer."
