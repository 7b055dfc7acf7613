package maps

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/hindsight/hindsight/internal/plumbing/gltf"
	"github.com/hindsight/hindsight/physics"
)

// The nodes of a glTF scene become the same entities as those of a .map. A node with a class is one. Each mesh belongs
// to the nearest such node above it, or else to the world.

// sceneNode is what a node hands down to its children.
type sceneNode struct {
	at    physics.Affine
	owner *entity
	use   use
}

// addScene adds a copy of a prefab. suffix keeps the names in it apart from those in other copies.
func (b *builder) addScene(p *Prefab, root physics.Affine, world *entity, suffix string) error {
	b.flaws.noteFile(p.file)
	nodes := make([]sceneNode, len(p.file.Nodes))
	for _, index := range p.file.Order {
		in := &p.file.Nodes[index]
		here := place{"node", index}
		if in.Name != "" {
			here.unit = fmt.Sprintf("%.60q, node", in.Name)
		}
		node := sceneNode{root, world, collides | drawn}
		if in.Parent != gltf.None {
			node = nodes[in.Parent]
		}
		node.at = node.at.Times(uprightTransform(in.Local))
		node.use = b.useOf(in.Keys, here, node.use)
		if len(in.Keys) > maxKeys {
			return fmt.Errorf("%v has more than %d custom properties", here, maxKeys)
		}

		if in.Keys["layers"] != "" && in.Keys["classname"] == "" {
			b.warn(here, `ignored "layers", which belongs on a material`)
		}

		class := cmp.Or(in.Keys["classname"], in.Keys["class"])
		switch {
		case in.Keys[heightmapKey] != "":
			if err := b.addTerrain(p, in, here, &node.at); err != nil {
				return fmt.Errorf("%v: %w", here, err)
			}
			if turned := node.at.X.Normalize().X < 0.9999 || node.at.Z.Normalize().Z < 0.9999; turned || node.use != collides|drawn {
				b.warn(here, `terrain cannot be turned, and takes no "collide" or "draw"`)
			}
			if scaled := math.Abs(node.at.X.Len()/root.X.Len()-1) > 1e-3; scaled && in.Keys["width"] == "" {
				b.warn(here, `terrain takes its size from "width" and "height", and not from its scale`)
			}
			node.use = 0 // any mesh that it has is a stand-in, for the editor's view
		case in.Light != gltf.None && p.file.Lights[in.Light].Sun:
			b.Sun = node.at.Y.Scale(-1).Normalize() // the format's Z, which points back at a sun
		case in.Light != gltf.None:
			describeLight(b.entityOf(in, here, cmp.Or(class, "light"), &node.at, &root, suffix), &p.file.Lights[in.Light])
		case strings.TrimSpace(class) != "":
			node.owner = b.entityOf(in, here, class, &node.at, &root, suffix)
		case in.Name != "":
			b.markers = append(b.markers, marker{strings.ToLower(in.Name) + suffix, here, node.at})
		}
		nodes[index] = node

		if in.Mesh != gltf.None && node.use != 0 {
			if err := b.addCopies(p.meshes[in.Mesh], in, here, &node); err != nil {
				return fmt.Errorf("%v: %w", here, err)
			}
		}
	}
	return nil
}

// useOf reads the custom properties "collide" and "draw".
func (b *builder) useOf(keys gltf.Keys, here place, inherited use) use {
	for _, key := range [...]struct {
		name string
		use  use
	}{{"collide", collides}, {"draw", drawn}} {
		switch value := strings.ToLower(strings.TrimSpace(keys[key.name])); value {
		case "":
		case "0", "0.0", "false", "no", "off":
			inherited &^= key.use
		case "1", "1.0", "true", "yes", "on":
			inherited |= key.use
		default:
			b.warn(here, "ignored %q %.40q, which should be 0 or 1", key.name, value)
		}
	}
	return inherited
}

func (b *builder) addCopies(mesh *Mesh, in *gltf.Node, here place, node *sceneNode) error {
	places := []physics.Affine{node.at}
	if in.Instances != nil {
		places = places[:0]
		for _, instance := range in.Instances {
			places = append(places, node.at.Times(uprightTransform(instance)))
		}
	}
	for _, at := range places {
		b.copies++
		switch {
		case b.copies > maxCopies:
			return fmt.Errorf("more than %d copies of meshes", maxCopies)
		case !inReach(at.Box(mesh.Bounds).Min) || !inReach(at.Box(mesh.Bounds).Max):
			return fmt.Errorf("it reaches more than %d m from the origin: %s", physics.MaxCoordinate/UnitsPerMetre, scaleHint)
		case len(mesh.Parts) > 0 && b.flaws.noteTransform(&at, here):
			node.owner.copies = append(node.owner.copies, meshCopy{mesh, at, node.use, here})
			for _, part := range mesh.Parts {
				b.Triangles += len(part.Indices) / 3
			}
		}
	}
	return nil
}

// entityOf gives a node's entity the keys that a .map would have for its pose.
func (b *builder) entityOf(in *gltf.Node, here place, class string, at, root *physics.Affine, suffix string) *entity {
	e := b.newEntity(here, class)
	for key, value := range in.Keys {
		e.Keys[key] = value
	}
	e.Keys["classname"] = e.Class
	e.Keys["name"] = in.Name
	for _, key := range [...]string{"target", "targetname", "team"} {
		if e.word(key) != "" {
			e.Keys[key] = e.word(key) + suffix
		}
	}
	e.node = &marker{strings.ToLower(in.Name) + suffix, here, *at}

	const up, down = -1, -2
	yaw := yawOf(at)
	if typed := b.numbers(e, "angle", 1); typed != nil {
		yaw = typed[0]
		if yaw != up && yaw != down {
			yaw = fullTurn(yaw + yawOf(root))
		}
	} else {
		e.headingIsOwn = true
	}
	e.setPose(at.Origin, yaw)
	return e
}

// yawOf returns the heading of a transform's X axis.
func yawOf(at *physics.Affine) float64 { return fullTurn(physics.Atan2(at.X.Y, at.X.X)) }

// fullTurn returns an angle from 0 to 360, as -1 and -2 have other meanings. It drops the noise of a file's rotations,
// so that a door that is square to the axes moves along one.
func fullTurn(degrees float64) float64 {
	const stepsPerDegree = 1024
	degrees = float64(math.Round(degrees*stepsPerDegree) / stepsPerDegree)
	return degrees - float64(360*math.Floor(degrees/360))
}

func (e *entity) setPose(origin physics.Vec3, yaw float64) {
	_, spawns := spawnTeams[e.Class]
	if spawns || e.Class == "info_teleport_destination" || e.Class == "misc_teleporter_dest" {
		origin.Z -= physics.DefaultMoveConfig().Standing.Min.Z // the node stands on the floor
	}
	e.Keys["origin"] = words(origin.X, origin.Y, origin.Z)
	e.Keys["angle"] = words(yaw)
}

func words(numbers ...float64) string {
	texts := make([]string, len(numbers))
	for i, number := range numbers {
		texts[i] = strconv.FormatFloat(number, 'f', -1, 64)
	}
	return strings.Join(texts, " ")
}

// describeLight gives a light the reach at which it falls to some tenth of full brightness, unless it states one.
func describeLight(e *entity, light *gltf.Light) {
	const (
		// A lamp of 100 W in Blender is about 5,400 candela, and lights a room.
		candelaAtOneMetre      = 85
		leastMetres, maxMetres = 2, 50
	)
	metres := cmp.Or(light.Range, min(max(math.Sqrt(max(light.Intensity, 0)/candelaAtOneMetre), leastMetres), maxMetres))
	e.Keys["light"] = cmp.Or(e.Keys["light"], words(metres*UnitsPerMetre))
	shown := func(channel int) float64 { return float64(gltf.Displayed(min(light.Color[channel], 1))) }
	e.Keys["_color"] = words(shown(0), shown(1), shown(2))
}

// marker is a node that a "target" may name.
type marker struct {
	name  string
	place place
	at    physics.Affine
}

// nameTargets lets a "target" be the name of any node.
func (b *builder) nameTargets() {
	wanted := map[string]bool{}
	for _, e := range b.entities {
		wanted[e.word("target")] = true
	}
	delete(wanted, "")
	for _, e := range b.entities {
		if e.node != nil && wanted[e.node.name] && e.word("targetname") == "" {
			e.Keys["targetname"] = e.node.name
		}
	}
	for _, m := range slices.DeleteFunc(b.markers, func(m marker) bool { return !wanted[m.name] }) {
		e := b.newEntity(m.place, "target_position")
		e.Keys["targetname"] = m.name
		e.setPose(m.at.Origin, yawOf(&m.at))
	}
}
