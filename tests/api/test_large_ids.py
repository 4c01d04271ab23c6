from tests.cast import Season, ladder


def test_an_entrys_matches_page_on_past_32_bits(organiser):
    for number in range(3):
        Season(organiser, slug=f"earlier-{number}", stages=8)
    season = Season(organiser).play(*ladder("ABCDEF"))
    matches = organiser.all(f"{season.path}stages/1/matches/?limit=2&entry={season.lineup()['C']['entry']}")
    assert len(matches) == 5
    assert matches[0]["id"] > 2**31
