package maps

import (
	"errors"
	"slices"
	"strings"

	"github.com/hindsight/hindsight/physics"
)

// dialect tells apart the games that give one key different meanings.
type dialect uint8

const (
	editor   dialect = iota // a .map for Quake 2, Quake III or this engine
	quake1                  // a .map that names a texture wad
	compiled                // a .bsp
	modelled                // a glTF file, or a layout made in code
)

// builder gives a file's entities their meaning.
type builder struct {
	*Map
	options   Options
	dialect   dialect
	entities  []*entity
	named     map[string]*entity   // what a name is aimed at: the first marker that has it, or else the first entity
	namesakes map[string][]*entity // the first maxNamesakes with each targetname
	static    model
	doors     []door
	routed    []door
	switches  map[string][]physics.Box // where a player sets off each target
	exits     []place                  // of each teleporter's destination

	// These are for glTF scenes.
	markers       []marker
	solids        map[solidsKey]*meshSolids
	unknownLayers map[string]bool
	copies        int
	flaws         flaws

	budget   budget
	searches int             // overlap tests made by freeSpot
	err      error           // the first limit that was passed
	moved    []physics.Plane // reused by addPart
}

func (b *builder) assemble() error {
	for _, e := range b.entities {
		b.Entities = append(b.Entities, e.Entity)
		b.Brushes += len(e.brushes)
		b.Patches += len(e.patches)
		if _, wad := e.Keys["wad"]; wad && e.Class == "worldspawn" && b.dialect == editor {
			b.dialect = quake1
		}
	}

	omitted := omittedGroups(b.entities)
	b.entities = slices.DeleteFunc(b.entities, func(e *entity) bool {
		return omitted[e.word("_tb_id")] || omitted[e.word("_tb_layer")] || omitted[e.word("_tb_group")] || b.forOtherModes(e)
	})
	b.switches = map[string][]physics.Box{}
	b.indexNames()

	for _, e := range b.entities {
		if b.err == nil && !b.addEntity(e) {
			b.Unsupported[e.Class]++
		}
	}

	b.addDoors()
	if b.err != nil {
		return b.err
	}

	var ground *physics.Terrain
	if b.Terrain != nil {
		ground = b.Terrain.Ground
	}
	b.Collision = b.collision(&b.static, ground)
	b.Surfaces = b.static.surfaces
	b.Scenery = b.static.scenery
	if b.Brushes+b.Patches == 0 && b.dialect != modelled {
		return errors.New("it has no brushes")
	}

	b.addLiquidHurts()
	b.settle()
	b.finishRouted()
	if len(b.Spawns) == 0 && b.dialect != modelled {
		b.Warnings = append(b.Warnings, "the map has no spawn point; add an info_player_deathmatch")
	}
	return b.err
}

// omittedGroups returns the ids of TrenchBroom's layers that are left out of an
// export, and of the groups in them.
func omittedGroups(entities []*entity) map[string]bool {
	var pending []string
	members := map[string][]string{}
	for _, e := range entities {
		id := e.word("_tb_id")
		if id == "" {
			continue
		}
		if e.word("_tb_layer_omit_from_export") == "1" {
			pending = append(pending, id)
		}
		for _, key := range []string{"_tb_layer", "_tb_group"} {
			members[e.word(key)] = append(members[e.word(key)], id)
		}
	}

	omitted := map[string]bool{}
	for i := 0; i < len(pending); i++ {
		if id := pending[i]; !omitted[id] {
			omitted[id] = true
			pending = append(pending, members[id]...)
		}
	}
	return omitted
}

// forOtherModes reports whether the mapper kept e out of a free-for-all.
func (b *builder) forOtherModes(e *entity) bool {
	const notInDeathmatch = 2048
	if e.Class == "worldspawn" || spawnTeams[e.Class] != 0 {
		return false
	}

	only := e.word("gametype")
	switch {
	case b.number(e, "notfree", 0) != 0, b.number(e, "notq3a", 0) != 0:
		return true
	case only != "" && !strings.Contains(only, "ffa"), strings.Contains(e.word("!gametype"), "ffa"):
		return true
	}
	return b.dialect != compiled && b.flag(e, notInDeathmatch)
}

// addEntity reports whether it knew what to do with e.
func (b *builder) addEntity(e *entity) bool {
	switch e.Class {
	case "worldspawn", "func_group", "func_detail", "func_detail_wall", "func_detail_fence", "func_wall", "func_static", "func_water":
		b.addGeometry(&b.static, e, collides|drawn)
	case "func_illusionary", "func_detail_illusionary":
		b.addGeometry(&b.static, e, drawn)
	case "func_button":
		b.addButton(e)
	case "func_door", "func_plat", "func_bobbing":
		b.addMover(e)
	case "func_train", "func_rotating", "func_pendulum", "func_door_rotating":
		b.addRouted(e)
	case "trigger_push":
		b.addPad(e, e)
	case "trigger_teleport", "misc_teleporter":
		return b.addTeleporter(e, e)
	case "trigger_hurt":
		return b.addHurt(e)
	case "trigger_multiple", "trigger_once":
		return b.addRelay(e)
	case "target_push", "target_teleporter", "target_give":
		// Others set these off.
	default:
		if !isMarker(e.Class) && !b.addPoint(e) {
			b.addUnknown(e)
			return false
		}
	}
	return true
}

// isMarker reports whether a class is only a place for others to aim at.
func isMarker(class string) bool {
	switch class {
	case "target_position", "info_notnull", "info_null", "info_teleport_destination", "misc_teleporter_dest", "path_corner":
		return true
	}
	return false
}

func (b *builder) indexNames() {
	b.named = map[string]*entity{}
	b.namesakes = map[string][]*entity{}
	for _, e := range b.entities {
		name := e.word("targetname")
		if name == "" {
			continue
		}
		if first := b.named[name]; first == nil || isMarker(e.Class) && !isMarker(first.Class) {
			b.named[name] = e
		}
		if len(b.namesakes[name]) < maxNamesakes {
			b.namesakes[name] = append(b.namesakes[name], e)
		}
	}
}

// addUnknown keeps the brushes of an unknown class solid, unless its name says that they are a region.
func (b *builder) addUnknown(e *entity) {
	regionWords := []string{"trigger", "areaportal", "ladder", "monsterclip", "zone"}
	isRegion := slices.ContainsFunc(regionWords, func(word string) bool { return strings.Contains(e.Class, word) })
	if !isRegion {
		b.addGeometry(&b.static, e, collides|drawn)
	}
}
