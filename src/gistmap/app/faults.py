"""What the page is told of an error that gistmap did not expect."""


def own_fault(error: Exception) -> str:
    return f"gistmap met a fault of its own ({error!r}). The terminal has more."
