package game_test

import (
	"encoding/csv"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/gametest"
	"github.com/hindsight/hindsight/internal/lab/outdoors"
	"github.com/hindsight/hindsight/internal/plumbing/gltf/gltftest"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/physics/maps"
)

// errand is an NPC that walks to a goal.
type errand struct {
	game.Follower
	Goal     xyz
	Progress game.Progress
}

type errandMatch = gametest.Match[yardInput]

func withErrands(g *game.Game[yardInput]) *game.Game[yardInput] {
	game.Register[errand](g)
	g.Server.Add("RunErrands", func(s *game.Server) {
		for e, own := range game.Each[errand](s) {
			steering := own.Towards(s, e, own.Goal)
			own.Progress = steering.Progress
			s.Walk(e, steering.Input(physics.Angles{}))
		}
	})
	return g
}

func errandsOn(t *testing.T, level *maps.Map) *errandMatch {
	g := game.New[yardInput]("errands")
	g.Level = level
	return gametest.New(t, withErrands(g), game.ServerConfig{})
}

func sendNPC(m *errandMatch, from, to xyz, avoid game.Ways) game.Entity {
	from, _ = m.Server.NearestWalkable(from)
	e := m.Server.SpawnWalker(from)
	game.Set(m.Server, e, errand{Follower: game.Follower{Avoid: avoid}, Goal: to})
	return e
}

func pathUnits(path []game.Waypoint) (units float64) {
	for i := 1; i < len(path); i++ {
		units += path[i].Origin.Dist(path[i-1].Origin)
	}
	return units
}

// wantArrival allows a third more time than a path takes at a run, and a second.
func wantArrival(t *testing.T, m *errandMatch, npc game.Entity, path []game.Waypoint, extra time.Duration) {
	t.Helper()
	limit := m.Now() + time.Duration(pathUnits(path)/240*float64(time.Second)) + time.Second + extra
	for m.Now() < limit && game.Get[errand](m.Server, npc).Progress != game.Arrived {
		m.Run(100 * time.Millisecond)
	}
	if at, end := placeOf(m, npc), path[len(path)-1].Origin; at.Dist(end) > 40 {
		t.Errorf("from %.0f it got to %.0f and not to %.0f, with progress %v", path[0].Origin, at, end, game.Get[errand](m.Server, npc).Progress)
	}
}

const onFoot = game.Drops | game.Jumps | game.Pads | game.Lifts

func readTable(t *testing.T, file string, unitsPerFileUnit float64) (rows [][3]xyz) {
	text, err := os.ReadFile(file)
	if err != nil {
		t.Skip("the sample levels are not in ../shared/levels")
	}
	records, _ := csv.NewReader(strings.NewReader(string(text))).ReadAll()
	for _, record := range records[1:] {
		var v [7]float64
		for i := range v {
			v[i], _ = strconv.ParseFloat(record[i], 64) // an empty cell is zero
			v[i] *= unitsPerFileUnit
		}
		rows = append(rows, [3]xyz{{X: v[0], Y: -v[2], Z: v[1]}, {X: v[3], Y: -v[5], Z: v[4]}, {X: v[6]}})
	}
	return rows
}

func TestSampleLevelsAgreeWithTheirTables(t *testing.T) {
	for file, metresPerUnit := range map[string]float64{"nav_test.glb": 5, "dive.glb": 1, "dungeon.gltf": 1} {
		t.Run(file, func(t *testing.T) {
			const folder = "../../shared/levels/"
			tables := folder + strings.Split(file, ".")[0]
			rays := readTable(t, tables+".rays.csv", metresPerUnit*maps.UnitsPerMetre)
			source, err := maps.Open(folder+file, "")
			if err != nil {
				t.Fatal(err)
			}
			level, err := maps.Options{MetresPerUnit: metresPerUnit}.Read(source.Name, source.Data)
			if err != nil {
				t.Fatal(err)
			}
			m := errandsOn(t, level)
			for i, row := range rays {
				ray := physics.Ray{From: row[0], Dir: row[1].Normalize(), Length: 1e5}
				hit, met := m.Server.Cast(game.Cast{Ray: ray})
				offSurface := ray.At(row[2].X).Sub(hit.Point).Dot(hit.Normal) + physics.Gap
				if met != (row[2].X > 0) || met && max(offSurface, -offSurface) > 0.01 {
					t.Errorf("ray %d ends after %v, and in the table after %v", i, hit.Distance, row[2].X)
				}
			}

			paths := readTable(t, tables+".paths.csv", metresPerUnit*maps.UnitsPerMetre)
			differing := 0
			for i, row := range paths {
				path, found := m.Server.FindPath(row[0], row[1], onFoot)
				if found != (row[2].X > 0) || row[2].X > 0 && pathUnits(path) > 1.15*row[2].X {
					differing++
					t.Logf("path %d is %.0f long, and %.0f in the table", i, pathUnits(path), row[2].X)
				}
				if found {
					npc := sendNPC(m, row[0], row[1], onFoot)
					wantArrival(t, m, npc, path, 0)
					m.Server.Despawn(npc)
					m.Run(time.Second / 30)
				}
			}
			if differing > len(paths)/20 {
				t.Errorf("%d of %d paths differ", differing, len(paths))
			}
		})
	}
}

func TestNPCsCrossHillsAndEnterHouses(t *testing.T) {
	for seed := range uint64(3) {
		level, err := outdoors.Make(outdoors.Config{Seed: seed, Metres: 200, Trees: 150, Houses: 4})
		if err != nil {
			t.Fatal(err)
		}
		m := errandsOn(t, level)
		random := physics.NewRand(seed, 1)
		for i := range 24 {
			ground, _, _ := level.Terrain.Ground.Ground(xyz{X: random.Range(-3000, 3000), Y: random.Range(-3000, 3000)})
			from, _ := m.Server.NearestWalkable(ground)
			to, _ := m.Server.RandomWalkable(&random, from, 0)
			if i < 4 {
				to = level.Scenery[i].At.Point(xyz{Z: 140}) // on a roof
			}
			path, ok := m.Server.FindPath(from, to, onFoot)
			if !ok {
				t.Errorf("seed %d: no way from %.0f to %.0f", seed, from, to)
				continue
			}
			npc := sendNPC(m, from, to, onFoot)
			wantArrival(t, m, npc, path, 0)
			m.Server.Despawn(npc)
		}
	}
}

func sceneLevel(t *testing.T, s *gltftest.Scene) *maps.Map {
	t.Helper()
	level, err := maps.Read("scene", s.Bytes())
	if err != nil || len(level.Warnings) > 0 {
		t.Fatal(err, level)
	}
	return level
}

// TestEachKindOfLinkIsTakenUnlessAvoided has courses in metres, on which the goal is at X = 14.
func TestEachKindOfLinkIsTakenUnlessAvoided(t *testing.T) {
	for name, course := range map[string]struct {
		by     game.Ways
		height float64
		build  func(s *gltftest.Scene)
	}{
		"a drop":  {game.Drops, -4, func(*gltftest.Scene) {}},
		"a ledge": {game.Jumps, 0.9, func(*gltftest.Scene) {}},
		"a door": {game.Doors, 0, func(s *gltftest.Scene) {
			s.Block(xyz{X: 7, Y: -3}, xyz{X: 7.4, Y: -0.8, Z: 4}, "")
			s.Block(xyz{X: 7, Y: 0.8}, xyz{X: 7.4, Y: 3, Z: 4}, "")
			s.Block(xyz{X: 7.1, Y: -0.8}, xyz{X: 7.3, Y: 0.8, Z: 2.5}, `"extras":{"classname":"func_door","angle":-1}`)
		}},
		"a lift": {game.Lifts, 4, func(s *gltftest.Scene) {
			s.Block(xyz{X: 7, Y: -1.5, Z: 3.8}, xyz{X: 10, Y: 1.5, Z: 4}, `"extras":{"classname":"func_plat","height":152}`)
		}},
		"a pad": {game.Pads, 4, func(s *gltftest.Scene) {
			s.Node("pad", -1, xyz{X: 4}, `"scale":[0.7,0.2,0.7],"extras":{"classname":"trigger_push","target":"Top"}`)
			s.Node("Top", -1, xyz{X: 10, Z: 7}, "")
		}},
	} {
		t.Run(name, func(t *testing.T) {
			var s gltftest.Scene
			s.Block(xyz{X: -3, Y: -3, Z: -5}, xyz{X: 10, Y: 3}, "")
			s.Block(xyz{X: 10, Y: -3, Z: -5}, xyz{X: 16, Y: 3, Z: course.height}, "")
			course.build(&s)
			m := errandsOn(t, sceneLevel(t, &s))
			goal := xyz{X: 14, Y: 1, Z: course.height}.Scale(maps.UnitsPerMetre)
			if path, found := m.Server.FindPath(xyz{}, goal, course.by); found {
				t.Errorf("there is a way without: %v", path)
			}
			path, _ := m.Server.FindPath(xyz{}, goal, 0)
			if !slices.ContainsFunc(path, func(w game.Waypoint) bool { return w.By == course.by }) {
				t.Fatalf("the way is %v", path)
			}
			wantArrival(t, m, sendNPC(m, xyz{}, goal, 0), path, 3*time.Second)
		})
	}
}

func buildWall(m *errandMatch, at xyz, yaw, halfLength float64) game.Entity {
	wall := m.Server.Spawn(at)
	game.Get[components.Transform](m.Server, wall).Angles.Yaw = yaw
	game.Set(m.Server, wall, components.Hitbox{Shape: block(xyz{X: 6, Y: halfLength, Z: 80}), Layers: physics.LayerBody, AsItLies: true})
	return wall
}

func TestWhatPlayersBuildIsWalkedRound(t *testing.T) {
	g := withErrands(yardGame())
	for seed := range uint64(100) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			m := gametest.New(t, g, game.ServerConfig{})
			random := physics.NewRand(seed, 2)
			from := xyz{X: -900, Y: random.Range(-200, 200)}
			to := xyz{X: 900, Y: random.Range(-200, 200)}
			npc := sendNPC(m, from, to, 0)
			m.Run(time.Second / 2)
			for range 1 + random.IntN(6) {
				buildWall(m, xyz{X: random.Range(-300, 500), Y: random.Range(-300, 300)}, random.Range(0, 180), random.Range(60, 300))
			}
			path, found := m.Server.FindPath(placeOf(m, npc), to, 0)
			if !found {
				t.Fatal("no way")
			}
			for i := 1; i < len(path); i++ {
				sweep := physics.Sweep{From: path[i-1].Origin, To: path[i].Origin, Box: physics.Box{}.Grow(8), Layers: physics.LayerBody}
				if hit := m.Server.TraceFiltered(sweep, func(e game.Entity) bool { return e != npc }); hit.Fraction < 1 {
					t.Errorf("the path %v meets a wall at %.0f", path, hit.End)
				}
			}
			wantArrival(t, m, npc, path, time.Second)
		})
	}
}

func TestAWalkerCrossesOpenGroundNearlyStraight(t *testing.T) {
	const mostShare = 1.03
	g := withErrands(yardGame())
	for seed := range uint64(30) {
		m := gametest.New(t, g, game.ServerConfig{})
		random := physics.NewRand(seed, 3)
		from := xyz{X: random.Range(-1000, 1000), Y: random.Range(-1000, 1000)}
		way := xyz{X: random.Range(500, 6000)}.RotateZ(random.Range(0, 360))
		npc := sendNPC(m, from, from.Add(way), 0)
		walkedUnits := 0.0
		for m.Now() < time.Minute && game.Get[errand](m.Server, npc).Progress != game.Arrived {
			before := placeOf(m, npc)
			m.Run(100 * time.Millisecond)
			walkedUnits += placeOf(m, npc).Dist(before)
		}
		if share := walkedUnits / way.Len(); share > mostShare || game.Get[errand](m.Server, npc).Progress != game.Arrived {
			t.Errorf("seed %d: it walked %.2f times the straight way of %.0f units", seed, share, way.Len())
		}
	}
}

func TestAWalkerTurnsForANewWallLongBeforeItGetsThere(t *testing.T) {
	m := gametest.New(t, withErrands(yardGame()), game.ServerConfig{})
	older := buildWall(m, xyz{Y: 700}, 0, 50)
	npc := sendNPC(m, xyz{X: -500}, xyz{X: 500}, 0)
	m.Run(time.Second / 4)
	if at := placeOf(m, npc); math.Abs(at.Y) > 1 {
		t.Fatalf("it is at %.0f, with nothing in its way", at)
	}

	// Other walls come and go in the same tick.
	buildWall(m, xyz{X: 200}, 0, 300)
	buildWall(m, xyz{Y: -700}, 0, 50)
	m.Server.Despawn(older)
	m.Run(time.Second)
	if at := placeOf(m, npc); math.Abs(at.Y) < 50 {
		t.Errorf("it is at %.0f, and still walks at the wall", at)
	}
}

func TestWallsCanShutAGoalIn(t *testing.T) {
	m := gametest.New(t, withErrands(yardGame()), game.ServerConfig{})
	var walls []game.Entity
	for yaw := 20.0; yaw < 360; yaw += 90 {
		walls = append(walls, buildWall(m, xyz{X: 100}.RotateZ(yaw), yaw, 100))
	}
	npc := sendNPC(m, xyz{X: 900}, xyz{}, 0)
	m.Run(time.Second)
	if _, found := m.Server.FindPath(xyz{X: 900}, xyz{}, 0); found || game.Get[errand](m.Server, npc).Progress != game.NoWay {
		t.Fatal("there is a way into a closed pen")
	}
	m.Server.Despawn(walls[2])
	m.Run(time.Second / 10)
	path, found := m.Server.FindPath(xyz{X: 900}, xyz{}, 0)
	if !found {
		t.Fatal("there is no way into an open pen")
	}
	wantArrival(t, m, npc, path, time.Second)
}

func TestWalkersPassEachOther(t *testing.T) {
	m := gametest.New(t, withErrands(yardGame()), game.ServerConfig{})
	m.Server.SpawnWalker(xyz{Z: 24.125}) // stands where all the ways cross
	var npcs []game.Entity
	for yaw := 0.0; yaw < 360; yaw += 30 {
		from := xyz{X: 500}.RotateZ(yaw)
		npcs = append(npcs, sendNPC(m, from, from.Scale(-1), 0))
	}
	m.Run(7 * time.Second)
	for _, npc := range npcs {
		if own := game.Get[errand](m.Server, npc); own.Progress != game.Arrived {
			t.Errorf("the one for %.0f is at %.0f", own.Goal, placeOf(m, npc))
		}
	}
}

func TestClientsSeeAndHitAnNPCAsTheyDoAPlayer(t *testing.T) {
	m := gametest.New(t, withErrands(yardGame()), game.ServerConfig{})
	c := joinYard(m)
	npc := sendNPC(m, xyz{X: 300, Y: -900}, xyz{X: 300, Y: 900}, 0)
	m.Run(time.Second)
	before := drawnOn(m, c, npc).Origin
	m.Run(time.Second)
	if drawn := drawnOn(m, c, npc); math.Abs(drawn.Origin.Y-before.Y-320) > 10 || drawn.Shape.Kind != physics.ShapeBox {
		t.Errorf("in a second it went from %v to %+v", before, drawn)
	}
	if game.Get[components.Shiftable](m.Server, npc) == nil {
		t.Error("it is not rewound")
	}
}

func TestAGamesOwnTracerIsMapped(t *testing.T) {
	g := game.New[yardInput]("plain")
	g.Collision = struct{ physics.Tracer }{physics.NewWorld([]physics.Brush{
		physics.BoxBrush(physics.Box{Min: xyz{X: -400, Y: -400, Z: -16}, Max: xyz{X: 400, Y: 400}}, physics.LayerSolid),
		physics.BoxBrush(physics.Box{Min: xyz{X: -8, Y: -400}, Max: xyz{X: 8, Y: 200, Z: 200}}, physics.LayerSolid),
	})}
	m := gametest.New(t, withErrands(g), game.ServerConfig{})
	path, found := m.Server.FindPath(xyz{X: -200}, xyz{X: 200}, 0)
	if !found || pathUnits(path) < 560 || pathUnits(path) > 680 {
		t.Fatalf("the way is %v", path)
	}
	wantArrival(t, m, sendNPC(m, xyz{X: -200}, xyz{X: 200}, 0), path, 0)
}

func TestALevelWithNoSpawnsGetsSomeOnItsLargestFloor(t *testing.T) {
	var s gltftest.Scene
	s.Block(xyz{X: -20, Y: -10, Z: -1}, xyz{X: -12, Y: 10, Z: 6}, "")
	s.Block(xyz{Y: -10, Z: -1}, xyz{X: 20, Y: 10}, "")
	g := game.New[yardInput]("bare")
	g.Maps = fstest.MapFS{"yard.gltf": {Data: s.Bytes()}}
	m := gametest.New(t, g, game.ServerConfig{Map: "Yard"})
	spawns := m.Server.Map().Spawns
	for _, spawn := range spawns {
		if spawn.Origin.X < 0 || spawn.Origin.Z < 24 || spawn.Origin.Z > 26 {
			t.Errorf("a spawn is at %v", spawn.Origin)
		}
	}
	if len(spawns) < 4 {
		t.Errorf("there are %d spawns", len(spawns))
	}
}
