"""Codes for the lock, the guard and approvals."""

from sectiongate.codes.entry import Code

_RUN_AGAIN = "Run `sectiongate check` again, and do not edit its results."


def _integrity(meaning: str, remedy: str = _RUN_AGAIN) -> Code:
    return Code(meaning, remedy, integrity=True)


CODES: dict[str, Code] = {
    "LOCKED_THRESHOLD_DRIFT": _integrity(
        "The contract, the thresholds or the frames differ from those that were locked.",
        'Undo the change, or record why with `sectiongate lock --reason "..."`.',
    ),
    "THRESHOLD_NOT_LOCKED_BEFORE_RUN": _integrity("The terms were not locked when measuring began."),
    "STALE_PAYLOAD_VERSION": _integrity("The result belongs to another comparison version or format."),
    "NO_CHECKS": _integrity(
        "Nothing was measured on the geometry.", "Give the contract a part, a relation, a drawing or a loft."
    ),
    "NOTHING_MEASURED": Code(
        "A check had no frame in which to measure.",
        "See that the part exists somewhere, or remove the check.",
    ),
    "NO_GEOMETRY": Code(
        "The model could not run with a value that is itself in doubt.", "Mend the finding about that value."
    ),
    "CONTRACT_IS_DRAFT": _integrity(
        "The contract is a draft, which only mirrors the model.",
        "Confirm each line against the sources, then delete `draft = true`.",
    ),
    "ROLE_PASS_DOES_NOT_MATCH_LOCKED_THRESHOLD": _integrity(
        "A role's verdict is not the one that its distances and the locked thresholds give."
    ),
    "DISTANCES_IN_ONE_DIRECTION_ONLY": _integrity(
        "A role was measured from the model to the ink or back, but not both ways."
    ),
    "SOURCE_TARGET_HASH_NOT_DISTINCT": _integrity(
        "The drawing's ink, the geometry and its render are not three different things.",
        "Compare with the original drawing, not with a picture of the model.",
    ),
    "SOURCE_VECTOR_TRACE_REUSED_FOR_RESIDUAL": _integrity(
        "The same DXF entities stand on both sides of a comparison.",
        "Build the part from dimensions, or compare it with an independent drawing.",
    ),
    "CALIBRATION_ROLE_NOT_EXCLUDED": _integrity("A part that calibrated a drawing was also scored on it."),
    "HOLDOUT_REUSED_FOR_CALIBRATION": _integrity(
        "Ink or a part that is scored also calibrates the same picture.",
        "Take the anchors from a part that no role on this picture scores.",
    ),
    "CALIBRATION_ROW_SCORED_AS_HOLDOUT": _integrity("The result counts a calibration role among its scores."),
    "HOLDOUT_MISSING": _integrity(
        "A drawing has no scored role, or the result leaves out one that was locked.",
        "Add roles for parts that did not calibrate the drawing.",
    ),
    "TOO_FEW_HOLDOUTS": _integrity(
        "A drawing has too few separately drawn roles for its pass to count.",
        "Add roles. One outline can have several, each on its own stretch of ink.",
    ),
    "TOO_MANY_AUTHORITY_EXEMPT_ROLES": _integrity(
        "More than one role on one side of a drawing is classed NUMERIC_AUTHORITY_DIFF.",
        "Mend the model or the drawing: so many differences are not a draughtsman's slip.",
    ),
    "AUTHORITY_DIFF_SYSTEMATIC": Code(
        "The same part differs from its symbol in so many frames that one rule is probably broken.",
        "Mend the rule that builds the part, or waive this one finding.",
    ),
    "SCOPE_OVERCLAIMED": _integrity("The result claims more than the scope that was locked and checked."),
    "APPROVAL_NOT_GIVEN": _integrity(
        "The result claims an approval that nobody gave for it, or that was revoked.",
        "Run `sectiongate check` again, then have a person run `sectiongate approve`.",
    ),
    "HEADLINE_COUNT_MISMATCH": _integrity("A count in the result differs from the details behind it."),
    "VERDICT_DOES_NOT_MATCH_EVIDENCE": _integrity("The verdict is not the one that the measurements give."),
    "MUTATION_NOT_CAUGHT": _integrity(
        "The guard's self-test failed: it missed a planted fault, or raised one on clean evidence.",
        "Install sectiongate again. If this stays, report it: no verdict from this copy can be trusted.",
    ),
    "RESULT_STALE": _integrity(
        "The contract, a source, the model or the geometry has changed since the result was made.",
        "Run `sectiongate check` again.",
    ),
    "RESULT_EDITED": _integrity("The saved result was changed after it was written, or is incomplete."),
    "REPLAY_DIFFERS": _integrity("Measuring the saved geometry again gives other figures."),
}
