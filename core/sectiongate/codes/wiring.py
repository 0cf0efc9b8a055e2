"""Codes for dimensions and wiring."""

from sectiongate.codes.entry import Code

_RECORD_AGAIN = "Record the cases again, with `sectiongate record` or from the host."

CODES: dict[str, Code] = {
    "RECORDING_STALE": Code(
        "The sources, the contract or the model changed after the cases were recorded.",
        _RECORD_AGAIN,
        integrity=True,
    ),
    "RECORDING_ALTERED": Code("The recording is not as it was written.", _RECORD_AGAIN, integrity=True),
    "CASE_MISSING": Code("A planned case has no geometry.", _RECORD_AGAIN, integrity=True),
    "CASE_SURPLUS": Code("There is geometry for a case that was not planned.", _RECORD_AGAIN, integrity=True),
    "CASE_MISLABELLED": Code(
        "A case was run with other values than the plan gives it.", _RECORD_AGAIN, integrity=True
    ),
    "FRAME_MISSING": Code("The model gave no geometry for a frame.", "Make the model build every frame."),
    "FRAME_SURPLUS": Code(
        "The model made a frame that the contract does not have, so nothing checks it.",
        "Name it as the contract does, or add it under [frames].",
    ),
    "PART_MISSING": Code(
        "The model did not make a part.",
        "Make the part, or correct its name. If it is optional, say so with `when` or `frames`.",
    ),
    "PART_EMPTY": Code("A part has no curves.", "Find the step of the model that gives nothing."),
    "PART_DEFECTIVE": Code("A part's curves cannot be used.", "Mend the step of the model that makes them."),
    "PART_UNEXPECTED": Code(
        "The model made a part where the contract says that there is none.",
        "Make the model follow the switch, or correct `when` or `frames`.",
    ),
    "PART_UNCOVERED": Code(
        "The model makes a part that nothing checks.",
        'Give it a table under [parts], a drawing role or a loft, or write unchecked = "reason".',
    ),
    "PART_NEVER_MADE": Code(
        "No frame and no case calls for a part, so nothing was measured on it.",
        "Correct `frames` or `when`, or give the parameters of `when` a range or choices that reach it.",
    ),
    "MEMBERS_MISSING": Code(
        "A part has fewer members than the source says.", "Find the members that the model drops or joins."
    ),
    "NOT_ONE_CIRCLE": Code(
        "A part has no radius or arc centre, because it does not lie on one circle.",
        "Make each arc a part of its own, or check another property.",
    ),
    "NO_AREA": Code(
        "A part has no area, because its outline is open or crosses itself.", "Close the outline."
    ),
    "DIMENSION_MISMATCH": Code(
        "A part does not measure what its authority says.",
        "Correct the model, or the source if that is what is wrong.",
    ),
    "MUTATION_NOT_RUN": Code(
        "Parameters were never changed, so nothing shows that the model reads them.",
        'Use a model that can be regenerated, or recorded cases, or write [mutation] skip = "reason".',
    ),
    "MODEL_NOT_DETERMINISTIC": Code(
        "The model gave different geometry for the same values.",
        "Remove what it takes from chance, the clock or an earlier run.",
    ),
    "MODEL_IGNORES_WORKBOOK": Code(
        "No change to the workbook changed anything.",
        "Make the model open the file that it is given, not a fixed path or a saved copy of the values.",
    ),
    "MODEL_CRASHED": Code(
        "The model failed when a parameter changed.",
        "Mend the model. If the value is not legal, give the parameter a range, a step, integer or choices.",
    ),
    "PART_VANISHED": Code(
        "A part disappeared when a parameter changed.",
        "Mend the model. Give an optional part a `when`, and a parameter with limits a `range`.",
    ),
    "PARAMETER_FROZEN": Code(
        "A part does not follow a parameter: the model holds today's value as a constant.",
        "Replace the typed number with the parameter.",
    ),
    "WRONG_PARAMETER": Code(
        "A part follows another parameter, which has the same value today: a swap, or a mirrored side.",
        "Wire the part to its own parameter.",
    ),
    "WRONG_FRAME": Code(
        "A frame follows the values of another frame.", "Make each frame read its own sheet or row."
    ),
    "WRONG_GAIN": Code(
        "A part follows a parameter by the wrong factor.", "Look for a stray factor, a sign or a unit."
    ),
    "PARAMETER_CLAMPED": Code(
        "A part follows a parameter only up to a limit.",
        "Remove the limit. If it is meant, state it: with `range`, in the expression, or with may_move_with.",
    ),
    "PARAMETER_ROUNDED": Code(
        "A part follows a parameter in jumps that are coarser than the tolerance.",
        "Remove the rounding. If it is meant, state it: with round() in the expression, or with `choices`.",
    ),
    "WRONG_RESPONSE": Code(
        "A part does not change as its expression does.", "Compare the model's rule with the expression."
    ),
    "PARAMETER_LEAKS": Code(
        "A parameter moves something that it should leave alone.",
        "Remove the link from the model. If it is meant, name the parameter in the part's table.",
    ),
    "STEP_TOO_SMALL": Code(
        "A part did not move, and its parameter changed too little to say whether it should have.",
        "Give the parameter a larger step or a wider range.",
    ),
    "PARAMETER_INERT": Code(
        "A parameter changed nothing.",
        "Wire it to the model, give it a range over which it matters, or remove it from the contract.",
    ),
    "CHOICE_INERT": Code(
        "Two values of a choice or a switch give the same geometry.",
        "Make the model handle each value, or remove one from `choices`.",
    ),
    "COMBINATION_CRASHED": Code(
        "The model failed when several parameters changed together, and ran when they were taken apart.",
        "Nothing, if that combination is not a real design. Otherwise mend the model.",
        blocking=False,
    ),
}
