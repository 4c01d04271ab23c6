"""Suggesting a league's slug from its name."""

import itertools
import re
import unicodedata

from django.utils.text import slugify

from leagues.seasons.models import League

# Unicode names each kana in another romanisation than the one that people read.
_HEPBURN = {"si": "shi", "ti": "chi", "tu": "tsu", "hu": "fu", "zi": "ji", "di": "ji", "du": "zu"}


def free_slug(name: str) -> str:
    stem = _stem(name)[:50].rstrip("-")
    taken = set(League.objects.filter(slug__startswith=stem).values_list("slug", flat=True))
    numbered = (f"{stem}-{number}" for number in itertools.count(2))
    return next(slug for slug in itertools.chain([stem], numbered) if slug not in taken)


def _stem(name: str) -> str:
    name = unicodedata.normalize("NFKC", name)
    if re.search("[一-鿿]", name):  # Kanji have no one reading, and hiragana among them are only grammar.
        name = re.sub("[一-鿿ぁ-ゖ]+", " ", name)
    slug = slugify(re.sub("[ぁ-ゖァ-ヶー]+", lambda word: f" {_romanise(word[0])} ", name))
    return slug if re.search("[a-z]", slug) else slugify(f"league {slug}")


def _romanise(kana: str) -> str:
    text = ""
    for letter in kana.replace("ー", ""):
        *kind, sound = unicodedata.name(letter).lower().split()
        if "small" not in kind:
            text += _HEPBURN.get(sound, sound)
        elif sound == "tu":
            text += "*"
        else:
            text = re.sub("[aiueo]$", "", "w" if text == "u" else text) + sound
    return re.sub(r"\*(.?)", r"\1\1", re.sub("(sh|ch|j)y", r"\1", text))
