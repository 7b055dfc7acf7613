package maps

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"strings"

	"github.com/hindsight/hindsight/physics"
)

// Layout describes a level that is made in code. Every field may be left out.
type Layout struct {
	Terrain *Terrain
	Copies  []Copy
	// Brushes collide and are not drawn. Use them for invisible walls.
	Brushes []physics.Brush
	// Water is boxes that are swum in. The top of each is drawn.
	Water []physics.Box
	// Entities mean what those of a .map do: for example, an info_player_deathmatch with an "origin".
	Entities []Entity
	// Layers is as in [Options].
	Layers map[string]physics.Layers
}

// Copy is a prefab that stands somewhere.
type Copy struct {
	Prefab *Prefab
	Origin physics.Vec3
	Angles physics.Angles
	// Scale is 1 if zero.
	Scale float64
}

// Make builds a level in code, for Game.Level. It is not downloaded: every client must make the same one, or it is
// refused. So place things with physics.Rand and physics.Sin, which give the same bits on every CPU.
func Make(name string, layout Layout) (*Map, error) {
	b := newBuilder(name, Options{Layers: layout.Layers})
	if err := b.readLayout(&layout); err != nil {
		return nil, fmt.Errorf("map %q: %w", name, err)
	}
	return b.Map, nil
}

func (b *builder) readLayout(layout *Layout) error {
	b.dialect = modelled
	b.Terrain = layout.Terrain
	if b.Terrain != nil {
		if err := b.Terrain.check(); err != nil {
			return err
		}
	}
	world := b.newEntity(place{"layout", 0}, "worldspawn")
	for _, brush := range layout.Brushes {
		b.static.parts = append(b.static.parts, part{brush, solid})
	}
	for i, box := range layout.Water {
		world.copies = append(world.copies, waterIn(box, place{"water", i})...)
	}
	for i, given := range layout.Entities {
		e := b.newEntity(place{"entity", i}, cmp.Or(given.Class, given.Keys["classname"]))
		for key, value := range given.Keys {
			e.Keys[strings.ToLower(key)] = value
		}
		if e.Class == "worldspawn" {
			maps.Copy(world.Keys, e.Keys)
		}
	}
	for i, c := range layout.Copies {
		if c.Prefab == nil {
			return fmt.Errorf("copy %d has no prefab", i)
		}
		at := physics.Place(c.Origin, c.Angles, cmp.Or(c.Scale, 1)*c.Prefab.metresPerUnit)
		if err := b.addScene(c.Prefab, at, world, fmt.Sprint("#", i)); err != nil {
			return fmt.Errorf("copy %d, of %s: %w", i, c.Prefab.name, err)
		}
	}
	return b.assembleScenes()
}

func (b *builder) readGLTF(data []byte) error {
	main, beside, err := unbundle(data)
	if err != nil {
		return err
	}
	prefab, err := readPrefab("", main, beside)
	if err != nil {
		return err
	}
	b.dialect = modelled
	world := b.newEntity(place{"scene", 0}, "worldspawn")
	maps.Copy(world.Keys, prefab.file.Keys)
	metresPerUnit := cmp.Or(b.options.MetresPerUnit, prefab.metresPerUnit)
	b.UnitsPerFileUnit = float64(metresPerUnit * UnitsPerMetre)
	at := physics.Place(physics.Vec3{}, physics.Angles{}, metresPerUnit)
	if err := b.addScene(prefab, at, world, ""); err != nil {
		return err
	}
	if err := b.assembleScenes(); err != nil {
		return err
	}
	b.checkScale()
	return nil
}

func (b *builder) newEntity(at place, class string) *entity {
	class = strings.ToLower(strings.TrimSpace(class))
	e := &entity{Entity: Entity{Class: class, Keys: map[string]string{"classname": class}}, place: at}
	b.entities = append(b.entities, e)
	return e
}

func (b *builder) assembleScenes() error {
	if len(b.entities) > maxEntities {
		return fmt.Errorf("more than %d entities", maxEntities)
	}
	b.nameTargets()
	if err := b.assemble(); err != nil {
		return err
	}
	b.flaws.report(b)
	if b.Collision.Bounds() == (physics.Box{}) {
		return errors.New("it has no triangles that collide: export at least one mesh, with faces")
	}
	return nil
}

// checkScale warns of a level that was most likely not exported in metres.
func (b *builder) checkScale() {
	const leastMetres, mostMetres = 4, 8500
	bounds := b.Collision.Bounds()
	size := bounds.Max.Sub(bounds.Min)
	if metres := max(size.X, size.Y) / UnitsPerMetre; metres < leastMetres || metres > mostMetres {
		b.Warnings = append(b.Warnings, fmt.Sprintf("the level is %.4g m across, and a player is 1.4 m tall: %s", metres, scaleHint))
	}
}

const scaleHint = "if it is not in metres, give its scene the custom property " + scaleKey
