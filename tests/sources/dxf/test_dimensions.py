from math import pi

import pytest

from sectiongate.sources.dxf import open_dxf
from tests.sources.dxf.drafting import drafted


@pytest.fixture
def dimension(tmp_path):
    def read(add, *, drawn=True, **attributes):
        with drafted(tmp_path / "a.dxf") as (document, model):
            document.dimstyles.new("EZDXF", {"dimlfac": 1, "dimdec": 2, "dimdsep": ord("."), "dimzin": 8})
            style = add(model)
            if drawn:
                style.render()
            else:
                style.commit()
            style.dimension.update_dxf_attribs(attributes)
        (found,) = open_dxf(tmp_path / "a.dxf").dimensions()
        return found

    return read


def linear(end=(3, 4), **options):
    return lambda model: model.add_linear_dim((0, 9), (0, 0), end, **options)


def test_an_aligned_dimension_measures_its_slope_length(dimension):
    found = dimension(linear(), drawn=False, dimtype=33)
    assert (found.kind, found.measured, found.displayed) == ("aligned", 5, "5.00")


@pytest.mark.parametrize(
    ("add", "kind", "measured"),
    [
        (linear(), "linear", 3),
        (linear(angle=90), "linear", 4),
        (lambda model: model.add_aligned_dim((0, 0), (3, 4), 1), "linear", 5),
        (lambda model: model.add_radius_dim((1, 1), radius=7, angle=30, dimstyle="EZDXF"), "radius", 7),
        (lambda model: model.add_diameter_dim((1, 1), radius=7, angle=30, dimstyle="EZDXF"), "diameter", 14),
        (lambda model: model.add_angular_dim_cra((1, 1), 5, 10, 250, 1), "angular", 240),
        (lambda model: model.add_angular_dim_2l((5, 1), ((0, 0), (1, 0)), ((0, 0), (1, 1))), "angular", 45),
        (
            lambda model: model.add_angular_dim_2l((-5, 1), ((0, 0), (1, 1)), ((0, 0), (-1, 0))),
            "angular",
            135,
        ),
        (lambda model: model.add_arc_dim_cra((1, 1), 2, 0, 90, 1), "arc length", pi),
        (lambda model: model.add_ordinate_x_dim((3, 4), (0, 2)), "ordinate", 3),
        (lambda model: model.add_ordinate_y_dim((3, 4), (2, 0)), "ordinate", 4),
    ],
)
def test_each_kind_is_measured_from_its_points(dimension, add, kind, measured):
    found = dimension(add, actual_measurement=99)
    assert (found.kind, found.measured) == (kind, pytest.approx(measured))
    assert found.is_angle == (kind == "angular")


def test_typed_text_does_not_change_the_measurement(dimension):
    found = dimension(linear((5900, 0), text="6000"))
    assert (found.measured, found.displayed, found.overridden) == (5900, "6000", True)


@pytest.mark.parametrize(("drawn", "displayed"), [(True, "6000 TYP"), (False, "6000.00 TYP")])
def test_the_length_factor_changes_only_what_is_displayed(dimension, drawn, displayed):
    found = dimension(linear((6, 0), text="<> TYP", override={"dimlfac": 1000}), drawn=drawn)
    assert (found.measured, found.factor, found.displayed, found.overridden) == (6, 1000, displayed, False)


def test_parallel_lines_have_no_angle(dimension):
    found = dimension(
        lambda model: model.add_angular_dim_2l((5, 1), ((0, 0), (1, 0)), ((0, 1), (1, 1))), drawn=False
    )
    assert (found.measured, found.displayed) == (None, "")
