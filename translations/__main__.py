"""`make messages`: bring the Japanese catalogue up to date, and list what it still lacks."""

from translations.catalogue import JAPANESE, ROOT, messages_in_source, read_japanese, write_japanese

catalogue = read_japanese()
catalogue.update(messages_in_source(), no_fuzzy_matching=True, update_creation_date=False)
write_japanese(catalogue)
missing = [message for message in catalogue if message.id and not any(message.string or ())]
print(f"{len(missing)} messages in {JAPANESE.relative_to(ROOT)} have no translation.")
