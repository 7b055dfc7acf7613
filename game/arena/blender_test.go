package arena

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/physics"
)

func TestTheManualsLevelFromBlenderPlays(t *testing.T) {
	if _, err := exec.LookPath("blender"); err != nil {
		t.Skip("Blender is not installed")
	}
	file := filepath.Join(t.TempDir(), "yard.glb")
	blender := exec.Command("blender", "-b", "--python-exit-code", "1", "-P", "testdata/first_level.py", "--", file)
	if out, err := blender.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}

	level := start(t, New(), game.ServerConfig{Map: file}).Server.Map()
	if len(level.Warnings)+len(level.Unsupported) > 0 || len(level.Spawns) != 2 || len(level.Items) != 1 || len(level.Movers) != 1 {
		t.Fatalf("the level is %+v", level)
	}
	if spawn := level.Spawns[1]; spawn.Origin.Dist(physics.Vec3{X: 400, Z: 24}) > 1 || spawn.Yaw != 180 {
		t.Errorf("the second spawn is %+v", spawn)
	}
	if sun := (physics.Vec3{Y: -physics.Sin(40), Z: physics.Cos(40)}); level.Sun.Dist(sun) > 1e-3 || len(level.Lights) != 1 {
		t.Errorf("the sun is at %v, and the lights are %v", level.Sun, level.Lights)
	}
	t.Log(level.Lights)
	if frags, _ := playBots(t, file, time.Minute); frags < 15 {
		t.Errorf("%d frags", frags)
	}
}

func TestBotsPlayTheSampleLevels(t *testing.T) {
	for _, name := range []string{"dive.glb", "dungeon.gltf"} {
		file := "../../../shared/levels/" + name
		if _, err := os.Stat(file); err != nil {
			t.Skip("the sample levels are not in ../shared/levels")
		}
		if frags, deaths := playBots(t, file, time.Minute); frags < 10 || 4*frags < 3*deaths {
			t.Errorf("%s: %d frags in %d deaths", name, frags, deaths)
		}
	}
}
