package letters

import "testing"

func TestShortenKeepsLettersWhole(t *testing.T) {
	for _, c := range []struct {
		text     string
		maxBytes int
		want     string
	}{
		{"Ann", 3, "Ann"},
		{"Александра Иванова", 32, "Александра Иван…"},
		{"Vie\u0323\u0302t Nam", 8, "Vi…"},
		{"a🇯🇵🇯🇵", 16, "a🇯🇵…"},
		{"a🤷🏽‍♀️", 16, "a…"},
		{"e\u0301\u0301\u0301\u0301", 6, "e\u0301…"},
	} {
		if got := Shorten(c.text, c.maxBytes); got != c.want {
			t.Errorf("%+q in %d bytes is %+q, want %+q", c.text, c.maxBytes, got, c.want)
		}
	}
}

func TestBreakPrefersASpace(t *testing.T) {
	if start, rest := Break("one two three", 9); start != "one two" || rest != "three" {
		t.Errorf("got %q and %q", start, rest)
	}
}

func TestCount(t *testing.T) {
	if got := Count(0, "hit") + ", " + Count(1, "hit"); got != "0 hits, 1 hit" {
		t.Error(got)
	}
}
