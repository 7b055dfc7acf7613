package maps_test

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"

	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/physics/maps"
)

func v(x, y, z float64) physics.Vec3 { return physics.Vec3{X: x, Y: y, Z: z} }

// box writes a brush. look is what follows the points of each face.
func box(low, high physics.Vec3, look string) string {
	text := "{\n"
	for _, face := range [][3]physics.Vec3{
		{low, v(0, 1, 0), v(0, 0, 1)}, {low, v(0, 0, 1), v(1, 0, 0)}, {low, v(1, 0, 0), v(0, 1, 0)},
		{high, v(0, 1, 0), v(1, 0, 0)}, {high, v(1, 0, 0), v(0, 0, 1)}, {high, v(0, 0, 1), v(0, 1, 0)},
	} {
		for _, p := range []physics.Vec3{face[0], face[0].Add(face[1]), face[0].Add(face[2])} {
			text += fmt.Sprintf("( %v %v %v ) ", p.X, p.Y, p.Z)
		}
		text += look + "\n"
	}
	return text + "}\n"
}

// entity writes an entity. keys alternates names and values, separated by commas.
func entity(class, keys string, brushes ...string) string {
	text := fmt.Sprintf("{\n\"classname\" \"%s\"\n", class)
	fields := strings.Split(keys, ",")
	for i := 1; i < len(fields); i += 2 {
		text += fmt.Sprintf("\"%s\" \"%s\"\n", fields[i-1], fields[i])
	}
	return text + strings.Join(brushes, "") + "}\n"
}

const plain = " 0 0 0 1 1"

var (
	ground = box(v(-512, -512, -16), v(512, 512, 0), "stone"+plain)
	world  = entity("worldspawn", "", ground) + entity("info_player_deathmatch", "origin,0 0 0,angle,90")
	block  = box(v(100, -32, 0), v(116, 32, 128), "stone"+plain)
)

// An arch 128 wide and 64 high, whose front faces up.
const arch = `{
patchDef2
{
base/curve
( 3 3 0 0 0 )
(
( ( -64 -64 0 0 0 ) ( -64 0 0 0 1 ) ( -64 64 0 0 2 ) )
( ( 0 -64 128 1 0 ) ( 0 0 128 1 1 ) ( 0 64 128 1 2 ) )
( ( 64 -64 0 2 0 ) ( 64 0 0 2 1 ) ( 64 64 0 2 2 ) )
)
}
}
`

var everything = world +
	entity("func_door", "angle,-1,wait,3", block) +
	entity("func_plat", "height,100", box(v(200, 200, 100), v(300, 300, 108), "metal"+plain)) +
	entity("func_bobbing", "height,20,speed,2,spawnflags,2", box(v(-300, 200, 100), v(-200, 300, 108), "metal"+plain)) +
	entity("trigger_push", "target,Apex", box(v(-8, 92, 0), v(8, 108, 16), "trigger"+plain)) +
	entity("target_position", "targetname,apex,origin,100 100 408") +
	entity("trigger_teleport", "target,exit", block) +
	entity("misc_teleporter_dest", "targetname,exit,origin,50 50 30,angle,45") +
	entity("trigger_hurt", "dmg,7", block) +
	entity("team_CTF_bluespawn", "origin,-99 0 40") +
	entity("weapon_Railgun", "origin,-200 0 300") +
	entity("item_health", "origin,-200 0 300,spawnflags,1") +
	entity("item_quad", "origin,0 0 30,gametype,ctf") +
	entity("light", "origin,1 2 3,light,200,_color,255 0 51") +
	entity("monster_ogre", "")

func read(t testing.TB, text string) *maps.Map {
	t.Helper()
	m, err := maps.Read("test", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func layersAt(m *maps.Map, point physics.Vec3) physics.Layers {
	return m.Collision.Trace(physics.Sweep{From: point, To: point, Layers: ^physics.Layers(0)}).Layers
}

func TestEntities(t *testing.T) {
	m := read(t, everything)
	equal(t, "warnings", m.Warnings, nil)
	equal(t, "unsupported", m.Unsupported, map[string]int{"monster_ogre": 1})
	equal(t, "spawns", m.Spawns, []maps.Spawn{{Origin: v(0, 0, 25), Yaw: 90}, {Origin: v(-99, 0, 40), Team: 2}})
	equal(t, "items", m.Items, []maps.Item{{"weapon_railgun", v(-200, 0, 15.125)}, {"item_health", v(-200, 0, 300)}})
	equal(t, "lights", m.Lights, []maps.Light{{v(1, 2, 3), v(1, 0, 0.2), 200}})
	equal(t, "launch", m.Pads[0].Launch(800), v(100, 0, 800))
	equal(t, "destination", m.Teleporters[0].Destination, v(50, 50, 30))
	equal(t, "harm", m.Hurts[0].PerSecond, 70)
	equal(t, "static matter in a trigger or door", layersAt(m, v(108, 0, 64)), 0)

	var motions []string
	for _, mover := range m.Movers {
		motions = append(motions, fmt.Sprint(mover.Kind, mover.Rest.Dist(mover.Active), mover.Rest.Z+0, mover.Speed, mover.WaitSeconds))
	}
	equal(t, "movers", motions, []string{"1 100 -100 200 1", "2 40 0 40 0", "0 120 0 400 3"})
	if lift, door := m.Movers[0], m.Movers[2]; !lift.Trigger.Contains(v(250, 250, 10)) || lift.Trigger.Contains(v(250, 250, 110)) || !door.Trigger.Contains(v(0, 0, 24)) {
		t.Errorf("triggers: lift %v, door %v", lift.Trigger, door.Trigger)
	}
}

func TestDoorsOpenTogetherOrBySwitch(t *testing.T) {
	leaf := box(v(100, 32, 0), v(116, 96, 128), "stone"+plain)
	m := read(t, world+entity("func_door", "angle,270", block)+entity("func_door", "angle,90", leaf))
	equal(t, "triggers of two leaves", m.Movers[0].Trigger, m.Movers[1].Trigger)

	m = read(t, world+entity("func_door", "targetname,d", block)+entity("trigger_multiple", "target,d", leaf))
	equal(t, "trigger", m.Movers[0].Trigger, physics.Box{Min: v(100, 32, 0), Max: v(116, 96, 128)})

	m = read(t, world+entity("func_door", "angle,-1,spawnflags,1", block))
	if len(m.Movers) != 0 || layersAt(m, v(108, 0, 64)) != 0 || layersAt(m, v(108, 0, 200)) != physics.LayerSolid {
		t.Error("a door that starts open and has no switch must stay open")
	}
}

func TestMaterials(t *testing.T) {
	const solid, clip, water = physics.LayerSolid, physics.LayerClip, physics.LayerWater
	for look, want := range map[string]struct {
		layers physics.Layers
		drawn  string
		hurts  int
	}{
		"{fence" + plain: {solid, "wall", 0}, "lavarock" + plain: {solid, "wall", 0}, `"two words"` + plain: {solid, "wall", 0},
		"sky4" + plain: {solid, "sky", 0}, "e1u1/x" + plain + " 0 132 0": {solid, "sky", 0},
		"common/caulk" + plain: {solid, "", 0}, "skip" + plain: {solid, "", 0}, "common/weapclip" + plain: {solid, "", 0},
		"common/caulk" + plain + " 0 4 0": {solid, "", 0}, "CLIP" + plain: {clip, "", 0}, "e1u1/x" + plain + " 65536 0 0": {clip, "", 0},
		"common/hint" + plain: {}, "trigger" + plain: {}, "common/botclip" + plain: {}, "common/nodraw" + plain: {},
		"*water1" + plain: {water, "liquid", 0}, "*lava1" + plain: {water, "liquid", 1},
		"liquids/slime2" + plain: {water, "liquid", 1}, "e1u1/x" + plain + " 8 0 0": {water, "liquid", 1},
	} {
		m := read(t, entity("worldspawn", "", box(v(0, 0, 0), v(8, 8, 8), look), box(v(8, 0, 0), v(16, 8, 8), look)))
		drawn := ""
		for _, s := range m.Surfaces {
			drawn += map[[2]bool]string{{}: "wall", {true, false}: "sky", {false, true}: "liquid"}[[2]bool{s.Sky, s.Liquid}]
		}
		if got := layersAt(m, v(4, 4, 4)); got != want.layers || drawn != want.drawn || len(m.Hurts) != want.hurts {
			t.Errorf("%s: layers %v, drawn as %q, %d hurts; want %+v", look, got, drawn, len(m.Hurts), want)
		}
	}
}

// backwards counts the triangles that run clockwise when seen against their normals.
func backwards(m *maps.Map) (count, total int) {
	double := func(p [3]float32) physics.Vec3 { return v(float64(p[0]), float64(p[1]), float64(p[2])) }
	for _, s := range m.Surfaces {
		for i := 0; i < len(s.Indices); i += 3 {
			a, b, c := s.Vertices[s.Indices[i]], s.Vertices[s.Indices[i+1]], s.Vertices[s.Indices[i+2]]
			origin := double(a.Position)
			total++
			if double(b.Position).Sub(origin).Cross(double(c.Position).Sub(origin)).Dot(double(a.Normal)) < -0.1 {
				count++
			}
		}
	}
	return count, total
}

func TestDialectsPlaceTextures(t *testing.T) {
	cube := func(look string) string { return box(v(0, 0, 0), v(64, 32, 16), look) }
	for name, c := range map[string]struct {
		brush  string
		uv     [2]float32 // on top, at (64, 32)
		texels bool
	}{
		"standard":   {cube("a 3 5 0 2 0.5"), [2]float32{35, -59}, true},
		"rotated":    {cube("a 0 0 90 1 1"), [2]float32{32, 64}, true},
		"quake 3":    {cube("a 0 0 0 0.5 0.5 134217728 0 0"), [2]float32{128, -64}, true},
		"valve":      {cube("a [ 0 1 0 1 ] [ -1 0 0 2 ] 45 2 4"), [2]float32{17, -14}, true},
		"primitives": {"{\nbrushDef\n" + cube("( ( 0.125 0 1 ) ( 0 0.25 0 ) ) a 0 0 0") + "}\n", [2]float32{5, 16}, false},
	} {
		m := read(t, entity("worldspawn", "", c.brush))
		var uvs [][2]float32
		for _, vertex := range m.Surfaces[0].Vertices {
			if vertex.Position == [3]float32{64, 32, 16} && vertex.Normal[2] == 1 {
				uvs = append(uvs, vertex.UV)
			}
		}
		equal(t, name, uvs, [][2]float32{c.uv})
		if wrong, total := backwards(m); wrong != 0 || total != 12 || m.Surfaces[0].UVInTexels != c.texels {
			t.Errorf("%s: %d of %d triangles are backwards; in texels: %v", name, wrong, total, m.Surfaces[0].UVInTexels)
		}
	}
}

func TestPatchesCollide(t *testing.T) {
	m := read(t, entity("worldspawn", "", arch))
	for x := -63.5; x < 64; x += 0.25 {
		hit := m.Collision.Trace(physics.Sweep{From: v(x, 0, 200), To: v(x, 0, -200), Layers: physics.LayerSolid})
		if want := 64 - x*x/64; math.Abs(hit.End.Z-want) > 2.5 {
			t.Fatalf("at x = %v the curve is met at %v, want %v", x, hit.End.Z, want)
		}
	}
	if wrong, _ := backwards(m); wrong != 0 || m.Surfaces[0].Vertices[0].Normal[2] <= 0 || m.Patches != 1 {
		t.Error("the patch does not face up")
	}
}

func TestOmittedLayersAreLeftOut(t *testing.T) {
	layers := entity("func_group", "_tb_type,_tb_layer,_tb_id,1,_tb_layer_omit_from_export,1") +
		entity("func_group", "_tb_type,_tb_group,_tb_id,2,_tb_layer,1") + entity("func_detail", "_tb_group,2", block)
	equal(t, "omitted", layersAt(read(t, world+layers), v(108, 0, 64)), 0)
	kept := strings.Replace(layers, `export" "1"`, `export" "0"`, 1)
	equal(t, "kept", layersAt(read(t, world+kept), v(108, 0, 64)), physics.LayerSolid)
}

func summary(m *maps.Map) string {
	return fmt.Sprint(m.Surfaces, m.Spawns, m.Items, m.Lights, len(m.Movers), len(m.Pads), len(m.Teleporters), m.Unsupported, m.Warnings, m.Collision.Bounds())
}

func TestSpellingChangesNothing(t *testing.T) {
	text := everything + entity("func_group", "", arch)
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(text)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	replace := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(text) }
	want := summary(read(t, text))
	for name, variant := range map[string]string{
		"CRLF": replace("\n", "\r\n"), "CR": replace("\n", "\r"), "BOM": "\ufeff" + text, "UTF-16": string(wide),
		"comments":   replace("\n", " // \"} \xff\n", "( ", "( /* 1\n */ "),
		"exponents":  replace("512 ", "5.12E+2 "),
		"upper case": strings.ToUpper(text),
		"tight":      replace("( ", "(", " )", ")"),
		"Latin-1":    replace("Apex", "\xc9", "apex", "é"),
		"escapes":    replace("\"worldspawn\"\n", "\"worldspawn\"\n\"dir\" \"c:\\maps\\\"\n\"message\" \"a \\\"b\\\"\"\n"),
	} {
		if m, err := maps.Read("test", []byte(variant)); err != nil || summary(m) != want {
			t.Errorf("%s gives another map; error %v", name, err)
		}
	}
}

func TestFaultsAreWarnedOfByLine(t *testing.T) {
	flat := box(v(0, 0, 0), v(8, 8, 0), "a"+plain)
	m := read(t, entity("worldspawn", "", ground, flat)+entity("trigger_push", "target,lost", block)+entity("info_player_start", "origin,0 0 nan"))
	equal(t, "warnings", m.Warnings, []string{
		"line 11: skipped: brush encloses no volume",
		`line 20: skipped: nothing has the targetname "lost" that this trigger_push aims at`,
		`line 32: ignored "origin" "0 0 nan", which should be 3 number(s)`,
	})
}

func TestBrokenTextNamesItsLine(t *testing.T) {
	for want, text := range map[string]string{
		"line 1: expected \"{\"":                   "",
		"line 4: expected a number, found \"1,5\"": strings.Replace(world, "-512", "1,5", 1),
		"line 4: expected a number, found \"NaN\"": strings.Replace(world, "-512", "NaN", 1),
		"line 5: expected a number, but the file":  world[:strings.Index(world, "1 1\n")+6],
		"line 2: this quote is never closed":       strings.Replace(world, `worldspawn"`, "worldspawn", 1),
		"line 2: key \"classname\" needs a value":  strings.Replace(world, `"worldspawn"`, "", 1),
		"of the entity at line 12":                 strings.TrimSuffix(world, "}\n"),
		"limited to 129":                           entity("worldspawn", "", strings.Replace(arch, "( 3 3", "( 99999 3", 1)),
		"more than 32768 entities":                 strings.Repeat("{}", 40000),
		"more than 1024 doors":                     world + strings.Repeat(entity("func_door", "", block), 1025),
		"no brushes":                               "{}",
		"another game":                             "\x1d\x00\x00\x00",
	} {
		if _, err := maps.Read("test", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

// exercise uses a map as a game would. Whatever Read accepts must survive it.
func exercise(t *testing.T, data []byte) {
	m, err := maps.Read("fuzz", data)
	if err != nil {
		return
	}
	backwards(m)
	for _, s := range m.Surfaces {
		if s.Lightmap < -1 || s.Lightmap >= len(m.Lightmaps) {
			t.Fatalf("lightmap %d of %d", s.Lightmap, len(m.Lightmaps))
		}
	}
	for _, spawn := range m.Spawns {
		s := physics.MoveState{Origin: spawn.Origin}
		player.Move(&s, physics.MoveInput{Forward: 1}, tickSeconds, m.Collision)
		if inSolid(m, spawn.Origin, player.Standing) || math.IsNaN(s.Origin.Len()) {
			t.Fatalf("the spawn at %v is in a solid, or moves to %v", spawn.Origin, s.Origin)
		}
		m.ClusterSees(m.Cluster(s.Origin), m.Cluster(v(-1, -1, -1)))
	}
	for _, mover := range m.Movers {
		if seconds := mover.Rest.Dist(mover.Active) / mover.Speed; !(seconds > 0 && seconds < math.Inf(1)) {
			t.Fatalf("a mover takes %v s", seconds)
		}
	}
}

func FuzzText(f *testing.F) {
	f.Add([]byte(everything))
	f.Add([]byte(entity("worldspawn", "wad,a", arch, box(v(0, 0, 0), v(8, 8, 8), "*lava [ 1 0 0 0 ] [ 0 1 0 0 ] 0 1 1 8 0 0"))))
	f.Add([]byte(entity("worldspawn", "", "{\nbrushDef\n"+box(v(0, 0, 0), v(8, 8, 8), "( ( 1 0 0 ) ( 0 1 0 ) ) a")+"}\n")))
	f.Fuzz(exercise)
}
