"""sectiongate schema"""

import click

from sectiongate.cli._options import echo_json


@click.command()
def command() -> None:
    """Print the contract's JSON Schema, for editors."""
    import msgspec

    from sectiongate.contract.schema import Contract

    echo_json({"$schema": "https://json-schema.org/draft/2020-12/schema"} | msgspec.json.schema(Contract))
