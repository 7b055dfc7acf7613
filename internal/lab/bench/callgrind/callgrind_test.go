package callgrind

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

const childVariable = "CALLGRIND_TEST_CHILD"

var sink uint64

func spin(rounds int) {
	for i := range rounds {
		sink = sink*31 + uint64(i)
	}
}

func TestMain(m *testing.M) {
	if os.Getenv(childVariable) == "" {
		os.Exit(m.Run())
	}
	once, thrice := NewLabel("once"), NewLabel("thrice")
	for range 2 {
		spin(5_000_000) // between spans, so not counted
		Start()
		spin(1_000_000)
		once.End()
		spin(3_000_000)
		thrice.End()
	}
}

func TestSpansAreCountedByName(t *testing.T) {
	counts, err := Run(os.Args[0], []string{childVariable + "=1"}, filepath.Join(t.TempDir(), "profile"))
	if errors.Is(err, ErrUnavailable) {
		t.Skip(err)
	}
	if err != nil || len(counts) != 2 || counts[0].Name != "once" || counts[1].Name != "thrice" {
		t.Fatalf("got %v, %v", counts, err)
	}
	ratio := float64(counts[1].Instructions) / float64(counts[0].Instructions)
	if ratio < 2.9 || ratio > 3.1 {
		t.Errorf("three times the work counts %.3f times the instructions: %v", ratio, counts)
	}
}
