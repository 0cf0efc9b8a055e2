"""Settings of switches and choices that bring out what today's values hide.

A part that is switched off, the other branch of a choice, or a product with a factor of zero, is tested
from a second starting case.
"""

from collections.abc import Iterator, Mapping
from itertools import islice, product
from typing import NamedTuple

from sectiongate.contract.expressions import Expression, expression
from sectiongate.contract.parts import PartTerms
from sectiongate.evidence.runs import Case
from sectiongate.models.cover import bits, mask_of
from sectiongate.models.levers import Lever
from sectiongate.models.schedule import Setting, levels_of, option_count
from sectiongate.models.steps import DOWN, UP, Level, choose
from sectiongate.models.turning import CaseMaker

_MOST_SETTINGS_TRIED = 256  # in search of those under which a part exists


class Variant(NamedTuple):
    setting: Setting
    parts: dict[str, bool]  # and whether each needs its negative controls here


def variants(maker: CaseMaker, parts: Mapping[str, PartTerms]) -> list[Variant]:
    """As few as may be: settings that do not get in each other's way are joined."""

    def keeps(name: str, own: Setting, joined: Setting) -> bool:
        part = parts[name]
        if not maker.panel.mask(part.condition_names) & mask_of(joined.keys() - own.keys()):
            return True
        return _frames_with(maker, part, joined) >= _frames_with(maker, part, own)

    found: list[Variant] = []
    for name, part in parts.items():
        waking = list(_waking(maker, part))
        awake = waking[0] if waking else {}
        for setting in (*waking, *_branches(maker, part, awake), *_off_zero(maker, part, awake)):
            for variant in found:
                joined = setting | variant.setting
                if (
                    setting.items() <= joined.items()
                    and keeps(name, setting, joined)
                    and all(keeps(other, variant.setting, joined) for other in variant.parts)
                ):
                    break
            else:
                found.append(variant := Variant({}, {}))
            variant.setting.update(setting)
            variant.parts[name] = setting in waking or variant.parts.get(name, False)
    return found


def _waking(maker: CaseMaker, part: PartTerms) -> Iterator[Setting]:
    """Settings under which the part exists in frames that have not had it yet."""
    unseen = {
        frame
        for frame, values in maker.start.values.items()
        if part.in_frame(frame) and not part.expected_in(frame, values)
    }
    levers = list(bits(maker.panel.mask(part.condition_names)))
    choices = [[None, *_absolute_levels(maker.levers[lever])] for lever in levers]
    for levels in islice(product(*choices), _MOST_SETTINGS_TRIED):
        setting = {lever: level for lever, level in zip(levers, levels, strict=True) if level}
        if unseen and (woken := unseen & _frames_with(maker, part, setting)):
            unseen -= woken
            yield setting


def _branches(maker: CaseMaker, part: PartTerms, waking: Setting) -> Iterator[Setting]:
    """Settings under which the part may follow other parameters than it does today."""
    groups = [maker.panel.mask(dimension.names) for dimension in part.dimensions.values()]
    groups.append(maker.panel.mask(part.drivers) if part.may_move_with else 0)
    for lever in sorted({lever for group in groups if group.bit_count() > 1 for lever in bits(group)}):
        knobs = maker.levers[lever].knobs
        # Catalogue sizes are numbers like any other; a word or a switch selects a branch.
        if knobs[0].options and (isinstance(knobs[0].today, str) or set(knobs[0].options) == {0, 1}):
            for level in _absolute_levels(maker.levers[lever]):
                setting = waking | {lever: level}
                if any(choose(k, level) != k.today for k in knobs) and _frames_with(maker, part, setting):
                    yield setting


def _off_zero(maker: CaseMaker, part: PartTerms, waking: Setting) -> Iterator[Setting]:
    """Settings under which a parameter counts that a zero hides today, as `width` in `width * crossfall`."""
    for dimension in part.dimensions.values():
        formula = expression(dimension.equals)
        zeros = [n for n in formula.names if all(values[n] == 0 for values in maker.start.values.values())]
        levers = [n for n in bits(maker.panel.mask(zeros)) if not option_count(maker.levers[n])]
        if levers and len(formula.names) > 1:
            setting = dict.fromkeys(levers, UP) | waking
            if _heeded(formula, maker.case(setting)) - _heeded(formula, maker.case(waking)) - {*zeros}:
                yield setting


def _heeded(formula: Expression, case: Case) -> set[str]:
    """The numbers that its value depends on in some frame."""
    return {
        name
        for values in case.values.values()
        for name in formula.names
        if isinstance(value := values[name], float)
        and formula.value(values | {name: value * 1.03 + 0.01}) != formula.value(values)
    }


def _frames_with(maker: CaseMaker, part: PartTerms, setting: Setting) -> set[str]:
    return {frame for frame, values in maker.case(setting).values.items() if part.expected_in(frame, values)}


def _absolute_levels(lever: Lever) -> list[Level]:
    """Levels that mean the same in every frame."""
    if count := option_count(lever):
        return [Level("pick", option) for option in range(count)]
    return list(dict.fromkeys([UP, DOWN, *levels_of(lever)]))
