"""The stand-ins refuse what Revit refuses. Otherwise a pass against them would mean nothing."""

import pytest


@pytest.mark.parametrize(
    ("expression", "in_transaction", "outcome"),
    [
        ("lining.Set(3.0)", True, "True"),
        ("lining.Set(3)", True, "False"),
        ("lining.Set(3.0)", False, "ModificationOutsideTransactionException"),
        ("DB.GeometryCreationUtilities.CreateLoftGeometry([], None)", False, "TypeError"),
        ("DB.Line.CreateBound(point(0, 0), point(0.5, 0))", False, "ArgumentsInconsistentException"),
        ("circle.Evaluate(0.5, True)", False, "ArgumentOutOfRangeException"),
        ("instance.Id.Value", False, "AttributeError"),
    ],
)
def test_revit_2023(revit, tmp_path, expression, in_transaction, outcome):
    revit.start(tmp_path, None)
    assert revit.attempt(expression, in_transaction) == outcome


def test_revit_2026_has_only_64_bit_ids(revit_2026, tmp_path):
    revit_2026.start(tmp_path, None)
    assert revit_2026.attempt("instance.Id.IntegerValue") == "AttributeError"
    assert int(revit_2026.attempt("instance.Id.Value")) > 2**32
