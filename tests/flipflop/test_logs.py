import json
import logging
import sys

from flipflop.logs import formatter


def test_a_record_is_one_json_line_with_its_ids_and_no_local_variables():
    sealed = "zz" + "sealed"
    try:
        raise ValueError(len(sealed))
    except ValueError:
        extra = {"batch": 7, "request": sealed}
        record = logging.getLogger("leagues").makeRecord(
            "leagues", 40, "", 0, "No %s", ("go",), sys.exc_info(), extra=extra
        )
    line = formatter().format(record)
    fields = json.loads(line)
    assert (fields["event"], fields["level"], fields["batch"]) == ("No go", "error", 7)
    assert "ValueError: 8" in fields["exception"]
    assert sealed not in line
