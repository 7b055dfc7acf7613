package config

import (
	"cmp"
	"encoding/binary"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/hindsight/hindsight/game"
)

func fresh() *Config {
	var own flag.FlagSet
	own.Uint("laps", 3, "")
	c := New("race", "oval", []game.Setting{{Name: "laps", Value: own.Lookup("laps").Value}})
	c.StateDir = "state"
	return c
}

func load(t *testing.T, text string) (*Config, error) {
	c := fresh()
	path := filepath.Join(t.TempDir(), "server.toml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := c.Load(path); err != nil {
		return c, err
	}
	return c, c.Validate()
}

func written(c *Config) string {
	var out strings.Builder
	_ = c.Write(&out)
	return out.String()
}

func TestVersion1HoweverItWasSaved(t *testing.T) {
	data, err := os.ReadFile("testdata/version1.toml")
	if err != nil {
		t.Fatal(err)
	}
	golden := string(data)
	wide, _ := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\uFEFF"+golden)))
	for _, text := range []string{
		golden, "\uFEFF" + golden, strings.ReplaceAll(golden, "\n", "\r\n"), string(wide), strings.Replace(golden, "max-players", "Max_Players", 1),
		strings.Replace(golden, `"skip-correction,true-ping"`, `["skip-correction", "true-ping"]`, 1),
	} {
		c, err := load(t, text)
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(golden) {
			if !strings.Contains(written(c), line) {
				t.Errorf("%q was not kept:\n%s", line, written(c))
			}
		}
	}
}

func TestMistakesNameTheirLineAndWhatIsAllowed(t *testing.T) {
	for line, want := range map[string]string{
		"max-palyers = 8":         "did you mean max-players?",
		"colour = 8":              "use name, listen,",
		"max-players = 5000":      "max-players is 5000: use 1 to 4096",
		"max-players = 8.5":       "a whole number, 1 to 4096",
		"tick-rate = 0":           "10 to 128",
		"snapshot-rate = 25":      "a divisor of tick-rate",
		"max-rewind = 500":        "with its unit",
		"max-rewind = 500ms":      "quotes around text and times",
		"max-rewind = '2s'":       "1ms to 1s",
		"max-view-delay = '1ms'":  "one snapshot interval",
		"lagcomp = 'best'":        "exact, timestamp or off",
		"listen = 27960":          "HOST:PORT",
		"log-level = 'loud'":      "debug, info, warn or error",
		"certificate = 'a.pem'":   "together with certificate-key",
		"laps = -1":               `laps is "-1"`,
		"name = “quoted”":         "straight quotes",
		`state-dir = "C:\arena"`:  "backslashes",
		"name = 2020-01-01":       "kind of value",
		"[server]":                "no sections",
		"bots = 2":                "already set on line 2",
		"version = 2\n[new]\na=1": "use a newer server",
		"name":                    "not TOML",
	} {
		_, err := load(t, "# mine\nbots = 1\n"+line)
		if err == nil || !strings.Contains(err.Error(), "server.toml, line 3: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: want line 3 and %q, got %v", line, want, err)
		}
	}
	if _, err := load(t, strings.Repeat("#", maxFileBytes+1)); err == nil || !strings.Contains(err.Error(), "64 KiB") {
		t.Error("a huge file gave", err)
	}
}

func TestASettingOfTheGamesCannotTakeTheServersName(t *testing.T) {
	defer func() {
		if text, _ := recover().(string); !strings.Contains(text, "rename it") {
			t.Error("the panic said", text)
		}
	}()
	New("race", "", []game.Setting{{Name: "bots"}})
}

func FuzzConfig(f *testing.F) {
	golden, _ := os.ReadFile("testdata/version1.toml")
	f.Add(golden)
	f.Add([]byte("off = [[1]]\n[a.b]\nc = {d = 1}"))
	f.Fuzz(func(t *testing.T, data []byte) {
		c, again := fresh(), fresh()
		if err := cmp.Or(c.decode(data), c.Validate()); err != nil {
			if strings.ContainsAny(err.Error(), "\x1b\r\n") {
				t.Errorf("%q is not one line of text", err)
			}
			return
		}
		c.Password = ""
		if err := again.decode([]byte(written(c))); utf8.Valid(data) && (err != nil || written(again) != written(c)) {
			t.Errorf("%s\nreads back as\n%s\n%v", written(c), written(again), err)
		}
	})
}
