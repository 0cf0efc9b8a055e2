"""The verdict sheet: one drawing's comparison on one page, to hand to whoever approves it."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from sectiongate.checks.raster.overlay import Overlay
from sectiongate.checks.raster.pixels import Window
from sectiongate.contract.drawings import RasterPolicy
from sectiongate.evidence.drawings import OVERHANGING, Distances, DrawingEvidence, RoleEvidence, millimetres
from sectiongate.evidence.report import Finding, Report
from sectiongate.reports.sheet_canvas import Canvas, Colour
from sectiongate.reports.sheet_panels import BANDS, Panels
from sectiongate.reports.sheet_text import Style, lettering, shortened, width_px, wrapped
from sectiongate.reports.words import headline, plural, tally, waiver_line

_WIDTH, _MARGIN, _GAP = 1600, 40, 20
_INNER = _WIDTH - 2 * _MARGIN
_TITLE, _BOLD, _BODY, _SMALL = Style(30, bold=True), Style(17, bold=True), Style(17), Style(14)
# A list on the sheet stops here and says how many more report.json holds.
_MOST_LINES, _MOST_ROLES, _CLOSE_UPS = 12, 80, 4
_FIGURES = ("pixels", "median", "p95", "max", "≤2", "≤4", "≤8")
_FIGURE_EDGES = (62, 138, 186, 236, 284, 332, 380)
_RESULT_X, _FORWARD_X, _REVERSE_X, _FLOOR_X = 372, 490, 900, 1316

Strips = Iterator[Canvas]


def render_sheet(report: Report, drawing: DrawingEvidence, overlay: Overlay) -> bytes:
    """A PNG."""
    passed = {
        verdict.role: verdict.passed for verdict in report.role_verdicts if verdict.drawing == drawing.name
    }
    failed = {role.name: role.use == "holdout" and not passed.get(role.name) for role in drawing.roles}
    strips = [
        _banner(report),
        *_introduction(report, drawing, failed),
        *_section("What to mend", _failing_lines(report, drawing), Colour.RED),
        *_pictures(drawing, overlay, failed),
        *_close_ups(drawing, overlay, failed),
        *_table(drawing, passed),
        *_section("Noted, without blocking", _notes(report, drawing)),
        *_section("Not checked", (*drawing.not_checked, *report.not_checked), style=_SMALL),
        *_section("Terms", _terms(report, drawing, report.policy.raster), style=_SMALL),
        Canvas(_WIDTH, _MARGIN),
    ]
    sheet = Canvas(_WIDTH, 0)
    sheet.tints = np.concatenate([strip.tints for strip in strips])
    return sheet.png()


def _banner(report: Report) -> Canvas:
    colour, strip = Colour.GREEN if report.technical_pass else Colour.RED, Canvas(_WIDTH, 84)
    strip.fill(0, 0, _WIDTH, 72, colour)
    flags = f"technicalPass: {report.technical_pass}  ·  downstreamAllowed: {report.downstream_allowed}"
    flags = flags.replace("True", "true").replace("False", "false")
    flags_px = lettering(flags, _BOLD).shape[1]
    strip.write_white(
        _MARGIN, 14, shortened(headline(report), _TITLE, _INNER - flags_px - _GAP), _TITLE, colour
    )
    strip.write_white(_WIDTH - _MARGIN - flags_px, 26, flags, _BOLD, colour)
    return strip


def _paragraph(text: str, style: Style = _BODY, colour: Colour = Colour.BLACK, mark: str = "") -> Canvas:
    indent = 22 if mark else 0
    lines = list(wrapped(text[:2000], style, _INNER - indent))
    strip = Canvas(_WIDTH, len(lines) * style.line_px + 3)
    strip.write(_MARGIN, 0, mark, style._replace(bold=True), colour)
    for number, line in enumerate(lines):
        strip.write(_MARGIN + indent, number * style.line_px, line, style, Colour.BLACK if mark else colour)
    return strip


def _heading(text: str, colour: Colour = Colour.BLACK) -> Canvas:
    strip = Canvas(_WIDTH, 48)
    strip.write(_MARGIN, 14, text, _BOLD, colour)
    strip.fill(_MARGIN, 40, _INNER, 1, Colour.GREY, 6)
    return strip


def _section(title: str, lines: Iterable[str], colour: Colour = Colour.BLACK, style: Style = _BODY) -> Strips:
    if lines := list(dict.fromkeys(lines)):
        yield _heading(title, colour)
        mark = "×" if colour == Colour.RED else "·"
        yield from (_paragraph(line, style, colour, mark) for line in lines[:_MOST_LINES])
        if len(lines) > _MOST_LINES:
            yield _paragraph(f"And {len(lines) - _MOST_LINES} more, in report.json.", style, Colour.GREY)


def _introduction(report: Report, drawing: DrawingEvidence, failed: dict[str, bool]) -> Strips:
    holdouts = sum(role.use == "holdout" for role in drawing.roles)
    yield _paragraph(
        f'Drawing "{drawing.name}" ({drawing.image}), frame {drawing.frame}: '
        f"{holdouts - sum(failed.values())} of {plural(holdouts, 'blocking role')} pass",
        _BOLD,
    )
    yield _paragraph(f"Scope: {report.scope}")
    yield _paragraph(f"The whole gate: {tally(report)}", colour=Colour.GREY)


def _told_here(finding: Finding, drawing: DrawingEvidence) -> Iterator[str]:
    """A finding's sentence about this sheet. Its own message may be about another frame or drawing."""
    named = f'drawing "{drawing.name}"'
    for place in finding.places:
        message = place.message or finding.message
        if place.frame == drawing.frame and (named in message or not finding.key.startswith("drawings")):
            message = message.replace(f" of {named}", "")
            if place.found and place.expected and place.found not in message:
                message += f" Found {place.found}; expected {place.expected}."
            yield f"{message} {waiver_line(finding)} [{finding.code}]"
            return


def _failing_lines(report: Report, drawing: DrawingEvidence) -> Iterator[str]:
    blocking = [finding for finding in report.findings if finding.blocking]
    blocking.sort(key=lambda finding: not finding.key.startswith("drawings"))
    told = [list(_told_here(finding, drawing)) for finding in blocking]
    yield from (line for lines in told for line in lines)
    for finding, lines in zip(blocking, told, strict=True):
        if not lines:
            yield f"Elsewhere: {finding.message} [{finding.code}]"


def _notes(report: Report, drawing: DrawingEvidence) -> Iterator[str]:
    for finding in report.findings:
        if not finding.blocking and (finding.key.startswith("drawings") or finding.waiver):
            yield from _told_here(finding, drawing)


def _pictures(drawing: DrawingEvidence, overlay: Overlay, failed: dict[str, bool]) -> Strips:
    view = overlay.view
    aspect = (view.right - view.left) / (view.bottom - view.top)
    columns = 1 if aspect > 3.5 else 2
    width = (_INNER - _GAP * (columns - 1)) // columns
    panels = Panels(drawing, overlay, view, (width, max(120, min(640, round(width / aspect)))))
    limits = [f"under {band[0]} px" for band in BANDS[1:]] + ["beyond"]
    bands = [(words, colour, width_px) for words, (_, colour, width_px) in zip(limits, BANDS, strict=True)]
    ink, model = ("ink scored", Colour.BLUE, 3.0), ("parts", Colour.MAGENTA, 2.2)
    pictures = [
        ("Source", [ink, ("anchors", Colour.AMBER, 0.0)], panels.source()),
        ("Model", [model, ("calibration, not scored", Colour.BLACK, 2.2)], panels.model()),
        ("Overlay", [ink, model, ("fault", Colour.RED, 0.0)], panels.both(failed)),
        ("Distance", [*bands, ("blind spot", Colour.VIOLET, 1.4)], panels.distances(failed)),
    ]
    for first in range(0, len(pictures), columns):
        strip = Canvas(_WIDTH, pictures[0][2].tints.shape[0] + 46)
        for column, (title, legend, picture) in enumerate(pictures[first : first + columns]):
            left = _MARGIN + column * (width + _GAP)
            strip.paste(left, 46, picture.tints)
            _legend(strip, strip.write(left, 18, title, _BOLD), legend)
        yield strip


def _legend(strip: Canvas, x: int, entries: Sequence[tuple[str, Colour, float]]) -> None:
    """A width of zero stands for a ring."""
    for words, colour, line_px in entries:
        if line_px:
            strip.fill(x + 14, 31 - round(line_px) // 2, 22, round(line_px), colour)
        else:
            strip.ring(np.array([x + 27, 31.0]), 7, 2.2, colour)
        x = strip.write(x + 40, 18, words, _BODY, Colour.GREY)


def _close_ups(drawing: DrawingEvidence, overlay: Overlay, failed: dict[str, bool]) -> Strips:
    faults = [(number, fault) for number, role in enumerate(drawing.roles, 1) for fault in role.local_faults]
    if not faults:
        return
    yield _heading("Local faults, close up", Colour.RED)
    width, height = (_INNER - _GAP * (_CLOSE_UPS - 1)) // _CLOSE_UPS, 250
    strip = Canvas(_WIDTH, height + 2 * _BODY.line_px + 8)
    for column, (number, fault) in enumerate(
        sorted(faults, key=lambda item: -item[1].distance_px)[:_CLOSE_UPS]
    ):
        (x, y), reach, left = (
            fault.pixel,
            max(48, round(1.6 * fault.radius_px)),
            _MARGIN + column * (width + _GAP),
        )
        across = reach * width // height
        window = Window(x - across, y - reach, x + across, y + reach)
        strip.paste(left, 0, Panels(drawing, overlay, window, (width, height)).both(failed).tints)
        title = f"{number}: {fault.kind}, {millimetres(fault.distance_mm)} ({fault.distance_px} px)"
        place = f"({fault.at_mm[0]:.0f}, {fault.at_mm[1]:.0f}) mm, pixel ({x}, {y})"
        strip.write(left, height + 4, title, _BOLD)
        strip.write(left, height + 4 + _BODY.line_px, shortened(place, _BODY, width), _BODY, Colour.GREY)
    yield strip


def _table(drawing: DrawingEvidence, passed: dict[str, bool]) -> Strips:
    head = Canvas(_WIDTH, 72)
    for x, words in ((_MARGIN, "Role"), (_RESULT_X, "Result"), (_FLOOR_X, "Would have"), (1450, "Overhang")):
        head.write(x, 16, words, _BOLD)
    head.write(_FLOOR_X, 40, "caught", _BOLD)
    for x, words in (
        (_FORWARD_X, "Model to ink, px and % within"),
        (_REVERSE_X, "Ink to model, px and % within"),
    ):
        head.write(x + 10, 16, words, _BOLD)
        _write_figures(head, x, 40, _FIGURES, Colour.GREY)
    head.fill(_MARGIN, 67, _INNER, 1, Colour.GREY, 6)
    yield head
    rows = list(enumerate(drawing.roles, 1))
    shown = sorted(sorted(rows, key=lambda row: bool(passed.get(row[1].name)))[:_MOST_ROLES])
    yield from (_row(number, role, bool(passed.get(role.name))) for number, role in shown)
    if len(rows) > len(shown):
        yield _paragraph(f"And {len(rows) - len(shown)} more, in report.json.", colour=Colour.GREY)


def _row(number: int, role: RoleEvidence, passed: bool) -> Canvas:
    strip = Canvas(_WIDTH, _BODY.line_px + 5)
    if role.use in ("invalid", "calibration"):
        result, colour = str(role.use), Colour.GREY
    elif role.use == "authority_diff":
        result, colour = "cell rules", Colour.BLUE
    else:
        result, colour = ("pass", Colour.GREEN) if passed else ("× FAIL", Colour.RED)
    figures_colour, overhang_colour = Colour.RED if colour == Colour.RED else Colour.BLACK, Colour.BLACK
    if role.diagnosis.startswith(OVERHANGING):
        figures_colour, overhang_colour = overhang_colour, figures_colour
    name = role.name if role.part == role.name else f"{role.name} ({role.part})"
    strip.write(_MARGIN, 0, str(number), _BOLD)
    strip.write(_MARGIN + 34, 0, shortened(name, _BODY, _RESULT_X - _MARGIN - 44), _BODY)
    strip.write(_RESULT_X, 0, result, _BOLD, colour)
    for x, distances in ((_FORWARD_X, role.forward), (_REVERSE_X, role.reverse)):
        if distances:
            _write_figures(strip, x, 0, _figures(distances), figures_colour)
        else:
            strip.write(x + 10, 0, "not measured", _BODY, Colour.GREY)
    overhang_mm = max((end.length_mm for end in role.overhangs), default=None)
    cells = (_FLOOR_X, role.detection_floor_mm, Colour.BLACK), (1450, overhang_mm, overhang_colour)
    for x, length_mm, tint in cells:
        strip.write(x, 0, "–" if length_mm is None else millimetres(length_mm), _BODY, tint)
    strip.fill(_MARGIN, _BODY.line_px + 2, _INNER, 1, Colour.GREY, 2)
    return strip


def _figures(distances: Distances) -> list[str]:
    sizes = (distances.pixel_count, distances.median_px, distances.p95_px, distances.max_px)
    shares = (distances.coverage_2_px, distances.coverage_4_px, distances.coverage_8_px)
    # Rounded down, so that a share just short of its limit never shows as the limit.
    return [*(f"{size:.0f}" for size in sizes), *(str(int(100 * share + 1e-9)) for share in shares)]


def _write_figures(strip: Canvas, left: int, top: int, figures: Sequence[str], colour: Colour) -> None:
    for text, edge in zip(figures, _FIGURE_EDGES, strict=True):
        strip.write(left + edge - width_px(text, _BODY), top, text, _BODY, colour)


def _terms(report: Report, drawing: DrawingEvidence, policy: RasterPolicy) -> Iterator[str]:
    yield (
        f"A role needs, both ways: p95 ≤ {policy.p95_px:g} px, {100 * policy.coverage_share:g} % within "
        f"{policy.coverage_within_px} px, and its worst pixel ≤ {policy.worst_px:g} px. "
        f"An overhang blocks past {policy.overhang_px:g} px and {100 * policy.overhang_share:g} % of the "
        f"stroke, unless the role is partial. A drawing needs {policy.holdout_roles} holdout roles, "
        f"{policy.blocking_holdout_roles} of them blocking. "
        f"Distances are city-block, to the centre line of ink darker than grey {policy.ink_below_grey}."
    )
    if calibration := drawing.calibration:
        across, up = calibration.mm_per_px
        scale = f"{across:.4g} mm per px across and {up:.4g} up"
        if calibration.method == "exact":
            yield f"Calibration: the DXF's own coordinates, {scale}."
        else:
            yield (
                f"Calibration, from {len(calibration.residuals_px)} anchors alone: {scale}, anisotropy "
                f"{100 * calibration.anisotropy:.1f} %, rotation {calibration.rotation_deg:g}°, shear "
                f"{calibration.shear_deg:g}°{', mirrored' if calibration.mirrored else ''}, largest residual "
                f"{max(calibration.residuals_px):g} px."
            )
    version = report.evidence.basis.comparison_version
    hashes = f"evidence {report.evidence_hash[:12]}, image {drawing.image_hash[:12]}"
    yield f"Comparison version {version}, {hashes}."
