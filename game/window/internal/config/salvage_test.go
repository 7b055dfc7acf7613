package config

import "testing"

func TestSalvageKeepsWhatIsRight(t *testing.T) {
	c := Default(nil)
	c.salvage([]byte("version = 9\n[player]\ngone = 1\nname = \"Ann\"\n[video]\nfov = 10\n\xff\nmax-fps = 60\n[bindings]\nfly = [\"f\"]\n"))
	if c.Name != "Ann" || c.MaxFPS != 60 || c.FOV != Default(nil).FOV {
		t.Errorf("got %+v", c)
	}
}
