package config

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/hindsight/hindsight/internal/plumbing/files"
	"github.com/hindsight/hindsight/internal/plumbing/tomltext"
)

const (
	// Version is that of the config files that this build writes, and the newest that it reads.
	Version      = 1
	maxFileBytes = 64 << 10
)

// entry is one `key = value` of a file.
type entry struct {
	key, value string
	line       int
}

// Load takes from a file every setting that no flag has given. Validate comes next.
func (c *Config) Load(path string) error {
	text, err := files.ReadText(path, maxFileBytes)
	if err != nil {
		return fmt.Errorf("cannot read the config: %w", err)
	}
	c.path = path
	err = c.decode([]byte(text))
	c.filePassword = c.Password
	return err
}

// RereadPassword returns the file's password, and whether that differs from the last reading. It never differs if
// there is no file, or a flag gave the password. It changes no setting, so one goroutine may call it during play.
func (c *Config) RereadPassword() (password string, changed bool, err error) {
	if c.path == "" || c.Flags.Changed("password") {
		return "", false, nil
	}
	text, err := files.ReadText(c.path, maxFileBytes)
	if err != nil {
		return "", false, fmt.Errorf("cannot read the config: %w", err)
	}
	entries, err := c.settingsIn([]byte(text))
	if err != nil {
		return "", false, err
	}

	for _, e := range entries {
		if e.key != "password" {
			continue
		}
		if len(e.value) > maxPasswordBytes {
			return "", false, c.atLine(e.line, fmt.Errorf("the password is too long: use at most %d bytes", maxPasswordBytes))
		}
		password = e.value
	}
	changed = password != c.filePassword
	c.filePassword = password
	return password, changed, nil
}

func (c *Config) decode(data []byte) error {
	entries, err := c.settingsIn(data)
	if err != nil {
		return err
	}
	for _, e := range entries {
		flag := c.Flags.Lookup(e.key)
		if flag.Changed {
			continue
		}
		c.lines[flag.Name] = e.line
		if err := c.parse(flag, e.value); err != nil {
			return c.atLine(e.line, err)
		}
	}
	return nil
}

// settingsIn checks a file's version and keys, and returns its settings under the names of their flags.
func (c *Config) settingsIn(data []byte) (settings []entry, err error) {
	entries, err := c.entries(data)
	// A newer file may hold anything, so its version is the thing to report.
	for _, e := range entries {
		if normal(e.key) == "version" && e.value != strconv.Itoa(Version) {
			const format = "the file is of version %.20q, and this server reads version %d: use a newer server, or correct the line"
			return nil, c.atLine(e.line, fmt.Errorf(format, e.value, Version))
		}
	}
	if err != nil {
		return nil, err
	}

	seen := map[string]int{}
	for _, e := range entries {
		if first, twice := seen[normal(e.key)]; twice {
			return nil, c.atLine(e.line, fmt.Errorf("%s is already set on line %d: keep one", e.key, first))
		}
		seen[normal(e.key)] = e.line
		if normal(e.key) == "version" {
			continue
		}

		flag, err := c.Find(e.key)
		if err != nil {
			return nil, c.atLine(e.line, err)
		}
		e.key = flag.Name
		settings = append(settings, e)
	}
	return settings, nil
}

// entries returns what comes before the first mistake, and that mistake.
func (c *Config) entries(data []byte) (entries []entry, err error) {
	var parser unstable.Parser
	lineOf := func(at unstable.Range) int { return parser.Shape(at).Start.Line }
	parser.Reset(data)
	for parser.NextExpression() {
		node := parser.Expression()
		var e entry
		var parts []string
		for key := node.Key(); key.Next(); {
			parts = append(parts, string(key.Node().Data))
			e.line = lineOf(key.Node().Raw)
		}
		e.key = strings.Join(parts, ".")

		if node.Kind != unstable.KeyValue {
			const format = "the config has no sections, so remove the heading %.60q and use %s"
			return entries, c.atLine(e.line, fmt.Errorf(format, e.key, strings.Join(c.Keys(), ", ")))
		}
		e.value, err = textOf(node.Value(), true)
		if err != nil {
			return entries, c.atLine(e.line, fmt.Errorf("%.60q %w", e.key, err))
		}
		entries = append(entries, e)
	}

	if syntax, ok := errors.AsType[*unstable.ParserError](parser.Error()); ok {
		const format = `this is not TOML (%+.200q): write key = 12 or key = "text", ` +
			`with straight quotes around text and times, and 'single' ones around a path with backslashes`
		line := lineOf(parser.Range(syntax.Highlight))
		return entries, c.atLine(line, fmt.Errorf(format, tomltext.Mend(syntax.Message, data, line)))
	}
	return entries, parser.Error()
}

// textOf returns a value as a flag would give it.
func textOf(value *unstable.Node, mayList bool) (string, error) {
	switch {
	case value.Kind == unstable.String || value.Kind == unstable.Bool:
		return string(value.Data), nil
	case value.Kind == unstable.Integer || value.Kind == unstable.Float:
		return strings.ReplaceAll(string(value.Data), "_", ""), nil
	case value.Kind == unstable.Array && mayList:
		var items []string
		for item := value.Children(); item.Next(); {
			text, err := textOf(item.Node(), false)
			if err != nil {
				return "", err
			}
			items = append(items, text)
		}
		return strings.Join(items, ","), nil
	}
	return "", errors.New(`has a kind of value that no setting takes: use a number, true, false, "text" or a list of those`)
}

func (c *Config) atLine(line int, err error) error {
	return fmt.Errorf("%s, line %d: %w", c.path, line, err)
}

// Show returns a setting's value as TOML. It never shows the password.
func (c *Config) Show(key string) string {
	flag := c.Flags.Lookup(key)
	text := flag.Value.String()
	number, err := strconv.Atoi(text)
	isInteger := err == nil && strconv.Itoa(number) == text
	isBool := text == "true" || text == "false"
	switch {
	case key == "password" && text != "":
		return "(hidden)"
	case flag.Value.Type() != "string" && (isInteger || isBool):
		return text
	}
	return tomltext.Quote(text)
}

// Write prints every setting as a config file. A password is left for the reader to fill in.
func (c *Config) Write(out io.Writer) error {
	text := fmt.Sprintf("version = %d\n", Version)
	for _, key := range c.Keys() {
		text += key + " = " + c.Show(key) + "\n"
	}
	_, err := io.WriteString(out, text)
	return err
}
