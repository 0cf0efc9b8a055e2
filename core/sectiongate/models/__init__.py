"""Planning cases and regenerating the user's model for each."""
