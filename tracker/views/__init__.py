"""Command and query results as documents and JSON data, shared by every front end."""
