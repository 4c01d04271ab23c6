from leagues.matches.models import Match
from leagues.seasons.models import Entry
from tests.cast import Season, ladder, sheet


def test_the_lists_of_plain_rows_agree_with_the_models(organiser, owner):
    season = Season(organiser, stages=[{}, {"format": "single_elimination", "take": 3}])
    season.enter(owner, sheet("Twin", hp=20))
    season.play(*ladder("ABCD")).play()
    season.rule("overrule", between=["C", "D"], winner="D")
    season.rule("overrule", between=["B", "D"], winner=None)
    season.rule("disqualify", entry="A", penalty="forfeit", replay_later=True)
    listed = [*organiser.all(f"{season.path}matches/"), *organiser.all(f"{season.path}matches/?superseded=1")]
    assert {m["verdict"] and m["verdict"]["reason"] for m in listed} >= {None, "forfeit", "superseded"}
    assert {m["id"]: (m["title"], m["winner"], m["verdict"]) for m in listed} == {
        m.pk: (
            m.name.title,
            m.winner and m.winner.name,
            m.ruled and {"reason": m.ruled.reason, "counts": m.ruled.counts, "message": str(m.ruled)},
        )
        for m in Match.objects.all()
    }
    assert {row["entry"]: (row["player"], row["guest"]) for row in season.rows("standings")} == {
        entry.pk: (entry.player_name, entry.is_guest) for entry in Entry.objects.all()
    }


def test_a_voided_brackets_matches_keep_their_names(organiser):
    season = Season(organiser, stages=[{"format": "single_elimination"}]).play(*ladder("ABCD"))
    titles = [match["title"] for match in season.rows("matches")]
    season.void()
    voided = season.listed("matches/?superseded=true")
    assert [match["title"] for match in voided] == titles
    assert organiser.get(f"matches/{voided[-1]['id']}/")["title"] == titles[-1]
