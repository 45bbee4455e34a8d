"""`gistmap app`: a local server, and the report's page with editing added to it."""
