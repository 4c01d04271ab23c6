"""What bulk inserts and snapshots count on, held to whichever database the tests run on."""

from contextlib import closing, suppress
from uuid import uuid4

import pytest
from django.db import IntegrityError, connection, connections, transaction
from django.utils import timezone

from leagues.audit.models import Record, Trail
from leagues.database import create_all, insert_rows, insert_selected, snapshot, update_rows


def heads():
    return list(Trail.objects.order_by("pk").values_list("head", flat=True))


def test_text_that_means_something_to_the_database_is_stored_as_it_is(db):
    texts = ["a\tb", "a\r\nb", "\\N", "\\.", "\\", "%s", "'\"", "フラプル🐢", ""]
    insert_rows(Trail, ["length", "head"], enumerate(texts))
    assert heads() == texts


def test_updated_rows_take_each_its_own_values(db):
    texts = ["a,b", "{}", "NULL", "\\", "%s", "'\"", "フラプル🐢", ""]
    insert_rows(Trail, ["length", "head"], [(0, "old")] * (len(texts) + 1))
    ids = Trail.objects.order_by("pk").values_list("pk", flat=True)[1:]
    update_rows(Trail, ["head", "length"], [(pk, text, 7) for pk, text in zip(ids, texts, strict=True)][::-1])
    insert_selected(Trail, ["length", "head"], Trail.objects.filter(length=0).values_list("length", "head"))
    assert heads() == ["old", *texts, "old"]


def test_many_objects_are_stored_as_a_few_are_and_learn_their_ids(db):
    alike = {"trail": Trail.objects.create(), "at": timezone.now(), "details": {"a": ["\\é\n", None]}}
    numbers, actors = iter(range(1000)), [uuid4(), None]
    made = [
        each
        for count in (150, 2, 150)
        for each in create_all(
            Record(**alike, number=next(numbers), actor=actors[n % 2]) for n in range(count)
        )
    ]
    stored = Record.objects.order_by("pk")
    assert [(each.pk, each.content()) for each in stored] == [(each.pk, each.content()) for each in made]
    assert stored.filter(at=alike["at"], actor=actors[0]).count() == 151


def test_rows_may_be_read_from_the_database_as_they_are_made(db):
    """COPY holds the connection, so a query in its midst would wait for ever."""
    insert_rows(Trail, ["length", "head"], ((0, str(Trail.objects.count())) for _ in range(2)))
    assert heads() == ["0", "0"]


def test_a_refused_row_raises_djangos_error_and_its_savepoint_undoes_the_rest(db):
    with pytest.raises(IntegrityError), transaction.atomic():
        insert_rows(Trail, ["length", "head"], [(0, "sound"), (-1, "negative")])
    assert heads() == []


@pytest.fixture
def write(django_db_setup, django_db_blocker, tmp_path):
    """Adds a row by a second connection. Both are new, and outside the transaction that tests run in."""
    usual = connections["default"]
    settings = usual.settings_dict | ({"NAME": tmp_path / "db"} if usual.vendor == "sqlite" else {})
    with django_db_blocker.unblock(), closing(type(usual)(settings)) as other:
        run = other.cursor().execute
        run("CREATE TABLE scratch (n integer)")
        run("INSERT INTO scratch VALUES (1), (2), (3)")
        connections["default"] = type(usual)(settings)
        try:
            yield lambda: run("INSERT INTO scratch VALUES (4)")
        finally:
            connection.close()
            connections["default"] = usual
            run("DROP TABLE scratch")


def count():
    with connection.cursor() as cursor:
        cursor.execute("SELECT count(*) FROM scratch")
        return cursor.fetchone()[0]


def test_a_snapshot_sees_one_moment_and_keeps_no_writer_waiting(write):
    with snapshot():
        before = count()
        write()
        assert count() == before == 3
    assert count() == 4


def test_a_read_that_failed_half_way_does_not_spoil_the_next_request(write):
    """As when a download fills the disk: the traceback keeps the cursor until it is collected."""
    with suppress(OSError), snapshot():
        cursor = connection.chunked_cursor()
        cursor.execute("SELECT n FROM scratch")
        cursor.fetchone()
        raise OSError
    write()
    with transaction.atomic():
        assert count() == 4
        with suppress(Exception):
            cursor.close()
        assert count() == 4
