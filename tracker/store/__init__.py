"""The campaign file. Reading needs only sqlite3. Writing imports SQLModel, which is slow."""
