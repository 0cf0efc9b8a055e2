"""`sectiongate audit`."""

from pathlib import Path

import click

from sectiongate.cli._options import PATH, echo_json, json_option

_HEADINGS = {
    "yes": "Typed numbers that equal a workbook value and reach the geometry",
    "perhaps": "Typed numbers that equal a workbook value and feed a custom node that was not opened",
    "no": "Other typed numbers that equal a workbook value",
}


@click.command("audit")
@click.argument("graph", type=PATH)
@click.option("--against", type=PATH, multiple=True, help="A workbook whose values to look for. May repeat.")
@json_option
def command(graph: Path, against: tuple[Path, ...], as_json: bool) -> None:
    """List leads from a saved Dynamo graph: unwired Excel nodes, typed-in values.

    Exit 0 means that the graph was read, whatever the leads.
    """
    from sectiongate.errors import listed
    from sectiongate.hosts.audit import audit

    found = audit(graph, against)
    if as_json:
        echo_json(found)
        return
    lines = list(found.leads)
    for reach, heading in _HEADINGS.items():
        if copies := [copy for copy in found.literals if copy.reaches_geometry == reach]:
            lines += ["", f"{heading}:"]
        for copy in copies:
            place = f'"{copy.node}"' + (f", line {copy.line}" if copy.line else "")
            more = f" and {copy.cell_count - 3} more" if copy.cell_count > 3 else ""
            scale = f" ({copy.scale})" if copy.scale else ""
            lines.append(f"  {copy.value:.10g} in {place}: {', '.join(copy.cells[:3])}{more}{scale}")
    if against and not found.literals:
        lines.append("No typed number equals a workbook value.")
    if found.unopened:
        lines += ["", f"Not opened: {listed(found.unopened)}. Put their .dyf files beside the graph."]
    lines += [
        "",
        "These are leads, not verdicts: only a check with mutation shows what the geometry follows.",
    ]
    click.echo("\n".join(lines))
