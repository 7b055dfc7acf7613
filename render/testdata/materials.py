"""Builds a scene of material samples, and writes materials.glb and Cycles' picture of it, cycles.png, to a folder.

    blender -b --factory-startup -P materials.py -- FOLDER WIDTH HEIGHT SAMPLES

The camera and the light are those of blender_test.go.
"""

import math
import sys

import bpy
import numpy
from mathutils import Vector

FOLDER, WIDTH, HEIGHT, SAMPLES = sys.argv[sys.argv.index("--") + 1:]

EYE_METRES = (0, -9, 8)
PITCH_DEGREES = 42
FOV_DEGREES = 50
TO_SUN = Vector((-0.55, -0.35, 0.76))
# What white gives back in the sun and under the sky: SUN and SKY of sunlit.glsl, times the atmosphere's linear colours.
SUN_LEVEL = 1.35 * 0.6038
SKY_LEVEL = 1.15 * 0.3185

SIDE_PIXELS = 64
V, U = (numpy.mgrid[0:SIDE_PIXELS, 0:SIDE_PIXELS] + 0.5) / SIDE_PIXELS


def image(name, red, green, blue, alpha=1.0, is_colour=True):
    made = bpy.data.images.new(name, SIDE_PIXELS, SIDE_PIXELS, alpha=True)
    if not is_colour:
        made.colorspace_settings.name = "Non-Color"
    channels = [numpy.broadcast_to(channel, U.shape) for channel in (red, green, blue, alpha)]
    made.pixels = numpy.stack(channels, axis=-1).ravel().tolist()
    made.pack()
    return made


class Material:
    def __init__(self, colour, roughness=1.0, metal=0.0):
        self.made = bpy.data.materials.new("sample")
        self.made.use_nodes = True
        self.nodes = self.made.node_tree.nodes
        self.link = self.made.node_tree.links.new
        self.inputs = self.nodes["Principled BSDF"].inputs
        self.inputs["Base Color"].default_value = (*colour, 1)
        self.inputs["Roughness"].default_value = roughness
        self.inputs["Metallic"].default_value = metal

    def texture(self, picture):
        node = self.nodes.new("ShaderNodeTexImage")
        node.image = picture
        return node


def turned_texture():
    m = Material((1, 1, 1))
    texture = m.texture(image("corners", 0.2 + 0.6 * (U > 0.5), 0.2 + 0.6 * (V > 0.5), 0.3))
    mapping = m.nodes.new("ShaderNodeMapping")
    mapping.inputs["Location"].default_value = (0.2, 0.1, 0)
    mapping.inputs["Rotation"].default_value = (0, 0, math.radians(25))
    mapping.inputs["Scale"].default_value = (1.5, 1, 1)
    m.link(m.nodes.new("ShaderNodeTexCoord").outputs["UV"], mapping.inputs["Vector"])
    m.link(mapping.outputs["Vector"], texture.inputs["Vector"])
    m.link(texture.outputs["Color"], m.inputs["Base Color"])
    return m


def domes():
    m = Material((0.5, 0.5, 0.5), 0.6)
    x = (U * 2 % 1 - 0.5) * 1.7
    y = (V * 2 % 1 - 0.5) * 1.7
    inside = x * x + y * y < 0.6
    x *= inside
    y *= inside
    z = numpy.sqrt(1 - x * x - y * y)
    texture = m.texture(image("domes", x / 2 + 0.5, y / 2 + 0.5, z / 2 + 0.5, is_colour=False))
    normals = m.nodes.new("ShaderNodeNormalMap")
    m.link(texture.outputs["Color"], normals.inputs["Color"])
    m.link(normals.outputs["Normal"], m.inputs["Normal"])
    return m


def glowing():
    m = Material((0.02, 0.02, 0.02))
    texture = m.texture(image("stripes", 0.8 * (U * 3 % 1 > 0.5), 0.4 * (U * 3 % 1 > 0.5), 0.0))
    m.link(texture.outputs["Color"], m.inputs["Emission"])
    return m


def grating():
    m = Material((1, 1, 1))
    texture = m.texture(image("grating", 0.3, 0.6, 0.3, 1.0 * ((U * 2 % 1 < 0.4) | (V * 2 % 1 < 0.4))))
    m.link(texture.outputs["Color"], m.inputs["Base Color"])
    m.link(texture.outputs["Alpha"], m.inputs["Alpha"])
    m.made.blend_method = "CLIP"
    return m


def tinted_pane():
    m = Material((0.1, 0.3, 0.7), 0.5)
    m.inputs["Alpha"].default_value = 0.5
    m.made.blend_method = "BLEND"
    return m


def add_ball(x, y, material):
    bpy.ops.mesh.primitive_uv_sphere_add(radius=0.6, location=(x, y, 0.6))
    bpy.ops.object.shade_smooth()
    bpy.context.object.data.materials.append(material.made)


def add_square(x, y, z, side, material):
    bpy.ops.mesh.primitive_plane_add(size=side, location=(x, y, z))
    bpy.context.object.data.materials.append(material.made)
    bpy.context.object.visible_shadow = material.made.blend_method != "BLEND"  # as in the engine


def add_samples():
    add_square(0, 0, 0, 60, Material((0.3, 0.3, 0.3)))
    squares = [turned_texture(), domes(), glowing(), grating(), tinted_pane()]
    for column, roughness in enumerate([0.1, 0.3, 0.5, 0.75, 1.0]):
        x = 1.8 * (column - 2)
        add_ball(x, 2.4, Material((0.6, 0.08, 0.06), roughness))
        add_ball(x, 0, Material((0.9, 0.65, 0.25), roughness, metal=1))
        add_square(x, -2.2, 0.05, 1.4, squares[column])


def add_light(scene):
    bpy.ops.object.light_add(type="SUN", rotation=TO_SUN.to_track_quat("Z", "Y").to_euler())
    bpy.context.object.data.energy = math.pi * SUN_LEVEL
    scene.world = bpy.data.worlds.new("sky")
    scene.world.color = (SKY_LEVEL,) * 3


def add_camera(scene):
    bpy.ops.object.camera_add(location=EYE_METRES, rotation=(math.radians(90 - PITCH_DEGREES), 0, 0))
    scene.camera = bpy.context.object
    scene.camera.data.angle = math.radians(FOV_DEGREES)


def render(scene):
    scene.render.engine = "CYCLES"
    scene.cycles.samples = int(SAMPLES)
    scene.cycles.use_denoising = False
    scene.cycles.filter_width = 1
    scene.view_settings.view_transform = "Standard"
    scene.render.resolution_x = int(WIDTH)
    scene.render.resolution_y = int(HEIGHT)
    scene.render.filepath = FOLDER + "/cycles.png"
    bpy.ops.render.render(write_still=True)


numpy.bool = bool  # Blender 3.4's exporter uses this name, which NumPy 1.24 lacks
bpy.ops.wm.read_factory_settings(use_empty=True)
add_samples()
bpy.ops.export_scene.gltf(filepath=FOLDER + "/materials.glb")
add_light(bpy.context.scene)
add_camera(bpy.context.scene)
render(bpy.context.scene)
