import pytest
import rfc8785
from hypothesis import example, given
from hypothesis import strategies as st

from engine.digests import canonical

SCALARS = (
    st.none()
    | st.booleans()
    | st.integers(-(2**53) + 1, 2**53 - 1)
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.text(max_size=4)
)


@given(st.recursive(SCALARS, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=4))
@example([0.05, 10.05, 0.0001, "\x00\x1f\x7f\u2028"])
@example(-0.0)
@example({"a": 3.0})
@example([1e-5])
@example({"\uffff": 1, "\U00010000": 2})
def test_the_quick_path_writes_what_rfc_8785_does(value):
    assert canonical(value) == rfc8785.dumps(value)


def test_a_number_that_a_double_cannot_hold_is_refused():
    with pytest.raises(rfc8785.IntegerDomainError):
        canonical({"score": 2**53})
