"""The `sectiongate` command. Each subcommand is the `command` of the module with its name."""

import io
import pkgutil
import sys
from importlib import import_module
from pathlib import Path

import click

from sectiongate.errors import GateError, Refused
from sectiongate.memory import few_collections
from sectiongate.version import __version__


class _Commands(click.Group):
    # Command modules import the product inside their functions, so that --help stays quick.

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name for module in pkgutil.iter_modules(__path__) if module.name[0] != "_")

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = import_module(f"{__name__}.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except Refused as refusal:
            click.echo(f"Refused. {refusal}", err=True)
            ctx.exit(1)
        except GateError as error:
            message = str(error)
        except OSError as error:
            # Even asking whether a path exists can be refused. A closed pipe has no name.
            if error.filename is None:
                raise
            from sectiongate.files import system_refusal

            message = str(system_refusal(Path(error.filename), "use", error))
        except KeyboardInterrupt:
            message = "Stopped, with no verdict. Run it again to go on from the cases that had finished."
        except MemoryError:
            message = "The computer ran out of memory. Close other programs, or split the gate."
        click.echo(f"Could not run. {message}", err=True)
        ctx.exit(2)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="sectiongate")
def cli() -> None:
    """Prove that generated sections follow their workbook and drawings.

    Exit 0 is a pass, 1 a verdict against, 2 "could not run".
    """


@few_collections()
def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A cp1252 pipe cannot carry Korean names, and that must not cost the verdict.
            stream.reconfigure(errors="backslashreplace")
    cli(prog_name="sectiongate")
