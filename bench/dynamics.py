"""Simulates boxes of water on OpenMM's OpenCL platform, and prints a line of `name ns/day` for each.

It first checks the forces against those of OpenMM's reference platform. bench/clients runs it.
"""

import sys
import time

import numpy as np
import openmm  # type: ignore[import]
from openmm import app, unit

STEP_PICOSECONDS = 0.002
# The side of the box in nanometres, the method for distant forces, and the precision.
CASES = {
    "reaction_field": (6.0, app.CutoffPeriodic, "single"),
    "pme": (6.0, app.PME, "single"),
    "pme_mixed": (6.0, app.PME, "mixed"),
    "pme_small": (3.0, app.PME, "single"),
}


def nanoseconds_a_day(side: float, method: object, precision: str) -> float:
    field = app.ForceField("tip3p.xml")
    box = app.Modeller(app.Topology(), [])
    box.addSolvent(field, boxSize=openmm.Vec3(side, side, side))
    system = field.createSystem(box.topology, nonbondedMethod=method)
    forces = []
    for platform, properties in ("Reference", {}), ("OpenCL", {"Precision": precision}):
        integrator = openmm.LangevinMiddleIntegrator(300, 1, STEP_PICOSECONDS)
        context = openmm.Context(system, integrator, openmm.Platform.getPlatformByName(platform), properties)
        context.setPositions(box.positions)
        forces.append(context.getState(getForces=True).getForces(asNumpy=True).value_in_unit_system(unit.md_unit_system))
    if not np.linalg.norm(forces[1] - forces[0]) < 1e-3 * np.linalg.norm(forces[0]):
        sys.exit("the forces are wrong")

    def seconds_for(steps: int) -> float:
        start = time.perf_counter()
        integrator.step(steps)
        context.getState(getEnergy=True)
        return time.perf_counter() - start

    return 1000 * STEP_PICOSECONDS * 86.4 / min(seconds_for(1000) for _ in range(3))


if __name__ == "__main__":
    for name, case in CASES.items():
        print(name, nanoseconds_a_day(*case), flush=True)
