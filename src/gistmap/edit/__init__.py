"""From one result to the next: corrections and updates."""
