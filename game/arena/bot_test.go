package arena

import (
	"fmt"
	"testing"
	"time"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/gametest"
	"github.com/hindsight/hindsight/netsync/transport"
)

// TestBotsReachTheArmour leaves one way to the armour on each course. The bot plays on the server, and on clients at
// either end of the frame rates.
func TestBotsReachTheArmour(t *testing.T) {
	near, raised := block(-128, -128, -16, 384, 128, 0), block(384, -128, -16, 640, 128, 192)
	far := block(512, -128, -16, 768, 128, 0)
	stairs := ""
	for i := range 12 {
		stairs += block(192+16*i, 32, 0, 384, 128, 16*(i+1))
	}
	for name, course := range map[string]struct {
		world, entities string
		height          int
	}{
		"stairs": {near + raised + stairs, "", 192},
		"ledges": {near + block(300, -128, 0, 384, 128, 40) + block(384, -128, 0, 640, 128, 80), "", 80},
		"drop":   {near + block(384, -128, -316, 640, 128, -300), "", -300},
		"gap":    {near + far, "", 0},
		"lava": {block(-128, -128, -80, 640, 128, -64) + block(-128, -128, -64, 128, 128, 0) + block(512, -128, -64, 640, 128, 0) +
			block(128, 80, -64, 512, 128, 0) + brush("lava", 128, -128, -64, 512, 80, -8), "", 0},
		"pool": {block(-128, -128, -216, 640, 128, -200) + block(-128, -128, -200, 128, 128, 0) + block(512, -128, -200, 640, 128, 0) +
			brush("water", 128, -128, -200, 512, 128, -8), "", 0},
		"pad": {near + raised, trigger("trigger_push", 128, "target=top") + entity("target_position", "targetname=top", "origin=380 0 330"), 192},
		"teleporter": {near + raised, trigger("trigger_teleport", 128, "target=out") +
			entity("misc_teleporter_dest", "targetname=out", "origin=420 0 220"), 192},
		"lift": {near + raised, entity("func_plat", "height=184", block(256, -64, 184, 384, 64, 192)), 192},
		"door": {near + block(384, -128, -16, 640, 128, 0) + block(300, -128, 0, 316, 6, 256) + block(300, 54, 0, 316, 128, 256),
			entity("func_door", "angle=-1", block(304, 6, 0, 312, 54, 128)), 0},
	} {
		for _, frameRate := range []float64{0, 30, 240} {
			t.Run(fmt.Sprint(name, frameRate), func(t *testing.T) {
				g := onMap(entity("worldspawn", course.world), course.entities, entity("item_armor_body", fmt.Sprint("origin=590 -60 ", course.height+16)))
				m := start(t, g, game.ServerConfig{})
				if frameRate > 0 {
					m.Join(gametest.JoinConfig{Link: badLink, FrameRate: frameRate}).Autoplay()
				} else if _, err := m.Server.AddBot("bot"); err != nil {
					t.Fatal(err)
				}
				m.RunUntil(8*time.Second, func() bool {
					for body, vitals := range game.Each[Vitals](m.Server) {
						if vitals.Health < fullPoints {
							pose, _ := m.Server.Pose(body)
							t.Fatalf("the bot was hurt at %v", pose.Origin)
						}
						if vitals.Armour > 0 {
							return true
						}
					}
					return false
				})
			})
		}
	}
}

func TestSkillTells(t *testing.T) {
	g := yard()
	experts := New()
	set(t, experts, "bot-skill=5")
	m := start(t, g, game.ServerConfig{Bots: 1}, "bot-skill=1", "loadout=all")
	expert := enter(m, transport.Link{})
	think := experts.NewBot()
	expert.each = append(expert.each, func() { expert.input = think(expert.Senses()) })
	m.Run(time.Minute)
	if score := expert.score(); score.Frags < 5 || score.Frags < 3*score.Deaths {
		t.Errorf("skill 5 scored %+v against skill 1: want a rout", score)
	}
}

func TestSteadyTickAllocatesNothing(t *testing.T) {
	m := start(t, New(), game.ServerConfig{Bots: 12})
	m.Run(30 * time.Second)
	// The mean is rounded down, which lets pools still grow now and then.
	equal(t, "allocations a tick", testing.AllocsPerRun(600, func() { m.Run(time.Second / 60) }), 0)
}
