package view

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/game/arena"
)

// heard runs the match on, and returns the lines of chat that the player has been shown.
func (r rig) heard() (lines []string) {
	r.Run(time.Second)
	for _, line := range r.chat {
		lines = append(lines, line.text)
	}
	return lines
}

func TestALongLineArrivesWholeInAnyScript(t *testing.T) {
	r := newRig(t, arena.MachineGun)
	text := strings.Repeat("你好", 80)
	if err := say(r.scene, text, false); err != nil {
		t.Fatal(err)
	}
	if got := strings.Join(r.heard(), ""); got != text {
		t.Errorf("heard %q", got)
	}
}

func TestALineThatIsCutSaysSo(t *testing.T) {
	r := newRig(t, arena.MachineGun)
	if err := say(r.scene, strings.Repeat("你", 512), false); !errors.Is(err, errTooLong) {
		t.Errorf("the sender is told: %v", err)
	}
	if lines := r.heard(); len(lines) != maxChatParts || !strings.HasSuffix(lines[maxChatParts-1], "…") {
		t.Errorf("heard %q", lines)
	}
}

func TestTeamChatWithNoTeamGoesToNoOne(t *testing.T) {
	r := newRig(t, arena.MachineGun)
	if err := say(r.scene, "rush B", true); !errors.Is(err, errNoTeam) {
		t.Errorf("the sender is told: %v", err)
	}
	if lines := r.heard(); len(lines) > 0 {
		t.Errorf("heard %q", lines)
	}
}

func TestTeamChatReachesATeam(t *testing.T) {
	r := newRig(t, arena.MachineGun)
	for _, setting := range r.game.Settings {
		if setting.Name == "mode" {
			if err := setting.Value.Set("team-deathmatch"); err != nil {
				t.Fatal(err)
			}
		}
	}
	r.Run(time.Second)
	if err := say(r.scene, "rush B", true); err != nil {
		t.Fatal(err)
	}
	if lines := r.heard(); len(lines) != 1 {
		t.Errorf("heard %q", lines)
	}
}
