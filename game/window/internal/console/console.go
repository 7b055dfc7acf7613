// Package console runs typed commands, with completion and history, and keeps what they print.
package console

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/hindsight/hindsight/game/window/internal/ui"
	"github.com/hindsight/hindsight/render"
)

const (
	maxLines   = 500
	maxHistory = 100
	pageLines  = 10
)

// Command is something to type.
type Command struct {
	Name, Usage, Help string
	// Run gets the rest of the line, without the spaces around it.
	Run func(args string) error
	// Complete, if set, lists what may follow the arguments so far.
	Complete func(args []string) []string
}

// Console is a command line and its output. Write and Print are safe on any goroutine.
type Console struct {
	Open     bool
	Commands []Command
	// Echo gets a copy of the output.
	Echo io.Writer

	input    ui.Line
	history  []string
	recalled int // how far back in the history the input is
	draft    string
	scroll   int

	mutex sync.Mutex
	lines []string
}

// Print adds one line, as plain text whatever it holds.
func (c *Console) Print(text string) {
	text = ui.Printable(text)
	c.keep(text)
	c.mutex.Lock()
	defer c.mutex.Unlock()
	fmt.Fprintln(c.Echo, text)
}

func (c *Console) keep(line string) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.lines = appendBounded(c.lines, line, maxLines)
}

// appendBounded drops the oldest lines, so that no more than limit remain.
func appendBounded(lines []string, line string, limit int) []string {
	excess := max(len(lines)+1-limit, 0)
	return append(lines[excess:], line)
}

// Printf is Print with a format.
func (c *Console) Printf(format string, args ...any) { c.Print(fmt.Sprintf(format, args...)) }

// Write takes a logger's lines.
func (c *Console) Write(p []byte) (int, error) {
	c.Print(strings.TrimSuffix(string(p), "\n"))
	return len(p), nil
}

func (c *Console) find(name string) *Command {
	at := slices.IndexFunc(c.Commands, func(command Command) bool { return strings.EqualFold(command.Name, name) })
	if at < 0 {
		return nil
	}
	return &c.Commands[at]
}

// Run runs a line.
func (c *Console) Run(line string) error {
	name, args, _ := strings.Cut(strings.TrimSpace(line), " ")
	command := c.find(strings.TrimPrefix(name, "/"))
	if command == nil {
		return fmt.Errorf("there is no command %.40q: help lists them", name)
	}
	return command.Run(strings.TrimSpace(args))
}

// Take takes a key or a character.
func (c *Console) Take(e render.Event, keys ui.Keyboard) {
	switch e.Key {
	case render.KeyEscape:
		c.Open = false
	case render.KeyEnter, render.KeyPadEnter:
		c.submit()
	case render.KeyTab:
		c.complete()
	case render.KeyUp:
		c.recall(1)
	case render.KeyDown:
		c.recall(-1)
	case render.KeyPageUp, render.WheelUp:
		c.scroll += pageLines
	case render.KeyPageDown, render.WheelDown:
		c.scroll = max(c.scroll-pageLines, 0)
	default:
		c.input.Edit(e, keys)
	}
}

func (c *Console) submit() {
	line := strings.TrimSpace(c.input.String())
	c.input.Set("")
	c.recalled = 0
	c.scroll = 0
	if line == "" {
		return
	}

	c.history = slices.Compact(appendBounded(c.history, line, maxHistory))
	c.keep("> " + line) // not echoed: it may hold a password
	if err := c.Run(line); err != nil {
		c.Print(err.Error())
	}
}

func (c *Console) recall(back int) {
	if c.recalled == 0 {
		c.draft = c.input.String()
	}
	c.recalled = min(max(c.recalled+back, 0), len(c.history))
	if c.recalled == 0 {
		c.input.Set(c.draft)
	} else {
		c.input.Set(c.history[len(c.history)-c.recalled])
	}
}

// complete extends the last word as far as its candidates agree, and lists them if there are several.
func (c *Console) complete() {
	line := c.input.String()
	start := strings.LastIndex(line, " ") + 1
	word := strings.ToLower(line[start:])

	candidates := c.candidates(strings.Fields(line[:start]), word)
	if len(candidates) == 0 {
		return
	}
	if len(candidates) == 1 {
		c.input.Set(line[:start] + candidates[0] + " ")
		return
	}

	if shared := commonPrefix(candidates); len(shared) > len(word) {
		c.input.Set(line[:start] + shared)
	}
	c.keep(ui.Printable(strings.Join(candidates, "  ")))
}

// candidates lists what may follow the earlier words and starts with word. Of "section.name", either part may.
func (c *Console) candidates(earlier []string, word string) []string {
	var all []string
	if len(earlier) == 0 {
		for _, command := range c.Commands {
			all = append(all, command.Name)
		}
	} else if command := c.find(earlier[0]); command != nil && command.Complete != nil {
		all = slices.Clone(command.Complete(earlier[1:]))
	}

	return slices.DeleteFunc(all, func(candidate string) bool {
		whole := strings.ToLower(candidate)
		_, afterDot, _ := strings.Cut(whole, ".")
		return !strings.HasPrefix(whole, word) && !strings.HasPrefix(afterDot, word)
	})
}

func commonPrefix(words []string) string {
	prefix := []rune(words[0])
	for _, word := range words {
		for !strings.HasPrefix(word, string(prefix)) {
			prefix = prefix[:len(prefix)-1]
		}
	}
	return string(prefix)
}

// Draw shows the console over the top of the screen.
func (c *Console) Draw(canvas ui.Canvas) {
	const lineHeight, left = 19, 16
	style := render.TextStyle{Font: render.FontMono, Size: 15, Color: ui.Ink}
	height := canvas.Height * 0.55
	canvas.Fill(0, 0, canvas.Width, height, ui.Night.Fade(0.95))
	canvas.Fill(0, height, canvas.Width, 2, ui.Accent.Fade(0.7))

	y := height - lineHeight - 10
	promptWidth := canvas.Text("> ", left, y, style)
	c.input.Draw(canvas, left+promptWidth, y, canvas.Width-2*left-promptWidth, style, true, false)
	characterWidth := promptWidth / 2
	columns := int((canvas.Width - 2*left) / characterWidth)

	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.scroll = min(c.scroll, max(len(c.lines)-1, 0))
	y -= 6
	for i := len(c.lines) - 1 - c.scroll; i >= 0 && y > 0; i-- {
		style.Color = ui.Dim
		if strings.HasPrefix(c.lines[i], "> ") {
			style.Color = ui.Accent
		}
		for _, part := range slices.Backward(ui.Wrap(c.lines[i], columns)) {
			y -= lineHeight
			canvas.Text(part, left, y, style)
		}
	}
}
