package replay

import (
	"log/slog"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/client"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/bitio"
	"github.com/hindsight/hindsight/internal/wire/control"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

func TestDamagedReplayIsRefusedOrPlays(t *testing.T) {
	def := &world.Definition{Registry: world.NewRegistry(reflect.TypeFor[struct{ Fire netsync.Button }]())}
	var out bitio.Writer
	coder := newCoder(def)
	for i := range 3 {
		body := thing{id: 2, pose: components.Pose{Origin: physics.Vec3{X: 100.1 + float64(i)}, Shape: physics.Sphere(8)}}
		columns := world.New(def, control.Rules{}, nil).Columns
		def.Schema.Resize(&body.record, columns.Hitbox.Bit|columns.Animation.Bit)
		out.Bool(true)
		coder.write(&out, &Picture{Command: int64(2000 - i), Input: make([]int32, len(def.Input.Words)), things: []thing{body}})
	}
	out.Bool(false)
	whole := out.AppendTo(nil)
	if pictures, err := decode(def, whole); err != nil || len(pictures) != 3 || pictures[2].things[0].pose.Origin.X != 100.1 {
		t.Fatalf("%d pictures: %v", len(pictures), err)
	}
	c := client.New(def, nil, control.Hello{}, slog.New(slog.DiscardHandler))
	refused := 0
	for bit := range 8 * len(whole) {
		damaged := slices.Clone(whole)
		damaged[bit/8] ^= 1 << (bit % 8)
		player, err := Play(c, damaged)
		if err != nil {
			refused++
			continue
		}
		for tick := range 3 {
			player.Show(time.Duration(tick) * time.Second / 60)
		}
	}
	if refused == 0 {
		t.Error("no damage was noticed")
	}
}
