"""Mail goes to Django's locmem backend, and never to a socket."""

import re
import threading
from datetime import timedelta
from email import message_from_bytes, policy
from smtplib import SMTPRecipientsRefused

import pytest
import time_machine
from django.core import mail
from django.core.mail.backends.locmem import EmailBackend
from django.db import connection
from django.test import Client
from django.utils import timezone

from leagues.notifications import events as news
from leagues.notifications import letters
from leagues.notifications.models import Bookmark, Letter
from tests.cast import PASSWORD, Person, Season, sheet


@pytest.fixture(autouse=True)
def _with_mail(settings):
    settings.HAS_MAIL = True


def opt_in(person, **more):
    person.confirm(f"{person.player.username}@example.org")
    return person.put("me/notifications/", {"enabled": True, **more})


def post():
    """What one sweep sends."""
    mail.outbox.clear()
    news.follow_trails()
    letters.LETTERS.take_turn()
    return list(mail.outbox)


def later(**time):
    return time_machine.travel(timezone.now() + timedelta(**time))


def played(organiser, owner, stages=1, **settings):
    opt_in(owner)
    season = Season(organiser, stages=stages, **settings)
    season.enter(owner, sheet("Ash", hp=10))
    return season.play(sheet("Birch"), sheet("Cedar", hp=5))


def test_a_player_hears_their_rank_and_the_next_deadline_once(organiser, owner):
    played(organiser, owner, [{}, {"deadline": "2099-01-31 19:00"}], time_zone="Asia/Tokyo")
    finished, opened = post()
    assert (finished.to, finished.subject) == (["owner@example.org"], "Cup: Stage 1 has finished")
    assert "Ash: rank 2 of 3." in finished.body
    assert "http://testserver/leagues/cup/stages/1/\n" in finished.body
    assert opened.subject == "Cup: Stage 2 is open"
    assert "2099-01-31 19:00 JST" in opened.body
    assert post() == []
    with later(days=1):
        assert post() == []


def test_each_hears_in_their_language_once_for_all_their_entries_and_sees_no_sheet(organiser, owner, rival):
    opt_in(owner, language="ja")
    season = Season(organiser, entries_per_player=2)
    for name in ("Ash", "Aspen"):
        season.enter(owner, sheet(name, skills=[{"skill": "attack", "label": "zz-"}], lines=[["zz-"]]))
    season.enter(rival, sheet("Birch", hp=5))
    season.lock()
    [letter] = post()
    assert "終了しました" in letter.subject
    assert "Stage" not in letter.subject + letter.body
    assert re.findall("Ash|Aspen|Birch|zz-", letter.body.split("-- ")[0]) == ["Ash", "Aspen"]


def test_those_who_did_not_qualify_are_not_asked_for_a_sheet(organiser, owner, rival):
    opt_in(owner), opt_in(rival)
    season = Season(organiser, stages=[{}, {"take": 2}, {}])
    season.enter(owner, sheet("Ash"))
    season.enter(rival, sheet("Birch", hp=5))
    season.play(sheet("Cedar", hp=10))
    assert [letter.to for letter in post() if "open" in letter.subject] == [["owner@example.org"]]
    season.lock(2)
    assert [letter.to for letter in post()] == [["owner@example.org"]] * 2


def test_opting_in_brings_no_old_news(organiser, owner):
    season = Season(organiser, stages=2)
    season.enter(owner, sheet("Ash"))
    season.play(sheet("Birch"))
    opt_in(owner)
    assert post() == []
    season.lock(2)
    assert [letter.subject for letter in post()] == ["Cup: Stage 2 has finished"]


def test_a_stage_that_has_locked_meanwhile_is_not_called_open(organiser, owner):
    played(organiser, owner, 2).lock(2)
    assert [letter.subject[-12:] for letter in post()] == ["has finished"] * 2


def test_without_mail_settings_nothing_happens(organiser, owner, settings, django_assert_num_queries):
    played(organiser, owner)
    settings.HAS_MAIL = False
    news.follow_trails()
    assert not Letter.objects.exists()
    with django_assert_num_queries(0):
        letters.LETTERS.start_sending()
    assert owner.get("me/notifications/")["available"] is False
    assert owner.put("me/notifications/", {"enabled": True}, 409)["code"] == "no_mail_server"
    with later(days=4):
        assert post() == []


def test_the_wish_needs_an_address_is_exported_and_goes_with_the_account(organiser, owner):
    assert owner.put("me/notifications/", {"enabled": True}, 409)["code"] == "no_email"
    assert owner.get("me/export/")["player"]["notified_in"] is None
    played(organiser, owner)
    assert owner.get("me/notifications/") == {"enabled": True, "language": "en", "available": True}
    assert owner.get("me/export/")["player"]["notified_in"] == "en"
    news.follow_trails()
    owner.post("me/delete/", {"password": PASSWORD})
    assert not Letter.objects.exists()


def failing(monkeypatch, error):
    def refuse(*_):
        raise error

    monkeypatch.setattr(EmailBackend, "send_messages", refuse)


@pytest.mark.parametrize(
    ("error", "arrive"),
    [
        (ConnectionRefusedError(), 1),
        (SMTPRecipientsRefused({"owner@example.org": (450, b"Later")}), 1),
        (SMTPRecipientsRefused({"owner@example.org": (550, b"Unknown")}), 0),
    ],
)
def test_a_letter_is_tried_again_unless_its_address_is_refused(organiser, owner, caplog, error, arrive):
    played(organiser, owner)
    with pytest.MonkeyPatch.context() as patch:
        failing(patch, error)
        post()
    assert "could not be mailed" in caplog.text
    assert "example.org" not in caplog.text
    assert post() == []
    with later(seconds=61):
        assert len(post()) == arrive
    assert not Letter.objects.exists()


def test_a_letter_is_given_up_when_its_news_is_old(organiser, owner):
    played(organiser, owner)
    news.follow_trails()
    with later(days=4):
        assert post() == []
    assert not Letter.objects.exists()


def test_a_second_sender_leaves_alone_a_letter_that_is_being_sent(organiser, owner, monkeypatch):
    played(organiser, owner)
    monkeypatch.setattr(EmailBackend, "open", lambda _self: letters.LETTERS.take_turn())
    assert len(post()) == 1


def test_two_sweeps_that_read_the_same_news_queue_it_once(organiser, owner, monkeypatch):
    played(organiser, owner)
    real = news._events

    def overtaken(*arguments):
        monkeypatch.undo()
        news.follow_trails()
        return real(*arguments)

    monkeypatch.setattr(news, "_events", overtaken)
    assert len(post()) == 1
    assert Bookmark.objects.get().cursor == len(organiser.all("leagues/cup/audit/"))


@pytest.mark.django_db(transaction=True)
def test_the_sweep_does_not_wait_for_the_mail_server(monkeypatch):
    played(Person("organiser"), Person("owner"))
    reached, answer, in_transaction = threading.Event(), threading.Event(), []

    def stall(_backend):
        in_transaction.append(connection.in_atomic_block)
        reached.set()
        answer.wait(30)

    monkeypatch.setattr(EmailBackend, "open", stall)
    news.follow_trails()
    letters.LETTERS.start_sending()
    assert reached.wait(30)
    news.follow_trails()
    letters.LETTERS.start_sending()
    assert mail.outbox == []
    answer.set()
    for thread in [each for each in threading.enumerate() if each.name == "outbox"]:
        thread.join(30)
    assert (len(mail.outbox), in_transaction) == (1, [False])


def test_names_stay_text_in_headers(organiser, owner, settings):
    settings.PUBLIC_URL = "http://testserver"
    season = played(organiser, owner)
    league = owner.player.entries.get().league
    league.name = "=?utf-8?q?Hi?=\r\nBcc: x@example.org"
    league.save()
    sent = message_from_bytes(post()[0].message().as_bytes(), policy=policy.default)
    assert sent["Bcc"] is None
    assert sent["Subject"].strip().replace("\u200b", "").startswith("=?utf-8?q?Hi?= Bcc: x@example.org: ")
    assert re.fullmatch(
        r"<http://testserver/unsubscribe/\S+/>", dict(sent.raw_items())["List-Unsubscribe"].strip()
    )
    assert season.stage()["name"] in sent["Subject"]


def test_the_link_unsubscribes_with_no_sign_in_and_only_on_a_post(organiser, owner):
    season = played(organiser, owner, 2)
    letter, browser = post()[0], Client(enforce_csrf_checks=True)
    link = letter.extra_headers["List-Unsubscribe"].strip("<>")
    assert link in letter.body
    assert "Stop this e-mail" in browser.get(link).text
    assert browser.post(f"{link[:-1]}x/").status_code == 403
    assert owner.get("me/notifications/")["enabled"]
    season.lock(2)
    news.follow_trails()
    for _twice in range(2):
        assert "no more news" in browser.post(link, {"List-Unsubscribe": "One-Click"}).text
    assert post() == []


def test_a_matchday_brings_its_table_the_next_opponent_and_any_void(organiser, owner):
    season = played(organiser, owner, [{"rounds_per_matchday": 1}])
    finished, opened = post()
    assert (finished.subject, opened.subject) == (
        *("Cup: Stage 1, matchday 1 has finished", "Cup: Stage 1, matchday 2 is open"),
    )
    assert "Ash meets Birch." in opened.body
    season.play().void()
    voided = next(letter for letter in post() if "voided" in letter.subject)
    assert voided.subject == "Cup: the lock of Stage 1, matchday 2 was voided"
    assert "Too soon." in voided.body
    assert "are public" in voided.body


def test_a_player_who_rests_on_a_matchday_is_told_so(organiser, owner):
    opt_in(owner)
    season = Season(organiser, stages=[{"rounds_per_matchday": 1}])
    season.enter(owner, sheet("Ash"))
    season.play(sheet("Birch"), sheet("Cedar"))
    bodies = [letter.body for letter in post()]
    for _matchday in range(2):
        season.play()
        bodies += [letter.body for letter in post()]
    assert sum("Ash had no opponent this time." in body for body in bodies) == 1


def test_entrants_hear_once_of_a_removed_stage_and_of_a_deleted_league(organiser, owner):
    opt_in(owner)
    season = Season(organiser, stages=2, entries_per_player=2)
    for name in ("Ash", "Aspen"):
        season.enter(owner, sheet(name))
    organiser.delete(f"{season.path}stages/1/")
    assert [letter.subject for letter in post()] == ["Cup: Stage 1 was removed", "Cup: Stage 1 is open"]
    organiser.delete(season.path)
    assert [letter.subject for letter in post()] == ["Cup was deleted"]
    assert post() == []
