"""Codes for what only Dynamo or Revit can see."""

from sectiongate.codes.entry import Code

CODES: dict[str, Code] = {
    "REVIT_PARAMETER_MISSING": Code(
        "The document has no parameter for one of the contract's, or it has no value.",
        "Add the parameter, or give its Revit name under [revit.parameters].",
    ),
    "REVIT_PARAMETER_AMBIGUOUS": Code(
        "Several Revit parameters have the name, or one serves frames that need different values.",
        "Rename one, or state its kind under [revit.parameters]. A name may hold {frame}.",
    ),
    "REVIT_PARAMETER_READ_ONLY": Code(
        "The parameter cannot be set, so nothing shows that the geometry follows it.",
        "Map the parameter that drives it, under [revit.parameters].",
    ),
    "REVIT_PARAMETER_FORMULA": Code(
        "A formula in Revit sets the parameter, so the workbook cannot.",
        "Remove the formula, or map the parameters that it uses.",
    ),
    "REVIT_PARAMETER_TYPE": Code(
        "The parameter holds another kind of value than the contract's, such as text for a length.",
        "Make it a Length, Angle, Number, Integer, Yes/No or Text parameter to match the contract's unit.",
    ),
    "REVIT_VALUE_DIFFERS": Code(
        "A parameter in the document does not have the workbook's value.",
        "Set it to the workbook's value, or correct the workbook.",
    ),
    "REVIT_STATION_DIFFERS": Code(
        "A section does not stand at its station on the alignment.",
        "Move the section, or correct the station or [revit] alignment_start_mm.",
    ),
    "REVIT_DOCUMENT_NOT_RESTORED": Code(
        "After the mutation test was rolled back, the document did not measure as it had before.",
        "Close the document without saving, open it again, and look for an add-in that reacts to changes.",
        integrity=True,
    ),
}
