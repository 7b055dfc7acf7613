package maps_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/physics/maps"
)

func small(t *testing.T, name string) *maps.Map {
	return load(t, filepath.Join("testdata", "small", name+".map"), "")
}

func TestNothingVanishes(t *testing.T) {
	for name, class := range map[string]string{"func_geo_floor": "func_geo", "secret_door_vanishes": "func_door_secret"} {
		text, _ := os.ReadFile(filepath.Join("testdata", "small", name+".map"))
		m := small(t, name)
		asWall := read(t, strings.ReplaceAll(string(text), class, "func_wall"))
		equal(t, name, fmt.Sprint(m.Collision.Bounds(), m.Surfaces), fmt.Sprint(asWall.Collision.Bounds(), asWall.Surfaces))
		equal(t, "said", m.Unsupported, map[string]int{class: 1})
	}
	equal(t, "an unknown trigger", layersAt(read(t, world+entity("trigger_secret", "", block)), v(108, 0, 64)), 0)
	equal(t, "train", small(t, "train_vanishes").Movers[0].Kind, maps.Train)
	if m := small(t, "shot_button"); !m.Movers[0].Trigger.Overlaps(m.Movers[0].Bounds) || len(m.Warnings) != 1 {
		t.Errorf("a door whose button is shot opens from %v: %q", m.Movers[0].Trigger, m.Warnings)
	}
	equal(t, "fog's top", small(t, "fog_is_a_wall").Collision.Bounds().Max.Z, 0)
	equal(t, "surfaces beside slick", len(small(t, "slick_is_drawn").Surfaces), 2)
	equal(t, "megahealth", small(t, "quake_megahealth").Items[1].Class, "item_health_mega")
	gives := small(t, "spawn_gives_weapon")
	equal(t, "gifts", gives.SpawnItems, map[int][]string{0: {"weapon_railgun"}})
	equal(t, "pickups", gives.Items, nil)
}

func TestNamesTeamsAndPhases(t *testing.T) {
	m := read(t, world+entity("trigger_multiple", "target,p", block)+entity("target_speaker", "targetname,p")+
		entity("target_push", "targetname,p,target,top,origin,0 0 0")+entity("target_speaker", "targetname,top")+
		entity("target_position", "targetname,top,origin,100 0 400")+entity("func_bobbing", "phase,0.25", block)+
		entity("item_health", "team,a")+entity("item_quad", "team,a")+entity("item_regen", "notq3a,1"))
	equal(t, "launch", m.Pads[0].Launch(800), v(100, 0, 800))
	equal(t, "lead", m.Movers[0].LeadSeconds, 3)
	equal(t, "items", len(m.Items), 1)
}
