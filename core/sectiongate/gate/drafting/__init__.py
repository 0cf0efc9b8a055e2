"""What `init` and `discover` are made of."""
