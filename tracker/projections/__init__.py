"""Values derived from the corrected stream, and the `ReadModel` that caches them."""
