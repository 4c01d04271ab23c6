"""What a chat shows for a link to a league, a match or a player: a sentence, and a picture.

A picture has faces and figures, and no words: no font that we could ship draws every name.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from io import BytesIO

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.cache import patch_cache_control
from django.utils.text import Truncator
from django.utils.translation import gettext as _
from PIL import Image, ImageDraw, ImageFont, ImageOps

from engine.text.i18n import listed
from engine.values import Json
from leagues.matches.models import Match
from leagues.matches.selectors.achievements import Career, career_of_player, get_shown_player
from leagues.matches.selectors.matches import get_match
from leagues.players.actors import Actor
from leagues.seasons.models import Entry, League
from leagues.seasons.selectors.leagues import get_league
from leagues.seasons.selectors.tables import overall_standings_of, standings_of
from leagues.web.emblems import Emblem
from leagues.web.pages import page

WIDTH, HEIGHT = 1200, 630
_SIDE, _SHOWN = 280, 3
_PAGE, _INK, _GOLD, _A, _B = "#10131f", "#eceef6", "#ffd23f", "#38bdf8", "#fb923c"


@dataclass(frozen=True)
class Face:
    name: str
    figure: str = ""
    has_won: bool = False
    entry: Entry | None = None


@dataclass(frozen=True)
class Preview:
    title: str
    description: str
    picture: str
    """Its path. The query changes with the result, since chats keep a picture for long."""
    faces: Sequence[Face] = ()


def league_preview(league: League, leaders: Iterable[tuple[Json, str]]) -> Preview:
    """`leaders` are the first rows of its latest table, with their entries' names. It has no faces."""
    played = [stage for stage in league.recent_stages if stage.last_played]
    words = Truncator(league.description).chars(200) or _("Seal your plan.") + " " + _("Watch it fight.")
    if league.champions:
        words = _("Champion: %(names)s") % {
            "names": listed([each["name"] for each in league.champions[:_SHOWN]])
        }
    elif best := [(row["rank"], name) for row, name in leaders if row["group"] == 1 and row["rank"]]:
        words = " · ".join(f"#{rank} {name}" for rank, name in best[:_SHOWN])
    version = "-".join(
        str(each) for stage in played[-1:] for each in (stage.number, stage.matchday, stage.generation)
    )
    return Preview(league.name, words, reverse("league-picture", args=[league.slug], query={"v": version}))


def _league_faces(league: League) -> list[Face]:
    played, rows = [stage for stage in league.recent_stages if stage.last_played], []
    if league.champions:
        rows = [(each.entry, each.row) for each in overall_standings_of(league)[:_SHOWN]]
    elif played:
        rows = [(each.place.entry, each.row) for each in standings_of(played[-1], group=1)[:_SHOWN]]
    faces = [
        Face(entry.name, f"#{row['rank']}", row["rank"] == 1, entry) for entry, row in rows if row["rank"]
    ]
    return faces or [Face(league.name)]


def match_preview(match: Match) -> Preview:
    sides = [(match.a, match.score_a), (match.b, match.score_b)]
    faces = [Face(place.name, str(score), place == match.winner, place.entry) for place, score in sides]
    title = f"{match.a.name} {match.score_a}\N{EN DASH}{match.score_b} {match.b.name}"
    result = _("Winner: %(name)s") % {"name": match.winner.name} if match.winner else _("No winner")
    words = " · ".join(filter(None, [result, str(match.ruled or ""), match.stage.league.name]))
    return Preview(
        title, words, reverse("match-picture", args=[match.pk], query={"v": match.stage.generation}), faces
    )


def player_preview(career: Career) -> Preview:
    name, record = career.player.username, career.record
    tally = {"wins": record.wins, "draws": record.draws, "losses": record.losses}
    figure = "-".join(map(str, tally.values()))
    words = _("Won %(wins)s, drew %(draws)s, lost %(losses)s") % tally
    picture = reverse("player-picture", args=[name], query={"v": figure})
    return Preview(name, words, picture, [Face(name, figure, bool(career.titles))])


@page("GET", get="replay")
def league_picture(request: HttpRequest, slug: str) -> HttpResponse:
    return _drawn(_league_faces(get_league(Actor.of(request), slug)))


@page("GET", get="replay")
def match_picture(request: HttpRequest, match_id: int) -> HttpResponse:
    return _drawn(match_preview(get_match(Actor.of(request), match_id)).faces)


@page("GET", get="replay")
def player_picture(request: HttpRequest, username: str) -> HttpResponse:
    actor = Actor.of(request)
    return _drawn(player_preview(career_of_player(actor, get_shown_player(actor, username))).faces)


def _drawn(faces: Sequence[Face]) -> HttpResponse:
    picture = Image.new("RGB", (WIDTH, HEIGHT), _PAGE)
    pen, font = ImageDraw.Draw(picture), ImageFont.load_default(110)
    pen.polygon([(0, 0), (150, 0), (0, 150)], _A)
    pen.polygon([(WIDTH, HEIGHT), (WIDTH - 150, HEIGHT), (WIDTH, HEIGHT - 150)], _B)
    for index, face in enumerate(faces):
        middle = WIDTH // 2 + (2 * index + 1 - len(faces)) * 185
        left, top = middle - _SIDE // 2, 100 if face.figure else (HEIGHT - _SIDE) // 2
        if face.has_won:
            pen.rounded_rectangle((left - 14, top - 14, left + _SIDE + 13, top + _SIDE + 13), 14, _GOLD)
        picture.paste(_portrait(face), (left, top))
        pen.text((middle, 480), face.figure, _GOLD if face.has_won else _INK, font, "mm")
    response = HttpResponse(content_type="image/png")
    picture.save(response, "PNG")  # type: ignore[arg-type]
    patch_cache_control(response, private=True, no_cache=True)
    return response


def _portrait(face: Face) -> Image.Image:
    if face.entry and face.entry.picture and not face.entry.picture_masked:
        return ImageOps.fit(Image.open(BytesIO(face.entry.picture.content)).convert("RGB"), (_SIDE, _SIDE))
    emblem = Emblem.of(face.name)
    squares = Image.new("RGB", (7, 7), emblem.ground)
    ImageDraw.Draw(squares).point([(x + 1, y + 1) for x, y in emblem.filled], emblem.ink)
    return squares.resize((_SIDE, _SIDE), Image.Resampling.NEAREST)
