// Package callgrind counts the instructions of named spans of a Go program, with Valgrind's Callgrind. Unlike a time,
// a count does not depend on what else the machine is doing.
package callgrind

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"unsafe"
)

// ErrUnavailable is why nothing can be counted on this machine.
var ErrUnavailable = errors.New("counting instructions needs valgrind, on amd64")

// Valgrind's numbers for the requests that a program can make of Callgrind.
const (
	toolBase             = 'C'<<24 | 'T'<<16
	zeroStats            = toolBase + 1
	dumpStatsAt          = toolBase + 3
	startInstrumentation = toolBase + 4
)

// Start begins a span, and drops what was counted since the last one ended. Outside Callgrind it does nothing.
func Start() {
	request(&[6]uintptr{startInstrumentation})
	request(&[6]uintptr{zeroStats})
}

// Label names a span. It is made ahead of time, so that ending a span costs next to nothing.
type Label struct{ text *byte }

// NewLabel returns the label with a name.
func NewLabel(name string) Label { return Label{unsafe.StringData(name + "\x00")} }

// End adds the running span to the label's count, and begins the next.
func (l Label) End() {
	request(&[6]uintptr{dumpStatsAt, uintptr(unsafe.Pointer(l.text))})
	runtime.KeepAlive(l.text)
}

// Count is the instructions of all the spans with one name.
type Count struct {
	Name         string
	Instructions int64
}

// Run runs a Go program under Callgrind, on one core and with no garbage collection. It leaves Callgrind's profile in
// a file, and returns the counts in the order in which their names first ended a span.
func Run(program string, environment []string, profile string) ([]Count, error) {
	if _, err := exec.LookPath("valgrind"); err != nil || runtime.GOARCH != "amd64" {
		return nil, ErrUnavailable
	}
	command := exec.Command("valgrind", "--quiet", "--tool=callgrind", "--instr-atstart=no", "--combine-dumps=yes", "--dump-line=no",
		"--callgrind-out-file="+profile, program)
	command.Env = append(os.Environ(), "GOMAXPROCS=1", "GOGC=off", "GODEBUG=asyncpreemptoff=1")
	command.Env = append(command.Env, environment...)
	if output, err := command.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("valgrind: %w: %s", err, output)
	}
	file, err := os.Open(profile)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return readCounts(file)
}

func readCounts(profile io.Reader) (counts []Count, err error) {
	places := map[string]int{}
	name := ""
	lines := bufio.NewScanner(profile)
	for lines.Scan() {
		if trigger, found := strings.CutPrefix(lines.Text(), "desc: Trigger: "); found {
			_, name, _ = strings.Cut(trigger, "Client Request: ")
		}
		total, found := strings.CutPrefix(lines.Text(), "totals: ")
		if !found || name == "" {
			continue
		}
		instructions, err := strconv.ParseInt(total, 10, 64)
		if err != nil {
			return nil, fmt.Errorf("the profile's total for %s: %w", name, err)
		}
		if _, known := places[name]; !known {
			places[name] = len(counts)
			counts = append(counts, Count{Name: name})
		}
		counts[places[name]].Instructions += instructions
	}
	return counts, lines.Err()
}
