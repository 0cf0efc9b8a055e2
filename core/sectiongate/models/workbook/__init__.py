"""Changed copies of a workbook, with the formulas that the changes feed calculated again."""
