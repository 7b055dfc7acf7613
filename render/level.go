package render

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/physics/maps"
	"github.com/hindsight/hindsight/render/internal/level"
	"github.com/hindsight/hindsight/render/internal/scenery"
)

// LevelConfig describes how a map should look. The zero value is a good one.
type LevelConfig struct {
	// Assets holds textures/ (TGA, JPEG or PNG, up to 4096 pixels a side and 64 MiB
	// each) and Quake III scripts/*.shader, named in any letter case. A level uses
	// up to 236 of them, at up to 512 pixels a side. Assets may be nil.
	//
	// A texture that is not there is generated. A name that ends in /floor, /tile,
	// /wall, /brick, /metal, /trim, /grate, /stone, /hazard, /glow_orange,
	// /glow_cyan, /glow_white, /pad, /portal, /water, /lava or /sky gets that
	// material, and any other gets one by its words and its slope.
	Assets fs.FS
	// Atmosphere is the sky, and lights a map that has no lightmaps. If zero, it is
	// Daylight, or Dusk if the worldspawn has "_atmosphere" "dusk", under
	// the map's own sky if Assets has that.
	Atmosphere Atmosphere
}

// Level is a map that is ready to draw. Of a Quake map, the fixed part and each mover take at most four draw calls,
// however many brushes and textures there are. Any other takes one for its terrain, and one for each material of each mesh
// in view, however many copies of that there are.
type Level struct {
	// One of data and scenery is set.
	data            *level.Level
	scenery         *scenery.Level
	uploadedScenery *uploadedScenery
	movers          int
	collision       *physics.World
	atmosphere      Atmosphere
	ownSky          bool // the sky is the picture in data
	uploaded        *uploadedLevel
}

// NewLevel prepares a map. If it is a Quake map that has no lightmaps it bakes some, with
// shadows, from the map's lights and the sky, which takes about a second. It
// needs no window and may run on any goroutine, so a game can keep going meanwhile.
func NewLevel(m *maps.Map, config LevelConfig) (*Level, error) {
	if m == nil {
		return nil, errors.New("level: the map is nil")
	}
	a := config.Atmosphere
	chosen := config.Atmosphere != Atmosphere{}
	if !chosen {
		a = atmosphereOf(m)
	}

	if len(m.Scenery) > 0 || m.Terrain != nil {
		if !chosen {
			a = a.suiting(m)
		}
		return &Level{scenery: scenery.Build(m), movers: len(m.Movers), collision: m.Collision, atmosphere: a}, nil
	}

	sky := level.Sky{Sun: unvec(unit(vec(a.Sun))), Sunlight: a.Sunlight.rgb(), Ambient: a.Ambient.rgb()}
	data, err := level.Build(m, config.Assets, sky)
	if err != nil {
		return nil, err
	}

	if !chosen && len(m.Lightmaps) > 0 {
		a.Fog = RGB(0x30343c)
		a.FogDistance = 16000 // its author chose the light, so change it little
	}
	if !chosen && data.Sky != nil {
		a = a.recoloured(data.Sky.Zenith, data.Sky.Horizon)
	}

	return &Level{data: data, movers: len(m.Movers), collision: m.Collision, atmosphere: a, ownSky: !chosen && data.Sky != nil}, nil
}

func atmosphereOf(m *maps.Map) Atmosphere {
	for _, e := range m.Entities {
		if e.Class == "worldspawn" && strings.EqualFold(e.Keys["_atmosphere"], "dusk") {
			return Dusk()
		}
	}
	return Daylight()
}

// suiting takes a map's own sun, and thins the fog so that all of a large one can be seen.
func (a Atmosphere) suiting(m *maps.Map) Atmosphere {
	bounds := m.Collision.Bounds()
	if m.Terrain != nil {
		bounds = m.Terrain.Ground.Bounds()
	}
	a.Sun = cmp.Or(m.Sun, a.Sun)
	a.Fog = a.Horizon
	a.Nadir = a.Nadir.Mix(a.Horizon, 0.6)
	a.FogDistance = max(3*a.FogDistance, 0.7*bounds.Max.Dist(bounds.Min))
	return a
}

func (a Atmosphere) recoloured(zenith, horizon mgl32.Vec3) Atmosphere {
	shade := func(c mgl32.Vec3, k, lift float32) Color {
		return Color{c[0]*k + lift, c[1]*k + lift, c[2]*k + lift*1.5, 1}
	}
	a.Zenith = shade(zenith, 0.7, 0.01)
	a.Horizon = shade(horizon, 1.3, 0.07)
	a.Nadir = shade(horizon, 0.4, 0.01)
	a.Fog = shade(horizon, 0.7, 0.03)
	return a
}

// Warnings lists the assets that could not be used, and why.
func (l *Level) Warnings() []string {
	if l.data == nil {
		return nil
	}
	return l.data.Warnings
}

// Close frees the level's memory on the graphics card before the window does.
// Drawing the level again uploads it again.
func (l *Level) Close() {
	if l.uploaded != nil {
		l.uploaded.free()
		l.uploaded = nil
	}
	if l.uploadedScenery != nil {
		l.uploadedScenery.free()
		l.uploadedScenery = nil
	}
}

// levelPart is the fixed level or a mover, to be drawn at an offset.
type levelPart struct {
	level  *Level
	model  int
	offset mgl32.Vec3
	turn   mgl32.Quat // about the map's origin, before the offset
}

// Level draws all of a level that never moves, under its sky. It ignores Push.
func (f *Frame) Level(l *Level) {
	f.Sky(l.atmosphere)
	if l.ownSky {
		f.skyOf = l
	}
	f.addPart(levelPart{level: l, turn: mgl32.QuatIdent()})

	// A Quake map's lights are baked in. Any other's shine as they are drawn.
	outer := f.local
	f.local = mgl32.Ident4()
	if l.scenery == nil {
		return // its lamps are in its lightmaps
	}
	for _, light := range l.scenery.Lights {
		const strength = 0.6
		f.Light(light.Origin, light.Intensity, Color{float32(light.Color.X), float32(light.Color.Y), float32(light.Color.Z), strength})
	}
	f.local = outer
}

func (f *Frame) addPart(part levelPart) {
	if part.level.scenery == nil {
		f.levelParts = append(f.levelParts, part)
		return
	}
	f.sceneryParts = append(f.sceneryParts, part)
	if !slices.Contains(f.sceneryLevels, part.level) {
		f.sceneryLevels = append(f.sceneryLevels, part.level)
	}
}

// Mover draws Map.Movers[index] at an offset from where it was built.
func (f *Frame) Mover(l *Level, index int, offset physics.Vec3) {
	f.TurnedMover(l, index, offset, physics.Angles{})
}

// TurnedMover is Mover for one that is first turned about the map's origin, as its entity's pose says.
func (f *Frame) TurnedMover(l *Level, index int, offset physics.Vec3, angles physics.Angles) {
	if index < 0 || index >= l.movers {
		panic(fmt.Sprintf("render: no mover %d: pass an index into the Map.Movers of this level, which has %d", index, l.movers))
	}

	q := angles.Quat()
	turn := mgl32.Quat{W: float32(q.W), V: vec(physics.Vec3{X: q.X, Y: q.Y, Z: q.Z})}
	f.addPart(levelPart{l, 1 + index, vec(offset), turn})
}

// Shadow draws a soft round shadow under a point, such as a figure's feet. It
// falls on the fixed floor of the level drawn so far and fades with height. With
// no level, it lies at the point itself. Where the sun casts real shadows, it draws nothing.
func (f *Frame) Shadow(feet physics.Vec3, radius float64) {
	const (
		aboveUnits, reachUnits = 4, 256 // the floor is sought from above the feet to below them
		spritePerRadius        = 1.6    // the sprite fades out well inside its edge
		opacity                = 0.75
	)
	if f.castsShadows() {
		return
	}
	parts := f.levelParts
	if len(parts) == 0 {
		parts = f.sceneryParts
	}
	at := unvec(f.point(feet))
	normal := physics.Vec3{Z: 1}
	strength := 1.0
	if len(parts) > 0 {
		hit := parts[0].level.collision.Trace(physics.Sweep{
			From: at.AddScaled(normal, aboveUnits), To: at.AddScaled(normal, -reachUnits), Layers: physics.LayerSolid,
		})
		if hit.Fraction == 1 || hit.AllSolid {
			return
		}
		at = hit.End
		normal = hit.Normal
		strength = 1 - hit.Fraction
	}

	outer := f.local
	f.local = mgl32.Ident4()
	f.decal(SpriteGlow, at, normal, spritePerRadius*radius, 0, Color{A: float32(opacity * strength)})
	f.local = outer
}
