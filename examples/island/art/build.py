"""Makes the island's models. Run it in this folder: blender -b -P build.py

Sizes are in metres, with Z up. Whatever has a front faces -Y, as Blender expects.
"""

import math
import random

import bmesh
import bpy
import numpy
from mathutils import Matrix, Vector

TEXTURE_PIXELS = 128


# Textures: each is a function of two grids that run from 0 to 1, and gives how bright each pixel is.

def grain(strength):
    return 1 + strength * numpy.random.default_rng(1).uniform(-1, 1, (TEXTURE_PIXELS, TEXTURE_PIXELS))


def courses(u, v, across, up, joint):
    """Rows of blocks, each row set off by half a block, each block of its own shade."""
    row = numpy.floor(v * up)
    along = u * across + row / 2
    shade = numpy.random.default_rng(2).uniform(0.78, 1, (up, across))[row.astype(int), along.astype(int) % across]
    in_joint = (along % 1 < joint * across) | (v * up % 1 < joint * up)
    return numpy.where(in_joint, 0.55, shade) * grain(0.04)


def plaster(u, v):
    return 0.95 * grain(0.025)


def stonework(u, v):
    return courses(u, v, 4, 8, 0.012)


def tiles(u, v):
    return courses(u, v, 8, 8, 0.008) * (1 - 0.25 * (v * 8 % 1))


def planks(u, v):
    return courses(u, v, 1, 8, 0.008)


def material(name, colour, pattern=None, roughness=0.9, metal=0.0, glows=False):
    """colour is as a colour picker shows it."""
    made = bpy.data.materials.new(name)
    made.use_nodes = True
    shader = made.node_tree.nodes["Principled BSDF"]
    picked = [(colour >> shift & 255) / 255 for shift in (16, 8, 0)]
    linear = [channel**2.2 for channel in picked] + [1]
    shader.inputs["Base Color"].default_value = linear
    shader.inputs["Roughness"].default_value = roughness
    shader.inputs["Metallic"].default_value = metal
    if glows:
        shader.inputs["Emission"].default_value = linear
    if pattern:
        steps = numpy.arange(TEXTURE_PIXELS) / TEXTURE_PIXELS
        brightness = pattern(*numpy.meshgrid(steps, steps))
        channels = [brightness * channel for channel in picked] + [numpy.ones_like(brightness)]
        image = bpy.data.images.new(name, TEXTURE_PIXELS, TEXTURE_PIXELS)
        image.pixels = numpy.dstack(channels).clip(0, 1).ravel()
        image.pack()
        texture = made.node_tree.nodes.new("ShaderNodeTexImage")
        texture.image = image
        made.node_tree.links.new(texture.outputs["Color"], shader.inputs["Base Color"])
    return made


class Part:
    """One object of one material. Keyword arguments become custom properties, such as collide=0."""

    def __init__(self, paint, **properties):
        self.shape = bmesh.new()
        self.object = bpy.data.objects.new(paint.name, bpy.data.meshes.new(paint.name))
        self.object.data.materials.append(paint)
        for name, value in properties.items():
            self.object[name] = value
        bpy.context.collection.objects.link(self.object)
        parts.append(self)

    def box(self, low, high, turn=Matrix()):
        low, high = Vector(low), Vector(high)
        place = Matrix.Translation((low + high) / 2) @ Matrix.Diagonal(high - low).to_4x4()
        bmesh.ops.create_cube(self.shape, size=1, matrix=turn @ place)

    def cone(self, start, end, start_radius, end_radius, sides=8):
        start, end = Vector(start), Vector(end)
        place = Matrix.Translation((start + end) / 2) @ (end - start).to_track_quat("Z", "Y").to_matrix().to_4x4()
        bmesh.ops.create_cone(self.shape, cap_ends=True, segments=sides, radius1=start_radius, radius2=end_radius,
                              depth=(end - start).length, matrix=place)

    def lump(self, centre, radii, detail=1):
        place = Matrix.Translation(centre) @ Matrix.Rotation(random.uniform(0, 6), 4, "Z") @ Matrix.Diagonal(radii).to_4x4()
        for vertex in bmesh.ops.create_icosphere(self.shape, subdivisions=detail, radius=1, matrix=place)["verts"]:
            vertex.co += (vertex.co - Vector(centre)) * random.uniform(-0.13, 0.13)

    def hull(self, *points):
        bmesh.ops.convex_hull(self.shape, input=[self.shape.verts.new(point) for point in points])

    def finish(self):
        """Lays the texture on each face so that it repeats every 2 m, with its rows level."""
        bmesh.ops.recalc_face_normals(self.shape, faces=self.shape.faces)
        layer = self.shape.loops.layers.uv.new()
        for face in self.shape.faces:
            across = Vector((1, 0, 0)) if abs(face.normal.z) > 0.99 else Vector((0, 0, 1)).cross(face.normal).normalized()
            up = face.normal.cross(across)
            for corner in face.loops:
                corner[layer].uv = (corner.vert.co.dot(across) / 2, corner.vert.co.dot(up) / 2)
        self.shape.to_mesh(self.object.data)


def marker(location, classname):
    """An empty with a classname: the game finds it among the level's items."""
    bpy.ops.object.empty_add(location=location)
    bpy.context.object["classname"] = classname


def wall(part, trim, turn, half_length, distance, height, openings):
    """A wall along X at Y = -distance, and then turned. Each opening is its middle, width, bottom and top."""
    outside, inside = -distance, -distance + 0.25
    done = -half_length
    for middle, width, bottom, top in openings:
        left, right = middle - width / 2, middle + width / 2
        part.box((done, outside, 0), (left, inside, height), turn)
        part.box((left, outside, top), (right, inside, height), turn)
        if bottom > 0:
            part.box((left, outside, 0), (right, inside, bottom), turn)
            trim.box((left - 0.15, outside - 0.1, bottom - 0.08), (right + 0.15, inside + 0.03, bottom + 0.02), turn)
        trim.box((left - 0.15, outside - 0.05, top - 0.02), (right + 0.15, inside + 0.03, top + 0.14), turn)
        for post in (left - 0.08, right - 0.02):
            trim.box((post, outside - 0.04, bottom), (post + 0.1, inside + 0.02, top), turn)
        done = right
    part.box((done, outside, 0), (half_length, inside, height), turn)
    trim.box((-distance - 0.03, half_length - 0.25, 0), (-distance + 0.2, half_length + 0.03, height), Matrix.Rotation(math.pi / 2, 4, "Z") @ turn)


def building(walls, roof, half_x, half_y, height, front, side):
    """Four walls on a stone base that sinks into the ground, under a pitched roof."""
    trim = Part(material("timber", 0x5A4030), collide=0)
    for quarter in range(4):
        turn = Matrix.Rotation(quarter * math.pi / 2, 4, "Z")
        if quarter % 2 == 0:
            wall(walls, trim, turn, half_x, half_y, height, front)
        else:
            wall(walls, trim, turn, half_y - 0.25, half_x, height, side)

    Part(material("base", 0x9A968C, stonework)).box((-half_x - 0.5, -half_y - 0.5, -2), (half_x + 0.5, half_y + 0.5, 0.1))
    Part(material("floor", 0xA07C54, planks), collide=0).box((0.2 - half_x, 0.2 - half_y, 0), (half_x - 0.2, half_y - 0.2, 0.11))

    ridge = height + half_y * 0.6
    for x in (-half_x, half_x - 0.25):
        walls.hull(*[(x + thick, y, z) for thick in (0, 0.25) for y, z in ((-half_y, height), (half_y, height), (0, ridge))])
    for slope in (-1, 1):
        eaves = (slope * (half_y + 0.6), height - 0.36)
        roof.hull(*[(x, y, z + thick) for x in (-half_x - 0.5, half_x + 0.5) for y, z in (eaves, (0, ridge)) for thick in (0, 0.18)])


def cottage():
    window = (1.2, 0.9, 1.9)
    building(Part(material("plaster", 0xF0E6D2, plaster)), Part(material("tiles", 0xC2603C, tiles, roughness=0.7)), 5, 3.5, 2.8,
             front=[(-3, *window), (0, 1.7, 0, 2.2), (3, *window)], side=[(0, *window)])
    Part(material("chimney", 0x9A968C, stonework)).box((3, 0.8, 3.6), (3.8, 1.6, 5.6))
    marker((-3.2, 0, 0.6), "item_loot")
    marker((3.2, 0, 0.6), "item_loot")


def barn():
    building(Part(material("boards", 0xA8452F, planks)), Part(material("slates", 0x6A7078, tiles, roughness=0.6)), 6.5, 4.5, 3.8,
             front=[(-4.2, 1.2, 1, 1.8), (0, 3.4, 0, 3), (4.2, 1.2, 1, 1.8)], side=[])
    crates = Part(material("crates", 0xB8945C, planks))
    crates.box((-6, -4, 0), (-4.8, -2.8, 1.2))
    crates.box((4.6, 2.6, 0), (6, 4, 1))
    marker((-4.2, 1, 0.6), "item_loot")
    marker((4.2, -1, 0.6), "item_loot")


def pine():
    """Only a trunk collides: leaves hide a player, and stop no bullet."""
    Part(material("bark", 0x5C4433)).cone((0, 0, -1), (0, 0, 5), 0.32, 0.16, sides=6)
    needles = Part(material("needles", 0x35603A), collide=0)
    for tier in range(5):
        foot = 2.4 + 1.5 * tier
        needles.cone((0, 0, foot), (0, 0, foot + 2.8), 2.5 - 0.42 * tier, 0, sides=7 + tier % 2)


def oak():
    Part(material("bark", 0x64503C)).cone((0, 0, -1), (0, 0, 4.5), 0.42, 0.24, sides=6)
    leaves = Part(material("leaves", 0x5C8A38), collide=0)
    leaves.lump((0, 0, 5.8), (2.6, 2.6, 2.1), detail=2)
    for bough in range(4):
        angle = bough * math.pi / 2 + random.uniform(-0.4, 0.4)
        leaves.lump((2 * math.cos(angle), 2 * math.sin(angle), random.uniform(4.2, 5)), (1.8, 1.8, 1.4))


def bush():
    leaves = Part(material("leaves", 0x4E7A34), collide=0)
    leaves.lump((0, 0, 0.3), (0.9, 0.9, 0.7))
    leaves.lump((0.7, 0.3, 0.2), (0.6, 0.6, 0.5))


def rock():
    Part(material("rock", 0x8C8A84)).lump((0, 0, 0.2), (1.9, 1.4, 1.4), detail=2)


def jeep():
    """Its origin is the middle of the body that collides. The game draws the wheels."""
    body = Part(material("paint", 0x66753F, roughness=0.45))
    body.box((-0.8, -1.75, -0.25), (0.8, 1.75, -0.1))
    body.hull(*[(x, y, z) for x in (-0.68, 0.68) for y, z in ((-1.75, -0.1), (-1.75, 0.25), (-0.6, 0.36), (-0.6, -0.1))])
    body.box((-0.8, 1.67, -0.1), (0.8, 1.75, 0.3))
    black = Part(material("rubber", 0x26282A, roughness=0.7))
    black.box((-0.9, -1.92, -0.25), (0.9, -1.75, -0.12))
    black.box((-0.36, -1.77, -0.06), (0.36, -1.75, 0.2))
    black.cone((0, 1.75, 0.15), (0, 1.97, 0.15), 0.36, 0.36, sides=14)
    steel = Part(material("steel", 0x8A8E92, roughness=0.35, metal=1))
    lamps = Part(material("lamps", 0xFFF2C8, glows=True))
    for side in (-1, 1):
        body.box((side * 0.76 - 0.04, -0.6, -0.1), (side * 0.76 + 0.04, 1.67, 0.3))
        for axle in (-1.25, 1.25):
            body.box((side * 0.85 - 0.2, axle - 0.5, 0.13), (side * 0.85 + 0.2, axle + 0.5, 0.19))
        for row in (0.25, 1.3):
            black.box((side * 0.4 - 0.27, row, -0.1), (side * 0.4 + 0.27, row + 0.12, 0.45))
        steel.cone((side * 0.74, -0.62, 0.3), (side * 0.74, -0.5, 0.8), 0.03, 0.03)
        lamps.cone((side * 0.52, -1.79, 0.1), (side * 0.52, -1.74, 0.1), 0.1, 0.1, sides=10)
    steel.cone((-0.74, -0.5, 0.8), (0.74, -0.5, 0.8), 0.03, 0.03)


def wheel():
    """Its origin is its hub."""
    Part(material("rubber", 0x26282A)).cone((-0.14, 0, 0), (0.14, 0, 0), 0.4, 0.4, sides=14)
    Part(material("steel", 0x8A8E92, roughness=0.35, metal=1)).cone((-0.15, 0, 0), (0.15, 0, 0), 0.22, 0.22, sides=6)


def rifle(barrel_metres, has_scope):
    """Its origin is its grip."""
    steel = Part(material("steel", 0x3A3D42, roughness=0.4, metal=0.6))
    steel.box((-0.025, -0.3, 0.02), (0.025, 0.06, 0.1))
    steel.box((-0.018, -0.17, -0.12), (0.018, -0.11, 0.02))
    steel.cone((0, -0.3, 0.07), (0, -0.3 - barrel_metres, 0.07), 0.014, 0.012)
    wood = Part(material("stock", 0x7A5232, roughness=0.6))
    wood.hull(*[(x, y, z) for x in (-0.02, 0.02) for y, z in ((0.06, 0.09), (0.06, 0.03), (0.3, -0.04), (0.3, 0.08))])
    wood.box((-0.02, -0.02, -0.08), (0.02, 0.03, 0.02))
    wood.box((-0.028, -0.45, 0.03), (0.028, -0.3, 0.085))
    if has_scope:
        steel.cone((0, -0.02, 0.14), (0, -0.26, 0.14), 0.025, 0.032)


def carbine():
    rifle(barrel_metres=0.28, has_scope=False)


def marksman():
    rifle(barrel_metres=0.55, has_scope=True)


for make in (cottage, barn, pine, oak, bush, rock, jeep, wheel, carbine, marksman):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    random.seed(1)
    parts = []
    make()
    for made_part in parts:
        made_part.finish()
    bpy.ops.export_scene.gltf(filepath=make.__name__ + ".glb", export_extras=True)
