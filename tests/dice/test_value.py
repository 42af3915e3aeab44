import pytest

from dicehall import DiceError, Limits
from dicehall.dice.core.nodes import Number
from dicehall.dice.core.steps import Explode, Unique
from dicehall.dice.core.value import Value


@pytest.mark.parametrize(
    ("make", "named"),
    [
        (lambda: Explode().but(dpeth=3), "Explode.*'dpeth'"),
        (lambda: Explode(dpeth=3), "Explode.*'dpeth'"),
        (lambda: Explode(ends_stage=True), "'ends_stage'"),
        (lambda: Number(1).but(at=3), "'at'"),
        (lambda: Number(), "missing.*'value'"),
        (lambda: Number(1, value=2), "multiple values.*'value'"),
        (lambda: Unique(1), "positional"),
    ],
)
def test_a_wrong_field_is_refused_by_name(make, named):
    with pytest.raises(TypeError, match=named):
        make()


def test_the_first_instance_is_checked_and_a_subclass_has_its_own_fields():
    class Parent(Value):
        first: int

    with pytest.raises(TypeError, match="'frist'"):
        Parent(frist=1)

    class Child(Parent):
        second: int = 2

    assert repr(Child(1)) == "Child(1, 2)"
    assert Child(1).but(second=3) == Child(first=1, second=3) != Child(1)
    with pytest.raises(TypeError, match="'second'"):
        Parent(1, second=2)


def test_a_written_constructor_is_inherited():
    class Stricter(Limits):
        pass

    assert Stricter(dice=5).dice == 5
    with pytest.raises(DiceError, match="no limit called dcie"):
        Stricter().but(dcie=5)
