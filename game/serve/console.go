package serve

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/hindsight/hindsight/internal/plumbing/files"
)

const maxLineBytes = 4096

var errLongLine = fmt.Errorf("a command holds at most %d bytes", maxLineBytes)

// verb is one command of the console. It runs on the console's goroutine.
type verb struct {
	name, arguments, help string
	least, most           int // arguments
	run                   func(h *host, out io.Writer, args []string) error
}

// many is more arguments than a line can hold.
const many = maxLineBytes

var verbs = []verb{
	{"status", "", "the match and its players", 0, 0, (*host).status},
	{"kick", "PLAYER [REASON]", "remove a player, by id or name", 1, many, (*host).kick},
	{"ban", "PLAYER|ADDRESS [DURATION] [REASON]", "keep an address or a range out, for ever by default", 1, many, (*host).ban},
	{"unban", "ADDRESS", "lift a ban", 1, 1, (*host).unban},
	{"bans", "", "reread the ban list and show it", 0, 0, (*host).listBans},
	{"map", "[NAME|FILE]", "change the map, or list the game's", 0, many, (*host).changeMap},
	{"set", "[SETTING [VALUE]]", "show or change settings, until the server stops", 0, many, (*host).set},
	{"bots", "N", "add or remove bots until there are N", 1, 1, botsVerb},
	{"profile", "[DURATION]", "time each system, for 2s by default", 0, 1, (*host).printProfile},
	{"drain", "", "take no new players, and stop when the match is over", 0, 0, drainVerb},
	{"quit", "", "tell the players and stop now", 0, 0, quitVerb},
}

func botsVerb(h *host, out io.Writer, args []string) error {
	return h.set(out, []string{"bots", args[0]})
}

func drainVerb(h *host, out io.Writer, _ []string) error {
	h.drain()
	_, err := fmt.Fprintln(out, "draining")
	return err
}

func quitVerb(h *host, _ io.Writer, _ []string) error {
	return h.do(func() error {
		h.stop(errors.New("an admin said quit"))
		return nil
	})
}

func printVerbs(out io.Writer) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, v := range verbs {
		fmt.Fprintf(table, "%s %s\t%s\n", v.name, v.arguments, v.help)
	}
	return table.Flush()
}

// execute runs one line of the console.
func (h *host) execute(line string) (string, error) {
	words, err := splitWords(line)
	if err != nil || len(words) == 0 {
		return "", err
	}

	var out strings.Builder // so that no verb writes to a slow reader between ticks
	name := strings.ToLower(words[0])
	args := words[1:]
	i := slices.IndexFunc(verbs, func(v verb) bool { return v.name == name })
	switch {
	case name == "help":
		err = printVerbs(&out)
	case i < 0:
		err = fmt.Errorf("there is no command %.40q: help lists them", words[0])
	case len(args) < verbs[i].least || len(args) > verbs[i].most:
		err = errors.New(strings.TrimSpace("usage: " + name + " " + verbs[i].arguments))
	default:
		err = verbs[i].run(h, &out, args)
	}
	return out.String(), err
}

// splitWords splits at spaces. A word that starts with " is a Go string.
func splitWords(line string) (words []string, err error) {
	line = strings.TrimSpace(files.Text([]byte(line)))
	for line != "" {
		end := strings.IndexFunc(line+" ", unicode.IsSpace)
		word := line[:end]
		if line[0] == '"' {
			quoted, err := strconv.QuotedPrefix(line)
			if err != nil {
				return nil, errors.New(`a quote is not closed, or holds a lone backslash: write "a b" or "a\\b"`)
			}
			end = len(quoted)
			word, _ = strconv.Unquote(quoted) // QuotedPrefix has checked it
		}
		words = append(words, word)
		line = strings.TrimSpace(line[end:])
	}
	return words, nil
}

// readLine skips the whole of a line that is too long, so that its tail is not taken for a command.
func readLine(in *bufio.Reader) (string, error) {
	line, more, err := in.ReadLine()
	if !more {
		return string(line), err
	}
	for more && err == nil {
		_, more, err = in.ReadLine()
	}
	return "", errLongLine
}

// eachLine runs commands until the input ends, and returns how many failed.
func eachLine(in io.Reader, out io.Writer, execute func(line string) (string, error)) (failed int) {
	lines := bufio.NewReaderSize(in, maxLineBytes)
	for {
		line, err := readLine(lines)
		answer := ""
		if err == nil {
			answer, err = execute(line)
		} else if !errors.Is(err, errLongLine) {
			return failed
		}

		fmt.Fprint(out, answer)
		if err != nil {
			failed++
			fmt.Fprintln(out, "error:", err)
		}
		if errors.Is(err, errStopping) {
			return failed
		}
	}
}

// readConsole serves standard input. Its end does not stop the server, which may have been given none.
func (h *host) readConsole(in io.Reader, out io.Writer) { eachLine(in, out, h.execute) }
