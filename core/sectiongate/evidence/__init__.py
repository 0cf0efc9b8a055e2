"""Raw measurements, as immutable values that can be saved and replayed."""
