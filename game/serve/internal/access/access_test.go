package access

import (
	"errors"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

var now = time.Date(2029, 1, 1, 0, 0, 0, 0, time.UTC)

func open(t *testing.T, text string) (*Bans, error) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "bans.toml"), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return OpenBans(dir)
}

func TestVersion1(t *testing.T) {
	golden, _ := os.ReadFile("testdata/version1.toml")
	bans, err := open(t, string(golden))
	if err != nil {
		t.Fatal(err)
	}
	for address, want := range map[string]bool{
		"192.0.2.9:1": true, "[::ffff:192.0.2.9]:1": true, "192.0.3.9:1": false, "[2001:db8:0:1::5%eth0]:1": true, "[2001:db8:0:2::5]:1": false,
	} {
		if _, banned := bans.Find(Addr(address), now); banned != want {
			t.Errorf("%s banned: %v", address, banned)
		}
	}
	if _, banned := bans.Find(Addr("192.0.2.9:1"), now.AddDate(2, 0, 0)); banned {
		t.Error("a ban outlasted its end")
	}
	if again := encodeBans(bans.List(now)); string(again) != string(golden) {
		t.Errorf("it is written as\n%s", again)
	}
}

func TestBadListsSayWhy(t *testing.T) {
	for text, want := range map[string]string{
		"":                                      "version = 1",
		"version = 2\nnew = 1":                  "of version 2",
		"version = 1\n[[ban]]\naddr = '::1'":    "line 3",
		"version = 1\n[[ban]]\naddress = 'bob'": `ban 1: "bob" is not an address`,
		"version = 1\n[[ban":                    "line 2",
		"version = 1\n\u00a0":                   "U+00A0, which only looks like a space",
	} {
		if _, err := open(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: want %q, got %v", text, want, err)
		}
	}
}

func TestChangesKeepOthersEditsAndNeverReplaceADamagedList(t *testing.T) {
	dir := t.TempDir()
	mine, _ := OpenBans(dir)
	theirs, _ := OpenBans(dir)
	ban := func(text string) Ban { return Ban{Range: netip.MustParsePrefix(text)} }
	if err := errors.Join(theirs.Add(ban("192.0.2.1/32"), now), mine.Add(ban("192.0.2.2/32"), now)); err != nil || len(mine.List(now)) != 2 {
		t.Fatal(err, mine.List(now))
	}
	_ = os.WriteFile(mine.path, []byte("half an edit"), 0o600)
	if mine.Reload() == nil || mine.Add(ban("192.0.2.3/32"), now) == nil || len(mine.List(now)) != 2 {
		t.Error("a damaged list was taken, or changed the one in force")
	}
	if kept, _ := os.ReadFile(mine.path); string(kept) != "half an edit" {
		t.Error("it was replaced")
	}
}

func TestGuesses(t *testing.T) {
	var guesses Guesses
	ip, neighbour, stranger := Addr("[2001:db8::1]:1"), Addr("[2001:db8::2]:1"), Addr("[2001:db8:1::1]:1")
	looked := 0
	for at := now; at.Before(now.Add(time.Hour)); at = at.Add(time.Second) {
		if guesses.Wait(neighbour, at) == 0 {
			looked++
			guesses.Wrong(ip, at)
		}
	}
	if looked != 124 || guesses.Wait(stranger, now) != 0 {
		t.Errorf("%d guesses were looked at in an hour, and a stranger waits %v", looked, guesses.Wait(stranger, now))
	}
	for i := range maxGuessers + 100 {
		guesses.Wrong(netip.AddrFrom4([4]byte{10, byte(i >> 16), byte(i >> 8), byte(i)}), now)
	}
	if len(guesses.limiters) != maxGuessers {
		t.Errorf("it remembers %d addresses", len(guesses.limiters))
	}
}

func FuzzBanList(f *testing.F) {
	golden, _ := os.ReadFile("testdata/version1.toml")
	f.Add(golden)
	f.Fuzz(func(t *testing.T, data []byte) {
		list, err := decodeBans(data)
		if err != nil {
			return
		}
		again, err := decodeBans(encodeBans(list))
		if err != nil || len(again) != len(list) {
			t.Fatalf("%v reads back as %v: %v", list, again, err)
		}
		for i, ban := range list {
			if again[i].Range != ban.Range || again[i].Terms() != ban.Terms() {
				t.Errorf("%v reads back as %v", ban, again[i])
			}
		}
	})
}
