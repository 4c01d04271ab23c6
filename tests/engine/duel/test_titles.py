import pytest
from django.utils import translation

from engine.duel import Rules, read_sheet
from engine.duel.display.viewer import film
from engine.duel.wording import label_title, title_parts


@pytest.mark.parametrize(
    ("label", "english", "japanese"),
    [
        ("sonic", "Sonic", "ソニック"),
        ("trap-b", "Trap B", "トラップB"),
        ("guard-12", "Guard 12", "ガード12"),
        ("jab", "jab", "jab"),
        ("smashing", "smashing", "smashing"),
        ("stun-sonic", "stun-sonic", "stun-sonic"),
    ],
)
def test_a_standard_label_is_spoken_and_ones_own_is_kept(label, english, japanese):
    assert label_title(label) == english
    with translation.override("ja"):
        assert label_title(label) == "".join(title_parts(label)) == japanese


def test_a_replay_names_its_steps_and_tokens_as_a_sheets_card_does():
    trapper = read_sheet("name:Frapple HP:30 1:[trap A][sonic][trap B]")
    side = film(trapper, read_sheet("name:Post HP:50"), Rules()).page(range(6)).scene["sides"][0]
    assert [run.title for run in side["tracks"][0]] == ["Trap A", "Sonic", "Trap B"]
    assert [span.what.title for span in side["tokens"]] == ["Trap A", "Trap B"]
