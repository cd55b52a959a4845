from fractions import Fraction
from operator import add, ge, gt, le, lt, mul, sub, truediv

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from solver import Number
from solver.native.limbs import from_limbs, limb_bits, limbs_for, to_limbs

seeded = settings(derandomize=True, database=None, deadline=None)
fractions = st.fractions(Fraction(1, 1000), 1000, max_denominator=10**30)
drifts = st.fractions(-1, 1, max_denominator=5)


@seeded
@given(fractions, fractions, drifts, drifts, st.sampled_from([add, sub, mul, truediv]))
def test_arithmetic_keeps_the_true_value_within_the_bound(a, b, a_drift, b_drift, operation):
    radius = Fraction(1, 10**9)
    result = operation(Number.near(a + a_drift * radius, radius), Number.near(b + b_drift * radius, radius))
    assert result.fraction is None
    assert abs(operation(a, b) - result.centre) <= result.error


@seeded
@given(st.integers(0, 2**400), st.integers(1, 1000))
def test_limbs_hold_a_count_with_room_to_add(count, terms):
    bits = limb_bits(terms)
    assert from_limbs(to_limbs(count, limbs_for(count, bits), bits), bits) == count
    assert (terms + 1) * (2**bits - 1) < 2**63


def test_a_fraction_of_any_length_prints_and_reads_back():
    number = Number.exact(Fraction(3, 7**6000))
    assert Number.from_json(number.to_json()) == number
    assert len(str(number)) < 70
    assert number.digits(3) == "7.74e-5071"


def test_a_float_is_never_shown_as_exact():
    number = Number.rounded(0.25, 10)
    assert number.to_json()["fraction"] is None
    assert "error <" in str(number)


def test_a_number_behaves_as_its_fraction_but_never_makes_a_float_exact():
    third = Number.exact(Fraction(1, 3))
    assert third == Fraction(1, 3) == 1 - 2 * third == sum([third, third]) / 2
    assert 0.3 < third < 1 / third and not third - third and f"{third:.2f}" == "0.33"
    assert Number.rounded(0.5, 1) != Fraction(1, 2)
    with pytest.raises(TypeError):
        third * 0.1
    with pytest.raises(TypeError):
        Number.exact(0.1)


@seeded
@given(drifts, drifts, st.booleans(), st.booleans(), st.sampled_from([lt, le, gt, ge]))
def test_order_and_sign_go_by_the_centre(a, b, a_exact, b_exact, order):
    x, y = (Number.exact(v) if exact else Number.near(v, 0) for v, exact in ((a, a_exact), (b, b_exact)))
    assert order(x, y) == order(x.centre, y.centre) == order(x, y.centre) == order(-y, -x)
    assert (abs(x).centre, abs(x).error) == (abs(x.centre), x.error)


@pytest.mark.parametrize("power", range(300, 330, 3))
def test_digits_are_right_where_floats_run_out_of_them(power):
    assert Number.exact(Fraction(1, 7 * 10**power)).digits(15) == f"1.42857142857143e-{power + 1}"
