"""sectiongate explain"""

import click


@click.command()
@click.argument("code", required=False)
def command(code: str | None) -> None:
    """Say what a finding's code means.

    With no CODE, print them all as Markdown.
    """
    from sectiongate.reports.catalogue import catalogue_page, explain

    click.echo(explain(code) if code else catalogue_page(), nl=bool(code))
