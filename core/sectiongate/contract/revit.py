"""[revit]: how a Revit document's elements and parameters map to the contract's names."""

from sectiongate.contract.terms import Terms


class RevitTerms(Terms):
    pass
