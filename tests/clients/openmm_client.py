"""Compares OpenMM's OpenCL platform with its reference platform, in the precision that the argument names."""

import sys

import numpy as np
import openmm
from openmm import app, unit

# A force field, the side of a water box in nanometres, and the options of createSystem.
SYSTEMS = {
    "no cutoff": ("tip3p", 1.5, {"nonbondedMethod": app.NoCutoff, "rigidWater": False}),
    "reaction field": ("tip3p", 2.5, {"nonbondedMethod": app.CutoffPeriodic}),
    "particle mesh Ewald": ("tip3p", 2.5, {"nonbondedMethod": app.PME}),
    "dispersion PME": ("spce", 2.2, {"nonbondedMethod": app.LJPME}),
    "virtual sites": ("tip4pew", 2.2, {"nonbondedMethod": app.PME}),
}


def context_for(system, positions, platform, **properties):
    integrator = openmm.VerletIntegrator(0.5 * unit.femtoseconds)
    context = openmm.Context(system, integrator, openmm.Platform.getPlatformByName(platform), properties)
    context.setPositions(positions)
    context.computeVirtualSites()
    return context


def observe(context):
    """Returns the forces at the start, and the displacements after ten steps."""
    start = context.getState(getForces=True, getPositions=True)
    context.getIntegrator().step(10)
    moved = context.getState(getPositions=True).getPositions(asNumpy=True) - start.getPositions(asNumpy=True)
    return [quantity.value_in_unit_system(unit.md_unit_system) for quantity in (start.getForces(asNumpy=True), moved)]


def is_right(model, side, options, precision):
    field = app.ForceField(f"{model}.xml")
    box = app.Modeller(app.Topology(), [])
    box.addSolvent(field, model=model, boxSize=openmm.Vec3(side, side, side))
    system = field.createSystem(box.topology, **options)
    ours = observe(context_for(system, box.positions, "OpenCL", Precision=precision))
    reference = observe(context_for(system, box.positions, "Reference"))
    errors = [np.linalg.norm(a - b) / np.linalg.norm(b) for a, b in zip(ours, reference, strict=True)]
    print("relative errors:", *errors)
    return errors[0] < 1e-3 and errors[1] < 2e-2


if __name__ == "__main__":
    for name, case in SYSTEMS.items():
        print("passed" if is_right(*case, sys.argv[1]) else "failed", name, "in", sys.argv[1], flush=True)
