"""The papers' experiments, with our figures beside the published ones."""
