"""Writes the robot and the ground as USD, so that Isaac Lab downloads nothing and steps the same shapes."""

from itertools import combinations
from pathlib import Path

import mujoco
import numpy as np
from pxr import Gf, Usd, UsdGeom, UsdPhysics, UsdShade, Vt

from surefoot.geometry import Array
from surefoot.terrain.geometry import Mesh


def _stage(path: Path) -> Usd.Stage:
    stage = Usd.Stage.CreateNew(str(path))
    UsdGeom.SetStageUpAxis(stage, UsdGeom.Tokens.z)
    UsdGeom.SetStageMetersPerUnit(stage, 1.0)
    stage.SetDefaultPrim(UsdGeom.Xform.Define(stage, "/root").GetPrim())
    return stage


def _place(shape: UsdGeom.Xformable, position: Array, quaternion: Array) -> Usd.Prim:
    shape.AddTranslateOp().Set(Gf.Vec3d(*position))
    shape.AddOrientOp().Set(Gf.Quatf(*quaternion))
    return shape.GetPrim()


def write_robot(model: mujoco.MjModel, path: Path) -> None:
    """For a free-floating tree of hinges and capsules."""
    stage, data = _stage(path), mujoco.MjData(model)
    mujoco.mj_kinematics(model, data)
    links = {}
    for body in map(model.body, range(1, model.nbody)):
        link = _place(UsdGeom.Xform.Define(stage, f"/root/{body.name}"), data.xpos[body.id], data.xquat[body.id])
        links[body.id] = link.GetPath()
        UsdPhysics.RigidBodyAPI.Apply(link)
        mass = UsdPhysics.MassAPI.Apply(link)
        mass.CreateMassAttr(body.mass.item())
        mass.CreateCenterOfMassAttr(Gf.Vec3f(*body.ipos))
        mass.CreateDiagonalInertiaAttr(Gf.Vec3f(*body.inertia))
        mass.CreatePrincipalAxesAttr(Gf.Quatf(*body.iquat))
        if not body.parentid:
            UsdPhysics.ArticulationRootAPI.Apply(link)
            continue
        if body.jntnum:
            hinge = model.joint(body.jntadr.item())
            joint = UsdPhysics.RevoluteJoint.Define(stage, f"/root/joints/{hinge.name}")
            joint.CreateAxisAttr("XYZ"[hinge.axis.tolist().index(1)])
            joint.CreateLowerLimitAttr(np.degrees(hinge.range[0]))
            joint.CreateUpperLimitAttr(np.degrees(hinge.range[1]))
        else:
            joint = UsdPhysics.FixedJoint.Define(stage, f"/root/joints/{body.name}_weld")
        joint.CreateBody0Rel().AddTarget(links[body.parentid.item()])
        joint.CreateBody1Rel().AddTarget(link.GetPath())
        joint.CreateLocalPos0Attr(Gf.Vec3f(*body.pos))
        joint.CreateLocalRot0Attr(Gf.Quatf(*body.quat))

    shapes = []
    for geom in map(model.geom, range(model.ngeom)):
        capsule = UsdGeom.Capsule.Define(stage, f"{links[geom.bodyid.item()]}/capsule{geom.id}")
        capsule.CreateRadiusAttr(geom.size[0])
        capsule.CreateHeightAttr(2 * geom.size[1])
        shapes.append(_place(capsule, geom.pos, geom.quat))
        UsdPhysics.CollisionAPI.Apply(shapes[-1])
    kind, meets = model.geom_contype, model.geom_conaffinity
    for one, other in combinations(range(model.ngeom), 2):
        if not (kind[one] & meets[other] or kind[other] & meets[one]):
            UsdPhysics.FilteredPairsAPI.Apply(shapes[one]).CreateFilteredPairsRel().AddTarget(shapes[other].GetPath())
    stage.Save()


def write_ground(mesh: Mesh, friction: float, path: Path) -> None:
    stage, (vertices, faces) = _stage(path), mesh
    ground = UsdGeom.Mesh.Define(stage, "/root/mesh")
    ground.CreatePointsAttr(Vt.Vec3fArray.FromNumpy(vertices.astype(np.float32)))
    ground.CreateFaceVertexIndicesAttr(Vt.IntArray.FromNumpy(faces.ravel().astype(np.int32)))
    ground.CreateFaceVertexCountsAttr(Vt.IntArray.FromNumpy(np.full(len(faces), 3, np.int32)))
    UsdPhysics.CollisionAPI.Apply(ground.GetPrim())
    material = UsdShade.Material.Define(stage, "/root/material")
    surface = UsdPhysics.MaterialAPI.Apply(material.GetPrim())
    surface.CreateStaticFrictionAttr(friction)
    surface.CreateDynamicFrictionAttr(friction)
    UsdShade.MaterialBindingAPI.Apply(ground.GetPrim()).Bind(material, materialPurpose="physics")
    stage.Save()
