"""What the user agreed to check: gate.toml, parsed and normalised."""
