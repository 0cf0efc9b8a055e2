"""Gets the geometry of every case, from whatever kind of model the contract has."""

from collections.abc import Callable
from pathlib import Path

import msgspec

from sectiongate.checks.wiring.follow_ups import next_follow_ups
from sectiongate.contract.schema import Gate
from sectiongate.errors import GateError
from sectiongate.evidence.inputs import Inputs
from sectiongate.evidence.runs import Recording, Run
from sectiongate.models.hashes import model_hashes
from sectiongate.models.plan import Plan, baseline_case
from sectiongate.models.recording import read_recording
from sectiongate.sources.library import Sources


def obtain_recording(
    gate: Gate,
    sources: Sources,
    inputs: Inputs,
    *,
    recording: Path | None,
    work_folder: Path,
    jobs: int = 1,
    progress: Callable[[int, int], None] | None = None,
) -> Recording:
    """Replays `recording` if one is given. `work_folder` holds finished cases until the run is over."""
    geometry = gate.contract.geometry
    if recording is not None:
        return read_recording(gate, sources, inputs, recording)
    if geometry.snapshot:
        path = gate.file(geometry.snapshot)
        read = read_recording(gate, sources, inputs, path)
        return msgspec.structs.replace(read, model_hashes=read.model_hashes | model_hashes(gate, [path]))
    if geometry.dxf:
        from sectiongate.models.dxf import dxf_frames, dxf_hashes

        run = Run(case=baseline_case(inputs), frames=dxf_frames(gate, sources, inputs))
        return Recording(runs=(run,), model_hashes=dxf_hashes(gate, sources, inputs))
    if geometry.host:
        raise GateError(
            gate.place("geometry.host"),
            f"this model is regenerated inside {geometry.host.title()}.",
            "Run the check from there, or replay what it recorded with --recording FILE.",
        )
    return _regenerate(gate, sources, inputs, work_folder, jobs, progress)


def _regenerate(
    gate: Gate,
    sources: Sources,
    inputs: Inputs,
    work_folder: Path,
    jobs: int,
    progress: Callable[[int, int], None] | None,
) -> Recording:
    from sectiongate.models.runner import Runner

    geometry = gate.contract.geometry
    plan = Plan(gate, sources, inputs, through_workbook=geometry.kind == "command")
    with Runner(gate, sources, inputs, jobs, progress, work_folder) as runner:
        runner.announce(plan.cases)
        runs = runner.run(plan.cases[:1])
        if runs[0].error:
            problem = f"the model fails with today's values. Mend this:\n{runs[0].error}"
            raise GateError(gate.place(f"geometry.{geometry.kind}"), problem, "")
        runs += runner.run(plan.cases[1:])
        while follow_ups := next_follow_ups(gate.contract, runs, plan.part_of):
            runs += runner.run(follow_ups)
        hashes = runner.model_hashes()
    return Recording(
        runs=tuple(runs),
        model_hashes=hashes,
        through_workbook=geometry.kind == "command",
        output_hashes=runner.output_hashes,
    )
