"""The steps of "From an empty Blender file to a match" in docs/maps.md. Run: blender -b -P first_level.py -- yard.glb"""

import math
import sys

import bpy

bpy.ops.wm.read_factory_settings(use_empty=True)


def cube(location, dimensions, **properties):
    bpy.ops.mesh.primitive_cube_add(size=1, location=location)
    added = bpy.context.object
    added.scale = dimensions
    for name, value in properties.items():
        added[name] = value
    return added


def empty(location, degrees, classname):
    bpy.ops.object.empty_add(type="ARROWS", location=location, rotation=(0, 0, math.radians(degrees)))
    bpy.context.object["classname"] = classname


# 1. A floor.
bpy.ops.mesh.primitive_plane_add(size=30)

# 2. A wall with a doorway.
cube((0, -8, 1.5), (0.4, 14, 3))
cube((0, 8, 1.5), (0.4, 14, 3))

# 3. A door, which slides up.
cube((0, 0, 1.5), (0.2, 2, 3), classname="func_door", angle=-1)

# 4. Two spawns, which face each other.
empty((-10, 0, 0), 0, "info_player_deathmatch")
empty((10, 0, 0), 180, "info_player_deathmatch")

# 5. A weapon.
empty((5, 5, 0.5), 0, "weapon_railgun")

# 6. A lamp and a sun.
bpy.ops.object.light_add(type="POINT", location=(-3, 0, 2.5))
bpy.context.object.data.energy = 100
bpy.ops.object.light_add(type="SUN", rotation=(math.radians(40), 0, 0))

# 7. Export.
bpy.ops.export_scene.gltf(filepath=sys.argv[-1], export_extras=True, export_lights=True, export_apply=True)
