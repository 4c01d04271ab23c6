import pytest
from bs4 import BeautifulSoup

from engine.games import get_game
from leagues.seasons.models import League
from leagues.seasons.services.eligibility import MOST_STAGES
from leagues.web.organiser.new_league import season_presets
from tests.cast import Season, ladder

CREATE = "Create the league"


@pytest.fixture
def form(clerk):
    return clerk.open("/my/new-league/")


def test_a_name_alone_makes_a_weekly_league_with_refits(form, organiser):
    assert "Gather players" in form.press(CREATE, name="Cup").text
    made, plain = organiser.get("leagues/cup/"), Season(organiser, "plain").created
    assert {key for key in made if made[key] != plain[key]} == {
        "slug",
        "name",
        "stages",
        "between_stages",
        "notices",
    }
    stage = League.objects.get(slug="cup").stages.get()
    assert stage.plan_settings == {"format": "round_robin", "rounds_per_matchday": 1}
    assert (made["between_stages"], stage.recurrence, stage.deadline.weekday()) == (
        "refit",
        "Sunday 20:00",
        6,
    )


@pytest.mark.parametrize(
    ("name", "slug"),
    [
        ("Winter League", "winter-league"),
        ("Cup", "cup-2"),
        ("ウィンターカップ", "wintakappu"),
        ("第３回フリップフロップ杯", "3-furippufuroppu"),
        ("しょしんしゃ ファイト", "shoshinsha-faito"),
        ("春の大会2031", "league-2031"),
        ("春の大会", "league"),
    ],
)
def test_the_address_is_suggested_from_the_name(clerk, organiser, name, slug):
    Season(organiser)
    assert clerk.client.get("/my/new-league/slug/", {"name": name}).text == slug


@pytest.mark.parametrize("key", ["round_robin", "two_stages", "cup", "swiss", "double_elimination"])
def test_each_season_preset_plays_to_a_champion(form, organiser, key):
    preset = season_presets(get_game("flipflop"))[key]
    form.press(preset.title, name="Cup").press(CREATE)
    for sheet in ladder("ABCD"):
        organiser.post("leagues/cup/entries/", {"sheet": sheet, "guest": sheet["name"]})
    for number in range(1, len(preset.stages) + 1):
        organiser.post(f"leagues/cup/stages/{number}/lock/")
    league = organiser.get("leagues/cup/")
    assert [s["format"] for s in league["stages"]] == [s.get("format", "round_robin") for s in preset.stages]
    assert [champion["name"] for champion in league["champions"]] == ["A"]
    assert "The season is over" in form.console().text


def test_adding_and_removing_stages_keeps_what_was_typed(form, organiser):
    form.press("Add a stage", name="Cup", approval="on", time_zone="Asia/Tokyo")
    form.press("Add a stage", stage1__name="Heats", stage1__deadline="2090-01-31T19:00", stage1__win="2.5")
    form.press("Remove this stage", stage2__format="swiss", stage2__rounds=2, stage2__groups=9)
    assert not League.objects.exists()
    form.press(CREATE, stage1__take=4, stage1__lasts=36, stage1__unit="h", stage1__criterion_2="wins")
    league = organiser.get("leagues/cup/")
    heats, swiss = league["stages"]
    assert league["approval"]
    assert (heats["name"], heats["deadline"], heats["points"]) == (
        "Heats",
        "2090-01-31T10:00:00Z",
        [2.5, 1, 0],
    )
    assert (swiss["rounds"], swiss["take"], swiss["criteria"]) == (2, 4, ["wins"])
    assert swiss["duration"] == "P0DT36H00M00S"


def test_further_house_rules_are_laid_over_the_preset(form):
    form.press(CREATE, name="Cup", preset="heavyweight", rules="banned: [stun]")
    assert League.objects.get().rules == {"budget": 20, "banned": ["stun"]}


def test_a_fault_shows_beside_its_field_and_nothing_is_lost(form, organiser):
    Season(organiser)
    form.press("Add a stage", name="Mine")
    sound = {}
    for field, value, said in [
        ("slug", "cup", "Another league has the address"),
        ("time_zone", "Mars", "not a time zone"),
        ("rules", "bugdet: 12", "Did you mean"),
        ("rules", "[1, 2]", "must be a mapping"),
        ("stage1-take", "1", "needs at least 2"),
        ("stage1-budget", "999", "200"),
        ("stage1-lasts", "999", "at most 366 days"),
        ("stage1-deadline", "soon", "is not a time"),
        ("stage1-deadline", "2020-01-01T10:00", "has passed"),
    ]:
        sound.setdefault(field, form.value(field))
        assert said in form.press(CREATE, **sound | {field: value}).error(field)
        assert (form.value("name"), form.value(field), League.objects.count()) == ("Mine", value, 1)


def test_a_league_with_the_most_stages_fits_in_one_request(form):
    names = [control["name"] for control in form.page.select("[name^=stage0-]")]
    stages = {name.replace("0", str(n), 1): "" for name in names for n in range(MOST_STAGES)}
    stages |= {f"stage{n}-format": "swiss" for n in range(MOST_STAGES)}
    rest = {c["name"]: form.value(c["name"]) for c in form.page.select("select:not([name^=stage])")}
    rest |= {"name": "Long", "time_zone": "UTC", "preset": "original", "entries_per_player": 1}
    assert form.client.post(form.path, stages | rest).status_code == 302
    assert League.objects.get().stages.count() == MOST_STAGES


def test_the_games_are_offered_by_title(form):
    assert form.rows("[name=game] option") == [get_game(name).title for name in ("flipflop", "mech")]


def test_a_mech_league_is_asked_only_what_bears_on_it(form):
    page = BeautifulSoup(form.client.post(form.path, {"game": "mech", "switch": ""}).content, "html.parser")
    assert [option["value"] for option in page.select("[name=levels] option")] == ["chosen", "off"]
    assert page.select("[name=use], [name=between_stages], [name=counter_search]") == []
