package render

import (
	"bytes"
	"image"
	"image/color"
	"math"
	"slices"
	"testing"

	"github.com/hindsight/hindsight/internal/plumbing/gltf/gltftest"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/physics/maps"
)

var kindsOfShape = []string{"scenery", "terrain", "solid", "figure"}

// stage gathers boxes of each kind.
type stage struct {
	t      *testing.T
	layout maps.Layout
	draws  []func(*Frame)
	// raised are the boxes that are terrain, which has holes wherever there is none.
	raised []physics.Box
}

func (s *stage) add(kind string, box physics.Box) {
	shape := thingOf(mattGrey, gltftest.Box(box.Min.Scale(1.0/maps.UnitsPerMetre), box.Max.Scale(1.0/maps.UnitsPerMetre)))
	switch kind {
	case "scenery":
		s.layout.Copies = append(s.layout.Copies, maps.Copy{Prefab: shape.prefab(s.t)})
	case "terrain":
		s.raised = append(s.raised, box)
	case "solid":
		s.draws = append(s.draws, func(f *Frame) { f.Box(box.Center(), box.Max.Sub(box.Min), Style{Color: RGB(0xaaaaaa)}) })
	case "figure":
		figure := shape.figure(s.t)
		s.draws = append(s.draws, func(f *Frame) { f.Figure(figure, Style{}) })
	}
}

func (s *stage) finish(a Atmosphere, cellUnits float64) func(*Frame) {
	height := func(x, y float64) float64 {
		top := math.Inf(-1)
		for _, box := range s.raised {
			if x >= box.Min.X && x <= box.Max.X && y >= box.Min.Y && y <= box.Max.Y {
				top = max(top, box.Max.Z)
			}
		}
		return top
	}
	if len(s.raised) > 0 {
		ground := groundOf(s.t, 80, cellUnits,
			func(x, y float64) float64 { return max(height(x, y), 0) }, func(x, y float64) bool { return height(x, y) < 0 })
		s.layout.Terrain = &maps.Terrain{Ground: ground, Covers: []maps.Cover{plainCover(RGB(0xaaaaaa))}}
	}
	draws := []func(*Frame){func(f *Frame) { f.Sky(a) }}
	if s.layout.Terrain != nil || len(s.layout.Copies) > 0 {
		l := levelUnder(s.t, s.layout, a)
		draws[0] = func(f *Frame) { f.Level(l) }
	}
	return func(f *Frame) {
		for _, draw := range slices.Concat(draws, s.draws) {
			draw(f)
		}
	}
}

// In steps, a block is 2 wide and 4 high. With the sun at 45 degrees its shadow ends 5 from its middle, and 1 to each side.
func TestEachKindOfShapeShadowsEachKind(t *testing.T) {
	s := openScreen(t)
	for _, view := range []struct {
		quality                  Quality
		stepUnits, distanceUnits float64
	}{{HighQuality, 20, 250}, {MediumQuality, 120, 3000}} {
		s.SetQuality(view.quality)
		steps := func(x, y, z float64) physics.Vec3 { return xyz(x, y, z).Scale(view.stepUnits) }
		middle := steps(3, 0, 0)
		camera := lookAt(middle.AddScaled(xyz(0.6, 0, 0.8), view.distanceUnits), middle, 45)
		for _, caster := range kindsOfShape {
			for _, floor := range kindsOfShape {
				scene := stage{t: t}
				scene.add(floor, physics.Box{Min: steps(-8, -8, -1), Max: steps(8, 8, 0)})
				scene.add(caster, physics.Box{Min: steps(-1, -1, 0), Max: steps(1, 1, 4)})
				picture := s.shoot(camera, scene.finish(greyDay(xyz(-1, 0, 1)), view.stepUnits/4))

				const maxShadowShare = 0.7
				threshold := maxShadowShare * float64(brightness(s.at(picture, steps(4, 2.5, 0))))
				for spot, want := range map[physics.Vec3]bool{
					steps(4.5, 0, 0): true, steps(4, 0.6, 0): true, steps(4, -0.6, 0): true,
					steps(5.5, 0, 0): false, steps(4, 1.5, 0): false, steps(4, -1.5, 0): false,
				} {
					if got := s.at(picture, spot); (float64(brightness(got)) < threshold) != want {
						t.Errorf("%s on %s from %v units: %v is %v, want shadow: %v", caster, floor, view.distanceUnits, spot, got, want)
					}
				}
			}
		}
	}
}

func TestShadowsReachAsFarAsTheirQualitySays(t *testing.T) {
	s := openScreen(t)
	scene := stage{t: t}
	scene.add("scenery", physics.Box{Min: metres(-90, -90, -1), Max: metres(90, 90, 0)})
	scene.add("scenery", physics.Box{Min: metres(-5, -8, 0), Max: metres(5, 8, 40)})
	draw := scene.finish(greyDay(xyz(-1, 0, 1)), 0)
	shadowed := func(q Quality, heading physics.Vec3, distanceMetres float64) bool {
		s.SetQuality(q)
		spot := metres(25, 0, 0)
		picture := s.shoot(lookAt(spot.AddScaled(heading.Normalize(), distanceMetres*maps.UnitsPerMetre), spot, 25), draw)
		return 10*brightness(s.at(picture, spot)) < 8*brightness(s.at(picture, metres(25, 20, 0)))
	}
	for _, heading := range []physics.Vec3{xyz(1, 0, 0.3), xyz(0, 1, 0.3)} {
		if !shadowed(MediumQuality, heading, 190) || !shadowed(HighQuality, heading, 330) || shadowed(LowQuality, heading, 190) {
			t.Errorf("from %v, shadows do not reach 190 m at medium and 330 m at high, or there are some at low", heading)
		}
	}
}

func TestOpenGroundDoesNotShadowItself(t *testing.T) {
	s := openScreen(t)
	ground := thingOf(mattGrey, gltftest.Box(xyz(-400, -400, -1), xyz(400, 400, 0))).prefab(t)
	camera := lookAt(metres(0, 0, 2), metres(10, 3, 0), 90)
	for _, sun := range []physics.Vec3{xyz(0, 0, 1), xyz(1, 1, 1), xyz(-1, 0.3, 0.2)} {
		l := levelUnder(t, maps.Layout{Copies: []maps.Copy{{Prefab: ground}}}, greyDay(sun))
		s.SetQuality(LowQuality)
		clean := s.shootLevel(camera, l)
		s.SetQuality(MediumQuality)
		if levels := meanDifference(clean, s.shootLevel(camera, l), clean.Rect); levels > 0.2 {
			t.Errorf("with the sun at %v, shadows change bare ground by %.1f levels", sun, levels)
		}
	}
}

func TestLightPassesThroughHolesAndGlass(t *testing.T) {
	s := openScreen(t)
	s.SetQuality(MediumQuality)
	floor := maps.Copy{Prefab: thingOf(mattGrey, tile(20)).prefab(t), Origin: metres(-10, -10, 0)}
	halfClear := stripes(color.NRGBA{A: 255}, color.NRGBA{})
	for mode, want := range map[string][2]bool{"OPAQUE": {true, true}, "MASK": {true, false}, "BLEND": {false, false}} {
		pane := thingOf(`"alphaMode":"`+mode+`","pbrMetallicRoughness":{"baseColorTexture":{"index":0}}`, tile(1), halfClear).prefab(t)
		l := levelUnder(t, maps.Layout{Copies: []maps.Copy{floor, {Prefab: pane, Origin: metres(-4, 0, 4), Scale: 2}}}, greyDay(xyz(-1, 0, 1)))
		picture := s.shootLevel(lookAt(metres(3, 1, 5), metres(1, 1, 0), 70), l)
		dark := func(x float64) bool {
			return 10*brightness(s.at(picture, metres(x, 1, 0))) < 7*brightness(s.at(picture, metres(3, 1, 0)))
		}
		if got := [2]bool{dark(0.5), dark(1.5)}; got != want {
			t.Errorf("the solid and the clear half of a pane that is %s cast %v, want %v", mode, got, want)
		}
	}
}

func TestSkyLightChangesSmoothlyRoundABall(t *testing.T) {
	const radiusUnits, maxStep = 24, 15
	s := openScreen(t)
	s.SetQuality(MediumQuality)
	scene := stage{t: t}
	scene.add("scenery", physics.Box{Min: metres(-9, -9, -1), Max: metres(9, 9, 0)})
	drawGround := scene.finish(greyDay(xyz(-1, 0, 0.2)), 0)
	centre := xyz(0, 0, radiusUnits)
	picture := s.shoot(lookAt(xyz(200, 0, 60), centre, 20), func(f *Frame) {
		drawGround(f)
		f.Sphere(centre, radiusUnits, Style{})
	})
	at := func(degrees float64) int {
		return brightness(s.at(picture, centre.AddScaled(physics.Angles{Pitch: -degrees}.Forward(), radiusUnits)))
	}
	for degrees := 0.0; degrees < 60; degrees += 2 {
		if step := at(degrees+2) - at(degrees); max(step, -step) > maxStep {
			t.Errorf("%v degrees up its shady side, the light jumps by %d", degrees, step)
		}
	}
}

// street has a room 8 m square, which is open towards +X.
func street(t *testing.T) func(*Frame) {
	scene := stage{t: t}
	scene.add("scenery", physics.Box{Min: metres(-30, -30, -1), Max: metres(30, 30, 0)})
	scene.add("scenery", physics.Box{Min: metres(-8, -4, 3), Max: metres(0, 4, 3.3)})
	scene.add("scenery", physics.Box{Min: metres(-8.3, -4, 0), Max: metres(-8, 4, 3)})
	scene.add("scenery", physics.Box{Min: metres(-8, -4.3, 0), Max: metres(0, -4, 3)})
	scene.add("scenery", physics.Box{Min: metres(-8, 4, 0), Max: metres(0, 4.3, 3)})
	scene.add("figure", physics.Box{Min: metres(-5, 1, 0), Max: metres(-4, 2, 1.8)})
	return scene.finish(greyDay(xyz(-0.3, 0.2, 1)), 0)
}

func TestARoomIsEquallyDarkAtEveryQuality(t *testing.T) {
	s := openScreen(t)
	draw := street(t)
	camera := lookAt(metres(9, 0, 2.5), metres(0, 0, 0), 70)
	var floors, figures []int
	for _, q := range allQualities {
		s.SetQuality(q)
		picture := s.shoot(camera, draw)
		if !bytes.Equal(picture.Pix, s.shoot(camera, draw).Pix) {
			t.Errorf("at quality %d the first frame differs from the second", q)
		}
		inside := brightness(s.at(picture, metres(-4, -1, 0)))
		outside := brightness(s.at(picture, metres(4, 0, 0)))
		// Shade from the sun alone leaves about half.
		if 10*inside > 4*outside || 10*inside < outside {
			t.Errorf("at quality %d the room's floor is %d and the street %d", q, inside, outside)
		}
		floors = append(floors, inside)
		figures = append(figures, brightness(s.at(picture, metres(-4, 1.5, 1))))
	}
	const maxSpread = 6
	if slices.Max(floors)-slices.Min(floors) > maxSpread || slices.Max(figures)-slices.Min(figures) > maxSpread {
		t.Errorf("by quality the floor is %v, and a figure on it %v", floors, figures)
	}
}

func TestAFrameWithAQuakeMapIsTheSameAtEveryQuality(t *testing.T) {
	s := openScreen(t)
	floor := square(0, 0, 0, 128)
	l := mustLevel(t, &maps.Map{Surfaces: []maps.Surface{slab("floor", floor)}, Collision: anyCollision(t)}, LevelConfig{})
	var first *image.RGBA
	for _, q := range allQualities {
		s.SetQuality(q)
		picture := s.shoot(lookAt(xyz(200, 0, 150), physics.Vec3{}, 90), func(f *Frame) {
			f.Level(l)
			f.Sphere(xyz(0, 0, 40), 20, Style{})
		})
		if first == nil {
			first = picture
		}
		if !bytes.Equal(first.Pix, picture.Pix) {
			t.Errorf("quality %d changes the picture", q)
		}
	}
}

func anyCollision(t *testing.T) *physics.World {
	m, err := maps.Make("tile", maps.Layout{Copies: []maps.Copy{{Prefab: thingOf(mattGrey, tile(1)).prefab(t)}}})
	if err != nil {
		t.Fatal(err)
	}
	return m.Collision
}
