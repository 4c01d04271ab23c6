import unicodedata


def name_key(name: str) -> str:
    """Equal for names that a reader would take for one: case, character width and spacing aside."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())
